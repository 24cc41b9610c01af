"""An open wiki: its latest state, and the caches that are kept across refreshes."""

import threading
from collections.abc import Callable
from functools import cached_property

from ..settings.project import Project
from ..wiki.loading.early_scan import EarlyScan
from ..wiki.loading.loader import Loader
from ..wiki.wiki import Wiki
from .bundle.line_counts import LineCounts
from .index.allocator import release_large_buffers
from .index.store import OutdatedWikiError, SearchIndex
from .index.triage import Triage
from .reader import Reader, reader_of
from .search.searcher import ScopedSearcher, Searcher


class OpenWiki:
    def __init__(
        self,
        find_project: Callable[[], Project],
        triage: Triage | None = None,
        scan: EarlyScan | None = None,
        *,
        is_lazy: bool = False,
    ) -> None:
        """With `triage`, it neither waits for another process nor works through a large backlog of pages.

        A lazy one lists the pages only when they are asked for. A single write then lists them once, under its lock.
        """
        self._find_project, self._triage, self._is_lazy = find_project, triage, is_lazy
        self._lock = threading.RLock()
        # Messages about what crash recovery set aside. They are kept until the next write.
        self.notices: list[str] = []
        self._open(find_project(), scan, is_lazy)

    def _open(self, project: Project, scan: EarlyScan | None = None, is_lazy: bool = False) -> None:
        loader = Loader(project, self.notices, self._triage.postpone_parsing if self._triage else None)
        self._wiki = None if is_lazy else loader.load(scan)
        self._loader, self._index = loader, SearchIndex(project, self._triage)

    @property
    def project(self) -> Project:
        return self._loader.project

    @property
    def wiki(self) -> Wiki:
        return self._wiki or self.refresh()

    def note_write(self) -> None:
        self.notices.clear()
        if self._is_lazy:
            self._wiki = None
        else:
            self.refresh()

    def refresh(self) -> Wiki:
        """Reload the wiki and its settings."""
        # Only a process that refreshes updates the index repeatedly, so only it needs this.
        release_large_buffers()
        with self._lock:
            if (project := self._find_project()) == self.project:
                self._wiki = self._loader.load()
            else:
                self._open(project)
            return self.wiki

    @cached_property
    def line_counts(self) -> LineCounts:
        return LineCounts(self.project.cache_dir)

    def wiki_and_searcher(self) -> tuple[Wiki, Searcher]:
        for _ in range(2):
            wiki = self.wiki
            try:
                return wiki, self._index.searcher(wiki)
            except OutdatedWikiError:
                self.refresh()
        wiki = self.wiki
        return wiki, self._index.searcher(wiki, allow_changed=True)

    def reader_and_searcher(self, agent: str | None, client: str | None) -> tuple[Reader, ScopedSearcher]:
        wiki, searcher = self.wiki_and_searcher()
        reader = reader_of(wiki, agent, client)
        return reader, searcher.within(reader.wiki.scope)
