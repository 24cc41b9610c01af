"""The pages that other plugins lead a reader to, and that so are no orphans."""

import posixpath
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from typing import Any

from ...errors import WikibrainError
from ...settings.project import Project
from ...settings.site_plugins import I18n
from ...settings.yaml_file import read_yaml
from ..layout import folder_of, inside, is_index, name_of
from .blog import is_post
from .translations import list_versions, split_locale


def listed_pages(project: Project, pages: Collection[str]) -> list[str]:
    plugins = project.site.plugins
    listed = {path for blog in plugins.blogs for path in pages if is_post(blog, path)}
    if plugins.nav_file:
        listed.update(_AwesomeNav(project, pages).list_pages("", ()))
    if plugins.i18n:
        listed.update(_reached_translations(plugins.i18n, pages, listed | project.site.nav))
    return sorted(path for path in listed if path in pages)


def _reached_translations(i18n: I18n, pages: Collection[str], nav: set[str]) -> Iterator[str]:
    """The language switcher leads from a page to its translations, so only the first version can be an orphan."""
    for path in pages:
        versions = list_versions(i18n, path)
        first = next((each for each in versions if each in pages), path)
        if path != first or is_index(split_locale(i18n, path)[1]) or not nav.isdisjoint(versions):
            yield path


class _AwesomeNav:
    """awesome-nav's reading of a `.nav.yml` in each folder. One with no `nav` lists all that the folder holds."""

    def __init__(self, project: Project, pages: Collection[str]) -> None:
        self._project, self._seen = project, set[str]()
        self._children: dict[str, set[str]] = {}
        for path in pages:
            while path:
                self._children.setdefault(folder_of(path), set()).add(path)
                path = folder_of(path)

    def list_pages(self, folder: str, ignored: tuple[str, ...], appends: bool = False) -> Iterator[str]:
        if folder in self._seen:
            return
        self._seen.add(folder)
        options = self._read_options(folder)
        appends, own = bool(options.get("append_unmatched", appends)), options.get("ignore", "$inherit")
        ignored = tuple(
            pattern
            for each in map(str, own if isinstance(own, list) else [own])
            for pattern in (ignored if each == "$inherit" else [inside(folder, each[1:]) if each[:1] == "/" else each])
        )
        entries = [*_walk(options.get("nav") or ["*"]), *(["*"] if appends else [])]
        for entry in entries:
            path = posixpath.normpath(inside(folder, entry))
            for each in self._match(folder, entry, ignored) if re.search(r"[*?[]", entry) else [path]:
                yield from self.list_pages(each, ignored, appends) if each in self._children else [each]

    def _match(self, folder: str, glob: str, ignored: tuple[str, ...]) -> list[str]:
        paths, parts = [folder], glob.rstrip("/").split("/")
        for index, part in enumerate(parts):
            if part == "**":
                paths = [each for path in paths for each in self._descend(path)]
                if index + 1 < len(parts):
                    continue
            below = (child for path in paths for child in self._children.get(path, ()))
            paths = [child for child in below if fnmatchcase(name_of(child), part)]
        return sorted(
            path
            for path in paths
            if (not self._read_options(path).get("hide") if path in self._children else not glob.endswith("/"))
            if not any(fnmatchcase(name, each.rstrip("/")) for each in ignored for name in (path, name_of(path)))
        )

    def _descend(self, folder: str) -> list[str]:
        return [each for each in self._children if not folder or f"{each}/".startswith(f"{folder}/")]

    def _read_options(self, folder: str) -> dict[str, Any]:
        file = self._project.docs_dir / folder / self._project.site.plugins.nav_file
        try:
            options = read_yaml(file) if file.is_file() else {}
        except WikibrainError:
            return {}  # awesome-nav reports it, and lists the whole folder
        return options if isinstance(options, dict) else {}


def _walk(entries: Any, depth: int = 0) -> Iterator[str]:
    if isinstance(entries, str):
        yield entries
    elif isinstance(entries, dict) and "glob" in entries:
        yield str(entries["glob"])
    elif isinstance(entries, dict | list) and depth < 20:
        for entry in entries.values() if isinstance(entries, dict) else entries:
            yield from _walk(entry, depth + 1)
