"""Keeping a `Wiki` in step with its folder. A page is parsed once for each change of its bytes."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from ...collector import collector_paused
from ...pages.model import Page
from ...pages.text import MAX_PAGE_BYTES
from ...settings.project import Project, today
from ...state.journal_status import Mark, may_be_unfinished, read_mark
from ...workers.batches import in_batches
from ..code.heads import read_heads
from ..layout import Layout
from ..wiki import Contents, Wiki
from .early_scan import EarlyScan, start_scan
from .folder_tags import with_folder_tags
from .git_history import GitHistory
from .included_files import Included, find_included
from .page_cache import MAX_RECENT, PageCache, apply_changes
from .scan import Listing, scan
from .stamps import Stamps, compare_stamps, distrust_stamps, is_recent


class Loader:
    def __init__(
        self,
        project: Project,
        notices: list[str] | None = None,
        postpone: Callable[[Project, dict[str, str]], set[str]] | None = None,
    ) -> None:
        """`postpone` is given each changed file's last known hash, and names those to leave out of the wiki."""
        self.project, self._notices, self._postpone = project, notices, postpone
        self._layout = Layout(project)
        self._cache = PageCache(project.cache_dir, lambda path: self._parse([(path, "")])[path])
        self._known: tuple[dict[str, Page], Stamps] | None = None
        self._history = GitHistory(project)
        self._heads: dict[Path, str] = {}
        self._last: tuple[Listing, Wiki] | None = None

    def load(self, early: EarlyScan | None = None) -> Wiki:
        """The wiki as it is now: the same object as last time if nothing has changed."""
        # A scan that overlapped a write may have seen only some of the written files.
        for _ in range(3):
            mark = self._settle()
            wiki, early = self._load(early if early and early.mark == mark else None), None
            if self._settle() == mark:
                break
        return wiki

    def _settle(self) -> Mark:
        if may_be_unfinished(self.project):
            from ...state.journal import Journal

            Journal(self.project, self._notices).settle()
        return read_mark(self.project)

    def _load(self, early: EarlyScan | None) -> Wiki:
        with collector_paused():
            if not (early or self._known):
                early = start_scan(self.project)
            started = early.started if early else time.time_ns()
            pages, stamps = self._known or self._cache.read()
            listing = early.finish() if early else scan(self.project, self._layout)
            touched, gone = compare_stamps(stamps, listing.stamps)
            hashes = {path: pages[path].sha256 if path in pages else "" for path in touched}
            postponed = self._postpone(self.project, hashes) if self._postpone else set()
            parsed = self._parse([each for each in hashes.items() if each[0] not in postponed])
            changes: dict[str, Page | None] = {path: page for path, page in parsed.items() if page != pages.get(path)}
            changes |= dict.fromkeys(gone | postponed)
            pages = apply_changes(pages, changes) if changes else pages
            # A file that could not be opened has no hash. It may only have been locked, so it is tried again.
            unsettled = [
                path
                for path, stamp in touched.items()
                if path in postponed or not pages[path].sha256 or is_recent(stamp, started)
            ]
            stamps = distrust_stamps(listing.stamps, unsettled)
            self._cache.note(changes)
            # A long-running process does not save small changes: the next one parses them quickly enough.
            if (touched or gone) and (not self._known or len(touched) > MAX_RECENT) and not postponed:
                self._cache.save(pages, stamps)
            self._known = pages, stamps
            included = find_included(self.project, self._layout, pages)
            if self._last and not changes and self._last[0] == listing and self._is_current(self._last[1], included):
                return self._last[1]
            self._last = listing, self._assemble(pages, listing, included)
            return self._last[1]

    def _parse(self, known: list[tuple[str, str]]) -> dict[str, Page]:
        if not known:
            return {}
        from ...pages import parse  # noqa: F401  # imported here once, not in each worker

        batches = in_batches("Reading pages", partial(_parse_batch, self.project.docs_dir), known, is_standalone=True)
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


def _parse_batch(docs_dir: Path, known: Sequence[tuple[str, str]]) -> bytes:
    """The pages whose bytes differ from the known hash, packed."""
    from ...pages.parse import parse_pages, unreadable_page

    unreadable = []

    def read_changed() -> Iterator[tuple[str, bytes]]:
        for path, sha256 in known:
            try:
                with open(f"{docs_dir}/{path}", "rb", buffering=0) as file:
                    # Read just enough to tell that a file is past the limit.
                    is_too_large = os.fstat(file.fileno()).st_size > MAX_PAGE_BYTES
                    data = file.read(MAX_PAGE_BYTES + 1) if is_too_large else file.readall()
            except OSError as error:
                unreadable.append(unreadable_page(path, f"the file cannot be read: {error.strerror}"))
                continue
            if not sha256 or hashlib.sha256(data).hexdigest() != sha256:
                yield path, data

    return msgspec.msgpack.encode([*parse_pages(read_changed()), *unreadable])
