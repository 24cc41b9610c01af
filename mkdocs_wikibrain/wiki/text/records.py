"""Logs and reports cover every shared layer, so a reader who lacks one is given only part of them."""

import re

from ..layout import Layout
from ..scope import Scope

_FOLDERS = re.compile(r"[^\s\"'`(\[|,;:=]+/")
_ENTRY = re.compile(r"[-*] |\d{4}-")
_COUNT = re.compile(r",? [\d,]+(?=\)\s*$)|^- and [\d,]+ more\s*$")


def within_scope(record: str, scope: Scope, layout: Layout) -> str:
    """Its title, and the entries that name no path outside the scope, under their headings. Totals are dropped."""
    kept: list[str] = []
    # By level, the headings that no kept entry has come under yet.
    waiting: dict[int, str] = {}
    for line in record.splitlines():
        folders = (each.replace("\\", "").lstrip("./") for each in _FOLDERS.findall(line))
        is_admitted = all(scope.admits(layout.place(f"{folder}x")) for folder in folders)
        if level := len(line) - len(line.lstrip("#")):
            waiting = {above: heading for above, heading in waiting.items() if above < level}
            if is_admitted and level == 1:
                kept += ["", line, ""]
            elif is_admitted:
                waiting[level] = _COUNT.sub("", line)
        elif is_admitted and _ENTRY.match(line) and not _COUNT.match(line):
            kept += [*(each for heading in waiting.values() for each in ("", heading, "")), line]
            waiting = {}
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip("\n") + "\n"
