"""Opening a wiki, and the state that all of `Brain`'s methods share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self

import mkdocs_wikibrain as api

from ..errors import WikibrainError
from ..recall.open_wiki import OpenWiki
from ..recall.reader import Reader, reader_of
from ..settings.addresses import is_url
from ..settings.model import Settings
from ..settings.project import Project, find_project
from ..wiki.wiki import Wiki


class Site(Protocol):
    """What `Brain` needs of a published site. The class that fetches one is slow to import."""

    url: str
    notices: dict[Any, str]

    def project(self, client: str | None) -> Project: ...


class Base:
    def __init__(self, source: Callable[[], Project] | Site, *, _is_lazy: bool = False) -> None:
        """Use `Brain.open`."""
        self._site = None if callable(source) else source
        # A folder is opened once; a published site, once for each client that is asked for.
        self._wikis: dict[str | None, OpenWiki] = {}
        if callable(source):
            self._wikis[None] = OpenWiki(source, is_lazy=_is_lazy)

    @classmethod
    def open(
        cls, path: str | os.PathLike[str] | None = None, preset: str | None = None, *, token: str | None = None
    ) -> Self:
        """Open an mkdocs.yml, a folder that holds one, a bare folder, or the URL of a published site.

        By default it is the nearest mkdocs.yml upward. A site can only be read; `token` is its bearer token.
        """
        return cls(find_source(path, preset, token))

    @property
    def url(self) -> str | None:
        """The address of a published site; None for a folder."""
        return self._site.url if self._site else None

    @property
    def docs_dir(self) -> Path:
        """The folder that every path in a result starts from."""
        return self._wiki.project.docs_dir

    @property
    def config_file(self) -> Path | None:
        """The wiki's mkdocs.yml; None for a bare folder."""
        return self._wiki.project.config_file

    @property
    def settings(self) -> Settings:
        """The settings in force, with their defaults."""
        return (next(iter(self._wikis.values()), None) or self._open(None)).wiki.settings

    @property
    def tokens(self) -> api.TokenStore:
        """The bearer tokens of `wikibrain serve`."""
        from ..state.access_tokens import TokenStore

        return TokenStore(self._wiki.project)

    @property
    def notices(self) -> list[str]:
        """Warnings for the user, such as that a site is down or that an interrupted write was set aside."""
        return sorted(set(self._site.notices.values())) if self._site else list(self._local.notices)

    def refresh(self) -> None:
        """Reload the pages and settings that have changed."""
        for open_wiki in list(self._wikis.values()):
            open_wiki.refresh()

    def check_scope(self, *, agent: str | None = None, client: str | None = None) -> None:
        """Raise if the agent or the client is unknown, or if the agent is not assigned to the client."""
        self._reader(agent, client)

    def client_of(self, path: str) -> str | None:
        """The client in whose folder a path lies, whether or not either exists."""
        return self._wiki.place(path).client if len(path) < 1000 else None

    def _open(self, client: str | None) -> OpenWiki:
        if self._site and client not in self._wikis:
            self._wikis[client] = OpenWiki(partial(self._site.project, client))
        return self._wikis[client if self._site else None]

    @property
    def _wiki(self) -> Wiki:
        return self._local.wiki

    @property
    def _local(self) -> OpenWiki:
        """The whole wiki, which only a folder has."""
        if self._site:
            raise WikibrainError("a published site can only be searched and read; give --wiki the wiki's folder")
        return self._wikis[None]

    def _reader(self, agent: str | None, client: str | None) -> Reader:
        return reader_of(self._open(client).wiki, agent, client)

    def _narrow(self, agent: str | None, client: str | None, scoped: bool = False) -> Wiki:
        """The whole wiki; or with an agent, a client or `scoped`, what that reader may see of it."""
        return reader_of(self._wiki, agent, client).wiki if agent or client or scoped else self._wiki


def find_source(
    path: str | os.PathLike[str] | None, preset: str | None, token: str | None
) -> Callable[[], Project] | Site:
    if is_url(path):
        from ..wiki.loading.remote import RemoteSite

        return RemoteSite(path, token)
    project = find_project(path, preset)
    first = [project]
    return lambda: first.pop() if first else find_project(project.config_file or project.root, preset)


def as_names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def require_positive(name: str, number: int) -> int:
    """Returns the number, capped so that it fits in a machine integer."""
    if number < 1:
        raise WikibrainError(f"{name} must be 1 or more, not {number}")
    return min(number, 100_000_000)
