"""`Brain`: the public API, and the one engine behind every door."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from .errors import WikibrainError
from .recall import listing
from .recall.brand import BrandFinding, brand_of, check_draft
from .recall.conversation import Conversation
from .recall.inject import inject, inject_turn
from .recall.listing import Filters
from .recall.opened import OpenWiki
from .recall.query import check_length
from .recall.reader import Reader, reader_of
from .recall.search import search
from .settings.project import Project, find_project
from .state.usage import Event, record_use

if TYPE_CHECKING:
    from .lint.finding import LintReport
    from .pages.model import Brand
    from .recall.bundle import Bundle
    from .recall.search import Hit
    from .settings.model import Settings
    from .state.tokens import TokenStore
    from .wiki.remote import RemoteSite
    from .wiki.wiki import Wiki

# Methods import what only they need: a hook that runs on every prompt cannot afford the rest.


class Brain:
    """A wiki, ready to answer. It sees its own writes at once, and other changes after `refresh()`.

    With no `client`, a reading method sees the shared layers alone; with one, that client's pages too. An `agent`
    must be assigned to the client. One instance may be shared between threads. A request that cannot be carried
    out raises `WikibrainError`.
    """

    def __init__(self, source: Callable[[], Project] | RemoteSite) -> None:
        """Use `Brain.open`."""
        self._site = None if callable(source) else source
        # A folder is opened once; a published site, once for each client that is asked for.
        self._opened: dict[str | None, OpenWiki] = {None: OpenWiki(source)} if callable(source) else {}

    @classmethod
    def open(
        cls, path: str | os.PathLike[str] | None = None, preset: str | None = None, *, token: str | None = None
    ) -> Brain:
        """Open an mkdocs.yml, a folder that holds one, a bare folder, or the URL of a published site.

        By default it is the nearest mkdocs.yml upward. A site can only be read; `token` is its bearer token.
        """
        if isinstance(path, str) and path.lower().startswith(("http://", "https://")):
            from .wiki.remote import RemoteSite

            return cls(RemoteSite(path, token))
        project = find_project(path, preset)
        first = [project]
        return cls(lambda: first.pop() if first else find_project(project.config_file or project.root, preset))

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
        return (next(iter(self._opened.values()), None) or self._open(None)).wiki.settings

    @property
    def tokens(self) -> TokenStore:
        """The bearer tokens of `wikibrain serve`."""
        from .state.tokens import TokenStore

        return TokenStore(self._wiki.project)

    @property
    def notices(self) -> list[str]:
        """What a user should be told of the answers so far: that a site is down, and its mirror is answering."""
        return sorted(set(self._site.notices.values())) if self._site else []

    def refresh(self) -> None:
        """Take in what has changed in the pages and the settings."""
        for opened in list(self._opened.values()):
            opened.refresh()

    def client_of(self, path: str) -> str | None:
        """The client in whose folder a path lies, whether or not either exists."""
        return self._wiki.place(path).client if len(path) < 1000 else None

    # Reading

    def search(
        self,
        query: str,
        limit: int = 10,
        client: str | None = None,
        *,
        agent: str | None = None,
        tags: Iterable[str] = (),
        category: str | None = None,
        layer: str | None = None,
    ) -> list[Hit]:
        """The pages in force that best match the words of `query`, which is never read as a query language."""
        check_length(query)
        reader, searcher = self._open(client).searching(agent, client)
        return search(reader.wiki, searcher, query, Filters(_names(tags), category, layer), _positive("limit", limit))

    def inject(
        self,
        task: str,
        agent: str | None = None,
        client: str | None = None,
        budget: int | None = None,
        *,
        work_type: str | None = None,
        tags: Iterable[str] = (),
        record: bool = True,
    ) -> Bundle:
        """What the agent must know for the task, in at most `budget` tokens. `record=False` is for a preview."""
        check_length(task)
        opened = self._open(client)
        reader, searcher = opened.searching(agent, client)
        budget = reader.wiki.settings.budget if budget is None else _positive("budget", budget)
        bundle = inject(reader, searcher, opened.line_counts, task, work_type, _names(tags), budget)
        if record:
            self._record(reader, "injected", [each.path for each in bundle.included])
        return replace(bundle, warnings=[*self.notices, *bundle.warnings])

    def converse(
        self,
        conversation: str,
        prompt: str | None,
        *,
        agent: str | None = None,
        client: str | None = None,
        max_characters: int = 10_000,
    ) -> Bundle:
        """What to add to a conversation that it does not have yet.

        With no prompt, that is identity and role; with one, its pitfalls and task pages.
        """
        opened = self._open(client)
        reader, searcher = opened.searching(agent, client)
        memory = Conversation(reader.wiki.project, conversation)
        bundle = inject_turn(
            reader, searcher, opened.line_counts, memory, prompt, _positive("max_characters", max_characters)
        )
        self._record(reader, "injected", [each.path for each in bundle.included])
        return bundle

    def forget(self, conversation: str, *, client: str | None = None) -> None:
        """Note that a conversation no longer has what it was given, as after it is compacted."""
        Conversation(self._open(client).wiki.project, conversation).forget()

    def pages(
        self,
        *,
        agent: str | None = None,
        client: str | None = None,
        tags: Iterable[str] = (),
        category: str | None = None,
        layer: str | None = None,
        include_retired: bool = False,
    ) -> list[listing.PageInfo]:
        """The pages in force, by path; with `include_retired`, drafts and retired pages too."""
        return listing.list_pages(
            self._reader(agent, client).wiki, Filters(_names(tags), category, layer), include_retired
        )

    def read(
        self, page: str, section: str | None = None, *, agent: str | None = None, client: str | None = None
    ) -> listing.PageText:
        """A page, named by its path, title or alias; or one section of it."""
        from .wiki.lookup import find_page

        reader = self._reader(agent, client)
        found = listing.read_page(reader.wiki, find_page(reader.wiki, page), section)
        self._record(reader, "read", [found.path])
        return found

    def brand(self, client: str | None = None, *, agent: str | None = None) -> Brand:
        """A client's brand foundation, or the company's. A missing one is empty."""
        return brand_of(self._reader(agent, client).wiki, client)

    def check_brand(self, draft: str, client: str | None = None, *, agent: str | None = None) -> list[BrandFinding]:
        """The banned words, phrases and competitors in a draft."""
        return check_draft(self.brand(client, agent=agent), draft)

    # Checking and publishing

    def lint(
        self,
        pages: Iterable[str] | None = None,
        *,
        agent: str | None = None,
        client: str | None = None,
        scoped: bool = False,
    ) -> LintReport:
        """The findings on the whole wiki, or on some pages and folders.

        With an agent, a client or `scoped`, only what that reader may see is checked.
        """
        from .lint.run import lint
        from .wiki.lookup import select_pages

        wiki = reader_of(self._wiki, agent, client).wiki if agent or client or scoped else self._wiki
        return lint(wiki, None if pages is None else select_pages(wiki, _names(pages)))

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

    def published_file(self, path: str, *, agent: str | None = None, client: str | None = None) -> bytes:
        """A manifest, a mirror or a page's Markdown, as a site that publishes this reader's scope would serve it."""
        from .publish.served import served_file

        return served_file(reader_of(self._wiki, agent, client).wiki, path)

    def build_index(self) -> int:
        """Bring the search index up to date now, not on the first search. Returns how many pages it holds."""
        return sum(count for count, _ in self._open(None).indexed()[1].totals.values())

    def _open(self, client: str | None) -> OpenWiki:
        if self._site and client not in self._opened:
            self._opened[client] = OpenWiki(partial(self._site.project, client))
        return self._opened[client if self._site else None]

    @property
    def _wiki(self) -> Wiki:
        """The whole wiki, which only a folder has."""
        if self._site:
            raise WikibrainError("a published site can only be searched and read; give --wiki the wiki's folder")
        return self._opened[None].wiki

    def _reader(self, agent: str | None, client: str | None) -> Reader:
        return reader_of(self._open(client).wiki, agent, client)

    def _record(self, reader: Reader, event: Event, pages: list[str]) -> None:
        # A read-only wiki still answers.
        with contextlib.suppress(OSError):
            if pages and not self._site:
                record_use(reader.wiki.project, event, tuple(pages), reader.name, reader.client)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _positive(name: str, number: int) -> int:
    if number < 1:
        raise WikibrainError(f"{name} must be 1 or more, not {number}")
    return min(number, 100_000_000)
