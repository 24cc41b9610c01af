"""Metadata written in the body: the first block of fields, before any second-level heading."""

import re

from msgspec import Struct

from ..fields import BOLD_FIELD, FIELD, LIST_ITEM
from ..structure import OPAQUE, Structure
from ..text import LineIndex
from .frontmatter import Value
from .status import is_misspelt, parse_status

# Other keys, such as LAYER or DATE, often describe the page's subject, not the page.
_KEYS = frozenset(
    "owner updated last_updated last_confirmed scope agents status sources confidence "  # noqa: SIM905
    "tags summary priority stale_after".split()
)
_MAX_LINES = 100
_BOLD_LINE = re.compile(r"[ >]*(?:[-*] )?" + BOLD_FIELD.pattern)


class Header(Struct, frozen=True):
    values: dict[str, Value] = {}
    lines: range = range(0)
    # Where the page's first section starts.
    end: int = 0


def read_header(text: str, structure: Structure, lines: LineIndex, body_start: int) -> Header:
    end = next((start for level, start, _ in structure.headings if level > 1), len(text))
    values: dict[str, Value] = {}
    first = last = 0
    key, after_gap = "", False
    first_line = lines.line_at(body_start)
    for number, line in enumerate(structure.prose[body_start:end].split("\n", _MAX_LINES)[:_MAX_LINES], first_line):
        offset = lines.starts[number - 1]
        if fields := _find_fields(line, offset):
            # Bold fields are often set apart by blank lines, so that they render on lines of their own.
            if after_gap and not _BOLD_LINE.match(line):
                break
            for key, start, stop in fields:
                values.setdefault(key, Value(text[start:stop].strip(" \t|·\\") or None, start, stop))
            first, last, after_gap = first or number, number, False
        elif first and (item := LIST_ITEM.match(line)) and not isinstance(values[key].data, str):
            entry = Value(text[offset + item.end() : offset + len(line)], offset + item.end(), offset + len(line))
            values[key] = Value([*(values[key].data or []), entry], values[key].start, entry.end)
            last = number
        elif first and not line.strip(" >" + OPAQUE):
            after_gap = True
        elif first and (after_gap or line.startswith("#")):
            break
    if (status := values.get("status")) and _is_free_text(status, text, lines):
        del values["status"]
    return Header({key: value for key, value in values.items() if key in _KEYS}, range(first, last + 1), end)


def _is_free_text(status: Value, text: str, lines: LineIndex) -> bool:
    """People write anything after `**Status:**`. One word after `STATUS:` is meant as the page's status."""
    if not isinstance(status.data, str):
        return status.data is not None
    if parse_status(status.data) or is_misspelt(status.data):
        return False
    return " " in status.data or not text.startswith("STATUS:", lines.starts[lines.line_at(status.start) - 1])


def _find_fields(line: str, offset: int) -> list[tuple[str, int, int]]:
    """(key, start, end) of each value on a line."""
    if field := FIELD.match(line):
        return [(field[1].lower(), offset + (field.start(2) if field[2] else len(line)), offset + len(line))]
    if "**" not in line or not _BOLD_LINE.match(line):
        return []
    bold = list(BOLD_FIELD.finditer(line))
    ends = [*(each.start() for each in bold[1:]), len(line)]
    return [
        (each[1].strip().lower().replace(" ", "_"), offset + each.end(), offset + end)
        for each, end in zip(bold, ends, strict=False)
    ]
