"""Claude Code's `.claude/rules`. A rule with no `paths` is always loaded."""

from pathlib import PurePosixPath

from ..model import Placement
from .paths import split_at


def place(path: PurePosixPath, text: str) -> Placement | None:
    if not (found := split_at(path, ".claude", "rules")):
        return None
    above, name = found
    base = "/".join(above)
    return Placement("claude-rule", "convention", (*above, *name), base=base, is_standing=True, has_imports=True)
