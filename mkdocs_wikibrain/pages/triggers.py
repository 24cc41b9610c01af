"""A page's triggers: those of its frontmatter, and the WHEN_ fields with the section or pitfall that each gives."""

import re
from bisect import bisect_right
from typing import NamedTuple

from .fields import FIELD, TRIGGER_FIELDS
from .meta.lists import split_list
from .meta.values import Value
from .meta.when import MAX_PATTERNS, TriggerReader
from .model import Fault, Trigger
from .safety.conflicts import find_conflicts
from .safety.hidden import hidden_markup
from .structure import Structure
from .text import LineIndex, blank, splice

_PREFIX = r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?"
_WHEN_FIELD = re.compile(rf"^{_PREFIX}(WHEN_[A-Z_]+):(?=\s|$)", re.M)
# Matches once on every line.
_KEY_IF_ANY = re.compile(rf"\n(?:{_PREFIX}([A-Z][A-Z0-9_]*+):(?![^ \t\n])|)")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+(.*)")
_QUOTED = re.compile(r"""(["'`])((?:(?!\1).)+)\1""")
_PITFALL_KEYS = frozenset({"IMPACT", "FIX", *TRIGGER_FIELDS})

Span = tuple[int, int]


class _Field(NamedTuple):
    key: str
    line: int
    # The first and last line that it gives, or None for the whole page.
    span: Span | None


def read_triggers(
    text: str, frontmatter: dict[str, Value], structure: Structure, lines: LineIndex
) -> tuple[tuple[Trigger, ...], list[Fault]]:
    reader = TriggerReader()
    triggers = reader.read_frontmatter(frontmatter, lines)
    fields = _find_fields(structure, lines)
    rows: list[str] = []
    if fields:
        # Patterns are published and shown to agents, so one that a reader of the page cannot see does not count.
        unseen = [*hidden_markup(text, structure), *(each[:2] for each in find_conflicts(text, structure.code_blocks))]
        rows = splice(text, [(start, end, blank(text[start:end])) for start, end in unseen]).split("\n")
        fields = [field for field in fields if field.key in rows[field.line - 1]]
    patterns: dict[Span | None, dict[str, tuple[str, ...]]] = {}
    first_lines: dict[Span | None, int] = {}
    for key, line, span in fields:
        if kind := TRIGGER_FIELDS.get(key):
            if kept := reader.check_patterns(kind, key, _read_patterns(kind, rows, line) or [""], line):
                own = patterns.setdefault(span, {})
                own[kind] = (*own.get(kind, ()), *kept)
                first_lines.setdefault(span, line)
        else:
            reader.report(line, f"{key} is not a trigger; write {key.removesuffix('S')}")
    for span, own in patterns.items():
        files, commands, errors, prompts = (own.get(kind, ()) for kind in TRIGGER_FIELDS.values())
        triggers.append(Trigger(False, files, commands, errors, prompts, line=first_lines[span], span=span))
    return tuple(triggers), reader.faults


def part_boundaries(structure: Structure, lines: LineIndex) -> list[int]:
    """The offsets at which a triggered part starts or ends. No passage crosses one."""
    spans = [field.span for field in _find_fields(structure, lines) if field.span and field.key in TRIGGER_FIELDS]
    return sorted({lines.starts[line] for first, last in spans for line in (first - 1, last)})


def _read_patterns(kind: str, rows: list[str], line: int) -> list[str]:
    """The field's value, or else the items of the list below it."""
    values = [re.sub(r"<!--(?>(?!<!--|-->).)*+-->", "", rows[line - 1].partition(":")[2]).strip()]
    if not values[0]:
        below = rows[line : line + MAX_PATTERNS + 2]
        values = []
        for row in below[1:] if below and not below[0].strip() else below:
            if not (item := _LIST_ITEM.match(row)) or FIELD.match(item[1]):
                break
            values.append(item[1].strip())
    return [pattern for value in values for pattern in _split_value(kind, value)]


def _split_value(kind: str, value: str) -> list[str]:
    """Only files are split at bare commas, since an error or a prompt may hold one."""
    if not _QUOTED.sub("", value).replace(" or ", "").strip(" ,[]"):
        return [each[2] for each in _QUOTED.finditer(value)]
    # Markdown needs a backslash before * and _ to show them.
    value = re.sub(r"\\([*_])", r"\1", value)
    return split_list(value) if kind == "files" else [value]


def _find_fields(structure: Structure, lines: LineIndex) -> list[_Field]:
    if "WHEN_" not in structure.prose:
        return []
    found = [(each[1], lines.line_at(each.start())) for each in _WHEN_FIELD.finditer(structure.prose)]
    found = [(key, line) for key, line in found if key.removesuffix("S") in TRIGGER_FIELDS]
    outline = Outline(structure, lines)
    return [_Field(key, line, outline.part_at(line)) for key, line in found[: MAX_PATTERNS + 1]]


class Outline:
    """The lines of each section and pitfall."""

    def __init__(self, structure: Structure, lines: LineIndex) -> None:
        self._rows = ["", *structure.prose.split("\n")]
        self._headings = [(lines.line_at(start), level) for level, start, _ in structure.headings]
        self._heading_lines = {line for line, _ in self._headings}
        self._code_lines = {
            line
            for start, end in structure.code_blocks
            for line in range(lines.line_at(start), lines.line_at(end - 1) + 1)
        }
        self._keys: list[str] = ["", *_KEY_IF_ANY.findall("\n" + structure.prose)]
        openers = [line for line, key in enumerate(self._keys) if key == "PITFALL"]
        self.pitfalls: list[Span] = [(self._pitfall_start(line), self._pitfall_end(line)) for line in openers]

    def part_at(self, line: int) -> Span | None:
        at = bisect_right(self.pitfalls, line, key=lambda span: span[0])
        if at and line <= self.pitfalls[at - 1][1]:
            return self.pitfalls[at - 1]
        at = bisect_right(self._headings, line, key=lambda heading: heading[0])
        if not at or (at == 1 and self._headings[0][1] == 1):
            return None
        first, level = self._headings[at - 1]
        return first, next((start for start, other in self._headings[at:] if other <= level), len(self._rows)) - 1

    def _pitfall_start(self, line: int) -> int:
        """Triggers that open a pitfall's paragraph are its own. Those that touch a heading are the section's."""
        first = line
        while self._keys[first - 1] in TRIGGER_FIELDS:
            first -= 1
        return line if self._rows[first - 1].strip() else first

    def _pitfall_end(self, line: int) -> int:
        """A pitfall goes on past a blank line only with another of its fields, code, a list or indented text."""
        last = line
        for number in range(line + 1, len(self._rows)):
            row, key = self._rows[number], self._keys[number]
            if key == "PITFALL" or number in self._heading_lines:
                break
            if not row.strip():
                continue
            if number > last + 1:
                continues = number in self._code_lines or row[0] in " \t" or (not key and _LIST_ITEM.match(row))
                if not (continues or key in _PITFALL_KEYS) or self._opens_pitfall(number):
                    break
            last = number
        return last

    def _opens_pitfall(self, line: int) -> bool:
        while line < len(self._keys) - 1 and self._keys[line] in TRIGGER_FIELDS:
            line += 1
        return self._keys[line] == "PITFALL"
