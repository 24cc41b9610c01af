"""An oh-my-claudecode wiki, whose pages name their own category."""

from pathlib import PurePosixPath

from ....pages.meta.frontmatter import read_frontmatter
from ....settings.presets import CATEGORIES
from ..model import Placement, SkipError
from .paths import split_at


def place(path: PurePosixPath, text: str) -> Placement | None:
    if not (found := split_at(path, ".omc", "wiki")):
        return None
    if path.name in ("index.md", "log.md"):
        raise SkipError("oh-my-claudecode generates it")
    stated = read_frontmatter(text).values.get("category")
    return Placement("omc", stated.data if stated and stated.data in CATEGORIES else "reference", found[1])
