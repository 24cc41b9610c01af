"""Changing one key of a page's metadata, in the place and spelling that the page uses, and no other byte.

Dumping the YAML again would drop comments and turn `1.10` into `1.1`, so only the value's own span is replaced.
"""

import datetime
import json
import re
from collections.abc import Iterable
from typing import Any

from ...errors import WikibrainError
from ...pages.meta.frontmatter import Frontmatter, Value, read_frontmatter
from ...pages.meta.metadata import normalize_key
from ...pages.meta.values import Unquoted
from ...pages.parse import Document
from ...pages.text import one_line
from ...state.folder import now

_PLAIN = re.compile(r"[^\W\d_][\w ./()+-]*(?<! )")
_NOT_TEXT_TO_YAML = frozenset({"true", "false", "yes", "no", "on", "off", "null", "y", "n"})
_KEY = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|[^\n]*?)[ \t]*:(?=\s)""")
UPDATED_KEYS = ("last_updated", "updated", "updated_at", "modified")


def as_yaml(value: Any) -> str:
    """On one line."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, datetime.datetime):
        return f"{value:%Y-%m-%dT%H:%M:%SZ}"
    if isinstance(value, Unquoted):
        return str(value)
    if not isinstance(value, str):
        return str(value).lower()
    text = one_line(re.sub("[\ufffe\uffff]", "", value))
    is_plain = _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT_TO_YAML
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def set_key(text: str, key: str, value: Any, *also_spelled: str) -> str:
    """In the frontmatter and the header, wherever the page has the key; else as a new line of frontmatter."""
    names = (key, *also_spelled)
    document = Document(text)
    in_header = next((document.header.values[name] for name in names if name in document.header.values), None)
    if in_header:
        start, end = _find_header_span(text, in_header)
        text = text[:start] + " " * (text[start - 1] != " ") + one_line(str(value)) + text[end:]
    own = _find_own_key(document.frontmatter, names)
    return text if in_header and not own else _set_value(text, own or key, value)


def remove_key(text: str, key: str) -> str:
    """From the frontmatter."""
    frontmatter = read_frontmatter(text)
    if key not in frontmatter.values:
        return text
    if frontmatter.format == "toml":
        return _set_toml(text, frontmatter, key, None)
    end = text.index("\n", _find_value_span(text, frontmatter, key)[1]) + 1
    return _check_others_kept(text, text[: frontmatter.key_starts[key]] + text[end:], key)


def stamp(text: str, key: str = "last_updated", *also_spelled: str, day: datetime.date) -> str:
    """Set a date. A key that held a time gets one again."""
    names = (key, *(also_spelled or (UPDATED_KEYS[1:] if key == UPDATED_KEYS[0] else ())))
    frontmatter = read_frontmatter(text)
    own = _find_own_key(frontmatter, names)
    held_time = own and re.search(r"\dT\d", str(frontmatter.values[own].data))
    return set_key(text, key, now() if held_time else day, *names[1:])


def add_to_list(text: str, key: str, items: Iterable[Any]) -> str:
    """Add those items that the list does not have."""
    for item in items:
        document = Document(text)
        own = _find_own_key(document.frontmatter, (key,))
        old = document.frontmatter.values[own] if own else document.header.values.get(key)
        if old is None or old.data is None:
            text = _set_value(text, own or key, [item])
        elif _holds(old.plain(), item):
            continue
        elif own and document.frontmatter.format == "toml":
            text = _set_toml(text, document.frontmatter, own, item, append=True)
        else:
            text = _check_others_kept(text, _append_item(text, old, item, in_header=not own), own or key)
    return text


def _holds(plain: Any, item: Any) -> bool:
    if isinstance(plain, list | dict):
        return any(_holds(each, item) for each in (plain.values() if isinstance(plain, dict) else plain))
    return item == plain or item in [each.strip() for each in (plain or "").split(",")]


def _append_item(text: str, old: Value, item: Any, in_header: bool) -> str:
    source, written = text[old.start : old.end], one_line(str(item)) if in_header else as_yaml(item)
    if isinstance(old.data, list) and old.data and (in_header or not source.startswith("[")):
        marker = re.search(r"(?m)^[ \t]*[-*+] ", text[text.rfind("\n", 0, old.start) + 1 : old.end + 1])
        at = (text + "\n").index("\n", old.end - 1)
        return f"{text[:at]}\n{marker[0] if marker else '- '}{written}{text[at:]}"
    if in_header:
        at = _find_header_span(text, old)[1]
        return f"{text[:at]}, {written}{text[at:]}"
    if isinstance(old.data, list):
        at = old.data[-1].end if old.data else old.start + 1
        return f"{text[:at]}{', ' * bool(old.data)}{written}{text[at:]}"
    earlier = [each.strip() for each in old.data.split(",")] if isinstance(old.data, str) else [old.plain()]
    return text[: old.start] + as_yaml([*earlier, item]) + text[old.end :]


def merge_frontmatter(text: str, other: str) -> str:
    """Copy each key of another text's frontmatter into this one's, as it was typed."""
    theirs = read_frontmatter(other)
    for key, value in theirs.values.items():
        ours = read_frontmatter(text)
        own = _find_own_key(ours, (normalize_key(key),))
        if own and ours.values[own].plain() == value.plain():
            continue
        if "toml" in (ours.format, theirs.format):
            text = _set_value(text, own or key, value.portable(other))
        else:
            start, end = _find_value_span(other, theirs, key)
            text = _set_source(text, own or other[theirs.key_starts[key] : start - 1], other[start:end])
    return text


def merge_metadata(text: str, content: Document) -> str:
    """Give the page the content's values, in the frontmatter and the header alike, so that no old one stands."""
    text, header = merge_frontmatter(text, content.text), Document(text).header.values
    given = {normalize_key(key): value.data for key, value in content.frontmatter.values.items()}
    for key in header.keys() & given.keys() - content.header.values.keys():
        field = Document(text).header.values[key]
        if isinstance(given[key], str) and isinstance(field.data, str):
            start, end = _find_header_span(text, field)
            text = text[:start] + one_line(given[key]) + text[end:]
    return text


def _find_own_key(frontmatter: Frontmatter, names: tuple[str, ...]) -> str | None:
    keys = {normalize_key(key): key for key in frontmatter.values}
    return next((keys[name] for name in names if name in keys), None)


def _find_header_span(text: str, value: Value) -> tuple[int, int]:
    return value.start, value.start + len(text[value.start : value.end].rstrip(" \t|·\\"))


def _find_value_span(text: str, frontmatter: Frontmatter, key: str) -> tuple[int, int]:
    """From the key's colon to the end of its value."""
    colon = _KEY.match(text, frontmatter.key_starts[key])
    start = colon.end() if colon else frontmatter.key_starts[key]
    return start, start + len(text[start : max(start, frontmatter.values[key].end)].rstrip())


def _set_value(text: str, key: str, value: Any) -> str:
    frontmatter = read_frontmatter(text)
    if frontmatter.format == "toml":
        return _set_toml(text, frontmatter, key, value)
    is_new = key not in frontmatter.values and not re.fullmatch(r"[\w-]+", key)
    return _set_source(text, as_yaml(key) if is_new else key, f" {as_yaml(value)}")


def _set_toml(text: str, frontmatter: Frontmatter, key: str, value: Any, append: bool = False) -> str:
    from .toml_frontmatter import set_toml_key

    return _check_others_kept(text, set_toml_key(text, frontmatter, key, value, append), key)


def _set_source(text: str, key: str, source: str) -> str:
    frontmatter = read_frontmatter(text)
    if key in frontmatter.values:
        start, end = _find_value_span(text, frontmatter, key)
        return _check_others_kept(text, text[:start] + source + text[end:], key)
    if not frontmatter.body_start:
        return f"---\n{key}:{source}\n---\n\n{text}"
    return _check_others_kept(text, f"{text[: frontmatter.end]}{key}:{source}\n{text[frontmatter.end :]}", key)


def _check_others_kept(old: str, new: str, key: str) -> str:
    before, after = read_frontmatter(old), read_frontmatter(new)
    others = {name: value.plain() for name, value in before.values.items() if name != key}
    if after.fault or any(
        name not in after.values or after.values[name].plain() != plain for name, plain in others.items()
    ):
        raise WikibrainError(f"{key} cannot be set without disturbing the rest of the frontmatter; set it by hand")
    return new
