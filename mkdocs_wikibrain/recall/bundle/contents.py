"""The short table of what a wiki has, which a conversation gets at its start."""

from collections.abc import Collection, Iterable

from ...pages.text import one_line
from ...wiki.layout import folder_of, is_index
from ...wiki.wiki import Wiki
from ..listing import shown_names
from .reading_lists import sort_by_priority

_MAX_FOLDERS = 20
_MAX_TITLES = 8
# Stated as facts, because text that reads as a command can trip a host's defences against prompt injection.
_OPENING = "The team's wiki also has pages on:\n"
_CLOSING = (
    "The tool wiki_context gives the pages for a task, wiki_query searches them, and wiki_read shows one. "
    "In a shell, the same are `wikibrain inject`, `search` and `read`.\n\n"
)


def format_contents(wiki: Wiki, given: Collection[str], room: int) -> str:
    """The folders of the pages that are not `given`, with as many titles as fit in `room` bytes."""
    paths = [path for path in wiki.live if path not in given and _is_knowledge(wiki, path)]
    # An index page's title only repeats its folder's name.
    paths = [path for path in paths if not is_index(path)] or paths
    folders = _group(paths, depth=3)
    for depth in (2, 1):
        folders = _group(paths, depth) if len(folders) > _MAX_FOLDERS else folders
    largest = sorted(sorted(folders, key=lambda folder: -len(folders[folder]))[:_MAX_FOLDERS])
    titles = {folder: _titles(wiki, folders[folder]) for folder in largest}
    for count in range(_MAX_TITLES, -1, -1):
        rows = [_format_row(folder, titles[folder][:count], len(folders[folder])) for folder in largest]
        rows += ["- …\n"] if len(folders) > len(largest) else []
        if len((text := "".join([_OPENING, *rows, _CLOSING])).encode()) <= room:
            return text if rows else ""
    return _CLOSING if paths and len(_CLOSING) <= room else ""


def _is_knowledge(wiki: Wiki, path: str) -> bool:
    place = wiki.place(path)
    return not (place.raw or place.record or place.transcript or wiki.is_episode(path))


def _group(paths: Iterable[str], depth: int) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in paths:
        folders.setdefault("/".join(folder_of(path).split("/")[:depth]), []).append(path)
    return folders


def _titles(wiki: Wiki, paths: list[str]) -> list[str]:
    # A large folder's pages are sampled, to save time.
    pages = paths[:100]
    return [one_line(shown_names(wiki, path)[0], 50) for path in sort_by_priority(wiki, pages)[:_MAX_TITLES]]


def _format_row(folder: str, titles: list[str], pages: int) -> str:
    listed = "; ".join([*titles, "…"] if titles and pages > len(titles) else titles)
    return f"- {one_line(folder, 80) or '.'}/{': ' * bool(listed)}{listed}\n"
