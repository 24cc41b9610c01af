"""Drafts and retired pages that a task is about, so that a person is told why its bundle lacks them."""

from itertools import islice

from ...recall.index.analyzer import analyzer_for
from ...wiki.wiki import Wiki

# They are not in the index, so each is read. Past this many, only their titles, tags and summaries are.
_MAX_READ = 100


def explain_unused(wiki: Wiki, task: str) -> dict[str, str]:
    """The reason for each page that has more than half of the task's words, or whose title the task holds."""
    analyzer = analyzer_for(wiki.settings.language)
    if len(wiki.pages) == len(wiki.live) or not (task_terms := set(analyzer.query_terms(task))):
        return {}
    unused = [path for path, page in wiki.pages.items() if path not in wiki.live and page.readable]
    unused.sort(key=wiki.is_retired)
    texts = {path: wiki.store.text(path) for path in islice(unused, _MAX_READ)}
    reasons = {}
    for path in unused:
        meta, title = wiki.files[path].meta, set(analyzer.terms(wiki.title(path)))
        terms = title.union(analyzer.terms(texts.get(path) or " ".join((meta.summary, *meta.tags))))
        if 2 * len(terms & task_terms) > len(task_terms) or 2 * len(title & task_terms) > len(title):
            reasons[path] = _reason(wiki, path)
    return reasons


def _reason(wiki: Wiki, path: str) -> str:
    if replacement := wiki.replacement(path):
        return f"superseded by {replacement}"
    if wiki.is_retired(path):
        return f"{wiki.status(path)}: agents are not given retired pages"
    return "a draft: agents are not given it until its status is current"
