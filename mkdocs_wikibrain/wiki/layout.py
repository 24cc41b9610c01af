"""What a path says about a page: its layer, domain and client, and whether it is a page at all."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ..pages.model import Page
from ..settings.model import PathSettings
from ..settings.patterns import Patterns
from ..settings.project import Project

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
INDEX_NAMES = ("index.md", "README.md", "INDEX.md", "Index.md", "readme.md")
LOG_NAME = "log.md"
REPORT_NAME = "lint-report.md"
MANIFEST_NAME = "injection-manifest.json"
LLMS_NAME = "llms.txt"
# What MkDocs writes to every site, though it is not among the files that it resolves links to.
SITE_FILES = ("sitemap.xml", "sitemap.xml.gz", "404.html")

_RECORD_AT_TOP = re.compile(r"log(?:\.\d+)?\.md|lint-report\.md")
# mkdocs-static-i18n takes such a folder for a language even if it is not listed as one.
LOCALE = re.compile(r"[a-z]{2}(?:-[A-Za-z]{4})?(?:[-_][A-Z]{2})?")
# Folders in the development layer that hold a kind of page, not a domain.
_NOT_DOMAINS = frozenset(
    {"pitfalls", "standards", "contracts", "evolution", "agents", "sessions"}
    | {"architecture", "decisions", "patterns", "debugging", "environment", "reference"}
)


class Place(Struct, frozen=True, gc=False):
    layer: str | None = None
    domain: str | None = None
    client: str | None = None
    # Directly inside clients/, like its index: about the clients, and so in no reader's scope.
    roster: bool = False
    archived: bool = False
    transcript: bool = False
    pitfalls: bool = False
    raw: bool = False
    # A log, a report or a raw source: never held to the format, injected or put in the manifest.
    record: bool = False
    # The root of the wiki or of a client, where the log is kept.
    top: bool = False


# Paths that follow each other and have the same place.
Run = tuple[Place, list[str]]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    name = name_of(path)
    return name.rpartition(".")[0] or name


def inside(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def view_path(name: str) -> str:
    """Where the site has the health, graph, context or proposals page."""
    return f"wikibrain/{name}.md"


def is_index(path: str) -> bool:
    return path.rpartition("/")[2] in INDEX_NAMES


def drop_pages(pages: Mapping[str, Page], paths: Iterable[str]) -> dict[str, Page]:
    """A copy without these, which is far quicker than picking out the others."""
    kept = dict(pages)
    for path in paths:
        kept.pop(path, None)
    return kept


class Layout:
    def __init__(self, project: Project) -> None:
        self.folders = project.settings.folders
        self._preset, self._settings = project.preset, project.settings
        self.languages = project.site.languages
        self._special_names = {name.lower() for name in (*project.preset.record_names, "pitfalls.md")}
        agents, work_types = project.settings.agents.values(), project.settings.work_types.values()
        self._domains = {name.lower(): name for name in (*work_types, *(d for each in agents for d in each.domains))}
        self._by_folder: dict[str, Place] = {}
        # Cached, because it is called many times for every page and link.
        self.place = lru_cache(maxsize=200_000)(self._find_place)

    def group(self, paths: Iterable[str]) -> list[Run]:
        """Most folders are one run, so asking each run is many times quicker than asking each path for its place."""
        runs: list[Run] = []
        for folder, members in groupby(paths, folder_of):
            place, run = self._place_folder(folder), list(members)
            names = "/".join(run).lower()
            if place.top or place.pitfalls or any(name in names for name in self._special_names):
                runs += [(own, list(part)) for own, part in groupby(run, self.place)]
            else:
                runs.append((place, run))
        return runs

    def _place_folder(self, folder: str) -> Place:
        return self._by_folder.get(folder) or self._by_folder.setdefault(folder, self._classify_folder(folder))

    def _find_place(self, path: str) -> Place:
        folder, _, name = path.rpartition("/")
        place = self._place_folder(folder)
        if not (place.top or place.pitfalls or name.lower() in self._special_names):
            return place
        if name in self._preset.record_names or (place.top and _RECORD_AT_TOP.fullmatch(name)):
            return replace(place, record=True)
        if place.pitfalls and not place.domain and name not in INDEX_NAMES:
            return replace(place, domain=stem_of(name))
        if name.lower() == "pitfalls.md":
            return replace(place, pitfalls=True)
        return place

    def domain_of(self, page: Page) -> str | None:
        name = page.meta.domain or self.place(page.path).domain
        return self.spell_domain(name) if name else None

    def spell_domain(self, name: str) -> str:
        """As in the settings, whatever the letter case of its folder or of a page's metadata."""
        return self._domains.get(name.lower(), name)

    def overrides(self, path: str) -> list[PathSettings]:
        """The entries of the `paths` setting that cover a path. A later one wins."""
        return [settings for patterns, settings in self._overrides if patterns.match(path)]

    @cached_property
    def _overrides(self) -> list[tuple[Patterns, PathSettings]]:
        return [(Patterns.from_lines([pattern]), each) for pattern, each in self._settings.paths.items()]

    def stale_after_days(self, path: str) -> int:
        days = [each.stale_after_days for each in self.overrides(path) if each.stale_after_days]
        return days[-1] if days else self._settings.stale_after_days

    def client_folder(self, client: str | None) -> str:
        """The root of a client's knowledge, or of the wiki."""
        return f"{self.folders.clients}/{client}" if client else ""

    def brand_path(self, client: str | None) -> str:
        return f"{self.client_folder(client)}/brand.md" if client else f"{self.folders.company}/brand/index.md"

    def _classify_folder(self, folder: str) -> Place:
        names = self.folders
        parts = folder.split("/") if folder else []
        if self.languages and parts and (parts[0] in self.languages or LOCALE.fullmatch(parts[0])):
            # A language's folder repeats the wiki's layout.
            parts = parts[1:]
        # Letter case is ignored: Windows users cannot tell Clients/ from clients/, and it must stay private.
        lowered = [part.lower() for part in parts]
        client, roster, archived, raw = None, False, False, False
        while parts:
            head, taken = lowered[0], 1
            if head == names.clients.lower() and client is None:
                client, roster, taken = (parts[1], False, 2) if len(parts) > 1 else (None, True, 1)
            elif head == names.archive.lower():
                archived = True
            elif head == names.raw.lower():
                raw = True
            elif head != "..":
                break
            parts, lowered = parts[taken:], lowered[taken:]
        head = lowered[0] if parts else ""
        layer: str | None
        if client or roster:
            layer = "clients"
        elif head == names.company.lower():
            layer = "company"
        else:
            layer = "development" if head in (names.development.lower(), names.domains.lower()) else None
        below = lowered[1:] if layer in ("company", "development") else lowered
        return Place(
            layer=layer,
            domain=self._find_domain(parts, head),
            client=client,
            roster=roster,
            archived=archived,
            transcript=layer in ("company", "clients") and below[:1] == ["sessions"],
            pitfalls="pitfalls" in lowered,
            raw=raw,
            record=raw,
            top=not (parts or roster or archived or raw),
        )

    def _find_domain(self, parts: list[str], head: str) -> str | None:
        lowered, domains = [part.lower() for part in parts], self.folders.domains.lower()
        if domains in lowered[:2]:
            return next(iter(parts[lowered.index(domains) + 1 :]), None)
        if head == self.folders.development.lower() and len(parts) > 1:
            named = parts[2:] if lowered[1] == "pitfalls" else parts[1:]
            return named[0] if named and named[0].lower() not in _NOT_DOMAINS else None
        return parts[0] if parts and self._preset.branches_are_domains else None
