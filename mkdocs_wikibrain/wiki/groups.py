"""The live pages of each domain, client and agent."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from ..pages.model import Page
from .layout import Layout


class PageGroups:
    def __init__(self, pages: Mapping[str, Page], layout: Layout) -> None:
        self._pages, self._layout = pages, layout

    @cached_property
    def by_domain(self) -> dict[str, list[str]]:
        return self._group(lambda page: [self._layout.domain_of(page)])

    @cached_property
    def by_client(self) -> dict[str, list[str]]:
        return self._group(lambda page: [self._layout.place(page.path).client])

    @cached_property
    def by_agent(self) -> dict[str, list[str]]:
        """The pages that name each agent."""
        return self._group(lambda page: page.meta.agents)

    @cached_property
    def with_triggers(self) -> list[str]:
        return [path for path, page in self._pages.items() if page.meta.triggers]

    @cached_property
    def with_file_rules(self) -> list[str]:
        return [path for path, page in self._pages.items() if page.meta.file_rules]

    def _group(self, keys_of: Callable[[Page], Iterable[str | None]]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path, page in self._pages.items():
            for key in filter(None, keys_of(page)):
                groups.setdefault(key, []).append(path)
        return groups
