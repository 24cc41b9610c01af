"""Which pages are still in use, and what replaces those that are not."""

from collections.abc import Iterable, Mapping

from ..pages.model import Page, Status
from .layout import INDEX_NAMES, Layout, Place, Run, inside
from .links.resolver import Resolver
from .scope import may_link


class Lifecycle:
    def __init__(self, pages: Mapping[str, Page], layout: Layout, resolver: Resolver) -> None:
        self._pages, self._layout = pages, layout
        self._retired_clients: dict[str, bool] = {}
        self._replacements: dict[str, str] = {}
        for page in [page for page in pages.values() if page.relations and not layout.place(page.path).record]:
            for link in page.relations:
                if link.rel in ("supersedes", "superseded-by"):
                    self._record_relation(page, link.rel, resolver.resolve(page.path, link).path)

    def _record_relation(self, page: Page, rel: str, other: str | None) -> None:
        if other is None or other not in self._pages or other == page.path:
            return
        old, new = (other, page.path) if rel == "supersedes" else (page.path, other)
        # A client's page cannot retire a shared one for everybody else.
        if not may_link(self._layout.place(old), self._layout.place(new)):
            return
        if rel == "superseded-by":
            self._replacements[old] = new
        elif page.meta.status == "draft" or page.meta.is_rejected:
            return
        elif self._layout.place(new).client == self._layout.place(old).client:
            self._replacements.setdefault(old, new)

    def status(self, path: str) -> Status:
        if path in self._replacements:
            return "superseded"
        status = self._pages[path].meta.status
        return "deprecated" if status != "superseded" and self._is_retired_place(self._layout.place(path)) else status

    def list_unused(self, runs: Iterable[Run]) -> list[str]:
        """The pages that are unreadable or whose `status` is not current. One may be listed twice."""
        stated = [path for path, page in self._pages.items() if page.meta.status != "current" or not page.readable]
        placed = [path for place, paths in runs if self._is_retired_place(place) for path in paths]
        return [*self._replacements, *stated, *placed]

    def _is_retired_place(self, place: Place) -> bool:
        return place.archived or bool(place.client and self.is_retired_client(place.client))

    def is_retired_client(self, client: str) -> bool:
        if client not in self._retired_clients:
            indexes = (self._pages.get(inside(self._layout.client_folder(client), name)) for name in INDEX_NAMES)
            self._retired_clients[client] = any(page and page.meta.status == "deprecated" for page in indexes)
        return self._retired_clients[client]

    def replacement(self, path: str) -> str | None:
        """The page at the end of the chain of replacements, if that one is in use."""
        seen = {path}
        while (path := self._replacements.get(path, "")) and path not in seen:
            if self.status(path) == "current":
                return path
            seen.add(path)
        return None
