"""Reading a zensical.toml as the mkdocs.yml that says the same."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WikibrainError
from .yaml_file import PythonName

ZENSICAL_NAME = "zensical.toml"
# TOML reads the dots in an extension's name as tables inside tables.
_NAMESPACES = ("pymdownx", "pymdownx.blocks", "markdown", "markdown.extensions", "zensical", "zensical.extensions")


def read_zensical_config(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        data = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise WikibrainError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise WikibrainError(f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise WikibrainError(f"{path}: not valid TOML: {error}") from None
    if not isinstance(config := data.get("project", data), dict):
        raise WikibrainError(f"{path}: expected a [project] table")
    if "markdown_extensions" not in config:
        # Zensical then turns on its own choice. These are the ones that decide an anchor.
        config["markdown_extensions"] = {"attr_list": {}, "pymdownx.emoji": {}}
    elif isinstance(config["markdown_extensions"], dict):
        config["markdown_extensions"] = dict(_flatten(config["markdown_extensions"], ""))
    return config


def _flatten(extensions: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, options in extensions.items():
        if prefix + key in _NAMESPACES and isinstance(options, dict):
            yield from _flatten(options, f"{prefix}{key}.")
        elif isinstance(options, dict) and isinstance(call := options.get("slugify"), dict):
            function = PythonName(str(call.get("object", "pymdownx.slugs.slugify")), call.get("kwds", {}))
            yield prefix + key, {**options, "slugify": function}
        else:
            yield prefix + key, options
