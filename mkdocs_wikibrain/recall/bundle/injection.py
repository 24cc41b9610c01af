"""Entry points that build a bundle, for one task or for one turn of a conversation."""

from ..index.schema import IndexedPage
from ..reader import Reader
from ..search.query import read_query
from ..search.ranking import score_page
from ..search.searcher import ScopedSearcher
from .assembly import Assembly, Bundle
from .conversation import Conversation
from .line_counts import LineCounts
from .reading_lists import TIERS, Tier
from .selection import Candidate, Selection

# A prompt made only of these words ("thanks", "go ahead") asks for nothing, so no pages are retrieved.
_SMALL_TALK = (
    "thanks thank you thx ty cheers ok okay yes yeah yep no nope sure great good nice perfect cool fine done right "
    "correct looks lgtm continue go on ahead proceed hi hello hey bye much very lot awesome works worked got now all "
    "please do that this makes sense sounds appreciate job well it's that's many again so too help"
)


def inject(
    reader: Reader,
    searcher: ScopedSearcher,
    counts: LineCounts,
    task: str,
    work_type: str | None,
    tags: tuple[str, ...],
    budget: int,
) -> Bundle:
    query = read_query(task, searcher, reader.wiki.settings.synonyms)
    selection = Selection(reader, searcher, query, work_type, tags)
    bundle = Assembly(reader, selection, searcher.page, counts, budget, TIERS, {}).bundle()
    if not (best := selection.best) or _has_best_passage(bundle, best, searcher.page(best.path)):
        return bundle
    # The budget is too small for the passage that matters most, so its page is offered line by line.
    from ..index.passages import cut_finely

    page = cut_finely(searcher.page(best.path), searcher.analyzer)
    scores = score_page(page, query, searcher).passages
    best.passages = [score and best.score * score / max(scores) for score in scores]

    def page_of(path: str) -> IndexedPage:
        return page if path == page.path else searcher.page(path)

    return Assembly(reader, selection, page_of, counts, budget, TIERS, {}).bundle()


def _has_best_passage(bundle: Bundle, best: Candidate, page: IndexedPage) -> bool:
    first = best.passages.index(max(best.passages)) if best.passages else 0
    return not page.passages or page.text_of(page.passages[first]).rstrip() in bundle.text


def inject_turn(
    reader: Reader,
    searcher: ScopedSearcher,
    counts: LineCounts,
    conversation: Conversation,
    prompt: str | None,
    max_characters: int,
) -> Bundle:
    """The bundle for one turn, without what the conversation already has.

    The start (no prompt) gets identity and role; later turns get pitfalls and task pages.
    """
    wiki, analyzer = reader.wiki, searcher.analyzer
    is_small_talk = set(analyzer.query_terms(prompt or "")) <= set(analyzer.terms(_SMALL_TALK))
    query = read_query("" if is_small_talk else prompt or "", searcher, wiki.settings.synonyms)
    selection = Selection(reader, searcher, query, None, ())
    tiers: list[Tier] = ["identity", "role"] if prompt is None or conversation.is_start_pending else []
    if selection.best:
        tiers += ["pitfalls", "task"]
        for candidate in selection.candidates.values():
            # What did not fit at the start is offered again if the prompt is about it.
            candidate.tier = "task" if candidate.is_direct and candidate.tier not in tiers else candidate.tier
    given, budget = conversation.given(wiki), min(wiki.settings.budget, max_characters // 3)
    while True:
        assembly = Assembly(reader, selection, searcher.page, counts, budget, tiers, given)
        bundle = assembly.bundle()
        # The host counts characters as JavaScript does, in UTF-16 code units.
        if (length := len(bundle.text.encode("utf-16-le")) // 2) <= max_characters:
            conversation.record(wiki, assembly.parts())
            return bundle
        budget = min(budget - 1, int(0.97 * bundle.tokens * max_characters / length))
