"""Keeping every trace of a withheld client out of the site."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from mkdocs import utils
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation

from ..publish.markdown import served_paths
from ..publish.nav import PublishedNav, withheld_options
from ..publish.publication import Publication
from ..settings.site_plugins import plugin_name
from ..wiki.layout import MARKDOWN_SUFFIXES
from ..wiki.links.translations import split_locale


def withhold_files(files: Files, publication: Publication) -> None:
    for file in [file for file in files if not publication.shows(file.src_uri)]:
        file.inclusion = InclusionLevel.EXCLUDED
        files.remove(file)


def withhold_from_config(config: MkDocsConfig, publication: Publication) -> None:
    if config.nav is not None:
        config.nav = PublishedNav(publication).prune(config.nav)
    config.extra_css = [each for each in config.extra_css if publication.shows(each)]
    config.extra_javascript = [each for each in config.extra_javascript if publication.shows(str(each))]
    for name, plugin in config.plugins.items():
        if isinstance(options := getattr(plugin, "config", None), MutableMapping):
            options.update(withheld_options(publication, plugin_name(name), options))
            if name == "llmstxt" and (headings := getattr(plugin, "md_pages", None)):
                # It has already noted each section's title.
                plugin.md_pages = {title: headings[title] for title in options["sections"]}


def withhold_from_nav(nav: Navigation, publication: Publication) -> None:
    """For a nav that another plugin made, in which an entry for a withheld page has become a plain link."""
    address_of = PublishedNav(publication).address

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


def without_unbuilt_pages(publication: Publication, files: Files) -> Publication:
    """What another plugin keeps off the site, such as a blog's drafts, must not be there as Markdown either."""
    built = {file.src_uri for file in files.documentation_pages()}
    urls, i18n = set(map(publication.url_of, built)), publication.source.project.site.plugins.i18n

    def is_replaced(path: str) -> bool:
        """A README.md that gives way to an index.md, or a page to its translation, is not meant to be hidden."""
        if i18n and (locale := split_locale(i18n, path)[0]) in i18n.locales[1:]:
            return locale not in i18n.unbuilt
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
