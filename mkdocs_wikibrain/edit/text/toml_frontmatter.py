"""Changing one key of a TOML header. tomlkit keeps the comments and the layout of the rest."""

import contextlib
import datetime
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Table

from ...errors import WikibrainError
from ...pages.meta.frontmatter import Frontmatter
from ...pages.meta.values import Unquoted
from ...pages.text import one_line


def set_toml_key(text: str, frontmatter: Frontmatter, key: str, value: Any, append: bool = False) -> str:
    """None removes the key. With `append`, the value is one more item of the list that the key holds."""
    source = text[frontmatter.start : frontmatter.end]
    refusal = WikibrainError(f"{key} cannot be set without disturbing the rest of the TOML frontmatter; set it by hand")
    try:
        document = tomlkit.parse(source)
        if document.as_string() != source:  # tomlkit regroups tables that are written apart
            raise refusal
        old = document.get(key)
        if value is None:
            document.pop(key, None)
        elif not append:
            # A table that becomes a value must move above the other tables.
            if isinstance(old, Table | AoT):
                del document[key]
            document[key] = _to_toml(value)
        elif isinstance(old, Array):
            old.append(_to_toml(value))
        elif isinstance(old, str):
            document[key] = _to_toml([*filter(None, map(str.strip, old.split(","))), value])
        else:
            document.pop(key)
            document[key] = _to_toml([*(old if isinstance(old, list) else [old]), value])
    except (TOMLKitError, ValueError):
        raise refusal from None
    changed = document.as_string()
    return text[: frontmatter.start] + changed + "\n" * (changed[-1:] not in "\n") + text[frontmatter.end :]


def _to_toml(value: Any) -> Any:
    """On one line."""
    if isinstance(value, Unquoted):
        with contextlib.suppress(TOMLKitError):
            if isinstance(item := tomlkit.value(value), bool) or item.as_string() == value:
                return item
    if isinstance(value, str):
        return one_line(str(value))
    if isinstance(value, datetime.datetime):
        return tomlkit.datetime(f"{value:%Y-%m-%dT%H:%M:%SZ}")
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(_to_toml(item) for item in value if item is not None)
        return array
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _to_toml(item) for key, item in value.items() if item is not None})
        return table
    return value
