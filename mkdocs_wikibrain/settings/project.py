"""A project: where a wiki is, where its records and cache are, and its settings."""

import datetime
import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from ..errors import WikibrainError
from .cache_folder import find_cache_folder
from .model import Settings
from .omc import omc_options
from .presets import PRESETS, Preset
from .site import Site, named_entries, site_from_config
from .validation import parse_settings
from .yaml_file import read_mkdocs_config
from .zensical_file import ZENSICAL_NAME, read_zensical_config

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", ZENSICAL_NAME)


class Project(Struct, frozen=True):
    root: Path
    docs_dir: Path
    settings: Settings
    site: Site = field(default_factory=Site)
    config_file: Path | None = None
    # For a copy of a wiki that has no git history: the dates that the original took from its own.
    known_dates: dict[str, datetime.date] | None = None
    # For such a copy too: the (rule, line, text) of the notes that the original took from its code.
    known_notes: dict[str, list[tuple[str, int, str]]] | None = None

    @property
    def preset(self) -> Preset:
        return PRESETS[self.settings.preset]

    @property
    def rule_files(self) -> list[Path]:
        return [self.root / name for name in self.settings.rule_files]

    @property
    def state_dir(self) -> Path:
        return self.root / ".wikibrain"

    @property
    def cache_dir(self) -> Path:
        return cache_dir_for(str(self.docs_dir))


def cache_dir_for(wiki: str) -> Path:
    return Path(find_cache_folder()) / hashlib.sha256(os.fsencode(wiki)).hexdigest()[:16]


def today() -> datetime.date:
    if not (given := os.environ.get("WIKIBRAIN_TODAY")):
        return datetime.date.today()
    try:
        return datetime.date.fromisoformat(given)
    except ValueError:
        raise WikibrainError(f'WIKIBRAIN_TODAY is "{given}"; write a date such as 2026-03-24') from None


def read_site_config(config_file: Path, *, keeps_tags: bool = False) -> dict[str, Any]:
    if config_file.suffix == ".toml":
        return read_zensical_config(config_file)
    return read_mkdocs_config(config_file, keeps_tags=keeps_tags)


def find_project(
    path: str | os.PathLike[str] | None = None,
    preset: str | None = None,
    read_config: Callable[[Path], dict[str, Any]] = read_site_config,
) -> Project:
    """`path` is an mkdocs.yml, a folder that holds one, or a bare folder; None is the nearest one upward."""
    if path is None:
        if (config_file := find_nearest_config()) is None:
            below = min((file.parent for file in Path().glob("*/mkdocs.yml")), default=None)
            advice = f"such as {below}" if below else "or start one with `wikibrain init DIR`"
            raise WikibrainError(f"no mkdocs.yml in {Path.cwd()} or above it; name a wiki with --wiki PATH, {advice}")
        return _load_project(config_file, read_config(config_file), preset)
    given = Path(path).expanduser().resolve()
    if given.is_file():
        if given.suffix not in (".yml", ".yaml", ".toml"):
            raise WikibrainError(f"{path} is not a wiki; name an mkdocs.yml or a folder of Markdown")
        return _load_project(given, read_config(given), preset)
    if not given.is_dir():
        raise WikibrainError(f"{path} does not exist; name an mkdocs.yml or a folder of Markdown")
    if config_file := _find_config(given):
        return _load_project(config_file, read_config(config_file), preset)
    return Project(given, given, parse_settings({"preset": preset or "open", **omc_options(given)}, given))


def find_nearest_config() -> Path | None:
    here = Path.cwd()
    return next(filter(None, map(_find_config, (here, *here.parents))), None)


def _find_config(folder: Path) -> Path | None:
    return next((folder / name for name in CONFIG_NAMES if (folder / name).is_file()), None)


def _read_plugin_options(config: dict[str, Any], config_file: Path) -> Any:
    if "wikibrain" in (plugins := named_entries(config.get("plugins"))):
        return plugins["wikibrain"] or {}
    # A site without the plugin is read as an open wiki, so a name in the wrong case would go unnoticed.
    for key in (key for key in config if str(key).lower() == "plugins"):
        for name in (name for name in named_entries(config[key]) if str(name).lower() == "wikibrain"):
            wrong = name if key == "plugins" else key
            raise WikibrainError(f'{config_file}: "{wrong}" must be in lower case; write "{wrong.lower()}"')
    return {"preset": "open"}


def _load_project(config_file: Path, config: dict[str, Any], preset: str | None) -> Project:
    root = config_file.parent
    options = _read_plugin_options(config, config_file)
    docs_dir = (root / str(config.get("docs_dir") or "docs")).resolve()
    if isinstance(options, dict):
        # `enabled` is MkDocs' own switch for any plugin.
        options = omc_options(docs_dir) | {key: value for key, value in options.items() if key != "enabled"}
        options.update({"preset": preset} if preset else {})
    try:
        settings = parse_settings(options, root)
        site = site_from_config(config, settings.folders.clients)
    except WikibrainError as error:
        raise WikibrainError(f"{config_file}: {error}") from None
    if not docs_dir.is_dir():
        raise WikibrainError(f"{config_file}: the docs folder {docs_dir} does not exist; create it or set docs_dir")
    return Project(root, docs_dir, settings, site, config_file)
