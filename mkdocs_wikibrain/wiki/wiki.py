"""A wiki at one moment, and the part of it that one reader may see."""

import datetime
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ..pages.model import Link, Page, Status
from ..settings.project import Project
from ..workers.batches import in_batches
from .freshness import Freshness
from .groups import PageGroups
from .layout import INDEX_NAMES, Layout, Run, drop_pages, folder_of, inside, is_index, name_of, stem_of
from .lifecycle import Lifecycle
from .links.anchors import Anchors
from .links.graph import LinkGraph
from .links.page_links import PageLinks
from .links.resolver import Resolver, page_url
from .loading.file_store import FileStore
from .loading.folder_tags import with_folder_tags
from .loading.git_history import GitHistory
from .loading.included_files import Included, included_pages
from .scope import Scope


class Contents(Struct, frozen=True):
    """What a folder held when it was read."""

    # Every Markdown file in path order: pages, records and redirects.
    files: dict[str, Page]
    attachments: frozenset[str] = frozenset()
    # Files that exist but are no part of the wiki, and why.
    left_out: Mapping[str, str] = {}
    # Symbolic links that would show a client's files to other readers.
    leaks: tuple[str, ...] = ()
    # What a planned change would write, or remove for None.
    unsaved: Mapping[str, bytes | None] = {}
    folder_tags: Mapping[str, tuple[str, ...]] = {}
    # For each saved page that includes other files.
    included: Mapping[str, Included] = {}


class Wiki:
    """The parsed pages never change, so what is derived from them is computed once and shared between threads.

    Their text is not held in memory: `store` reads it from the disk.
    """

    # None for the whole wiki.
    scope: Scope | None = None

    def __init__(
        self,
        project: Project,
        day: datetime.date,
        contents: Contents,
        layout: Layout,
        history: GitHistory,
        anchors: Anchors | None = None,
    ) -> None:
        self.project, self.settings, self.today = project, project.settings, day
        self.files, self.attachments = contents.files, contents.attachments
        self.left_out, self.leaks = contents.left_out, contents.leaks
        self.folder_tags, self.included = contents.folder_tags, contents.included
        self.layout, self.place = layout, layout.place
        self.anchors = anchors or Anchors(project.site)
        self.store = FileStore(project, layout, self.files, contents.unsaved, self.scope)
        self.freshness = Freshness(day, self.files, layout, history, self._is_unused)
        self._links = PageLinks(project, layout, self.anchors, self.files, self.attachments, self.store)
        self.links, self.related = self._links.of, self._links.related
        self.graph = LinkGraph(self._links, self.scope, is_saved=not contents.unsaved)
        self._contents, self._history = contents, history
        self._scoped: dict[Scope, ScopedWiki] = {}

    # Other wikis

    def scoped(self, scope: Scope) -> "ScopedWiki":
        if scope not in self._scoped:
            self._scoped[scope] = ScopedWiki(self, scope)
        return self._scoped[scope]

    def with_changes(self, changes: Mapping[str, bytes | None], attachments: frozenset[str] = frozenset()) -> "Wiki":
        """The wiki as it would be with these Markdown files written, or removed for None, and these attachments."""
        from ..pages.parse import parse_pages

        files = {path: page for path, page in self.files.items() if path not in changes}
        written = [(path, data) for path, data in changes.items() if data is not None]
        for batch in in_batches("Reading changed pages", lambda some: list(parse_pages(some)), written):
            files |= {page.path: with_folder_tags(page, self.folder_tags) for page in batch}
        unsaved = {**self._contents.unsaved, **changes}
        more = {"attachments": self.attachments | attachments, "unsaved": unsaved}
        return self._with_contents(replace(self._contents, files=dict(sorted(files.items())), **more))

    def _with_contents(self, contents: Contents) -> "Wiki":
        return Wiki(self.project, self.today, contents, self.layout, self._history, self.anchors)

    # Pages

    @property
    def runs(self) -> list[Run]:
        """The files in order, with neighbours that have the same place together."""
        return self._links.runs

    @cached_property
    def pages(self) -> dict[str, Page]:
        """The files that hold knowledge: no records, and no redirects."""
        return self._links.pages

    @cached_property
    def live(self) -> dict[str, Page]:
        """The pages that an agent may be given."""
        return drop_pages(self.pages, self._lifecycle.list_unused(self.runs))

    @cached_property
    def groups(self) -> PageGroups:
        return PageGroups(self.live, self.layout, self.runs)

    @cached_property
    def clients(self) -> list[str]:
        runs = (*self.runs, *self.layout.group(sorted((*self.attachments, *self.left_out))))
        return sorted({place.client for place, _ in runs if place.client})

    def title(self, path: str) -> str:
        if (page := self.files.get(path)) and page.meta.title:
            return page.meta.title
        name = (name_of(folder_of(path)) or "Home") if is_index(path) else stem_of(path)
        words = name.replace("-", " ").replace("_", " ")
        return words.capitalize() if words.islower() else words

    def url(self, path: str) -> str:
        placed = self.resolver.site_paths.place_of_post(path) if self.project.site.plugins.blogs else path
        return page_url(placed, self.project)

    def layer(self, path: str) -> str | None:
        return self.place(path).layer or self.files[path].meta.layer or None

    def domain(self, path: str) -> str | None:
        return self.layout.domain_of(self.files[path])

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

    # Status

    @cached_property
    def _lifecycle(self) -> Lifecycle:
        return Lifecycle(self.files, self.layout, self.resolver)

    def status(self, path: str) -> Status:
        return self._lifecycle.status(path)

    def is_retired(self, path: str) -> bool:
        return self.status(path) in ("deprecated", "superseded")

    def _is_unused(self, path: str) -> bool:
        return not self.files[path].readable or self.status(path) != "current"

    def is_retired_client(self, client: str) -> bool:
        return self._lifecycle.is_retired_client(client)

    def replacement(self, path: str) -> str | None:
        return self._lifecycle.replacement(path)

    @cached_property
    def contradicted(self) -> set[str]:
        """Live pages at either end of a `contradicts` link. A client's page never marks a shared one."""
        doubted = set()
        for path in [path for path, page in self.live.items() if page.relations]:
            for other in self.related(path, "contradicts"):
                if other in self.live and other != path:
                    doubted |= {path, other} if self.place(path).client == self.place(other).client else {path}
        return doubted

    # Links

    @cached_property
    def resolver(self) -> Resolver:
        return self._links.resolver

    @cached_property
    def orphans(self) -> list[str]:
        """Pages in use that no chain of links reaches from an index page or from the nav."""
        pasted = included_pages(self.project, self.included)
        paths = (path for path in self.graph.unreachable if path not in pasted)
        return [path for path in paths if self.files[path].readable and not self.is_retired(path)]

    def link_problem(self, path: str, link: Link) -> str:
        """What is wrong with a link on a page, if anything, as `Target.problem` has it."""
        return self.resolver.resolve(path, link).problem

    def has_leaking_link(self, path: str) -> bool:
        return any(target.problem == "leak" for _, target in self.links(path))

    def leaking_includes(self, path: str) -> list[int]:
        """The lines at which a page pastes in a file of a client that its readers may not see."""
        marker, own = f"/{self.settings.folders.clients}/", self.place(path).client
        named = [(line, f"/{name}".partition(marker)[2].split("/")) for line, name in self.files[path].body.includes]
        others = [client for client in self.clients if client != own] if named else []
        return [
            line
            for line, parts in named
            if len(parts) > 1 and any(each == parts[0] or fnmatchcase(each, parts[0]) for each in others)
        ]


class ScopedWiki(Wiki):
    """One reader's pages. Nothing in it leads to another page.

    Some facts about its own pages depend on pages outside it: what retired one, and whether a name belongs to
    another client. For those it asks the whole wiki, and passes on only the verdict.
    """

    scope: Scope

    def __init__(self, whole: Wiki, scope: Scope) -> None:
        def admits(path: str) -> bool:
            return scope.admits(whole.place(path))

        self.scope, self.__whole = scope, whole
        self.__hidden = [path for place, paths in whole.runs if not scope.admits(place) for path in paths]
        contents = Contents(
            drop_pages(whole.files, self.__hidden),
            frozenset(filter(admits, whole.attachments)),
            {path: why for path, why in whole.left_out.items() if admits(path)},
            tuple(filter(admits, whole.leaks)),
            {path: data for path, data in whole._contents.unsaved.items() if admits(path)},
            {folder: tags for folder, tags in whole.folder_tags.items() if admits(f"{folder}x")},
            {path: each for path, each in whole.included.items() if admits(path)},
        )
        super().__init__(whole.project, whole.today, contents, whole.layout, whole._history, whole.anchors)
        self._links.runs = [run for run in whole.runs if scope.admits(run[0])]
        # A change that lies outside the scope is unsaved all the same.
        self.graph.is_saved = whole.graph.is_saved

    def scoped(self, scope: Scope) -> "ScopedWiki":
        """The result never has more clients or layers than this wiki."""
        return self.__whole.scoped(Scope(scope.clients & self.scope.clients, scope.layers & self.scope.layers))

    def with_changes(
        self, changes: Mapping[str, bytes | None], attachments: frozenset[str] = frozenset()
    ) -> "ScopedWiki":
        return self.__whole.with_changes(changes, attachments).scoped(self.scope)

    def isolated(self) -> "ScopedWiki":
        """As if no page outside the scope existed, so that a writer cannot discover one by trying names."""
        return self._with_contents(self._contents).scoped(self.scope)

    @cached_property
    def live(self) -> dict[str, Page]:
        return drop_pages(self.__whole.live, self.__hidden)

    def status(self, path: str) -> Status:
        return self.__whole.status(self.files[path].path)

    def replacement(self, path: str) -> str | None:
        found = self.__whole.replacement(path) if path in self.files else None
        return found if found in self.files else None

    def link_problem(self, path: str, link: Link) -> str:
        return self.__whole.link_problem(self.files[path].path, link)

    def has_leaking_link(self, path: str) -> bool:
        return bool(self.__whole.clients) and self.__whole.has_leaking_link(self.files[path].path)

    def leaking_includes(self, path: str) -> list[int]:
        return self.__whole.leaking_includes(self.files[path].path)
