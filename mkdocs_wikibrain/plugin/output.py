"""The last step of a build: nothing of a withheld client's may be in what was written."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.utils import clean_directory

from ..lint.formats import pluralize
from ..publish.leaks import LeakCheck, texts_in
from ..publish.publication import Publication
from .gate import log

_MAX_SHOWN = 10
_SHOWN_SETTINGS = ("site_name", "site_description", "site_author", "site_url", "repo_url", "copyright", "extra", "nav")


def check_output(publication: Publication, files: Files, config: MkDocsConfig) -> None:
    """Empties the site and raises if it holds a leak."""
    if not publication.withheld:
        return
    site_dir, theme_dirs = Path(config.site_dir), [Path(folder) for folder in config.theme.dirs]

    def public_texts() -> Iterator[str]:
        yield from (str(config[key]) for key in _SHOWN_SETTINGS)
        yield from texts_in(theme_dirs)

    # Another plugin's file could be a copy of anything, so only the wiki's and the theme's own are trusted.
    trusted_dirs = {str(folder) for folder in (config.docs_dir, *theme_dirs)}
    copies = {
        file.dest_uri: Path(file.abs_src_path)
        for file in files
        if file.src_dir in trusted_dirs and file.abs_src_path == str(Path(file.src_dir, file.src_uri))
        if publication.shows(file.src_uri) and not file.is_documentation_page()
    }
    if not (leaks := LeakCheck(publication, copies, public_texts).find(site_dir)):
        return
    for leak in leaks:
        # MkDocs' own cleaning spares hidden files.
        (site_dir / leak.file).unlink(missing_ok=True)
    clean_directory(config.site_dir)
    for leak in leaks[:_MAX_SHOWN]:
        log.error("%s/%s %s", site_dir.name, leak.file, leak.what)
    raise PluginError(
        f"wikibrain: a withheld client is in {pluralize(len(leaks), 'built file')}, so the site was emptied. "
        "Remove the include, plugin entry or hook that puts it there, or list the client in publish_clients."
    )
