"""Reading one session: what it states, and what a model finds in it."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from ...errors import WikibrainError
from ...pages.text import one_line
from ...recall.inject import inject
from ...wiki.lookup import find_page
from ...wiki.wiki import Wiki
from ..model import prompts
from ..model.client import Model
from ..model.quotes import Quotable, words_of
from ..proposer import Proposer
from .learnings import Learning, Statement
from .stated import stated_in
from .transcript import Turn

_CITATION = re.compile(r"(?m)^\s*Source: (.+)\n\s*Updated: ")
_MENTION = re.compile(r"(?<![\w./-])[\w./-]{1,300}\.md\b")
_MOST_STATEMENTS, _MOST_PAGES, _MOST_EARLIER = 200, 20, 40
_CONTEXT_TOKENS = 2_000


class Found(Struct):
    type: Literal["pitfall", "rule", "decision", "fact", "procedure"]
    summary: str
    quote: str
    confidence: Annotated[float, Meta(ge=0, le=1)]
    impact: str = ""
    fix: str = ""
    details: str = ""
    domain: str = ""
    entity: str = ""
    same_as: int | None = None


class Remark(Struct):
    page: str
    summary: str
    quote: str


class Reading(Struct):
    learnings: list[Found]
    contradictions: list[Remark] = []
    confirmations: list[Remark] = []


class Survey:
    """What one pass over a session's turns shows with no model."""

    def __init__(self, wiki: Wiki, turns: Iterable[Turn]) -> None:
        self.topic = ""
        self.pages: dict[str, None] = {}
        # Those whose pages the session was given.
        self.clients: set[str] = set()
        self._wiki, self._given = wiki, set[str]()
        self._stated: dict[str, Statement] = {}
        for turn in turns:
            self._read(turn)

    def _read(self, turn: Turn) -> None:
        wiki, text = self._wiki, turn.text
        cited = _CITATION.findall(text) if "Source: " in text else []
        self.clients |= {client for path in cited if (client := wiki.place(path).client) in wiki.clients and client}
        for name in (*cited, *(_MENTION.findall(text) if ".md" in text and turn.role != "given" else ())):
            endings = (name.split("/", cut)[-1] for cut in range(name.count("/") + 1))
            self.pages |= dict.fromkeys([path for path in endings if path in wiki.pages][:1])
        if turn.role == "given":
            self._given.update(words_of(each.summary) for each in stated_in(text))
        elif turn.role != "tool":
            if not self.topic and turn.role != "assistant":
                lines = (line.strip(" #>$*") for line in text[:5000].split("\n"))
                self.topic = one_line(next((each for each in lines if " " in each and each[0] != "<"), ""), 200)
            # Only a real UUID can be trusted to mean one message.
            origin = turn.uuid if len(turn.uuid) == 36 else ""
            for each in stated_in(text):
                # What the session said before the wiki gave it is its own.
                if (words := words_of(each.summary)) not in self._given and len(self._stated) < _MOST_STATEMENTS:
                    self._stated[words] = replace(each, origin=origin)

    def stated(self, proposer: Proposer) -> list[Statement]:
        return [each for each in self._stated.values() if not is_in_wiki(proposer, each.summary)]

    def touched(self, proposer: Proposer) -> list[str]:
        return [path for path in self.pages if path in proposer.wiki.live][:_MOST_PAGES]


def is_in_wiki(proposer: Proposer, text: str) -> bool:
    """In these very words, so that the session most likely had it from there."""
    words = words_of(text)
    return any(words in words_of(proposer.wiki.text(path)) for path in proposer.related(text))


def spoken(turns: Iterable[Turn]) -> Iterator[str]:
    """The lines that a model reads."""
    for turn in (each for each in turns if each.role != "given"):
        yield from f"[{turn.role}]\n{turn.text}\n\n".splitlines(keepends=True)


def pages_for(proposer: Proposer, text: str, tokens: int = _CONTEXT_TOKENS) -> str:
    """The passages of the wiki that bear on a text, for a model to hold it against."""
    reader, searcher = proposer.opened.searching(None, proposer.client)
    bundle = inject(reader, searcher, proposer.opened.line_counts, text[:25_000], None, (), tokens)
    return "".join(
        each.text for each in bundle.included if each.tier in ("pitfalls", "task") and each.path in proposer.wiki.live
    )


def read_by(model: Model, proposer: Proposer, portion: str, earlier: list[Learning]) -> tuple[list[Statement], int]:
    """What the model finds and can quote, and how much it could not."""
    earlier = [each for each in earlier if each.says.kind not in ("contradiction", "confirmation")][-_MOST_EARLIER:]
    material = {
        "wiki-pages": pages_for(proposer, portion),
        "domains": ", ".join(sorted(proposer.wiki.by_domain)[:50]),
        "earlier-learnings": "\n".join(
            f"{number}. {each.says.summary[:200]}" for number, each in enumerate(earlier, 1)
        ),
        "session": portion,
    }
    reading = model.ask(prompts.LEARN, material, Reading)
    names = {number: each.id for number, each in enumerate(earlier, 1)}
    found = [
        Statement(
            each.type, each.summary, each.confidence, each.details, each.impact, each.fix, each.domain, each.entity,
            each.quote, names.get(each.same_as or 0, ""),
        )
        for each in reading.learnings
    ]  # fmt: skip
    found += [
        Statement("contradiction", each.summary, 0.7, subject=each.page, quote=each.quote)
        for each in reading.contradictions
    ]
    found += [
        Statement("confirmation", each.summary, 0.7, subject=each.page, quote=each.quote)
        for each in reading.confirmations
    ]
    source = Quotable(portion, proposer.analyzer)
    kept = [each for each in found if source.backs(each.text, each.quote) and not is_in_wiki(proposer, each.quote)]
    return kept, len(found) - len(kept)


def with_page(proposer: Proposer, statement: Statement) -> Statement | None:
    """A contradiction or a confirmation, with the path of the page that it means. None if there is no such page."""
    if statement.kind not in ("contradiction", "confirmation"):
        return statement
    mentioned = _MENTION.findall(statement.summary)
    for name in [statement.subject] if statement.subject else [statement.summary, *mentioned]:
        try:
            return replace(statement, subject=find_page(proposer.wiki, name))
        except WikibrainError:
            continue
    page = None if statement.subject else proposer.page_about(statement.summary)
    return replace(statement, subject=page) if page else None
