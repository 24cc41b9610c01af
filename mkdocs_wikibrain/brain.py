"""`Brain`: the public API, and the one engine behind every door."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from .settings.project import find_project
from .wiki.load import Loader

if TYPE_CHECKING:
    from .lint.finding import LintReport
    from .wiki.wiki import Wiki

# Each method imports what it needs: a hook that runs on every prompt cannot afford the rest.


class Brain:
    """A wiki, ready to answer. It sees its own writes at once, and other changes after `refresh()`.

    One instance may be shared between threads. Every method raises `WikibrainError` for a request that cannot
    be carried out.
    """

    def __init__(self, loader: Loader) -> None:
        """Use `Brain.open`."""
        self._loader = loader
        self._lock = threading.RLock()
        self._wiki: Wiki = loader.load()

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None, preset: str | None = None) -> Brain:
        """Open an mkdocs.yml, a folder that holds one, or a bare folder; by default the nearest mkdocs.yml upward."""
        return cls(Loader(find_project(path, preset)))

    @property
    def docs_dir(self) -> Path:
        """The folder that every path in a result starts from."""
        return self._wiki.project.docs_dir

    def refresh(self) -> None:
        """Take in what has changed on disk."""
        with self._lock:
            self._wiki = self._loader.load()

    def lint(self, pages: Iterable[str] | None = None) -> LintReport:
        """The findings on the whole wiki, or on some of its pages and folders."""
        from .lint.run import lint
        from .wiki.lookup import select_pages

        wiki = self._wiki
        return lint(wiki, None if pages is None else select_pages(wiki, pages))

    def write_baseline(self) -> int:
        """Accept today's errors and warnings, so that only new ones are reported. Returns how many they are."""
        from .lint.run import accept_findings

        return accept_findings(self._wiki)

    def write_manifest(self, folder: str | os.PathLike[str]) -> list[str]:
        """Write the manifests and the files that they name. Returns the paths written: none if the gate fails."""
        from .publish.output import export
        from .publish.publication import Publication

        report = self.lint()
        return [] if report.failed else export(Publication(self._wiki), report.findings, Path(folder))
