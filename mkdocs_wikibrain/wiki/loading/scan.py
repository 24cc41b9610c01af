"""Listing a wiki's files, as MkDocs would, without reading them."""

import os
from pathlib import Path

from msgspec import Struct

from ...settings.project import Project
from ..layout import MARKDOWN_SUFFIXES, Layout, inside
from ..scope import may_link
from .folder_tags import read_folder_tags
from .stamps import Stamp, Stamps, pack_stamps


class Listing(Struct):
    stamps: Stamps = {}
    attachments: set[str] = set()
    # Files that exist but are no part of the wiki, and why.
    left_out: dict[str, str] = {}
    # Symbolic links that would show a client's files to other readers.
    leaks: list[str] = []
    # The tags in each folder's file for Material's meta plugin. A key ends with a slash, or is empty.
    folder_tags: dict[str, tuple[str, ...]] = {}
    # awesome-nav's files, which decide what is an orphan.
    nav_files: dict[str, int] = {}


def scan(project: Project, layout: Layout) -> Listing:
    listing = Listing()
    _Walk(project, layout, listing).folder(str(project.docs_dir), "", (str(project.docs_dir),))
    raw = project.settings.folders.raw
    if project.docs_dir.parent == project.root and (project.root / raw).is_dir():
        for folder, _, names in os.walk(project.root / raw):
            relative = Path(os.path.relpath(folder, project.docs_dir)).as_posix()
            listing.attachments.update(f"{relative}/{name}" for name in names)
    return listing


class _Walk:
    def __init__(self, project: Project, layout: Layout, listing: Listing) -> None:
        self._docs_dir, self._site, self._layout, self._listing = project.docs_dir, project.site, layout, listing
        self._has_patterns = project.site.is_mkdocs and bool(project.site.excluded.rules or project.site.drafts.rules)

    def folder(self, location: str, relative: str, linked_from: tuple[str, ...]) -> None:
        listing, prefix = self._listing, inside(relative, "")
        try:
            entries = list(os.scandir(location))
        except OSError:
            return
        stamps: dict[str, Stamp] = {}
        for entry in entries:
            name = entry.name
            if name == self._site.plugins.meta_file:
                listing.folder_tags[prefix] = read_folder_tags(Path(entry.path))
                continue
            if name == self._site.plugins.nav_file and entry.is_file():
                listing.nav_files[prefix] = entry.stat().st_mtime_ns
            if name[0] == "." or not (name.isascii() or _is_unicode(name)):
                continue
            path, is_link = prefix + name, entry.is_symlink()
            if is_link and not os.path.exists(entry.path):
                continue  # it leads nowhere, or to itself
            if is_link and self._is_leak(entry.path, path):
                listing.leaks.append(path)
            elif entry.is_dir():
                real = os.path.realpath(entry.path) if is_link else ""
                is_loop = real and (real in linked_from or Path(os.path.realpath(location)).is_relative_to(real))
                if not is_loop and not self._is_tooling(path):
                    self.folder(entry.path, path, (*linked_from, real) if real else linked_from)
            elif self._has_patterns and (reason := self._explain_exclusion(path)):
                listing.left_out[path] = reason
            elif not name.endswith(MARKDOWN_SUFFIXES):
                listing.attachments.add(path)
            elif entry.is_file():
                try:
                    status = entry.stat()
                except OSError:
                    continue  # deleted a moment ago
                stamps[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        listing.stamps[relative] = pack_stamps(stamps)

    def _is_tooling(self, path: str) -> bool:
        if self._site.is_mkdocs:
            return path == "templates" and not self._site.excluded.rules
        return path.rpartition("/")[2] == "node_modules"

    def _explain_exclusion(self, path: str) -> str:
        if self._site.excluded.match(path, default=path.startswith("templates/")):
            return "exclude_docs"
        return "draft_docs" if self._site.drafts.match(path) else ""

    def _is_leak(self, location: str, path: str) -> bool:
        real = Path(os.path.realpath(location))
        if not real.is_relative_to(self._docs_dir):
            return False
        child = "/x" if real.is_dir() else ""
        target = self._layout.place(real.relative_to(self._docs_dir).as_posix() + child)
        source = self._layout.place(path + child)
        return real == self._docs_dir or target.roster or not may_link(source, target)


def _is_unicode(name: str) -> bool:
    """False for a name in another encoding, which could not be written into JSON or a URL."""
    return not any("\ud800" <= character <= "\udfff" for character in name)
