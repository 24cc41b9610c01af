"""Keeping every trace of a withheld client out of the site."""

import posixpath
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.utils import clean_directory

from ..pages.links import is_external
from ..publish.markdown import served_paths
from ..publish.publication import Publication
from ..wiki.layout import MARKDOWN_SUFFIXES


def withhold_files(files: Files, publication: Publication) -> None:
    for file in [file for file in files if not publication.shows(file.src_uri)]:
        file.inclusion = InclusionLevel.EXCLUDED
        files.remove(file)


def withhold_from_config(config: MkDocsConfig, publication: Publication) -> None:
    if config.nav is not None:
        config.nav = _Nav(publication).pruned(config.nav)
    config.extra_css = [each for each in config.extra_css if publication.shows(each)]
    config.extra_javascript = [each for each in config.extra_javascript if publication.shows(str(each))]


class _Nav:
    """A hand-written nav less its withheld entries, with moved pages at their new paths."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication

    def pruned(self, entries: Any) -> list[Any]:
        if isinstance(entries, dict):
            entries = [{title: entry} for title, entry in entries.items()]
        kept = []
        for entry in entries:
            for title, content in entry.items() if isinstance(entry, dict) else [(None, entry)]:
                kept += self._entry(title, content)
        return kept

    def _entry(self, title: Any, content: Any) -> list[Any]:
        tells = title is not None and self._publication.names_withheld_client(str(title))
        if isinstance(content, str):
            if not (address := self._address(content)) or (tells and is_external(content)):
                return []
            return [address if title is None or tells else {title: address}]
        if not isinstance(content, list | dict):
            return [{title: content}]
        children = self.pruned(content)
        before, after = _addresses(content), _addresses(children)
        has_pages = not all(map(is_external, after))
        if len(after) < len(before) and not has_pages:
            return []
        if tells:
            # The section is the client's, but a shared page listed in it is not.
            return [address for address in after if not is_external(address)]
        return [{title: children}] if title is not None else children

    def _address(self, written: str) -> str | None:
        publication = self._publication
        if is_external(written):
            return None if publication.names_withheld_client(written) else written
        wiki = publication.whole
        path = posixpath.normpath(unquote(written).removeprefix(wiki.project.site.base_path)).lstrip("/")
        if not publication.shows(path if posixpath.splitext(path)[1] else f"{path}/index.md"):
            return None
        if path in wiki.files and wiki.files[path].meta.redirect:
            return wiki.resolver.named("", f"/{path}").path or written
        return written


def _addresses(entries: Any) -> list[str]:
    if isinstance(entries, dict | list):
        return [
            each for entry in (entries.values() if isinstance(entries, dict) else entries) for each in _addresses(entry)
        ]
    return [entries] if isinstance(entries, str) else []


def less_unbuilt_pages(publication: Publication, files: Files) -> Publication:
    """What another plugin keeps off the site, such as a blog's drafts, must not be there as Markdown either."""
    built = {file.src_uri for file in files.documentation_pages()}
    urls = set(map(publication.url_of, built))
    # A README.md that gives way to an index.md is not meant to be hidden.
    unbuilt = [path for path in publication.visible.files.keys() - built if publication.url_of(path) not in urls]
    return publication.without(unbuilt) if unbuilt else publication


def clear_outdated(site_dir: Path, publication: Publication) -> None:
    """`--dirty` keeps old output: any of it may now be a withheld client's, and a deleted page is in every nav."""
    earlier = {
        file.relative_to(site_dir).as_posix() for suffix in MARKDOWN_SUFFIXES for file in site_dir.rglob(f"*{suffix}")
    }
    if publication.withheld or not earlier.issubset(served_paths(publication)):
        clean_directory(str(site_dir))
