"""The pages and passages that a file, a command, an error or a prompt triggers."""

from bisect import bisect_left
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from ...pages.model import Trigger
from ...pages.text import LineIndex
from ...triggers.table import KINDS, compile_table, match
from ...wiki.wiki import Wiki
from ..index.schema import IndexedPage
from ..reader import Reader
from ..search.searcher import ScopedSearcher
from .file_rules import rules_for
from .reading_lists import sort_by_priority, triggering_pages
from .selection import Candidate

# A passage with this share of the best one's score is about the task in its own right.
_OWN_MATCH = 0.6
_tables: WeakKeyDictionary[Wiki, tuple[list[tuple[str, Trigger]], dict[str, list[list[object]]]]] = WeakKeyDictionary()


class Event(Struct, frozen=True):
    """What an agent is doing. `files` are relative to the root of its repository, and `error` is any output."""

    files: tuple[str, ...] = ()
    command: str = ""
    error: str = ""
    prompt: str = ""
    # Those of `files` that it is changing; None for all of them.
    edits: tuple[str, ...] | None = None


class _Firing(Struct, frozen=True):
    path: str
    trigger: Trigger
    kind: str
    pattern: str

    @property
    def stops(self) -> bool:
        return self.trigger.stop and self.kind in ("files", "commands")


def live_triggers(wiki: Wiki) -> list[tuple[str, Trigger]]:
    """Each trigger that can fire, with its page."""
    return [(path, trigger) for path in triggering_pages(wiki) for trigger in wiki.files[path].meta.triggers]


def _fire(wiki: Wiki, event: Event) -> list[_Firing]:
    """Most urgent first: stop pages, then errors, commands and files, then the narrower pattern."""
    if wiki not in _tables:
        triggers = live_triggers(wiki)
        _tables[wiki] = triggers, compile_table(trigger.patterns for _, trigger in triggers)
    triggers, table = _tables[wiki]
    found = match(table, event.files, event.command, event.error, event.prompt)
    firings = [_Firing(*triggers[number], *why) for number, why in sorted(found.items())]
    rank = {path: at for at, path in enumerate(sort_by_priority(wiki, {each.path for each in firings}))}
    return sorted(
        firings,
        key=lambda each: (
            not each.stops,
            -KINDS.index(each.kind),
            wiki.files[each.path].meta.priority != "high",
            -len(each.pattern.strip("*/")),
            rank[each.path],
        ),
    )


def triggered(reader: Reader, searcher: ScopedSearcher, event: Event) -> list[Candidate]:
    """Their scores are above 1, the score of the task's best match, so they are packed first."""
    by_page: dict[str, list[_Firing]] = {}
    for firing in _fire(reader.wiki, event):
        by_page.setdefault(firing.path, []).append(firing)
    for path, rule, name in rules_for(reader.wiki, event.files if event.edits is None else event.edits):
        by_page.setdefault(path, []).append(_Firing(path, Trigger(span=rule.span), "files", name))
    candidates = []
    for rank, (path, firings) in enumerate(by_page.items(), 1):
        page, score = searcher.page(path), 1 + 1 / rank
        only = frozenset(index for each in firings for index in passages_in(page, each.trigger.span))
        reasons = dict.fromkeys(f'the {each.kind.removesuffix("s")} matches "{each.pattern}"' for each in firings)
        scores = [score * (index in only) for index in range(len(page.passages))]
        if only:
            candidates.append(Candidate(path, "task", f"triggered: {', '.join(reasons)}", score, scores, True, only))
    return candidates


def passages_in(page: IndexedPage, span: tuple[int, int] | None) -> range:
    if span is None:
        return range(len(page.passages))
    starts = LineIndex(page.text).starts
    start, end = (starts[min(max(page.text_line(line), 0), len(starts) - 1)] for line in (span[0], span[1] + 1))
    return range(
        bisect_left(page.passages, start + 1, key=lambda passage: passage.end),
        bisect_left(page.passages, end, key=lambda passage: passage.start),
    )


def add_triggered(candidates: dict[str, Candidate], additions: Iterable[Candidate]) -> None:
    """A page that is already a candidate keeps its tier, and the passages that it was selected for."""
    for new in additions:
        if (old := candidates.get(new.path)) is None:
            candidates[new.path] = new
            continue
        own, wanted = old.passages or [0.0] * len(new.passages), new.only or frozenset()
        only = None if old.only is None else old.only | wanted
        if only is None and old.tier == "task" and any(own) and own.index(max(own)) in wanted:
            # The task's words lead to the triggered part, which is no reason to give the rest of the page.
            only = wanted.union(index for index, score in enumerate(own) if score >= _OWN_MATCH * max(own))
        scores = list(map(max, own, new.passages))
        candidates[new.path] = replace(
            new, tier=old.tier, reason=f"{new.reason}; {old.reason}", passages=scores, only=only
        )


def stop_pages(wiki: Wiki, event: Event) -> list[str]:
    """The `stop` pages that a file or the command matches."""
    return [each.path for each in _fire(wiki, event) if each.stops]
