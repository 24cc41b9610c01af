"""Each page's Markdown and metadata for MkDocs, made ready on another core while it renders the pages before."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data
from msgspec import Struct

from ..pages.text import UnreadableError
from ..publish.publication import Publication
from ..render.page import SitePages
from ..workers.background import Background
from .source import read_source

# Few, since MkDocs waits for the first batch.
_BATCH = 20


class _Source(Struct):
    text: str
    meta: dict[str, Any]
    # What MkDocs makes of the text, and that as `SitePages` prepares it.
    markdown: str | None = None
    prepared: str = ""


class PageSources:
    def __init__(self) -> None:
        self._batches: dict[str, Callable[[], dict[str, _Source]]] = {}
        self._read: dict[str, _Source] = {}

    def prepare_ahead(self, publication: Publication, pages: SitePages, files: Files, background: Background) -> None:
        own = [file for file in files.documentation_pages() if _is_on_disk(file)]
        for start in range(0, len(own), _BATCH):
            batch = own[start : start + _BATCH]
            result = background.add(partial(_prepare_batch, publication, pages, batch))
            self._batches |= {file.src_uri: result for file in batch}

    def read(self, publication: Publication, file: File) -> str | None:
        if not _is_on_disk(file):
            return None
        batch = self._batches.pop(file.src_uri, None)
        source = batch().pop(file.src_uri) if batch else _Source(*read_source(publication, file))
        self._read[file.src_uri] = source
        return source.text

    def restore_meta(self, page: Page) -> None:
        if source := self._read.get(page.file.src_uri):
            page.meta.update(source.meta)

    def prepare(self, pages: SitePages, path: str, markdown: str) -> str:
        """Another plugin may have changed the Markdown since it was read."""
        source = self._read.pop(path, None)
        return source.prepared if source and source.markdown == markdown else pages.prepare(path, markdown)


def _prepare_batch(publication: Publication, pages: SitePages, files: list[File]) -> dict[str, _Source]:
    sources = {file.src_uri: _Source(*read_source(publication, file)) for file in files}
    for path, source in sources.items():
        markdown = get_data(source.text)[0]
        with suppress(UnreadableError):  # raised again when the page's turn comes
            source.prepared, source.markdown = pages.prepare(path, markdown), markdown
    return sources


def _is_on_disk(file: File) -> bool:
    return bool(file.abs_src_path and not file.generated_by)
