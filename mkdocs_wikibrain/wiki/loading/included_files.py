"""Which files each page includes, cached so that a change of one is noticed without reading any."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from ...pages.model import Page
from ...pages.text import UnreadableError
from ...settings.project import Project
from ...state.cache import read_cache, write_cache
from ..layout import Layout
from .page_files import read_text


class Included(Struct, frozen=True, array_like=True):
    sha256: str
    # Changes with any file that the page includes or looked for. It is 0 for a page that includes nothing.
    checksum: int = 0
    watched: tuple[str, ...] = ()


class _Cached(Struct):
    options: str = ""
    by_path: dict[str, Included] = {}


def find_included(project: Project, layout: Layout, pages: Mapping[str, Page]) -> dict[str, Included]:
    """For the pages that have an include."""
    plugins = project.site.plugins
    if not (plugins.snippets or plugins.include_markdown):
        return {}
    cache_file, options = project.cache_dir / "includes", repr((plugins.snippets, plugins.include_markdown))
    cached = read_cache(cache_file, _Cached) or _Cached()
    known = cached.by_path if cached.options == options else {}
    found = {}
    for path, page in pages.items():
        entry = known.get(path)
        if (
            not entry
            or entry.sha256 != page.sha256
            or (entry.checksum and entry.checksum != _sum(options, entry.watched))
        ):
            entry = _follow_includes(project, layout, page, options)
        found[path] = entry
    if found != known:
        write_cache(cache_file, _Cached(options, found))
    return {path: entry for path, entry in found.items() if entry.checksum}


def _follow_includes(project: Project, layout: Layout, page: Page, options: str) -> Included:
    from ..text.includes import Includes, may_include

    text = read_text(project.docs_dir / page.path) if page.readable else ""
    includes, found = Includes(project, layout, page.path), []
    with suppress(UnreadableError):
        found = list(includes.find(text)) if may_include(project, text) else []
    if not found:
        return Included(page.sha256)
    watched = tuple(sorted(map(os.path.normpath, includes.watched)))
    return Included(page.sha256, _sum(options, watched), watched)


def _sum(options: str, files: tuple[str, ...]) -> int:
    return crc32(repr([options, *((file, _stamp(file)) for file in files)]).encode()) | 1


def _stamp(file: str) -> tuple[int, ...]:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def included_pages(project: Project, included: Mapping[str, Included]) -> set[str]:
    """The paths in the wiki of what other pages include."""
    files = (Path(file) for entry in included.values() for file in entry.watched)
    return {file.relative_to(project.docs_dir).as_posix() for file in files if file.is_relative_to(project.docs_dir)}
