"""The status and date of an architecture decision record, in the forms of Nygard, adr-tools and MADR."""

import contextlib
import re
from collections.abc import Iterator

from msgspec import Struct

from ..fields import LIST_ITEM
from ..model import Heading
from ..structure import Structure
from .dates import parse_date
from .frontmatter import Value
from .status import names_replaced, parse_status

_TITLE = re.compile(r"\W*ADR[ _:#-]*\d", re.I)
_SECTION = re.compile(r"[\W\d]*(status|date|context|decision|consequences|considered options)\b(\W*$)?", re.I)
# `Date: 2024-01-05`, `* Status: accepted`, `**Date:** ...` or `| Status | Accepted |`.
_FIELD = re.compile(r"^[ >|]*+(?:[-*+] +)?[*_]*(status|date)[*_ ]*+[:|][*_]*+[ \t]*+([^|\n]+)", re.I | re.M)
_LINE = re.compile(r"\S.*")
# A line and those that continue it, as when "Superseded by" wraps before its link.
_STATEMENT = re.compile(r"\S.*(?:(?:(?<=by)|(?<=by:))\n\s*+(?:[-*+] )?\[.*)?")
_UNTICKED = re.compile(r"[-*+] \[ \]")
# A record keeps its earlier statuses, in either order. The one that comes latest in a decision's life counts.
_LIFE = ("draft", "current", "deprecated", "superseded")
_MAX_CHARACTERS = 4_000


class Decision(Struct, frozen=True):
    is_record: bool = False
    # `status` and `date`, where the body gives them.
    values: dict[str, Value] = {}
    # Each statement of status, for the links in it.
    statements: tuple[Value, ...] = ()


def read_decision(text: str, structure: Structure, headings: tuple[Heading, ...]) -> Decision:
    has_title = bool(headings) and headings[0].level == 1
    sections = headings[has_title:]
    named = [(index, found) for index, each in enumerate(sections) if (found := _SECTION.match(each.text))]
    topics = {found[1].lower() for _, found in named} - {"status", "date"}
    own = {found[1].lower(): index for index, found in reversed(named) if found[2] is not None}
    is_record = (has_title and bool(_TITLE.match(headings[0].text))) or (
        "decision" in topics and (len(topics) > 1 or "status" in own)
    )
    if not is_record and "status" not in own:
        return Decision()

    def read_section(name: str, pattern: re.Pattern[str]) -> Iterator[Value]:
        if (index := own.get(name)) is not None:
            start, end = sections[index].end, sections[index + 1].start if sections[index + 1 :] else len(text)
            for line in pattern.finditer(structure.prose, start, min(end, start + _MAX_CHARACTERS)):
                # Inline code is hidden in the prose, but a status may be written in it.
                if not any(a <= line.start() < b for a, b in (*structure.code_blocks, *structure.comments)):
                    yield Value(text[line.start() : line.end()], *line.span())

    top = min(sections[0].start if sections else len(text), structure.body_start + _MAX_CHARACTERS)
    fields: dict[str, list[Value]] = {"status": [], "date": []}
    for field in _FIELD.finditer(structure.prose, structure.body_start, top):
        fields[field[1].lower()].append(Value(text[slice(*field.span(2))].strip(), *field.span(2)))
    lines = [each for each in read_section("status", _STATEMENT) if not _UNTICKED.match(each.data)]
    if not is_record:
        # On another page the section may list an order's states, so it must come first and start with a status.
        is_listing = len(lines) > 1 and (LIST_ITEM.match(lines[0].data) or lines[0].data.startswith("|"))
        if own["status"] > (own.get("date") == 0) or not lines or is_listing:
            return Decision()
        if not parse_status(lines[0].data, only_label=True) or re.match(r"\W*\w+\W*: +[a-zA-Z]", lines[0].data):
            return Decision()

    statements, statuses = [], []
    for line in (*fields["status"], *lines):
        if status := parse_status(line.data, is_decision=True, only_label=True):
            statuses.append((_LIFE.index(status), line))
        if status or names_replaced(line.data):
            statements.append(line)
    values = {"status": max(statuses, key=lambda each: each[0])[1]} if statuses else {}
    for day in (*read_section("date", _LINE), *fields["date"]):
        # A template's placeholder is no fault.
        with contextlib.suppress(ValueError):
            parse_date(day.data.strip("*_` "))
            values["date"] = day
    return Decision(True, values, tuple(statements))
