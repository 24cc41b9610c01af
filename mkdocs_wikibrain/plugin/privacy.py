"""Keeping every trace of a withheld client out of the site."""

import posixpath
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs import utils
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation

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
        config.nav = _Nav(publication).prune(config.nav)
    config.extra_css = [each for each in config.extra_css if publication.shows(each)]
    config.extra_javascript = [each for each in config.extra_javascript if publication.shows(str(each))]
    if redirects := config.plugins.get("redirects"):
        moves = redirects.config.get("redirect_maps") or {}
        redirects.config["redirect_maps"] = {
            old: new for old, new in moves.items() if publication.shows(str(old)) and publication.shows(str(new))
        }


def withhold_from_nav(nav: Navigation, publication: Publication) -> None:
    """For a nav that another plugin made, in which an entry for a withheld page has become a plain link."""
    address_of = _Nav(publication).address

    def prune(items: list[Any]) -> list[Any]:
        kept = []
        for item in items:
            names_client = not item.is_page and publication.names_withheld_client(str(item.title or ""))
            if item.is_section:
                had_children, item.children = bool(item.children), prune(item.children)
                if names_client and not any(child.is_page or child.is_section for child in item.children):
                    continue
                if had_children and not item.children:
                    continue
            elif item.is_link and (names_client or not address_of(item.url)):
                continue
            kept.append(item)
        return kept

    if publication.withheld:
        nav.items = prune(nav.items)


class _Nav:
    """A hand-written nav less its withheld entries, with moved pages at their new paths."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication

    def prune(self, entries: Any) -> list[Any]:
        if isinstance(entries, dict):
            entries = [{title: entry} for title, entry in entries.items()]
        kept = []
        for entry in entries:
            for title, content in entry.items() if isinstance(entry, dict) else [(None, entry)]:
                kept += self._entry(title, content)
        return kept

    def _entry(self, title: Any, content: Any) -> list[Any]:
        names_client = title is not None and self._publication.names_withheld_client(str(title))
        if isinstance(content, str):
            if not (address := self.address(content)) or (names_client and is_external(content)):
                return []
            return [address if title is None or names_client else {title: address}]
        if not isinstance(content, list | dict):
            return [{title: content}]
        children = self.prune(content)
        before, after = _addresses(content), _addresses(children)
        has_pages = not all(map(is_external, after))
        if len(after) < len(before) and not has_pages:
            return []
        if names_client:
            # The section is the client's, but a shared page listed in it is not.
            return [address for address in after if not is_external(address)]
        return [{title: children}] if title is not None else children

    def address(self, written: str) -> str | None:
        publication = self._publication
        if is_external(written):
            return None if publication.names_withheld_client(written) else written
        wiki = publication.source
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


def without_unbuilt_pages(publication: Publication, files: Files) -> Publication:
    """What another plugin keeps off the site, such as a blog's drafts, must not be there as Markdown either."""
    built = {file.src_uri for file in files.documentation_pages()}
    urls = set(map(publication.url_of, built))

    def is_replaced(path: str) -> bool:
        """A README.md that gives way to an index.md, or a page to its translation, is not meant to be hidden."""
        file = files.get_file_from_path(path)
        return publication.url_of(file.src_uri if file else path) in urls

    unbuilt = [path for path in publication.visible.files.keys() - built if not is_replaced(path)]
    return publication.without(unbuilt) if unbuilt else publication


def clear_outdated(site_dir: Path, publication: Publication) -> None:
    """`--dirty` keeps old output: any of it may now be a withheld client's, and a deleted page is in every nav."""
    earlier = {
        file.relative_to(site_dir).as_posix() for suffix in MARKDOWN_SUFFIXES for file in site_dir.rglob(f"*{suffix}")
    }
    if publication.withheld or not earlier.issubset(served_paths(publication)):
        # Looked up now: mkdocs-static-i18n turns it off while it builds the other languages.
        utils.clean_directory(str(site_dir))
