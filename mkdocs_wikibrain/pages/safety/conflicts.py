"""The conflicts that git leaves in a file that it could not merge."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]

# Seven characters, or more where `conflict-marker-size` is set or one conflict lies inside another.
_MARKER = re.compile(r"^(?:(<{7,}|\|{7,}|>{7,})(?:[ \t].*)?|(={7,})[ \t]*)\r?$\n?", re.M)
_LEFT_OVER = re.compile(r"(?:<{7}|>{7}) [^\s<>]")
_PREFORMATTED = re.compile(r"^<pre\b(?>(?!</?pre\b).)*+</pre>", re.M | re.S)
_PARAGRAPH = re.compile(r"\s*(?:.+\n?)*")


class Conflict(NamedTuple):
    """Whole lines, markers included. What is left of a half-resolved conflict has no sides."""

    start: int
    end: int
    ours: Span | None = None
    theirs: Span | None = None
    # The common ancestor, in the diff3 styles.
    base: Span | None = None


def find_conflicts(text: str, code_blocks: Sequence[Span] | None = None) -> list[Conflict]:
    """In order. Examples are skipped: a conflict inside one code block or <pre>, and an opener alone in one."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return []
    if code_blocks is None:
        from ..structure import read_structure

        code_blocks = read_structure(text).code_blocks
    shown = list(code_blocks)
    starts = [start for start, _ in shown]

    def is_shown(start: int, end: int) -> bool:
        index = bisect_right(starts, start)
        return bool(index) and end <= shown[index - 1][1] + 1

    preformatted = [each.span() for each in _PREFORMATTED.finditer(text) if not is_shown(each.start(), each.start())]
    shown = sorted([*shown, *preformatted])
    starts = [start for start, _ in shown]

    def is_alone(marker: re.Match[str]) -> bool:
        if not is_shown(*marker.span()):
            return False
        start, end = shown[bisect_right(starts, marker.start()) - 1]
        return end - start < 500 and text[start:end].strip().count("\n") == 2

    found: list[Conflict] = []
    # For each size of marker, the markers of the conflicts that are still open.
    opened: dict[int, list[list[re.Match[str]]]] = {}
    for marker in _MARKER.finditer(text):
        if marker[0][0] == "<" and is_alone(marker):
            continue
        sign = marker[1] or marker[2]
        stack = opened.setdefault(len(sign), [])
        if sign[0] == "<":
            # An example of one marker must not pair with a real conflict further down.
            if stack and len(stack[-1]) == 1 and is_shown(*stack[-1][0].span()):
                stack.pop()
            stack.append([marker])
        elif stack and sign[0] == ">":
            found.append(_build_conflict(stack.pop(), marker))
        elif stack:
            stack[-1].append(marker)
        elif _LEFT_OVER.match(marker[0]):
            found.append(Conflict(*marker.span()))
    for first, *rest in (markers for stack in opened.values() for markers in stack):
        if _LEFT_OVER.match(first[0]) and not is_shown(*first.span()):
            second_side = _PARAGRAPH.match(text, rest[0].end()) if rest else None
            found.append(Conflict(first.start(), (second_side or first).end()))
    outermost: list[Conflict] = []
    for conflict in sorted(found, key=lambda each: each.start):
        if not is_shown(conflict.start, conflict.end) and (not outermost or conflict.end > outermost[-1].end):
            outermost.append(conflict)
    return outermost


def _build_conflict(markers: list[re.Match[str]], closer: re.Match[str]) -> Conflict:
    opener, *inner = markers
    ancestor = next((each for each in inner if each[1]), None)
    divider = next((each for each in inner if each[2] and each.start() > (ancestor or opener).start()), None)
    if not divider:
        return Conflict(opener.start(), closer.end())
    ours, theirs = (opener.end(), (ancestor or divider).start()), (divider.end(), closer.start())
    return Conflict(opener.start(), closer.end(), ours, theirs, (ancestor.end(), divider.start()) if ancestor else None)
