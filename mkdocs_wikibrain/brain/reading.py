"""`Brain`'s methods that search, inject and read."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from ..pages.model import Brand
from ..recall import listing
from ..recall.brand import BrandFinding, check_draft, find_brand
from ..recall.bundle import triggers
from ..recall.bundle.assembly import Bundle
from ..recall.bundle.client_hint import client_hints
from ..recall.bundle.conversation import StoredConversation
from ..recall.bundle.injection import inject
from ..recall.bundle.repository_paths import repository_paths
from ..recall.bundle.turns import Limit, answer_turn
from ..recall.listing import Filters
from ..recall.reader import Reader
from ..recall.search.hits import Hit, search
from ..recall.search.query import check_length
from ..state.usage import Event, record_use
from ..triggers.turn import Turn, utf16_length
from ..wiki.code.drift import find_drift
from ..wiki.metrics.recurrence import pitfalls_given
from .base import Base, as_names, require_positive


class Reading(Base):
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
        reader, searcher = self._open(client).reader_and_searcher(agent, client)
        return search(
            reader.wiki, searcher, query, Filters(as_names(tags), category, layer), require_positive("limit", limit)
        )

    def inject(
        self,
        task: str = "",
        agent: str | None = None,
        client: str | None = None,
        budget: int | None = None,
        *,
        work_type: str | None = None,
        tags: Iterable[str] = (),
        file: str | Iterable[str] | None = None,
        command: str | None = None,
        error: str | None = None,
        record: bool = True,
        permitted_clients: Collection[str] | None = None,
    ) -> Bundle:
        """What the agent must know for the task, in at most `budget` tokens. `record=False` is for a preview.

        `file` (one or several), `command` and `error` add the pages that they trigger, with or without a task.
        A warning says if the task names a client that was not given. `permitted_clients` limits which it may name.
        """
        for text in (task, command or ""):
            check_length(text)
        open_wiki = self._open(client)
        reader, searcher = open_wiki.reader_and_searcher(agent, client)
        budget = reader.wiki.settings.budget if budget is None else require_positive("budget", budget)
        files, outside = repository_paths([file] if isinstance(file, str) else file or (), reader.wiki.project.root)
        event = triggers.Event(files, command or "", error or "", task)
        bundle = inject(reader, searcher, open_wiki.line_counts, task, work_type, as_names(tags), budget, event)
        if record:
            self._record_bundle(reader, bundle)
        hints = client_hints(open_wiki.wiki, reader, task, permitted_clients)
        return replace(bundle, warnings=[*self.notices, *bundle.warnings, *outside, *hints])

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

        With no prompt, that is a session's start; with one, the passages that it is about or that it triggers.
        """
        check_length(prompt or "")
        open_wiki, limit = self._open(client), Limit(require_positive("max_characters", max_characters), utf16_length)
        reader, turn = self._reader(agent, client), Turn("resume" if prompt is None else "prompt", prompt=prompt or "")
        stored = StoredConversation(reader.wiki.project.cache_dir, conversation)
        stored.note(turn)
        bundle = answer_turn(open_wiki, agent, client, stored, turn, limit).bundle
        self._record_bundle(reader, bundle)
        return bundle

    def forget(self, conversation: str, *, client: str | None = None) -> None:
        """Note that a conversation no longer has what it was given, as after it is compacted."""
        StoredConversation(self._open(client).wiki.project.cache_dir, conversation).forget()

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
            self._reader(agent, client).wiki, Filters(as_names(tags), category, layer), include_retired
        )

    def read(
        self, page: str, section: str | None = None, *, agent: str | None = None, client: str | None = None
    ) -> listing.PageText:
        """A page, named by its path, title or alias; or one section of it."""
        from ..wiki.links.lookup import find_page

        reader = self._reader(agent, client)
        found = listing.read_page(reader.wiki, find_page(reader.wiki, page), section)
        self._record(reader, "read", [found.path], [(found.path, found.text)])
        return found

    def brand(self, client: str | None = None, *, agent: str | None = None) -> Brand:
        """A client's brand foundation, or the company's. A missing one is empty."""
        return find_brand(self._reader(agent, client).wiki, client)

    def check_brand(self, draft: str, client: str | None = None, *, agent: str | None = None) -> list[BrandFinding]:
        """The banned words, phrases and competitors in a draft."""
        return check_draft(self.brand(client, agent=agent), draft)

    def build_index(self) -> int:
        """Bring the search index up to date now, not on the first search. Returns how many pages it holds."""
        wiki, searcher = self._open(None).wiki_and_searcher()
        # The hook takes its notes from what this caches.
        find_drift(wiki)
        return sum(count for count, _ in searcher.totals.values())

    def _record_bundle(self, reader: Reader, bundle: Bundle) -> None:
        texts = [(each.path, each.text) for each in bundle.included]
        self._record(reader, "injected", [path for path, _ in texts], texts)

    def _record(self, reader: Reader, event: Event, pages: list[str], texts: Iterable[tuple[str, str]] = ()) -> None:
        # Usage is optional: a wiki on a read-only disk must still answer.
        with contextlib.suppress(OSError):
            if pages and not self._site:
                pitfalls = pitfalls_given(reader.wiki, texts)
                record_use(reader.wiki.project, event, tuple(pages), reader.name, reader.client, pitfalls=pitfalls)
