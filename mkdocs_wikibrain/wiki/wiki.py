"""A wiki at one moment, or the part of it that one reader may see."""

import datetime
import hashlib
from collections.abc import Mapping, Set
from fnmatch import fnmatchcase
from functools import cached_property

from ..errors import NotFoundError
from ..pages.model import Link, Page, Status
from ..pages.text import UnreadableError, decode
from ..settings.model import PathSettings
from ..settings.patterns import Patterns
from ..settings.project import Project, today
from .layout import INDEX_NAMES, Layout, folder_of, inside, is_index, name_of, stem_of
from .lifecycle import Lifecycle
from .links.anchors import Anchors
from .links.graph import reversed_edges
from .links.link_cache import LinkSummary, summarize_links
from .links.resolver import Resolver, Target, page_url
from .loading.git_history import GitHistory
from .scope import SHARED_LAYERS, Scope
from .text.records import within_scope

_LAST_DAY = datetime.date.max.toordinal()


class Wiki:
    """Immutable, so whatever is derived from it is computed once and can be shared between threads."""

    def __init__(
        self,
        project: Project,
        day: datetime.date,
        files: dict[str, Page],
        attachments: frozenset[str] = frozenset(),
        left_out: Mapping[str, str] | None = None,
        leaks: tuple[str, ...] = (),
        layout: Layout | None = None,
    ) -> None:
        self.project, self.settings, self.today = project, project.settings, day
        # Every Markdown file in path order: pages, records and redirects.
        self.files = files
        self.attachments, self.left_out, self.leaks = attachments, left_out or {}, leaks
        self.layout = layout or Layout(project)
        self.place = self.layout.place
        self.anchors = Anchors(project.site)
        self.history = GitHistory(project)
        self.scope: Scope | None = None
        # What a scoped view was taken from. It decides statuses and leaks, and is never shown to the reader.
        self.whole = self
        self._unsaved: Mapping[str, bytes | None] = {}
        self._stale: dict[str, bool] = {}
        self._scoped: dict[Scope, Wiki] = {}
        self._links: dict[str, list[tuple[Link, Target]]] = {}

    def scoped(self, scope: Scope) -> "Wiki":
        if scope not in self._scoped:
            admits, place = scope.admits, self.place
            view = self._derive(
                {path: page for path, page in self.files.items() if admits(place(path))},
                frozenset(path for path in self.attachments if admits(place(path))),
            )
            view.left_out = {path: why for path, why in self.left_out.items() if admits(place(path))}
            view.leaks = tuple(path for path in self.leaks if admits(place(path)))
            view.scope, view.whole = scope, self.whole
            self._scoped[scope] = view
        return self._scoped[scope]

    def with_changes(self, changes: Mapping[str, bytes | None]) -> "Wiki":
        """The wiki as it would be with these files written, or removed for None."""
        from ..pages.parse import parse_page

        files = {path: page for path, page in self.files.items() if path not in changes}
        files |= {path: parse_page(path, data) for path, data in changes.items() if data is not None}
        changed = self._derive(dict(sorted(files.items())), self.attachments)
        changed._unsaved = {**self._unsaved, **changes}
        return changed

    def with_attachments(self, paths: frozenset[str]) -> "Wiki":
        return self._derive(self.files, self.attachments | paths)

    def _derive(self, files: dict[str, Page], attachments: frozenset[str]) -> "Wiki":
        wiki = Wiki(self.project, self.today, files, attachments, self.left_out, self.leaks, self.layout)
        wiki.anchors, wiki.history = self.anchors, self.history
        wiki._unsaved = self._unsaved
        return wiki

    @property
    def is_saved(self) -> bool:
        """False for the wiki as a change would leave it."""
        return not self._unsaved

    def is_up_to_date(self) -> bool:
        """Whether the date and the git history are still those that it was loaded with."""
        return self.today == today() and self.history.is_up_to_date()

    # Pages

    @cached_property
    def pages(self) -> dict[str, Page]:
        """The files that hold knowledge: no records, and no redirects."""
        place = self.place
        return {path: page for path, page in self.files.items() if not (page.meta.redirect or place(path).record)}

    @cached_property
    def live(self) -> dict[str, Page]:
        """The pages that an agent may be given."""
        if self.whole is not self:
            return {path: page for path, page in self.whole.live.items() if path in self.files}
        status = self.lifecycle.status
        return {path: page for path, page in self.pages.items() if page.readable and status(path) == "current"}

    @cached_property
    def by_domain(self) -> dict[str, list[str]]:
        """The live pages of each domain."""
        domains: dict[str, list[str]] = {}
        for path, page in self.live.items():
            if domain := page.meta.domain or self.place(path).domain:
                domains.setdefault(domain, []).append(path)
        return domains

    @cached_property
    def by_client(self) -> dict[str, list[str]]:
        """The live pages of each client."""
        clients: dict[str, list[str]] = {}
        for path in self.live:
            if client := self.place(path).client:
                clients.setdefault(client, []).append(path)
        return clients

    @cached_property
    def by_agent(self) -> dict[str, list[str]]:
        """The live pages that name each agent."""
        agents: dict[str, list[str]] = {}
        for path, page in self.live.items():
            for agent in page.meta.agents:
                agents.setdefault(agent, []).append(path)
        return agents

    @cached_property
    def clients(self) -> list[str]:
        folders = {folder_of(path) for path in (*self.files, *self.attachments, *self.left_out)}
        return sorted({client for folder in folders if (client := self.place(f"{folder}/x").client)})

    def data(self, path: str) -> bytes:
        try:
            if path in self._unsaved:
                return self.readable_part(path, self._unsaved[path] or b"")
            with open(f"{self.project.docs_dir}/{path}", "rb", buffering=0) as file:
                return self.readable_part(path, file.readall())
        except OSError as error:
            raise NotFoundError(f"{path} cannot be read: {error.strerror}") from None

    def readable_part(self, path: str, data: bytes) -> bytes:
        """All of a file, except of a log or a report when the scope lacks one of the layers that it tells of."""
        if self.scope is None or self.scope.layers >= SHARED_LAYERS:
            return data
        if (place := self.place(path)).raw or not place.record:
            return data
        return within_scope(data.decode("utf-8-sig", "replace"), self.scope, self.layout).encode()

    def text_and_hash(self, path: str) -> tuple[str, str]:
        """As the file is now, which may be newer than the parsed page. Both are empty if it is gone or unreadable."""
        try:
            data = self.data(path)
            return decode(data), hashlib.sha256(data).hexdigest()
        except (UnreadableError, NotFoundError):
            return "", ""

    def text(self, path: str) -> str:
        """Empty for a page that is unreadable, or was deleted a moment ago."""
        return self.text_and_hash(path)[0] if self.files[path].readable else ""

    def title(self, path: str) -> str:
        if (page := self.files.get(path)) and page.meta.title:
            return page.meta.title
        name = (name_of(folder_of(path)) or "Home") if is_index(path) else stem_of(path)
        words = name.replace("-", " ").replace("_", " ")
        return words.capitalize() if words.islower() else words

    def url(self, path: str) -> str:
        return page_url(path, self.project)

    def layer(self, path: str) -> str | None:
        return self.place(path).layer or self.files[path].meta.layer or None

    def domain(self, path: str) -> str | None:
        return self.files[path].meta.domain or self.place(path).domain

    def is_generated(self, path: str) -> bool:
        """Whether the preset takes the page for one that a model compiled from sources."""
        preset = self.project.preset
        own = path.split("/", 2)[-1] if self.place(path).client else path
        return bool(preset.generated_sections) and own.partition("/")[0] in preset.homes.values() and not is_index(path)

    def is_episode(self, path: str) -> bool:
        """Whether `learn` wrote the page from one session. It can be searched for and read, but is never injected."""
        meta = self.files[path].meta
        return meta.category == "session-log" and "episode" in meta.tags

    def index_of(self, folder: str) -> str | None:
        folders = (folder, *(inside(language, folder).rstrip("/") for language in self.layout.languages))
        paths = (inside(each, name) for each in folders for name in INDEX_NAMES)
        return next((path for path in paths if path in self.pages), None)

    def overrides(self, path: str) -> list[PathSettings]:
        """The entries of the `paths` setting that cover a path. A later one wins."""
        return [settings for patterns, settings in self._overrides if patterns.match(path)]

    @cached_property
    def _overrides(self) -> list[tuple[Patterns, PathSettings]]:
        return [(Patterns.from_lines([pattern]), each) for pattern, each in self.settings.paths.items()]

    # Status and age

    @cached_property
    def lifecycle(self) -> Lifecycle:
        return Lifecycle(self.files, self.layout, self.resolver)

    def status(self, path: str) -> Status:
        # A page is retired even for a reader who cannot see what retired it.
        return self.whole.lifecycle.status(path)

    def is_retired(self, path: str) -> bool:
        return self.status(path) in ("deprecated", "superseded")

    def replacement(self, path: str) -> str | None:
        found = self.whole.lifecycle.replacement(path)
        return found if found in self.files else None

    def updated(self, path: str) -> datetime.date | None:
        """When the page was last updated or confirmed. A date in the future is a mistake, and does not count."""
        meta = self.files[path].meta
        if meta.updated and not meta.confirmed and meta.updated <= self.today:
            return meta.updated
        stated = [day for day in (meta.updated, meta.confirmed) if day and not self.is_in_future(day)]
        return max(stated) if stated else self.history.last_commit(path)

    def is_in_future(self, day: datetime.date) -> bool:
        # It is already tomorrow somewhere.
        return (day - self.today).days > 1

    def age(self, path: str) -> int | None:
        updated = self.updated(path)
        return max(0, (self.today - updated).days) if updated else None

    def fresh_until(self, path: str) -> datetime.date | None:
        """The last day on which the page is not stale; None for one that never will be."""
        meta = self.files[path].meta
        if self.place(path).transcript or self.is_retired(path):
            return None
        if not (updated := self.updated(path)):
            return meta.stale_after
        days = meta.stale_after_days or self.settings.stale_after_days
        if self.settings.paths and not meta.stale_after_days:
            days = [days, *(each.stale_after_days for each in self.overrides(path) if each.stale_after_days)][-1]
        by_age = datetime.date.fromordinal(min(updated.toordinal() + days, _LAST_DAY))
        return min(by_age, meta.stale_after or by_age)

    def is_stale(self, path: str) -> bool:
        if (known := self._stale.get(path)) is None:
            last_day = self.fresh_until(path)
            known = self._stale[path] = last_day is not None and self.today > last_day
        return known

    # Links

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.project, self.layout, self.files, self.attachments)

    def links(self, path: str) -> list[tuple[Link, Target]]:
        if (links := self._links.get(path)) is None:
            resolve = self.resolver.resolve
            links = self._links[path] = [(link, resolve(path, link)) for link in self.files[path].body.links]
        return links

    def related(self, path: str, *rels: str) -> list[str]:
        """The pages that a page points to with links of these types."""
        targets = (self.resolver.resolve(path, link) for link in self.files[path].relations if link.rel in rels)
        return list(dict.fromkeys(each.path for each in targets if each.path in self.pages and not each.problem))

    @cached_property
    def contradicted(self) -> set[str]:
        """Live pages at either end of a `contradicts` link. A client's page casts no doubt on a shared one."""
        doubted = set()
        for path in [path for path, page in self.live.items() if page.relations]:
            for other in self.related(path, "contradicts"):
                if other in self.live and other != path:
                    doubted |= {path, other} if self.place(path).client == self.place(other).client else {path}
        return doubted

    def leaking_includes(self, path: str) -> list[int]:
        """The lines at which a page pastes in a file of a client that its readers may not see."""
        marker, own = f"/{self.settings.folders.clients}/", self.place(path).client
        named = [(line, f"/{name}".partition(marker)[2].split("/")) for line, name in self.files[path].body.includes]
        others = [client for client in self.whole.clients if client != own] if named else []
        return [
            line
            for line, parts in named
            if len(parts) > 1 and any(each == parts[0] or fnmatchcase(each, parts[0]) for each in others)
        ]

    @cached_property
    def link_summaries(self) -> dict[str, LinkSummary]:
        return summarize_links(self)

    @cached_property
    def outbound(self) -> dict[str, Set[str]]:
        """For each page, the other pages that it links to."""
        linkage = self.link_summaries
        return {path: linkage[path].to.keys() for path in self.pages}

    @cached_property
    def linked_to(self) -> set[str]:
        return set().union(*self.outbound.values())

    @cached_property
    def inbound(self) -> dict[str, list[str]]:
        return reversed_edges(self.outbound)
