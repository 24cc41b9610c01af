"""Architecture decision records. The parser reads their status and date from the text."""

import re
from pathlib import PurePosixPath

from ..model import Placement
from .paths import split_at_any

_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "architecture-decisions", "architecture-decision-records")
_SECTIONS = (r"(?im)^#++ *Status\b|^[^\w\n]*+status\W*:", r"(?im)^#++ *Decision\b")


def place(path: PurePosixPath, text: str) -> Placement | None:
    is_numbered = re.match(r"\d{3,4}[-_]", path.name) and all(re.search(each, text) for each in _SECTIONS)
    is_named = is_numbered or re.match(r"adr[-_ ]?\d", path.name, re.I)
    name = split_at_any(path, _FOLDERS) or ((path.stem,) if is_named else None)
    return Placement("adr", "decision", name) if name else None
