"""What other MkDocs plugins and extensions do to a site, read from their options alone.

The command line runs no plugin, so this is how it comes to the same verdict as the build.
"""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from .yaml_file import PythonName

# Material's default for tags, categories and posts.
_LOWER_CASE = PythonName("pymdownx.slugs.slugify", {"case": "lower"})
_INCLUDE_DEFAULTS = ("start", "end", "encoding", "dedent", "heading_offset", "recursive", "order")
_INCLUDE_SWITCHES = ("preserve_includer_indent", "trailing_newlines", "rewrite_relative_urls")


class Slugs(Struct, frozen=True):
    """How an extension or a plugin makes an id of a text."""

    # A function, the PythonName of one, or None for the extension's default.
    slugify: Any = None
    separator: str = "-"
    # For tabs: whether the id starts with that of the heading above.
    under_heading: bool = False


class I18n(Struct, frozen=True):
    """mkdocs-static-i18n."""

    # The default language is first.
    locales: tuple[str, ...]
    unbuilt: tuple[str, ...]
    # Whether each language has a folder. If not, it has a suffix, as in `index.fr.md`.
    has_folders: bool
    falls_back: bool


class Blog(Struct, frozen=True):
    """One instance of Material's blog plugin. A format is empty if such pages are turned off."""

    folder: str
    posts: str
    post_format: str
    post_date_format: str
    post_slugs: Slugs
    archive_format: str
    archive_date_format: str
    category_format: str
    category_slugs: Slugs
    author_format: str
    page_format: str
    per_page: int


class Tags(Struct, frozen=True):
    """One instance of Material's tags plugin."""

    anchor_format: str
    slugs: Slugs
    directive: str
    listing_page: str
    name_property: str
    # What divides a tag from its parent, if tags have parents.
    hierarchy_separator: str


class Snippets(Struct, frozen=True):
    """pymdownx.snippets."""

    # Absolute, or from the project's root. `$docs_dir` and `$page_dir` stand for those folders.
    base_paths: tuple[str, ...]
    restrict_base_path: bool
    dedent_subsections: bool
    encoding: str


class IncludeMarkdown(Struct, frozen=True):
    """mkdocs-include-markdown-plugin."""

    opening: str
    closing: str
    plain_directive: str
    markdown_directive: str
    excluded: tuple[str, ...]
    # The values of the arguments that a directive leaves out.
    defaults: tuple[tuple[str, str], ...]


class SitePlugins(Struct, frozen=True):
    i18n: I18n | None = None
    blogs: tuple[Blog, ...] = ()
    tags: tuple[Tags, ...] = ()
    # The name of the file with which Material's meta plugin gives a folder's pages their metadata.
    meta_file: str = ""
    # mkdocs-redirects: each old path and its new address.
    redirects: tuple[tuple[str, str], ...] = ()
    # The name of awesome-nav's file in a folder.
    nav_file: str = ""
    writes_llms_txt: bool = False
    snippets: Snippets | None = None
    include_markdown: IncludeMarkdown | None = None


def plugin_name(key: object) -> str:
    """A running MkDocs calls the second `blog` of a Material site `material/blog #2`."""
    return re.sub(r"^material/| #\d+$", "", str(key))


def enabled_plugins(entries: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each plugin's name and options, from mkdocs.yml or from a running MkDocs. A name may come several times."""
    for entry in entries if isinstance(entries, list) else [entries or {}]:
        for key, value in entry.items() if isinstance(entry, Mapping) else [(entry, None)]:
            options = getattr(value, "config", value)
            options = {k: v for k, v in options.items() if v is not None} if isinstance(options, Mapping) else {}
            if options.get("enabled", True):
                yield plugin_name(key), options


def read_site_plugins(entries: Any, extensions: Mapping[str, Any]) -> SitePlugins:
    listed = list(enabled_plugins(entries))
    plugins = dict(listed)
    moves = plugins.get("redirects", {}).get("redirect_maps")
    return SitePlugins(
        i18n=_read_i18n(plugins.get("i18n", {})),
        blogs=tuple(read_blog(options) for name, options in listed if name == "blog"),
        tags=tuple(_read_tags(options) for name, options in listed if name == "tags"),
        meta_file=str(plugins["meta"].get("meta_file", ".meta.yml")) if "meta" in plugins else "",
        redirects=tuple((str(old), str(new)) for old, new in moves.items()) if isinstance(moves, Mapping) else (),
        nav_file=str(plugins["awesome-nav"].get("filename", ".nav.yml")) if "awesome-nav" in plugins else "",
        writes_llms_txt=any(name.startswith("llmstxt") for name in plugins),
        snippets=_read_snippets(extensions["pymdownx.snippets"]) if "pymdownx.snippets" in extensions else None,
        include_markdown=_read_includes(plugins["include-markdown"]) if "include-markdown" in plugins else None,
    )


def _read_i18n(options: Mapping[str, Any]) -> I18n | None:
    listed = options.get("languages")
    languages = [each for each in listed if isinstance(each, Mapping)] if isinstance(listed, list) else []
    if not languages:
        return None
    return I18n(
        tuple(str(each.get("locale")) for each in sorted(languages, key=lambda each: not each.get("default"))),
        tuple(str(each.get("locale")) for each in languages if each.get("build") is False),
        options.get("docs_structure") == "folder",
        options.get("fallback_to_default") is not False,
    )


def _read_slugs(options: Mapping[str, Any], of: str) -> Slugs:
    return Slugs(options.get(f"{of}_slugify", _LOWER_CASE), str(options.get(f"{of}_slugify_separator", "-")))


def read_blog(options: Mapping[str, Any]) -> Blog:
    def url_format(of: str, default: str, is_on: bool = True) -> str:
        return str(options.get(f"{of}_url_format", default)) if options.get(of, is_on) else ""

    folder, per_page = posixpath.normpath(str(options.get("blog_dir", "blog"))), options.get("pagination_per_page")
    return Blog(
        folder=folder,
        posts=posixpath.normpath(str(options.get("post_dir", "{blog}/posts")).replace("{blog}", folder)),
        post_format=url_format("post", "{date}/{slug}"),
        post_date_format=str(options.get("post_url_date_format", "yyyy/MM/dd")),
        post_slugs=_read_slugs(options, "post"),
        archive_format=url_format("archive", "archive/{date}"),
        archive_date_format=str(options.get("archive_url_date_format", "yyyy")),
        category_format=url_format("categories", "category/{slug}"),
        category_slugs=_read_slugs(options, "categories"),
        author_format=url_format("authors_profiles", "author/{slug}", is_on=False),
        page_format=url_format("pagination", "page/{page}"),
        per_page=per_page if isinstance(per_page, int) and per_page > 0 else 10,
    )


def _read_tags(options: Mapping[str, Any]) -> Tags:
    return Tags(
        str(options.get("tags_slugify_format", "tag:{slug}")),
        _read_slugs(options, "tags"),
        str(options.get("listings_directive", "material/tags")),
        str(options.get("tags_file", "")),
        str(options.get("tags_name_property", "tags")),
        str(options.get("tags_hierarchy_separator", "/")) if options.get("tags_hierarchy") else "",
    )


def _read_snippets(options: Any) -> Snippets:
    options = options if isinstance(options, Mapping) else {}
    bases = options.get("base_path", ".")
    return Snippets(
        tuple(map(_read_folder, bases if isinstance(bases, list) else [bases])),
        options.get("restrict_base_path") is not False,
        bool(options.get("dedent_subsections")),
        str(options.get("encoding") or "utf-8"),
    )


def _read_folder(value: Any) -> str:
    """A path, or the `!relative` tag as it is written or as MkDocs has made it."""
    if type(value).__name__ == "RelativeDirPlaceholder":
        return "$page_dir"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value or ".").replace("$config_dir", ".")


def _read_includes(options: Mapping[str, Any]) -> IncludeMarkdown:
    names, excluded = options.get("directives"), options.get("exclude")
    names = names if isinstance(names, Mapping) else {}
    return IncludeMarkdown(
        str(options.get("opening_tag") or "{%"),
        str(options.get("closing_tag") or "%}"),
        str(names.get("include", "include")),
        str(names.get("include-markdown", "include-markdown")),
        tuple(map(str, excluded)) if isinstance(excluded, list) else (),
        tuple(
            (key.replace("_", "-"), str(value).lower() if isinstance(value := options[key], bool) else str(value))
            for key in (*_INCLUDE_DEFAULTS, *_INCLUDE_SWITCHES)
            if key in options
        ),
    )
