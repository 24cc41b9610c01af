"""Where the hook's wiki is, and what can be done before it is read. Its imports are few, so that this starts early."""

import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..settings.addresses import is_url
from ..settings.project import Project, cache_dir_for, find_project
from ..state.config_cache import read_cached_config
from ..wiki.loading.early_scan import EarlyScan, start_scan

if TYPE_CHECKING:
    from .base import Site

_SITE_SECONDS = 1.5


class WikiSource:
    def __init__(self, options: Mapping[str, str | None]) -> None:
        """`options` are the hook's: wiki, preset, token, agent and client."""
        self.options, self.started = options, time.time_ns()
        self._wiki, self._preset, self._token = options["wiki"], options["preset"], options["token"]
        self.agent, self.client = options["agent"], options["client"]
        self.is_site = is_url(self._wiki)
        self._site: Site | None = None
        self.scan: EarlyScan | None = None

    @cached_property
    def project(self) -> Project:
        if not is_url(self._wiki):
            return find_project(self._wiki, self._preset, read_cached_config)
        from ..wiki.loading.remote import RemoteSite

        self._site = RemoteSite(self._wiki, self._token, _SITE_SECONDS)
        return self._site.project(self.client)

    @property
    def cache_dir(self) -> Path:
        """A site's is known without reaching it."""
        return cache_dir_for(repr((self._wiki, self._token, self.client))) if self.is_site else self.project.cache_dir

    @property
    def learns(self) -> bool:
        return not self.is_site and self.project.settings.capture

    @property
    def notices(self) -> list[str]:
        """A site's. The journal prints a folder's notices itself."""
        return sorted(set(self._site.notices.values())) if self._site else []

    def start_scan(self) -> None:
        self.scan = None if self.is_site else start_scan(self.project)

    def catch_up(self) -> str:
        """Start reading the wiki in the background. Returns how that stands."""
        from .indexer import index_in_background

        wiki = self._wiki if is_url(self._wiki) else str(self.project.config_file or self.project.root)
        return index_in_background(self.cache_dir, wiki, self._preset, self._token, self.client)

    def queue_transcript(self, file: str, session: str) -> None:
        """Queue a finished session for `learn`, if the wiki is a folder and its `capture` setting is on."""
        if self.learns:
            from ..learn.queue import Queue

            Queue(self.project).capture(Path(file).expanduser(), session, self.agent, self.client)
