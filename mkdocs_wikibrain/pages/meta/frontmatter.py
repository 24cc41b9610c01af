"""The YAML block at the top of a page, read with every value as typed and with its position."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import Struct

from ...settings.yaml_file import unseen_fault
from ..model import Fault
from ..text import UnreadableError

MAX_BYTES = 64 * 1024
MAX_DEPTH = 20
# In characters, with every alias written out.
MAX_EXPANDED = 4 * MAX_BYTES

_TOO_DEEP = f"the frontmatter is nested past the limit of {MAX_DEPTH} levels; flatten it"
_OPENER = re.compile(r"(?:[ \t]*\n)*---[ \t\xa0]*\n")
_CLOSER = re.compile(r"^(?:---|\.\.\.)[ \t\xa0]*(?:\n|\Z)", re.M)
_KEY_LINE = re.compile(r"""^(?:"[^"\n]+"[ \t]*|'[^'\n]+'[ \t]*|[^\s#:\-][^:\n]*+):(?=\s|\Z)""", re.M)
_STARTS_WITH_KEY = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*[\w\"'-]+[ \t]*:")
_BARE_WIKILINKS = re.compile(r"^([ \t]*(?:[\w-]+:|-)[ \t]+)(\[?\[\[[^\[\]\n\"].*\]\]\]?)[ \t]*$", re.M)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Value(Struct, frozen=True):
    """`data` is None, the text of a scalar, a list of values or a mapping of them."""

    data: Any
    start: int
    end: int

    def plain(self) -> Any:
        if isinstance(self.data, list):
            return [item.plain() for item in self.data]
        if isinstance(self.data, dict):
            return {key: item.plain() for key, item in self.data.items()}
        return self.data


class Frontmatter(Struct, frozen=True):
    values: dict[str, Value] = {}
    # Where each top-level key starts.
    key_starts: dict[str, int] = {}
    yaml_start: int = 0
    yaml_end: int = 0
    body_start: int = 0
    fault: Fault | None = None


def read_frontmatter(text: str) -> Frontmatter:
    if not (opener := _OPENER.match(text)):
        return Frontmatter()
    start = opener.end()
    has_key = _STARTS_WITH_KEY.match(text, start)
    if not (closer := _CLOSER.search(text, start)):
        unclosed = Fault("invalid-frontmatter", 1, "the frontmatter is never closed; end it with a line of ---")
        if not has_key:
            return Frontmatter()
        end = text.find("\n\n", start, start + MAX_BYTES)
        return Frontmatter(*_salvage(text, start, end if end > 0 else start + MAX_BYTES), fault=unclosed)
    end = closer.start()
    if len(text[start:end].encode()) > MAX_BYTES:
        raise UnreadableError("the frontmatter is past the limit of 64 KB; move the long part into the body")
    try:
        values, key_starts = _read_mapping(text, start, end)
    except (yaml.YAMLError, _NotAMappingError) as error:
        if "nesting depth" in str(error):  # libyaml's own limit, which a line of brackets reaches first
            raise UnreadableError(_TOO_DEEP) from None
        if isinstance(error, _NotAMappingError) and not has_key and not text[start:end].startswith("- "):
            return Frontmatter()  # text between two horizontal rules
        return Frontmatter(*_salvage(text, start, end), start, end, closer.end(), _explain(error, text, start, end))
    return Frontmatter(values, key_starts, start, end, closer.end())


class _NotAMappingError(Exception):
    pass


def _read_mapping(text: str, start: int, end: int) -> tuple[dict[str, Value], dict[str, int]]:
    reader = _Reader(text, start, end)
    root = reader.document()
    if root.data is not None and not isinstance(root.data, dict):
        raise _NotAMappingError
    return root.data or {}, reader.key_starts


class _Reader:
    """Builds values from YAML's events, so that depth and alias limits hold before anything is built."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._offset = text, start
        self._events: Iterator[Any] = yaml.parse(text[start:end], Loader=_LOADER)
        self._anchors: dict[str, tuple[Value, int, int]] = {}  # each with its size and its height
        self._size = self._deepest = 0
        self.key_starts: dict[str, int] = {}

    def document(self) -> Value:
        root = Value(None, self._offset, self._offset)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                root = self._value(event, 0)
        return root

    def _value(self, event: Any, depth: int) -> Value:
        kind, size_before, deepest_before = type(event), self._size, self._deepest
        start = self._offset + event.start_mark.index
        if kind is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise yaml.MarkedYAMLError(
                    problem=f"*{event.anchor} is not defined; quote the value", problem_mark=event.start_mark
                )
            value, size, height = self._anchors[event.anchor]
            self._grow(size, depth + height)
            return value
        self._deepest = 0
        self._grow(1 + len(event.value) if kind is yaml.ScalarEvent else 1, depth)
        if kind is yaml.ScalarEvent:
            data = None if not event.style and event.value in _NULLS else event.value
            value = Value(data, start, self._offset + event.end_mark.index)
        else:
            value = self._collection(kind is yaml.MappingStartEvent, start, depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _grow(self, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise UnreadableError(_TOO_DEEP)
        if self._size > MAX_EXPANDED:
            raise UnreadableError("the frontmatter's aliases expand past the limit of 256 KB; use fewer of them")

    def _collection(self, is_mapping: bool, start: int, depth: int) -> Value:
        items: list[Value] = []
        for event in self._events:
            if type(event) in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
                break
            items.append(self._value(event, depth + 1))
        is_flow = event.end_mark.index > event.start_mark.index
        end = self._offset + event.end_mark.index if is_flow or not items else max(start, items[-1].end)
        if is_mapping:
            pairs = list(zip(items[::2], items[1::2], strict=True))
            if depth == 0:
                self.key_starts = {str(key.data): key.start for key, _ in pairs}
            return Value({str(key.data): value for key, value in pairs}, start, end)
        # To YAML an unquoted [[name]] is a list in a list; its author meant a wikilink.
        if re.fullmatch(r"\[\[[^\[\]\n\"']+\]\]", source := self._text[start:end]):
            return Value(source, start, end)
        return Value(items, start, end)


def _salvage(text: str, start: int, end: int) -> tuple[dict[str, Value], dict[str, int]]:
    """The keys that can be read on their own, so that a draft with one bad line is still a draft."""
    values: dict[str, Value] = {}
    key_starts: dict[str, int] = {}
    starts = [key.start() for key in _KEY_LINE.finditer(text, start, end)]
    for first, last in zip(starts, [*starts[1:], end], strict=False):
        try:
            found, positions = _read_mapping(text, first, last)
        except (yaml.YAMLError, _NotAMappingError):
            key, _, rest = text[first:last].partition(":")
            found, positions = {key: Value(rest.strip(), first + len(key) + 1, last - 1)}, {key: first}
        values |= found
        key_starts |= positions
    return values, key_starts


def _explain(error: Exception, text: str, start: int, end: int) -> Fault:
    first_line = text.count("\n", 0, start) + 1
    if unseen := unseen_fault(text[start:end]):
        number, cause = unseen
        return Fault("invalid-frontmatter", first_line + number - 1, f"the frontmatter is not valid YAML: {cause}")
    if isinstance(error, _NotAMappingError):
        return Fault("invalid-frontmatter", first_line, "the frontmatter must be `key: value` lines")
    mark = getattr(error, "problem_mark", None)
    lines = text[start:end].split("\n")[:-1]
    index = min(mark.line if mark else 0, len(lines) - 1)
    if bare := _BARE_WIKILINKS.match(lines[index]):
        links = [f'"{link}"' for link in re.findall(r"\[\[[^\[\]]+\]\]", bare[2])]
        right = bare[1] + (links[0] if len(links) == 1 else f"[{', '.join(links)}]")
        message = f"wikilinks in frontmatter need quotes; write {right.strip()}"
        only_links = not re.sub(r"\[\[[^\[\]\"\\]+\]\]|[\s,\[\]]", "", bare[2])
        return Fault("invalid-frontmatter", first_line + index, message, *((bare[0], right) if only_links else ()))
    cause = getattr(error, "problem", None) or str(error).split("\n")[0]
    hint = "; quote a value that holds a colon" if "mapping values" in cause else ""
    return Fault("invalid-frontmatter", first_line + index, f"the frontmatter is not valid YAML: {cause}{hint}")
