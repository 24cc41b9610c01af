"""A site's configuration with no entry that names a withheld client."""

import posixpath
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from ..pages.links import is_external
from ..settings.site_plugins import read_blog
from .publication import Publication


def withheld_options(publication: Publication, plugin: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of another plugin that must change, so that it neither names nor looks for a withheld page."""
    shows = publication.shows
    if plugin == "redirects" and isinstance(moves := options.get("redirect_maps"), Mapping):
        return {"redirect_maps": {old: new for old, new in moves.items() if shows(str(old)) and shows(str(new))}}
    if plugin == "blog" and not shows(f"{read_blog(options).folder}/index.md"):
        return {"enabled": False}
    if plugin == "tags" and not shows(str(options.get("tags_file") or "index.md")):
        return {"enabled": False}
    if plugin == "llmstxt" and publication.withheld and isinstance(sections := options.get("sections"), Mapping):
        kept = {
            title: [each for each in entries if all(map(shows, [each] if isinstance(each, str) else each))]
            for title, entries in sections.items()
            if not publication.names_withheld_client(str(title))
        }
        return {"sections": {title: entries for title, entries in kept.items() if entries}}
    return {}


class PublishedNav:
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
