"""How far a change reaches: the files that it does not write, but whose links it may lead elsewhere."""

from collections.abc import Collection

from ..wiki.links.link_cache import find_followers
from ..wiki.wiki import Wiki


def find_relinked(before: Wiki, after: Wiki, written: Collection[str]) -> list[str]:
    """The files with a link that may lead to another file once these are written, and then these too."""
    # Most writes change no name, and need not read the links of the whole wiki.
    if all(_identify(before, path) == _identify(after, path) for path in written):
        return []
    return sorted(after.files.keys() & {*written, *find_followers(before.graph.summaries, after.files, written)})


def _identify(wiki: Wiki, path: str) -> object:
    """All by which a link finds a file, but for its path."""
    page = wiki.files.get(path)
    return page and (page.meta.title, page.meta.aliases, page.meta.status, page.meta.redirect and page.sha256)
