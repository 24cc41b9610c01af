"""The YAML or TOML block at the top of a page, read with every value as typed and with its position.

python-frontmatter finds and splits it. Its `parse` and `loads` are not used, because they strip the text, and an edit
needs exact offsets.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

import yaml
from frontmatter import detect_format
from frontmatter.default_handlers import BaseHandler
from msgspec import Struct

from ...settings.yaml_file import unseen_fault
from ..model import Fault
from ..text import UnreadableError, one_line
from .lists import split_list
from .plain_yaml import read_plain_yaml
from .toml_reader import TomlReader
from .values import MAX_BYTES, MAX_DEPTH, NULLS, TOO_DEEP, Keys, Value

__all__ = ["Frontmatter", "Value", "load_typed", "read_frontmatter"]

# In characters, with every alias written out.
MAX_EXPANDED = 4 * MAX_BYTES

_Format = Literal["yaml", "toml"]
_KEY_LINE = re.compile(r"""^(?:"[^"\n]+"[ \t]*|'[^'\n]+'[ \t]*|[^\s#:\-][^:\n]*+):(?=\s|\Z)""", re.M)
_BARE_WIKILINKS = re.compile(r"^([ \t]*(?:[\w-]+:|-)[ \t]+)(\[?\[\[[^\[\]\n\"].*\]\]\]?)[ \t]*$", re.M)
_BARE_GLOBS = re.compile(
    r"([ \t]*(?:(?i:globs|paths|apply_?to|files):|-(?=[ \t]+[*{]))[ \t]++)"
    r"(?![\"'])(?=[^#*{]*+[*{])([^#]*[^#\s])(?=\s++#|\s*+$)"
)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Frontmatter(Struct, frozen=True):
    values: dict[str, Value] = {}
    # Where each top-level key starts.
    key_starts: dict[str, int] = {}
    # The text between the delimiters.
    start: int = 0
    end: int = 0
    body_start: int = 0
    fault: Fault | None = None
    format: _Format = "yaml"


def _compile_boundary(opener: str, closer: str) -> re.Pattern[str]:
    """Blank lines may come before the opener. Only a closer matches past the start of the text."""
    return re.compile(rf"\A(?:[ \t]*\n)*{opener}[ \t\xa0]*\n|(?<=\n)(?:{closer})[ \t\xa0]*(?:\n|\Z)")


class _Handler(BaseHandler):
    """`detect` and `split` are the library's. `load` gives typed values, and `read` gives them as they are spelled."""

    FORMAT: _Format
    FM_BOUNDARY: re.Pattern[str]
    STARTS_WITH_KEY: re.Pattern[str]

    def read(self, text: str, start: int, end: int) -> tuple[Keys, Fault | None] | None:
        """None if the block is ordinary text. Raises `UnreadableError` past a limit."""
        raise NotImplementedError

    def salvage(self, text: str, start: int, end: int) -> Keys:
        """The keys that can be read on their own, so that a draft with one bad line is still a draft."""
        raise NotImplementedError


class _YamlHandler(_Handler):
    FORMAT = "yaml"
    FM_BOUNDARY = _compile_boundary("---", r"---|\.\.\.")
    START_DELIMITER = END_DELIMITER = "---"
    STARTS_WITH_KEY = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*[\w\"'-]+[ \t]*:")

    def load(self, fm: str) -> Any:
        return yaml.load(fm, _LOADER)

    def read(self, text: str, start: int, end: int) -> tuple[Keys, Fault | None] | None:
        try:
            return read_plain_yaml(text, start, end) or _read_mapping(text, start, end), None
        except (yaml.YAMLError, _NotAMappingError) as error:
            if "nesting depth" in str(error):  # libyaml's own limit, which a line of brackets reaches first
                raise UnreadableError(TOO_DEEP) from None
            is_meant = self.STARTS_WITH_KEY.match(text, start) or text.startswith("- ", start, end)
            if isinstance(error, _NotAMappingError) and not is_meant:
                return None  # text between two horizontal rules
            return self.salvage(text, start, end), _explain(error, text, start, end)

    def salvage(self, text: str, start: int, end: int) -> Keys:
        return _salvage_yaml(text, start, end)


class _TomlHandler(_Handler):
    """The library's own TOML handler needs the unmaintained `toml` package."""

    FORMAT = "toml"
    FM_BOUNDARY = _compile_boundary(r"\+\+\+", r"\+\+\+")
    START_DELIMITER = END_DELIMITER = "+++"
    STARTS_WITH_KEY = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:[\w\"'.-]+[ \t]*[=:]|\[+[\w.-]+\]+[ \t]*\n)")

    def load(self, fm: str) -> dict[str, Any]:
        import tomllib

        return tomllib.loads(fm)

    def read(self, text: str, start: int, end: int) -> tuple[Keys, Fault | None] | None:
        keys = self.salvage(text, start, end)
        try:
            self.load(text[start:end])
        except ValueError as error:
            if not (keys[0] or self.STARTS_WITH_KEY.match(text, start)):
                return None
            cause, _, place = str(error).partition(" (at ")
            number = re.match(r"line (\d+)", place)
            line = text.count("\n", 0, start) + int(number[1]) if number else text.count("\n", 0, end)
            return keys, Fault("invalid-frontmatter", line, f"the frontmatter is not valid TOML: {cause}")
        return keys, None

    def salvage(self, text: str, start: int, end: int) -> Keys:
        return TomlReader(text, start, end).read()


_HANDLERS: dict[_Format, _Handler] = {"yaml": _YamlHandler(), "toml": _TomlHandler()}


def read_frontmatter(text: str) -> Frontmatter:
    handler = detect_format(text, _HANDLERS.values())
    if not isinstance(handler, _Handler):
        return Frontmatter()
    start = next(handler.FM_BOUNDARY.finditer(text)).end()
    try:
        source, body = handler.split(text)
    except ValueError:
        return _read_unclosed(handler, text, start)
    if len(source.encode()) > MAX_BYTES:
        raise UnreadableError("the frontmatter is past the limit of 64 KB; move the long part into the body")
    end = start + len(source)
    if not (found := handler.read(text, start, end)):
        return Frontmatter()
    (values, key_starts), fault = found
    return Frontmatter(values, key_starts, start, end, len(text) - len(body), fault, handler.FORMAT)


def load_typed(text: str, frontmatter: Frontmatter) -> dict[Any, Any]:
    """With numbers, dates and flags, as a theme expects them. `frontmatter` shows that the text is within limits."""
    try:
        typed = _HANDLERS[frontmatter.format].load(text[frontmatter.start : frontmatter.end])
    except (yaml.YAMLError, ValueError, TypeError):
        typed = None
    return typed if isinstance(typed, dict) else {key: value.plain() for key, value in frontmatter.values.items()}


def _read_unclosed(handler: _Handler, text: str, start: int) -> Frontmatter:
    if not handler.STARTS_WITH_KEY.match(text, start):
        return Frontmatter()
    message = f"the frontmatter is never closed; end it with a line of {handler.END_DELIMITER}"
    end = text.find("\n\n", start, start + MAX_BYTES)
    values, key_starts = handler.salvage(text, start, end if end > 0 else start + MAX_BYTES)
    return Frontmatter(values, key_starts, fault=Fault("invalid-frontmatter", 1, message), format=handler.FORMAT)


class _NotAMappingError(Exception):
    pass


def _read_mapping(text: str, start: int, end: int) -> Keys:
    reader = _YamlReader(text, start, end)
    root = reader.read_document()
    if root.data is not None and not isinstance(root.data, dict):
        raise _NotAMappingError
    return root.data or {}, reader.key_starts


class _YamlReader:
    """Builds values from YAML's events, so that depth and alias limits hold before anything is built."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._offset = text, start
        self._events: Iterator[Any] = yaml.parse(text[start:end], Loader=_LOADER)
        self._anchors: dict[str, tuple[Value, int, int]] = {}  # each with its size and its height
        self._size = self._deepest = 0
        self.key_starts: dict[str, int] = {}

    def read_document(self) -> Value:
        root = Value(None, self._offset, self._offset)
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                root = self._read_value(event, 0)
        return root

    def _read_value(self, event: Any, depth: int) -> Value:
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
            data = None if not event.style and event.value in NULLS else event.value
            value = Value(data, start, self._offset + event.end_mark.index)
        else:
            value = self._read_collection(kind is yaml.MappingStartEvent, start, depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _grow(self, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        if self._size > MAX_EXPANDED:
            raise UnreadableError("the frontmatter's aliases expand past the limit of 256 KB; use fewer of them")

    def _read_collection(self, is_mapping: bool, start: int, depth: int) -> Value:
        items: list[Value] = []
        for event in self._events:
            if type(event) in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
                break
            items.append(self._read_value(event, depth + 1))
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


def _salvage_yaml(text: str, start: int, end: int) -> Keys:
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
    if bare := _BARE_GLOBS.match(lines[index]):
        is_list = bare[2].startswith("[") and bare[2].endswith("]")
        right = bare[1] + json.dumps(split_list(bare[2]) if is_list else bare[2], ensure_ascii=False)
        message = f"patterns in frontmatter need quotes; write {one_line(right, 200)}"
        return Fault("invalid-frontmatter", first_line + index, message, bare[0], right)
    cause = getattr(error, "problem", None) or str(error).split("\n")[0]
    hint = "; quote a value that holds a colon" if "mapping values" in cause else ""
    return Fault("invalid-frontmatter", first_line + index, f"the frontmatter is not valid YAML: {cause}{hint}")
