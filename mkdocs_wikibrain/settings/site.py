"""What the rest of mkdocs.yml says about the wiki: which files count, their URLs and their anchors."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, field

from ..errors import WikibrainError
from .patterns import Patterns
from .site_plugins import SitePlugins, read_site_plugins
from .site_plugins import Slugs as Slugs


class Site(Struct, frozen=True):
    name: str = "Wiki"
    description: str = ""
    # False for a bare folder, which people read in an editor or on a code host.
    is_mkdocs: bool = False
    directory_urls: bool = True
    base_path: str = "/"
    nav: frozenset[str] = frozenset()
    excluded: Patterns = field(default_factory=Patterns)
    # With the line that guards clients: what a generator leaves out if it does not run the plugin.
    excluded_as_written: Patterns = field(default_factory=Patterns)
    drafts: Patterns = field(default_factory=Patterns)
    heading_slugs: Slugs = field(default_factory=Slugs)
    tab_slugs: Slugs = field(default_factory=Slugs)
    # Whether `:name:` is an icon, which leaves no trace in an id.
    has_icons: bool = False
    heading_attributes: bool = True
    # The languages of mkdocs-static-i18n, where each has a folder. The default one is first.
    languages: tuple[str, ...] = ()
    repo_url: str = ""
    # What `edit_uri` has from the branch's name on, such as `main/docs`.
    edit_branch: str = ""
    # Whether a plugin or extension supplies the targets of [text][label].
    defines_references: bool = False
    plugins: SitePlugins = field(default_factory=SitePlugins)


def client_guard(clients_folder: str) -> str:
    """The line of `exclude_docs` that keeps clients out of a build without the plugin. wikibrain ignores it."""
    return f"**/{clients_folder}/**"


def exclusions(exclude_docs: Any, clients_folder: str) -> list[str]:
    """The lines of `exclude_docs` that hold for wikibrain."""
    guards = (client_guard(clients_folder.lower()), client_guard("clients"))
    return [line for line in _split_patterns(exclude_docs) if line.strip().lower() not in guards]


def site_from_config(config: Mapping[str, Any], clients_folder: str = "clients") -> Site:
    """`config` is mkdocs.yml as plain data, or the configuration that a running MkDocs has made of it."""
    extensions = named_entries(config.get("markdown_extensions"))
    extensions.update(config.get("mdx_configs") or {})
    extensions = {str(name).removeprefix("markdown.extensions."): each for name, each in extensions.items()}
    tabs = "pymdownx.tabbed" if "pymdownx.tabbed" in extensions else "pymdownx.blocks.tab"
    plugins = read_site_plugins(config.get("plugins"), extensions)
    snippets = extensions.get("pymdownx.snippets")
    return Site(
        name=str(config.get("site_name") or "Wiki"),
        description=str(config.get("site_description") or ""),
        is_mkdocs=True,
        directory_urls=config.get("use_directory_urls") is not False,
        base_path=_read_base_path(str(config.get("site_url") or "")),
        nav=frozenset(_walk_nav(config.get("nav"))),
        excluded=Patterns.from_lines(exclusions(config.get("exclude_docs"), clients_folder)),
        excluded_as_written=Patterns.from_lines(_split_patterns(config.get("exclude_docs"))),
        drafts=Patterns.from_lines(_split_patterns(config.get("draft_docs"))),
        heading_slugs=_read_slugs("toc", extensions),
        tab_slugs=_read_slugs(tabs, extensions),
        has_icons="pymdownx.emoji" in extensions,
        heading_attributes=not extensions.keys().isdisjoint({"attr_list", "extra", "pymdownx.extra"}),
        languages=plugins.i18n.locales if plugins.i18n and plugins.i18n.has_folders else (),
        repo_url=_read_repo_url(str(config.get("repo_url") or "")),
        edit_branch=_read_edit_branch(str(config.get("edit_uri") or "")),
        defines_references=not named_entries(config.get("plugins")).keys().isdisjoint({"mkdocstrings", "autorefs"})
        or bool(isinstance(snippets, Mapping) and snippets.get("auto_append")),
        plugins=plugins,
    )


def named_entries(entries: Any) -> dict[Any, Any]:
    """Plugins and extensions are a mapping, or a list of names and one-key mappings."""
    if isinstance(entries, Mapping):
        return dict(entries)
    found: dict[Any, Any] = {}
    for entry in entries if isinstance(entries, list) else ():
        found.update(entry if isinstance(entry, Mapping) else {str(entry): None})
    return found


def _read_base_path(site_url: str) -> str:
    try:
        return urlsplit(site_url).path.rstrip("/") + "/"
    except ValueError as error:
        raise WikibrainError(f"site_url is not an address: {error}") from None


def _read_repo_url(repo_url: str) -> str:
    """Without credentials, and only if it is a web address that can stand in a Markdown link."""
    found = re.fullmatch(r"(https?://)(?:[^/]*@)?([\w.:-]+(?:/[\w.~%+/-]*)?)", repo_url)
    return (found[1] + found[2]).rstrip("/") if found else ""


def _read_edit_branch(edit_uri: str) -> str:
    # A running MkDocs fills these in by itself, whatever the branch is called.
    if edit_uri.rstrip("/") in ("edit/master/docs", "src/default/docs"):
        return ""
    found = re.search(r"(?:^|/)(?:_?edit|blob|tree|src)/(?:branch/)?([\w./+-]+)", edit_uri)
    return found[1].rstrip("/") if found else ""


def _read_slugs(extension: str, extensions: Mapping[str, Any]) -> Slugs:
    if not isinstance(options := extensions.get(extension) or {}, Mapping):
        raise WikibrainError(f"markdown_extensions: the options of {extension} must be `key: value` lines")
    return Slugs(options.get("slugify"), str(options.get("separator", "-")), bool(options.get("combine_header_slug")))


def _split_patterns(patterns: Any) -> list[str]:
    if hasattr(patterns, "patterns"):
        return [each.pattern for each in patterns.patterns]
    return str(patterns or "").splitlines()


def _walk_nav(nav: Any) -> Iterator[str]:
    if isinstance(nav, str):
        yield posixpath.normpath(nav).lstrip("/")
    elif isinstance(nav, Mapping | list):
        for item in nav.values() if isinstance(nav, Mapping) else nav:
            yield from _walk_nav(item)
