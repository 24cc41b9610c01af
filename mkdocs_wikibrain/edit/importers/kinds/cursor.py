"""Cursor's rules. One with neither `globs` nor `alwaysApply` is found by its description, as a page is."""

import re
from pathlib import PurePosixPath

from ....pages.parse import Document
from ....pages.text import splice
from ..model import Placement
from .paths import split_at


def respell_links(text: str) -> str:
    """Cursor writes a link from the repository's root as `[name](mdc:path)`."""
    schemes = re.finditer(r"(?<=\]\()mdc:/?(?=(https?:)?)", Document(text).structure.prose) if "mdc:" in text else ()
    return splice(text, [(*each.span(), "" if each[1] else "/") for each in schemes])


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
