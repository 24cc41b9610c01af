"""The bundle for one task, and the pages that a prompt is due."""

from copy import copy

from msgspec.structs import replace

from ..index.schema import IndexedPage
from ..reader import Reader
from ..search.ranking import score_page
from ..search.searcher import ScopedSearcher
from .assembly import Assembly, Bundle
from .line_counts import LineCounts
from .reading_lists import TIERS
from .selection import Candidate, Selection
from .triggers import Event, add_triggered, triggered

NO_MATCH = "nothing matched: no page is about this task"


def inject(
    reader: Reader,
    searcher: ScopedSearcher,
    counts: LineCounts,
    task: str,
    work_type: str | None,
    tags: tuple[str, ...],
    budget: int,
    event: Event | None = None,
) -> Bundle:
    """The bundle for a task, with what `event` triggers."""
    event = event or Event()
    selection = Selection(reader, searcher, task, work_type, tags)
    is_unmatched = selection.is_unmatched or (not selection.best and any((event.files, event.command, event.error)))
    # Background reading goes with a matching task, not with a trigger.
    tiers = [tier for tier in TIERS if not (is_unmatched and tier == "general")]
    add_triggered(selection.candidates, fired := triggered(reader, searcher, event))
    bundle = Assembly(reader, selection, searcher.page, counts, budget, tiers, {}).bundle()
    if is_unmatched and not fired:
        return replace(bundle, warnings=[NO_MATCH, *bundle.warnings])
    if fired or not (best := selection.best) or _has_best_passage(bundle, best, searcher.page(best.path)):
        return bundle
    # The budget is too small for the passage that matters most, so its page is offered line by line.
    from ..index.passages import cut_finely

    page = cut_finely(searcher.page(best.path), searcher.analyzer)
    scores = score_page(page, selection.query, searcher).passages
    best.passages = [score and best.score * score / max(scores) for score in scores]

    def page_of(path: str) -> IndexedPage:
        return page if path == page.path else searcher.page(path)

    return Assembly(reader, selection, page_of, counts, budget, TIERS, {}).bundle()


def _has_best_passage(bundle: Bundle, best: Candidate, page: IndexedPage) -> bool:
    first = best.passages.index(max(best.passages)) if best.passages else 0
    return not page.passages or page.text_of(page.passages[first]).rstrip() in bundle.text


def prompt_candidates(
    reader: Reader, searcher: ScopedSearcher, counts: LineCounts, selection: Selection
) -> list[Candidate]:
    """What a prompt is due, within `hook_budget`.

    It is packed as if the conversation were new, so that asking again does not make room for weaker passages.
    """
    selection = copy(selection)
    selection.candidates = {each.path: each for each in selection.for_prompt()}
    budget = min(reader.wiki.settings.hook_budget, reader.wiki.settings.budget)
    parts = Assembly(reader, selection, searcher.page, counts, budget, ("pitfalls", "task"), {}).parts()
    return [replace(part.candidate, only=frozenset(part.chosen)) for part in parts]
