"""Cursor's rules. One with neither `globs` nor `alwaysApply` is found by its description, as a page is."""

from pathlib import PurePosixPath

from ..model import Placement
from .paths import split_at


def place(path: PurePosixPath, text: str) -> Placement | None:
    if path.name == ".cursorrules":
        above = path.parent.parts
        name = "-".join((*above, "cursor-rules"))
        return Placement("cursor-rule", "convention", (name,), base="/".join(above), is_standing=True)
    if found := split_at(path, ".cursor", "rules"):
        above, below = found
        # A rule may be a folder with a RULE.md.
        below = below[:-1] if path.name == "RULE.md" and len(below) > 1 else below
        return Placement("cursor-rule", "convention", (*above, *below), base="/".join(above), has_imports=True)
    return Placement("cursor-rule", "convention", (path.stem,)) if path.suffix == ".mdc" else None
