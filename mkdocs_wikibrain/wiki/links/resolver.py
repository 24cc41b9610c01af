"""Where a link leads. The linter, the site and the published Markdown all ask this one resolver."""

import posixpath
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Literal
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from ...pages.model import Link, Page
from ...settings.patterns import Patterns
from ...settings.project import Project
from ..layout import (
    INDEX_NAMES,
    LLMS_NAME,
    MANIFEST_NAME,
    SITE_FILES,
    Layout,
    Place,
    folder_of,
    inside,
    name_of,
    view_path,
)
from ..loading.file_store import FileStore
from ..scope import may_link
from .names import Names, without_suffix
from .repository import Repository, is_outside
from .site_paths import SitePaths
from .translations import split_locale

BY_NAME = frozenset({"wiki", "embed", "meta"})
_FOLDER_PAGES = (*INDEX_NAMES, "index.html")
_MOST_REDIRECTS = 19


class Target(Struct, frozen=True, gc=False):
    """`path` is set when the link leads somewhere; `problem` says otherwise, or that it must not go there."""

    path: str | None = None
    anchor: str = ""
    problem: Literal["", "missing", "ambiguous", "leak"] = ""
    # The files that an ambiguous name fits, or the path at which a missing one was looked for.
    candidates: tuple[str, ...] = ()
    # The redirect that the link went through.
    via: str = ""


def page_url(path: str, project: Project) -> str:
    """The URL, from the site's root and not yet percent-encoded, at which MkDocs puts a file."""
    if (i18n := project.site.plugins.i18n) and (split := split_locale(i18n, path))[0]:
        # The default language is at the site's root, and each other one in a folder.
        path = split[1] if split[0] == i18n.locales[0] else "/".join(split)
    if (bare := without_suffix(path)) == path:
        return path
    directory_urls = project.site.directory_urls
    if name_of(path) in ("index.md", "README.md", project.preset.index_name):
        return inside(folder_of(path), "" if directory_urls else "index.html")
    return f"{bare}/" if directory_urls else f"{bare}.html"


class Resolver:
    def __init__(
        self, project: Project, layout: Layout, pages: Mapping[str, Page], attachments: frozenset[str], store: FileStore
    ) -> None:
        self._project, self._layout, self._pages, self._attachments = project, layout, pages, attachments
        self.repository = Repository(project)
        self.site_paths = SitePaths(project, pages, attachments, store)
        self._names = Names(pages, attachments)
        self._generated = Patterns.from_lines(project.settings.generated)
        views = [view_path(name) for name in ("health", "graph", "context") if getattr(project.settings.views, name)]
        self._built = {MANIFEST_NAME, LLMS_NAME, *views, *(SITE_FILES if project.site.is_mkdocs else ())}
        self._known: dict[tuple[str, str, bool, str], Target] = {}

    def resolve(self, source: str, link: Link) -> Target:
        key = (source.rpartition("/")[0], link.target, link.kind in BY_NAME, self.site_paths.find_locale(source))
        if target := self._known.get(key):
            return target
        target = self._check_target(
            source, self._resolve_name(source, link.target) if key[2] else self._resolve_path(source, link.target)
        )
        # Cached results that are the same for every page of a folder.
        if link.target[0] not in "#?" and (key[2] or link.target.partition("#")[0].endswith(".md")):
            self._known[key] = target
        return target

    def named(self, source: str, name: str) -> Target:
        """As `[[name]]` would resolve on the page `source`."""
        return self._check_target(source, self._resolve_name(source, name))

    def _resolve_path(self, source: str, written: str) -> Target:
        location, _, anchor = written.partition("#")
        location, anchor = unquote(location.partition("?")[0]), unquote(anchor)
        if not location:
            return Target(source, anchor)
        wanted = _join_path(folder_of(source), location)
        if found := self.site_paths.find_file(source, wanted):
            return Target(found, anchor)
        wanted = self.repository.back_inside(wanted)
        site = self._project.site
        guesses = [wanted]
        if location.startswith(site.base_path):
            guesses.append(_join_path("", location.removeprefix(site.base_path)))
        elif not location.endswith(".md"):
            # Written for the browser, which starts from the page's URL.
            guesses.append(_join_path(folder_of(page_url(source, self._project)), location))
        for guess in guesses:
            if found := self._find_file(guess) or self._find_unlisted(guess) or self.site_paths.find(source, guess):
                return Target(found, anchor)
        if self._is_in_repository(source, wanted):
            return Target(wanted, anchor)
        if not site.is_mkdocs and (found := self._find_as_github(source, location, wanted)):
            return Target(found, anchor)
        if (not site.is_mkdocs or self._is_vault) and (paths := self._find_as_obsidian(source, location, wanted)):
            return _one_of(paths, anchor)
        return Target(None, anchor, "missing", (wanted,))

    def _find_as_github(self, source: str, location: str, wanted: str) -> str | None:
        if location.startswith("/"):
            return self._find_from_root(source, location)
        return wanted if is_outside(wanted) and self.repository.is_host_page(wanted) else None

    def _find_as_obsidian(self, source: str, location: str, wanted: str) -> list[str]:
        """Obsidian reads a Markdown link as it does a wikilink: the end of a path, in any letter case."""
        is_path, place = location.startswith(("/", "./", "../")), self._layout.place(source)
        named = self._names.files_named(wanted if is_path else location)
        visible = [path for path in named if may_link(place, self._layout.place(path))]
        for whole in (wanted, location):
            if exact := [path for path in visible if without_suffix(path).lower() == without_suffix(whole).lower()]:
                return exact
        return [] if is_path or not visible else self._pick_best(visible, folder_of(source), place)

    def _find_from_root(self, source: str, name: str) -> str | None:
        for path in self.repository.paths_meant_from_root(name):
            if found := self._find_file(path) or (self._is_in_repository(source, path) and path):
                return found
        return None

    def _resolve_name(self, source: str, written: str) -> Target:
        name, _, anchor = map(str.strip, written.partition("#"))
        if not name:
            return Target(source, anchor)
        target = self._find(source, name, anchor)
        if anchor and target.problem == "missing":
            # `[[C# style]]` is a title, not the heading " style" of a page "C".
            whole = self._find(source, written, "")
            return whole if whole.path else target
        return target

    def _find(self, source: str, name: str, anchor: str) -> Target:
        folder, place = folder_of(source), self._layout.place(source)
        wanted = self.repository.back_inside(_join_path(folder, name))
        is_path = name.startswith(("/", "./", "../"))
        for guess in [wanted] if is_path or not folder else [wanted, _join_path("", name)]:
            if found := self._find_file(guess, folders=is_path or "/" in name):
                return Target(found, anchor)
        seen_elsewhere = False
        for group in () if is_path else self._names.matches(name):
            visible = [path for path in group if may_link(place, self._layout.place(path))]
            seen_elsewhere |= bool(group)
            if visible:
                return _one_of(self._pick_best(visible, folder, place) if len(visible) > 1 else visible, anchor)
        wanted = wanted if is_path or "/" not in name else _join_path("", name)
        beside = _join_path(folder, name)
        if (
            found := self._find_unlisted(wanted)
            or self.site_paths.find(source, beside)
            or self.site_paths.find(source, wanted)
        ):
            return Target(found, anchor)
        if is_path and self._is_in_repository(source, wanted):
            return Target(wanted, anchor)
        if ("/" in name or "." in name) and not name.startswith("./") and (found := self._find_from_root(source, name)):
            return Target(found, anchor)
        return Target(None, anchor, "leak" if seen_elsewhere else "missing", (wanted,))

    def _pick_best(self, paths: list[str], folder: str, source: Place) -> list[str]:
        """Of several files with one name: a page before a redirect or a record, a sibling, and one still in use."""

        def rank(path: str) -> tuple[bool, ...]:
            page, place = self._pages.get(path), self._layout.place(path)
            is_retired = place.archived or bool(page and page.meta.status in ("deprecated", "superseded"))
            return bool(page and page.meta.redirect), folder_of(path) != folder, place.record, is_retired

        first = min(map(rank, paths))
        best = sorted(path for path in paths if rank(path) == first)
        if len(best) > 1 and self._is_vault:
            # Obsidian takes a file below the linking page's folder, and then the shortest path.
            best = [path for path in best if path.startswith(inside(folder, ""))] or best
            shortest = min(map(len, best))
            best = [path for path in best if len(path) == shortest]
        return best

    @cached_property
    def _is_vault(self) -> bool:
        return (self._project.docs_dir / ".obsidian").is_dir()

    def _find_file(self, path: str, folders: bool = True) -> str | None:
        guesses = [path, f"{path.removesuffix('.html')}.md"]
        if folders:
            prefix = inside("" if path == "." else path.removesuffix("index.html").rstrip("/"), "")
            guesses += [prefix + name for name in _FOLDER_PAGES]
        if not path.isascii():
            # macOS and Windows disagree on whether an accent is a character of its own.
            guesses += [unicodedata.normalize(form, guess) for form in ("NFC", "NFD") for guess in guesses]
        for guess in guesses:
            if guess in self._pages or guess in self._attachments:
                return guess
        return None

    def _find_unlisted(self, path: str) -> str | None:
        """A file that the build makes, or one that a bare folder's readers can reach though it is not listed."""
        if path in self._built or self._generated.match(path):
            return path
        if path in self._project.site.nav and self._is_made_before_build(path):
            return path
        if self._project.site.is_mkdocs or "/." not in f"/{path}":
            return None
        if (inner := self.repository.back_inside(path)) != path:
            # A path that leaves the folder and comes back must still respect the clients' boundaries.
            return self._find_file(inner)
        return path if _exists(posixpath.normpath(f"{self._project.docs_dir.as_posix()}/{path}")) else None

    def _is_made_before_build(self, path: str) -> bool:
        """A page of the nav that git ignores, unlike the rest of the docs, is written by a script."""
        is_ignored = self.repository.is_ignored
        return is_ignored(path) and not is_ignored("any-page.md") and not (self._project.docs_dir / path).exists()

    def _is_in_repository(self, source: str, path: str) -> bool:
        if is_outside(path):
            return self.repository.holds(path)
        # A code host lists a folder that has no index.
        place = self._layout.place(f"{path}/x")
        return (
            not self._project.site.is_mkdocs
            and not place.roster
            and may_link(self._layout.place(source), place)
            and self.repository.holds(path)
            and (self._project.docs_dir / path).is_dir()
        )

    def _place_of_target(self, path: str) -> Place:
        place = self._layout.place(path)
        return Place(client=self.repository.names_client(path)) if is_outside(path) and not place.raw else place

    def _check_target(self, source: str, target: Target) -> Target:
        if (page := self._pages.get(target.path or "")) and page.meta.redirect:
            target = self._follow_redirects(page, target.anchor)
        leads_to = target.path or (target.candidates[0] if target.problem == "missing" else None)
        if leads_to and not may_link(self._layout.place(source), self._place_of_target(leads_to)):
            return replace(target, problem="leak")
        return target

    def _follow_redirects(self, first: Page, anchor: str) -> Target:
        page = first
        for _ in range(_MOST_REDIRECTS):
            written = next(link.target for link in page.relations if link.rel == "redirect")
            if not (path := self._resolve_name(page.path, written).path) or is_outside(path):
                break
            if path not in self._pages or not (page := self._pages[path]).meta.redirect:
                return Target(path, anchor, via=first.path)
        return Target(None, anchor, "missing", (first.path,))


def _one_of(paths: list[str], anchor: str) -> Target:
    return Target(paths[0], anchor) if len(paths) == 1 else Target(None, anchor, "ambiguous", tuple(sorted(paths)))


def _join_path(folder: str, location: str) -> str:
    path = location.lstrip("/") if location.startswith("/") else inside(folder, location)
    return posixpath.normpath(path) if "./" in path or "//" in path or path[-1:] in "./" else path


def _exists(location: str) -> bool:
    return "\0" not in location and posixpath.exists(location)
