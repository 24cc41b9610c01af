"""Whether pitfalls help: how often the error of one came back after it was delivered.

A pitfall here is a page, or a part of one, with an error trigger. Like all usage, this never feeds ranking or the gate.
"""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from ...pages.text import short_hash
from ...state.usage import Use
from ..wiki import Wiki

# A pitfall does not work if its error came back this often, and for at least half of its deliveries.
_TOO_OFTEN = 3
_FRONTMATTER = r"(?s)\A(---|\+\+\+)\n.*?\n\1\n"


class Pitfall(Struct, frozen=True):
    # It follows the wording and not the path: a moved pitfall keeps its counts, and a rewritten one starts again.
    id: str
    path: str
    line: int
    errors: tuple[str, ...]
    # Its lines, without headings and triggers.
    advice: tuple[str, ...]

    def is_in(self, text: str) -> bool:
        """Half is enough, since a bundle rewrites the lines that have links."""
        return 2 * sum(line in text for line in self.advice) >= len(self.advice)


class Recurrence(Struct, frozen=True):
    id: str
    path: str
    line: int
    error: str
    delivered: int
    came_back: int
    # Of those, how many were in a conversation that had the pitfall already.
    in_same_session: int
    works: bool


def list_pitfalls(wiki: Wiki, path: str) -> list[Pitfall]:
    triggers = [each for each in wiki.live[path].meta.triggers if each.errors] if path in wiki.live else []
    text, pitfalls = wiki.store.text(path) if triggers else "", []
    for trigger in triggers:
        span = trigger.span
        rows = text.split("\n")[span[0] - 1 : span[1]] if span else re.sub(_FRONTMATTER, "", text).split("\n")
        advice = tuple(row.strip() for row in rows if not re.match(r"\s*(?:#|$)|\W*(?:WHEN_[A-Z]+|SEEN):", row))
        name = short_hash(ascii((wiki.place(path).client, trigger.patterns, advice)))
        pitfalls.append(Pitfall(name, path, span[0] if span else trigger.line, trigger.errors, advice))
    return pitfalls


def pitfalls_given(wiki: Wiki, texts: Iterable[tuple[str, str | None]]) -> tuple[str, ...]:
    """The ids of those in what a reader got: each page's path, with its text or None for all of it."""
    return tuple(
        each.id for path, text in texts for each in list_pitfalls(wiki, path) if text is None or each.is_in(text)
    )


def measure_recurrences(wiki: Wiki, uses: Iterable[Use]) -> list[Recurrence]:
    """For each live pitfall that `uses` deliver, the worst first."""
    delivered, came_back, in_same_session = Counter[str](), Counter[str](), Counter[str]()
    holders = set[tuple[str, str]]()
    for use in uses:
        for name in set(use.pitfalls):
            if use.event != "failed":
                delivered[name] += 1
                holders.add((name, use.session))
            elif delivered[name]:
                came_back[name] += 1
                in_same_session[name] += bool(use.session) and (name, use.session) in holders
    found = []
    for each in (each for path in (wiki.live if delivered else ()) for each in list_pitfalls(wiki, path)):
        if given := delivered[each.id]:
            back = came_back[each.id]
            works = back < _TOO_OFTEN or 2 * back < given
            counts = given, back, in_same_session[each.id]
            found.append(Recurrence(each.id, each.path, each.line, each.errors[0], *counts, works))
    return sorted(found, key=lambda each: (each.works, -each.came_back, -each.delivered, each.path, each.line))
