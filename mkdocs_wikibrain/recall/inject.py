"""From a task to its bundle."""

from collections.abc import Collection

from .bundle import Assembly, Bundle
from .conversation import Conversation
from .line_counts import LineCounts
from .query import read_query
from .reader import Reader
from .searcher import ScopedSearcher
from .selection import Selection
from .standing import TIERS, Tier

# All that a prompt may say and still ask for nothing.
_PLEASANTRIES = (
    "thanks thank you thx ty cheers ok okay yes yeah yep no nope sure great good nice perfect cool fine done right "
    "correct looks lgtm continue go on ahead proceed hi hello hey bye much very lot awesome works worked got now all"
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
    return Assembly(reader, selection, searcher, counts, budget, TIERS, {}).bundle()


def inject_turn(
    reader: Reader,
    searcher: ScopedSearcher,
    counts: LineCounts,
    conversation: Conversation,
    prompt: str | None,
    max_characters: int,
) -> Bundle:
    """Identity and role at a conversation's start (no prompt); then pitfalls and task, less what it already has."""
    wiki, analyzer = reader.wiki, searcher.analyzer
    is_pleasantry = set(analyzer.query_terms(prompt or "")) <= set(analyzer.terms(_PLEASANTRIES))
    query = read_query("" if is_pleasantry else prompt or "", searcher, wiki.settings.synonyms)
    given, budget = conversation.given(wiki), min(wiki.settings.budget, max_characters // 3)
    while True:
        selection = Selection(reader, searcher, query, None, ())
        tiers: Collection[Tier] = ("identity", "role")
        if prompt is not None:
            tiers = ("pitfalls", "task") if selection.is_about_something else ()
            selection.keep_to_the_task()
        assembly = Assembly(reader, selection, searcher, counts, budget, tiers, given)
        bundle = assembly.bundle()
        # As JavaScript counts them.
        if (length := len(bundle.text.encode("utf-16-le")) // 2) <= max_characters:
            conversation.note(wiki, assembly.parts())
            return bundle
        budget = min(budget - 1, int(0.97 * bundle.tokens * max_characters / length))
