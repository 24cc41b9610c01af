"""The last step of a build: nothing of a withheld client's may be in what was written."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.utils import clean_directory

from ..lint.formats import pluralize
from ..publish.leaks import Leak, LeakCheck, texts_in
from ..publish.publication import Publication
from ..workers.background import Background
from .gate import log

_MAX_SHOWN = 10
_SHOWN_SETTINGS = ("site_name", "site_description", "site_author", "site_url", "repo_url", "copyright", "extra", "nav")
# Checking this share of the pages takes about as long as MkDocs needs to write the others.
_SHARE_CHECKED_EARLY = 0.8
_MANY_PAGES = 200


class OutputCheck:
    """One for each build. Another core checks most pages while MkDocs writes the last ones."""

    def __init__(self, publication: Publication, files: Files, config: MkDocsConfig) -> None:
        self._publication, self._files, self._config = publication, files, config
        pages = files.documentation_pages() if publication.withheld else []
        self._start_at = pages[int(len(pages) * _SHARE_CHECKED_EARLY)] if len(pages) >= _MANY_PAGES else None
        self._background = Background()
        self._cleared: Callable[[], dict[str, bytes]] = dict

    def before_writing(self, file: File) -> None:
        if file is self._start_at:
            self._start_at = None
            self._cleared = self._background.add(lambda: self._prepare().clear(Path(self._config.site_dir)))
            self._background.start()

    def finish(self) -> None:
        """Empties the site and raises if it holds a leak."""
        if not self._publication.withheld:
            return
        with closing(self):
            check, cleared = self._prepare(), self._cleared()
        if leaks := check.find(site_dir := Path(self._config.site_dir), cleared):
            _empty_site(site_dir, leaks)

    def close(self) -> None:
        self._background.close()
        self._cleared = dict

    def _prepare(self) -> LeakCheck:
        config = self._config
        theme_dirs = [Path(folder) for folder in config.theme.dirs]

        def public_texts() -> Iterator[str]:
            yield from (str(config[key]) for key in _SHOWN_SETTINGS)
            yield from texts_in(theme_dirs)

        # Another plugin's file could be a copy of anything, so only the wiki's and the theme's own are trusted.
        trusted_dirs = {str(folder) for folder in (config.docs_dir, *theme_dirs)}
        copies = {
            file.dest_uri: Path(file.abs_src_path)
            for file in self._files
            if file.src_dir in trusted_dirs and file.abs_src_path == str(Path(file.src_dir, file.src_uri))
            if self._publication.shows(file.src_uri) and not file.is_documentation_page()
        }
        return LeakCheck(self._publication, copies, public_texts)


def _empty_site(site_dir: Path, leaks: list[Leak]) -> NoReturn:
    for leak in leaks:
        # MkDocs' own cleaning spares hidden files.
        (site_dir / leak.file).unlink(missing_ok=True)
    clean_directory(str(site_dir))
    for leak in leaks[:_MAX_SHOWN]:
        log.error("%s/%s %s", site_dir.name, leak.file, leak.what)
    raise PluginError(
        f"wikibrain: a withheld client is in {pluralize(len(leaks), 'built file')}, so the site was emptied. "
        "Remove the include, plugin entry or hook that puts it there, or list the client in publish_clients."
    )
