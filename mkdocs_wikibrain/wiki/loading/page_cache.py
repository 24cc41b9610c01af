"""The cache of parsed pages: one file with them all, and a small one with the few that have changed since."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from ...pages.model import Page
from ...state.cache import read_cache, write_cache
from .body_cache import BodyCache
from .stamps import Stamps

# Past this many changes, the large file is written again.
MAX_RECENT = 100


class _All(Struct):
    # Random. A file of recent changes counts only with the large file that it was written for.
    edition: bytes
    stamps: Stamps
    pages: list[Page]


class _Recent(Struct):
    edition: bytes
    stamps: Stamps
    # None for a page that is gone.
    pages: dict[str, Page | None]


class PageCache:
    def __init__(self, folder: Path, parse: Callable[[str], Page]) -> None:
        self._file, self._recent_file = folder / "pages", folder / "pages-recent"
        self._bodies = BodyCache(self._file, parse)
        self._edition = b""
        self._recent: set[str] = set()

    def read(self) -> tuple[dict[str, Page], Stamps]:
        """The pages in path order, and the stamps that their files had."""
        if not (saved := read_cache(self._file, _All)):
            return {}, {}
        self._edition, fetch = saved.edition, self._bodies.fetch
        for page in saved.pages:
            force_setattr(page, "fetch_body", fetch)
        pages = {page.path: page for page in saved.pages}
        recent = read_cache(self._recent_file, _Recent)
        if not recent or recent.edition != saved.edition:
            return pages, saved.stamps
        self._recent = set(recent.pages)
        return apply_changes(pages, recent.pages), recent.stamps

    def note(self, changed: Iterable[str]) -> None:
        """Name each page that is added, parsed again or removed, whether or not the change is saved at once."""
        self._recent.update(changed)

    def save(self, pages: dict[str, Page], stamps: Stamps) -> None:
        if self._edition and len(self._recent) <= MAX_RECENT:
            write_cache(
                self._recent_file, _Recent(self._edition, stamps, {path: pages.get(path) for path in self._recent})
            )
            return
        self._edition, self._recent = os.urandom(8), set()
        self._bodies.save((page for page in pages.values() if page.packed_body), pages)
        heads = [replace(page, packed_body=b"", fetch_body=None) for page in pages.values()]
        write_cache(self._file, _All(self._edition, stamps, heads))
        # It may hold the text of a page that is gone.
        write_cache(self._recent_file, None)


def apply_changes(pages: dict[str, Page], changes: dict[str, Page | None]) -> dict[str, Page]:
    """A copy, still in path order. None removes a page."""
    kept = pages | {path: page for path, page in changes.items() if page}
    if len(kept) > len(pages):
        kept = {path: kept[path] for path in sorted(kept)}
    for path in [path for path, page in changes.items() if page is None]:
        kept.pop(path, None)
    return kept
