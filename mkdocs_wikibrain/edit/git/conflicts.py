"""Resolving git's conflicts in what wikibrain itself writes. A conflict in people's text is left to them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...pages.safety.conflicts import Conflict, Span, find_conflicts
from ...wiki.links.rewrite import Edit
from ...wiki.text.summaries import ENTRY
from ..text.index_page import CLOSE, OPEN

_DATE = re.compile(r"last_updated(?::| =) \d{4}-\d\d-\d\d")
_TIME = re.compile(r'^  "time": .*\n', re.M)
_FRONTMATTER = re.compile(r"\ufeff?(---|\+\+\+)\n.*?^\1$", re.S | re.M)

# Given a link's target and the lines that the sides have for it: the line to keep, "" for none, None if unsure.
Choose = Callable[[str, list[str]], str | None]


class _Side(NamedTuple):
    """One side of a conflict in an index."""

    # The lines that are not generated: all but the date and the list of pages.
    hand_written: list[str]
    # Link target -> line.
    entries: dict[str, str]
    dates: list[str]
    lines: list[str]
    ends_in_block: bool


def resolve_record(text: str) -> Iterator[Edit]:
    """A log or a report keeps the lines of both sides."""
    for conflict in find_conflicts(text):
        if conflict.ours and conflict.theirs:
            ours, theirs = (text[slice(*span)].splitlines(True) for span in (conflict.ours, conflict.theirs))
            known = set(ours)
            yield conflict.start, conflict.end, "".join([*ours, *(line for line in theirs if line not in known)])


def resolve_json(text: str) -> Iterator[Edit]:
    """Resolve records that differ only in their time: ids come from content, so two branches can make one twice."""
    for conflict in find_conflicts(text, ()):
        if conflict.ours and conflict.theirs:
            ours, theirs = text[slice(*conflict.ours)], text[slice(*conflict.theirs)]
            if _TIME.sub("", ours) == _TIME.sub("", theirs):
                yield conflict.start, conflict.end, min(ours, theirs)


def resolve_index(text: str, choose: Choose = lambda _, lines: lines[0] if len(lines) == 1 else None) -> Iterator[Edit]:
    """Resolve each conflict whose sides differ only in the list of pages and the date."""
    for conflict in find_conflicts(text):
        if conflict.ours and conflict.theirs:
            ours, theirs = _parse_side(text, conflict, conflict.ours), _parse_side(text, conflict, conflict.theirs)
            base = _parse_side(text, conflict, conflict.base).entries if conflict.base else {}
            is_generated = (ours.hand_written, ours.ends_in_block) == (theirs.hand_written, theirs.ends_in_block)
            if is_generated and (entries := _merge_entries(ours.entries, theirs.entries, base, choose)) is not None:
                lines = _rebuild_side(
                    ours if ours.entries or not theirs.entries else theirs, entries, ours.dates + theirs.dates
                )
                yield conflict.start, conflict.end, "".join(f"{line}\n" for line in lines)


def _parse_side(text: str, conflict: Conflict, span: Span) -> _Side:
    above, own = text[: conflict.start], text[slice(*span)]
    frontmatter = _FRONTMATTER.match(above + own + text[conflict.end :])
    in_block, offset = above.rfind(OPEN) > above.rfind(CLOSE), conflict.start
    hand_written, entries, dates, lines = [], {}, [], own.split("\n")[:-1]
    for line in lines:
        if line in (OPEN, CLOSE):
            in_block = line == OPEN
        elif in_block and (entry := ENTRY.match(line)) and entry[1] not in entries:
            entries[entry[1]] = line
        elif frontmatter and offset < frontmatter.end() and _DATE.fullmatch(line):
            dates.append(line)
        elif line:
            hand_written.append(line)
        offset += len(line) + 1
    return _Side(hand_written, entries, dates, lines, in_block)


def _merge_entries(
    ours: dict[str, str], theirs: dict[str, str], base: dict[str, str], choose: Choose
) -> list[str] | None:
    merged = []
    for target in ours | theirs:
        lines = list(dict.fromkeys(side[target] for side in (ours, theirs) if target in side))
        changed = [line for line in lines if line != base.get(target)]
        if not changed and not (target in ours and target in theirs):
            continue  # one side took it out
        if (line := choose(target, changed or lines)) is None:
            return None
        merged += [line] if line else []
    return merged


def _rebuild_side(side: _Side, entries: list[str], dates: list[str]) -> list[str]:
    """The side's lines, with all the entries in the place of its last, and the latest date."""
    own, lines = list(side.entries.values()), []
    for line in side.lines:
        if line in own:
            lines += entries if line == own[-1] else []
        else:
            lines.append(max(dates) if line in side.dates else line)
    return lines
