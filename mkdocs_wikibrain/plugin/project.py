"""The project that MkDocs' configuration describes, and its wiki."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from pathspec import GitIgnoreSpec

from ..errors import WikibrainError
from ..settings.project import Project
from ..settings.site import exclusions, site_from_config
from ..settings.validation import parse_settings
from ..wiki.loading.loader import Loader
from ..wiki.wiki import Wiki


class ConfiguredProject:
    """It lasts as long as a server, so that a rebuild reads only the pages that changed."""

    def __init__(self) -> None:
        # The plugin's entry in mkdocs.yml.
        self.options: dict[str, Any] = {}
        self._loader: Loader | None = None
        # `exclude_docs` as it is written, and as MkDocs is given it.
        self._exclude_docs: tuple[Any, Any] = (None, None)

    def lift_client_guard(self, config: MkDocsConfig) -> None:
        # mkdocs-static-i18n builds each language with the same configuration.
        if config.exclude_docs is not None and config.exclude_docs is self._exclude_docs[1]:
            return
        with as_plugin_error():
            folder = parse_settings(self.options, _find_root(config)).folders.clients
        lifted = GitIgnoreSpec.from_lines(exclusions(config.exclude_docs, folder))
        self._exclude_docs, config.exclude_docs = (config.exclude_docs, lifted), lifted

    def load_wiki(self, config: MkDocsConfig) -> Wiki:
        config_file = Path(config.config_file_path).resolve() if config.config_file_path else None
        root = _find_root(config)
        with as_plugin_error():
            settings = parse_settings(self.options, root)
            site = site_from_config({**config, "exclude_docs": self._exclude_docs[0]}, settings.folders.clients)
            project = Project(root, Path(config.docs_dir).resolve(), settings, site, config_file)
            if self._loader is None or self._loader.project != project:
                self._loader = Loader(project)
            return self._loader.load()

    def named_files(self) -> list[Path]:
        """The files that the settings name."""
        if not self._loader:
            return []
        project, agents = self._loader.project, self.options.get("agents")
        return [*project.rule_files, *([project.root / agents] if isinstance(agents, str) else [])]


@contextmanager
def as_plugin_error() -> Iterator[None]:
    """MkDocs shows any other error with a traceback."""
    try:
        yield
    except WikibrainError as error:
        raise PluginError(f"wikibrain: {error}") from None


def _find_root(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).resolve().parent if config.config_file_path else Path.cwd()
