"""The plugin's entry, as people type it, to checked `Settings`."""

import re
import typing
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec

from ..errors import WikibrainError, did_you_mean
from .model import Settings
from .presets import PRESETS
from .yaml_file import read_yaml


def parse_settings(options: Any, root: Path) -> Settings:
    """Check the options of the plugin's entry. `root` is where a file of agents is looked for."""
    if isinstance(options, Mapping) and isinstance(options.get("agents"), str):
        options = {**options, "agents": read_yaml(root / options["agents"])}
    if isinstance(options, Mapping) and "model" in options:
        given = options["model"] or []
        models = filter(None, given if isinstance(given, list) else [given])
        options = {**options, "model": [{"name": each} if isinstance(each, str) else each for each in models]}
    try:
        settings = msgspec.convert(_normalize(options, Settings, ""), Settings, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        raise WikibrainError(f"setting {place.rstrip('`')}: {cause}") from None
    _require("preset", "preset", [settings.preset], PRESETS)
    for name in settings.rule_files:
        if not name.endswith(".py") or not name.isprintable():
            raise WikibrainError(f"setting rule_files: expected a Python file such as rules.py, found {name!r}")
    for model in settings.model:
        if model.url and not _is_address(model.url):
            raise WikibrainError("setting model.url: expected an address such as http://localhost:8080/v1")
    return settings


def check_rule_names(settings: Settings, known: Iterable[str]) -> None:
    """Apart from `parse_settings`, since only the linter may load the rules."""
    _require("rules", "rule", settings.rules, known)
    for pattern, override in settings.paths.items():
        _require(f"paths.{pattern}.rules", "rule", override.rules, known)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return url.isprintable() and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _require(place: str, noun: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise WikibrainError(f'setting {place}: unknown {noun} "{name}"{did_you_mean(name, known)}')


def _normalize(value: Any, expected: Any, place: str) -> Any:
    """Convert what YAML misreads, such as a bare `off`, and suggest the nearest name for a wrong key or choice."""
    origin, arguments = typing.get_origin(expected), typing.get_args(expected)
    if isinstance(expected, type) and issubclass(expected, msgspec.Struct):
        types = typing.get_type_hints(expected)
        given = _require_mapping(value, place)
        _require(place or "of wikibrain", "key", given, types)
        return {
            key: _normalize(item, types[key], f"{place}.{key}".lstrip("."))
            for key, item in given.items()
            if item is not None
        }
    if origin is dict:
        # `!ENV NAME` gives nothing where the variable is not set, as a webhook's is not on most machines.
        given = {
            key: item for key, item in _require_mapping(value, place).items() if item or place != "client_webhooks"
        }
        return {key: _normalize(item, arguments[1], f"{place}.{key}") for key, item in given.items()}
    if origin is tuple:
        items = re.split(r"\s*,\s*", value) if isinstance(value, str) else value
        return [_normalize(item, arguments[0], place) for item in items] if isinstance(items, list) else value
    if origin is Literal:
        # YAML reads a bare `off` as false.
        choice = "off" if value is False else str(value).lower()
        _require(place, "value", [choice], arguments)
        return choice
    return str(value) if expected is str and type(value) is int else value


def _require_mapping(value: Any, place: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise WikibrainError(f"setting {place or 'of wikibrain'}: expected `key: value` lines, found {value!r}")
    return {str(key): item for key, item in (value or {}).items()}
