"""`Brain`'s methods that lint and publish."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import mkdocs_wikibrain as api

from ..errors import WikibrainError
from .base import Base, as_names


class Checking(Base):
    def lint(
        self,
        pages: Iterable[str] | None = None,
        *,
        agent: str | None = None,
        client: str | None = None,
        scoped: bool = False,
    ) -> api.LintReport:
        """The findings on the whole wiki, or on some pages and folders.

        With an agent, a client or `scoped`, only what that reader may see is checked.
        """
        from ..lint.run import lint
        from ..wiki.links.lookup import select_pages

        wiki = self._narrow(agent, client, scoped)
        return lint(wiki, None if pages is None else select_pages(wiki, as_names(pages)))

    def affected(
        self, since: str | None = None, *, agent: str | None = None, client: str | None = None
    ) -> api.Affected:
        """The pages that the working tree's changes to the code touch or break.

        With `since`, the commits since the branch left that ref count too. An agent or a client limits the pages.
        """
        from ..lint.affected import find_affected

        return find_affected(self._narrow(agent, client), since)

    def graph(self, *, agent: str | None = None, client: str | None = None, all_clients: bool = False) -> api.Graph:
        """The pages and the links between them. Its `as_graphml()` and `as_mermaid()` give other formats."""
        from ..publish.graph import graph_of

        if all_clients and (agent or client):
            raise WikibrainError("all clients are no agent's or client's scope; ask for one or the other")
        return graph_of(self._narrow(agent, client, scoped=not all_clients))

    def write_baseline(self) -> int:
        """Accept today's errors and warnings, so that only new ones are reported. Returns how many they are."""
        from ..lint.run import accept_findings

        return accept_findings(self._wiki)

    def write_manifest(self, folder: str | os.PathLike[str]) -> list[str]:
        """Write the manifests and the files that they name. Returns the paths written: none if the gate fails."""
        from ..publish.output import export
        from ..publish.publication import Publication

        report = self.lint()
        return [] if report.failed else export(Publication(self._wiki), report.findings, Path(folder))

    def export(self, folder: str | os.PathLike[str]) -> list[str]:
        """Write a project that any site generator can build. Returns the paths written: none if the gate fails.

        The folder must be new, empty, or that of an earlier export.
        """
        from ..scaffold.export import export_project

        report = self.lint()
        return [] if report.failed else export_project(self._wiki, report.findings, Path(folder))

    def published_file(self, path: str, *, agent: str | None = None, client: str | None = None) -> bytes:
        """A manifest, a mirror or a page's Markdown, as a site that publishes this reader's scope would serve it."""
        from ..publish.served import served_file

        return served_file(self._wiki, self._reader(agent, client).wiki.scope, path)
