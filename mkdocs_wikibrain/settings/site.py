"""What the rest of mkdocs.yml says about the wiki: which files count, their URLs and their anchors."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, field

from .patterns import Patterns


class Site(Struct, frozen=True):
    name: str = "Wiki"
    description: str = ""
    # False for a bare folder, which people read in an editor or on a code host.
    is_mkdocs: bool = False
    directory_urls: bool = True
    base_path: str = "/"
    nav: frozenset[str] = frozenset()
    excluded: Patterns = field(default_factory=Patterns)
    drafts: Patterns = field(default_factory=Patterns)
    # None for the default; otherwise a function, or the PythonName of one.
    slugify: Any = None
    slug_separator: str = "-"
    heading_attributes: bool = True


def site_from_config(config: Mapping[str, Any]) -> Site:
    """`config` is mkdocs.yml as plain data, or the configuration that a running MkDocs has made of it."""
    extensions = named_entries(config.get("markdown_extensions"))
    extensions.update(config.get("mdx_configs") or {})
    extensions = {str(name).removeprefix("markdown.extensions."): each for name, each in extensions.items()}
    toc = extensions.get("toc") or {}
    return Site(
        name=str(config.get("site_name") or "Wiki"),
        description=str(config.get("site_description") or ""),
        is_mkdocs=True,
        directory_urls=config.get("use_directory_urls") is not False,
        base_path=urlsplit(str(config.get("site_url") or "")).path.rstrip("/") + "/",
        nav=frozenset(_nav_paths(config.get("nav"))),
        excluded=_patterns(config.get("exclude_docs")),
        drafts=_patterns(config.get("draft_docs")),
        slugify=toc.get("slugify"),
        slug_separator=toc.get("separator", "-"),
        heading_attributes=not extensions.keys().isdisjoint({"attr_list", "extra", "pymdownx.extra"}),
    )


def named_entries(entries: Any) -> dict[Any, Any]:
    """Plugins and extensions are a mapping, or a list of names and one-key mappings."""
    if isinstance(entries, Mapping):
        return dict(entries)
    found: dict[Any, Any] = {}
    for entry in entries if isinstance(entries, list) else ():
        found.update(entry if isinstance(entry, Mapping) else {str(entry): None})
    return found


def _patterns(value: Any) -> Patterns:
    if hasattr(value, "patterns"):
        return Patterns.from_spec(value)
    return Patterns.from_lines(str(value or "").splitlines())


def _nav_paths(nav: Any) -> Iterator[str]:
    if isinstance(nav, str):
        yield posixpath.normpath(nav).lstrip("/")
    elif isinstance(nav, Mapping | list):
        for item in nav.values() if isinstance(nav, Mapping) else nav:
            yield from _nav_paths(item)
