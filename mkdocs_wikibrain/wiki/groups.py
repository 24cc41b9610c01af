"""The live pages of each domain, client and agent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from ..pages.model import Page
from .layout import Layout, Run


class PageGroups:
    def __init__(self, pages: Mapping[str, Page], layout: Layout, runs: list[Run]) -> None:
        self._pages, self._layout, self._runs = pages, layout, runs

    @cached_property
    def by_domain(self) -> dict[str, list[str]]:
        groups, spell = defaultdict[str, list[str]](list), cache(self._layout.spell_domain)
        for place, paths in self._runs:
            for page in filter(None, map(self._pages.get, paths)):
                if name := page.meta.domain or place.domain:
                    groups[spell(name)].append(page.path)
        return dict(groups)

    @cached_property
    def by_client(self) -> dict[str, list[str]]:
        return _group(
            (place.client, path) for place, paths in self._runs if place.client for path in paths if path in self._pages
        )

    @cached_property
    def by_agent(self) -> dict[str, list[str]]:
        """The pages that name each agent."""
        return _group((agent, path) for path, page in self._pages.items() for agent in page.meta.agents if agent)

    @cached_property
    def with_triggers(self) -> list[str]:
        return [path for path, page in self._pages.items() if page.meta.triggers]

    @cached_property
    def with_file_rules(self) -> list[str]:
        return [path for path, page in self._pages.items() if page.meta.file_rules]


def _group(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, path in pairs:
        groups.setdefault(key, []).append(path)
    return groups
