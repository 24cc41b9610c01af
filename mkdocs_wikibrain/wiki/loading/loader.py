"""Keeping a `Wiki` in step with its folder. A page is parsed once for each change of its bytes."""

import hashlib
import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr, replace

from ...pages.model import Page
from ...pages.text import MAX_PAGE_BYTES
from ...settings.project import Project, today
from ...state.cache import read_cache, write_cache
from ...state.journal import Journal
from ...workers import collector_paused, in_batches
from ..code.heads import read_heads
from ..layout import Layout
from ..wiki import Contents, Wiki
from .body_cache import BodyCache
from .folder_tags import with_folder_tags
from .git_history import GitHistory
from .included_files import Included, find_included
from .scan import Listing, Stamp, scan

_UNSETTLED: Stamp = (0, 0, -1)


class _Entry(Struct, array_like=True, gc=False):
    stamp: Stamp
    page: Page


class Loader:
    def __init__(
        self,
        project: Project,
        notices: list[str] | None = None,
        postpone: Callable[[Project, dict[str, str]], set[str]] | None = None,
    ) -> None:
        """`postpone` is given each changed file's last known hash, and names those to leave out of the wiki."""
        self.project, self._postpone = project, postpone
        self._layout = Layout(project)
        self._journal = Journal(project, notices)
        self._cache_file = project.cache_dir / "pages"
        self._bodies = BodyCache(self._cache_file, lambda path: self._parse([(path, "")])[path])
        self._entries: dict[str, _Entry] | None = None
        self._history = GitHistory(project)
        self._heads: dict[Path, str] = {}
        self._last: tuple[Listing, Wiki] | None = None

    def load(self) -> Wiki:
        """The wiki as it is now: the same object as last time if nothing has changed."""
        # A scan that overlapped a write may have seen only some of the written files.
        for _ in range(3):
            changes = self._journal.settle()
            wiki = self._load()
            if self._journal.settle() == changes:
                break
        return wiki

    def _load(self) -> Wiki:
        with collector_paused():
            started = time.time_ns()
            is_first = self._entries is None
            listing = scan(self.project, self._layout)
            entries = self._read_cached_entries() if self._entries is None else self._entries
            changed = [
                path for path, stamp in listing.pages.items() if path not in entries or entries[path].stamp != stamp
            ]
            hashes = {path: entries[path].page.sha256 if path in entries else "" for path in changed}
            postponed = self._postpone(self.project, hashes) if self._postpone else set()
            for path in postponed:
                del listing.pages[path], hashes[path]
            changed = list(hashes)
            parsed = self._parse(list(hashes.items()))
            parsed = {path: page for path, page in parsed.items() if path not in entries or page != entries[path].page}
            if changed or len(entries) != len(listing.pages):
                for path in changed:
                    page = parsed.get(path) or entries[path].page
                    # A file that could not be opened has no hash. It may only have been locked, so it is tried again.
                    entries[path] = _Entry(
                        _distrust_recent(listing.pages[path], started) if page.sha256 else _UNSETTLED, page
                    )
                entries = {path: entries[path] for path in sorted(listing.pages)}
                # A long-running process does not save small changes: the next one parses them quickly enough.
                if (is_first or len(changed) > 100) and not postponed:
                    self._save(entries)
            self._entries = entries
            pages = {path: entry.page for path, entry in entries.items()}
            included = find_included(self.project, self._layout, pages)
            if self._last and not parsed and self._last[0] == listing and self._is_current(self._last[1], included):
                return self._last[1]
            self._last = listing, self._assemble(pages, listing, included)
            return self._last[1]

    def _read_cached_entries(self) -> dict[str, _Entry]:
        entries, fetch = read_cache(self._cache_file, list[_Entry]) or [], self._bodies.of
        for entry in entries:
            force_setattr(entry.page, "fetch_body", fetch)
        return {entry.page.path: entry for entry in entries}

    def _save(self, entries: dict[str, _Entry]) -> None:
        self._bodies.save((each.page for each in entries.values() if each.page.packed_body), entries)
        heads = [_Entry(each.stamp, replace(each.page, packed_body=b"", fetch_body=None)) for each in entries.values()]
        write_cache(self._cache_file, heads)

    def _parse(self, known: list[tuple[str, str]]) -> dict[str, Page]:
        if not known:
            return {}
        from ...pages import parse  # noqa: F401  # imported here once, not in each worker

        batches = in_batches("Reading pages", partial(_parse_batch, self.project.docs_dir), known)
        return {page.path: page for batch in batches for page in msgspec.msgpack.decode(batch, type=list[Page])}

    def _assemble(self, pages: dict[str, Page], listing: Listing, included: dict[str, Included]) -> Wiki:
        if tags := listing.folder_tags:
            pages = {path: with_folder_tags(page, tags) for path, page in pages.items()}
        contents = Contents(
            pages, frozenset(listing.attachments), listing.left_out, tuple(listing.leaks), {}, tags, included
        )
        self._history, self._heads = GitHistory(self.project), read_heads(self.project)
        return Wiki(self.project, today(), contents, self._layout, self._history)

    def _is_current(self, wiki: Wiki, included: dict[str, Included]) -> bool:
        """Whether the included files, the date, the git history and the code are those that it was loaded with."""
        if wiki.included != included:
            return False
        return wiki.today == today() and self._history.is_up_to_date() and self._heads == read_heads(self.project)


def _distrust_recent(stamp: Stamp, now: int) -> Stamp:
    """A file saved within its file system's last clock tick could change again under the same stamp."""
    tick = 2_000_000_000 if stamp[0] % 1_000_000_000 == 0 and stamp[1] % 1_000_000_000 == 0 else 20_000_000
    return _UNSETTLED if abs(now - max(stamp[:2])) < tick else stamp


def _parse_batch(docs_dir: Path, known: Sequence[tuple[str, str]]) -> bytes:
    """The pages whose bytes differ from the known hash, packed."""
    from ...pages.parse import parse_page, unreadable_page

    pages = []
    for path, sha256 in known:
        try:
            with open(f"{docs_dir}/{path}", "rb", buffering=0) as file:
                # Read just enough to tell that a file is past the limit.
                is_too_large = os.fstat(file.fileno()).st_size > MAX_PAGE_BYTES
                data = file.read(MAX_PAGE_BYTES + 1) if is_too_large else file.readall()
        except OSError as error:
            pages.append(unreadable_page(path, f"the file cannot be read: {error.strerror}"))
            continue
        if not sha256 or hashlib.sha256(data).hexdigest() != sha256:
            pages.append(parse_page(path, data))
    return msgspec.msgpack.encode(pages)
