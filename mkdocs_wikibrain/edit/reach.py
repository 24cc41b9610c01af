"""How far a change reaches: the files that it does not write, but whose links it may lead elsewhere."""

from collections.abc import Iterable

from ..wiki.links.link_cache import find_outdated
from ..wiki.wiki import Wiki


def is_renamed(before: Wiki, after: Wiki, paths: Iterable[str]) -> bool:
    """Whether one of these files comes, goes, or changes in anything by which a link finds it."""

    def identify(wiki: Wiki, path: str) -> object:
        page = wiki.files.get(path)
        return page and (page.meta.title, page.meta.aliases, page.meta.status, page.meta.redirect and page.sha256)

    return any(identify(before, path) != identify(after, path) for path in paths)


def find_relinked(before: Wiki, after: Wiki) -> list[str]:
    """The files that have changed, and those with a link that may now lead to another file."""
    return sorted(find_outdated(before.graph.summaries, after.files))
