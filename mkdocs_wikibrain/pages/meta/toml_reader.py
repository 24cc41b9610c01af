"""Where each value of a TOML header is.

tomllib decides what is valid and decodes strings, but it gives no positions and has no depth limit. This pass runs
first. It skips what it cannot read, so that a draft with one bad line is still a draft.
"""

import re
from typing import Any

from ..text import UnreadableError
from .values import MAX_DEPTH, TOO_DEEP, Value

_ONE_LINE = r""""(?>[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_STRING = re.compile(rf"""\"\"\"(?>[^"\\]|\\[\s\S]|"(?!""))*+"{{3,5}}|'''(?>[^']|'(?!''))*+'{{3,5}}|{_ONE_LINE}""")
_STRING_OR_COMMENT = re.compile(rf"{_STRING.pattern}|(?P<comment>#.*)")
_KEY_PART = re.compile(rf"[ \t]*+([\w-]++|{_ONE_LINE})[ \t]*+")
# A date and its time may have a space between them.
_BARE = re.compile(r"[\w+.:-]++(?: \d\d:[\w+.:-]++)?")
_GAP = re.compile(r"(?>\s++|#.*+)*+")


class _UnexpectedTextError(Exception):
    pass


def find_toml_comments(source: str) -> list[tuple[int, int]]:
    return [found.span() for found in _STRING_OR_COMMENT.finditer(source) if found["comment"]]


def _decode_string(source: str) -> str:
    if "\\" not in source and source[:3] not in ('"""', "'''"):
        return source[1:-1]
    import tomllib

    try:
        return str(tomllib.loads(f"value = {source}")["value"])
    except tomllib.TOMLDecodeError:
        return source.strip(source[0])


class TomlReader:
    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._at = text[:end], start
        self._root: dict[str, Value] = {}
        self._key_starts: dict[str, int] = {}

    def read(self) -> tuple[dict[str, Value], dict[str, int]]:
        """The top-level values, and where each one's key starts."""
        table, depth = self._root, 0
        while self._skip_gap() < len(self._text):
            start = self._at
            try:
                if self._accept("["):
                    table = {}  # the keys below a broken heading belong to no table
                    table, depth = self._read_heading(start)
                else:
                    self._read_pair(table, depth)
            except _UnexpectedTextError:
                self._at = self._text.find("\n", start) + 1 or len(self._text)
        return {key: _span_items(value) for key, value in self._root.items()}, self._key_starts

    def _skip_gap(self) -> int:
        self._match(_GAP)
        return self._at

    def _accept(self, mark: str) -> bool:
        if is_next := self._text.startswith(mark, self._at):
            self._at += len(mark)
        return is_next

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self._text, self._at)):
            raise _UnexpectedTextError
        self._at = found.end()
        return found

    def _read_key(self, depth: int, closer: str) -> list[str]:
        parts: list[str] = []
        while not parts or self._accept("."):
            part = self._match(_KEY_PART)[1]
            parts.append(_decode_string(part) if part[0] in "\"'" else part)
            if depth + len(parts) > MAX_DEPTH:
                raise UnreadableError(TOO_DEEP)
        if not self._accept(closer):
            raise _UnexpectedTextError
        return parts

    def _open_table(self, table: dict[str, Value], parts: list[str], start: int) -> dict[str, Value]:
        for part in parts:
            value = self._set_default(table, part, Value({}, start, self._at), start)
            inner = value.data[-1].data if isinstance(value.data, list) and value.data else value.data
            if not isinstance(inner, dict):
                raise _UnexpectedTextError
            table = inner
        return table

    def _set_default(self, table: dict[str, Value], key: str, value: Value, start: int) -> Value:
        if table is self._root:
            self._key_starts.setdefault(key, start)
        return table.setdefault(key, value)

    def _read_heading(self, start: int) -> tuple[dict[str, Value], int]:
        """`[table]` or `[[list of tables]]`: the table that it opens, and how deep that is."""
        is_list = self._accept("[")
        parts = self._read_key(is_list, "]]" if is_list else "]")
        if is_list:
            parent = self._open_table(self._root, parts[:-1], start)
            tables = self._set_default(parent, parts[-1], Value([], start, self._at), start).data
            if not isinstance(tables, list):
                raise _UnexpectedTextError
            tables.append(Value({}, start, self._at))
        return self._open_table(self._root, parts, start), len(parts) + is_list

    def _read_pair(self, table: dict[str, Value], depth: int) -> None:
        start, parts = self._at, self._read_key(depth, "=")
        while self._accept(" ") or self._accept("\t"):
            pass
        value = self._read_value(depth + len(parts))
        self._set_default(self._open_table(table, parts[:-1], start), parts[-1], value, start)

    def _read_value(self, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        start = self._at
        data: Any
        if self._accept("["):
            data = []
            while self._has_item("]"):
                data.append(self._read_value(depth + 1))
        elif self._accept("{"):
            data = {}
            while self._has_item("}"):
                self._read_pair(data, depth)
        elif self._text.startswith(('"', "'"), start):
            data = _decode_string(self._match(_STRING)[0])
        else:
            data = self._match(_BARE)[0]
        return Value(data, start, self._at)

    def _has_item(self, closer: str) -> bool:
        self._skip_gap()
        self._accept(",")
        self._skip_gap()
        return not self._accept(closer)


def _span_items(value: Value) -> Value:
    """A table ends where its last value does, which is not known when it opens."""
    if isinstance(value.data, dict):
        table = {key: _span_items(item) for key, item in value.data.items()}
        return Value(table, value.start, max([value.end, *(item.end for item in table.values())]))
    if isinstance(value.data, list):
        items = [_span_items(item) for item in value.data]
        return Value(items, value.start, max([value.end, *(item.end for item in items)]))
    return value
