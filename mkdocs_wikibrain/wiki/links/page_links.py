"""Each page's links, with their targets."""

from collections.abc import Mapping
from functools import cached_property

from ...pages.model import Link, Page
from ...settings.project import Project
from ..layout import Layout, Run, drop_pages
from ..loading.file_store import FileStore
from .anchors import Anchors
from .resolver import Resolver, Target


class PageLinks:
    """Holds all that decides where a link leads, and resolves a page's links once."""

    def __init__(
        self,
        project: Project,
        layout: Layout,
        anchors: Anchors,
        files: Mapping[str, Page],
        attachments: frozenset[str],
        store: FileStore,
    ) -> None:
        self.project, self.layout, self.anchors = project, layout, anchors
        self.files, self.attachments, self._store = files, attachments, store
        self._resolved: dict[str, list[tuple[Link, Target]]] = {}

    @cached_property
    def runs(self) -> list[Run]:
        return self.layout.group(self.files)

    @cached_property
    def pages(self) -> dict[str, Page]:
        """The files that hold knowledge: no records, and no redirects."""
        records = [path for place, paths in self.runs if place.record for path in paths]
        return drop_pages(self.files, records + [path for path, page in self.files.items() if page.meta.redirect])

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.project, self.layout, self.files, self.attachments, self._store)

    def of(self, path: str) -> list[tuple[Link, Target]]:
        if (links := self._resolved.get(path)) is None:
            resolve = self.resolver.resolve
            links = self._resolved[path] = [(link, resolve(path, link)) for link in self.files[path].body.links]
        return links

    def related(self, path: str, *rels: str) -> list[str]:
        """The pages that a page points to with links of these types."""
        targets = (self.resolver.resolve(path, link) for link in self.files[path].relations if link.rel in rels)
        return list(dict.fromkeys(each.path for each in targets if each.path in self.pages and not each.problem))
