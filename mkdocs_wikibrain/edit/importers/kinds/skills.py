"""Skills: a SKILL.md and the files beside it. Its description becomes the summary, by which a task finds it."""

from pathlib import PurePosixPath

from ....pages.meta.frontmatter import read_frontmatter
from ..model import Placement
from .paths import split_at


def place(path: PurePosixPath, text: str) -> Placement | None:
    found = split_at(path, "skills")
    if path.name.lower() == "skill.md":
        named = read_frontmatter(text).values.get("name")
        title = named.data if named and isinstance(named.data, str) else path.parent.name
        folders = (found and found[1][:-1]) or (path.parent.name or title or "skill",)
        return Placement("skill", "pattern", ("skills", *folders), title)
    if found and len(found[1]) > 1 and not {"docs", "doc"}.intersection(found[0]):
        # The skill's own page has its folder's address, so a README cannot be the index.
        return Placement("skill", "pattern", ("skills", *found[1][:-1], path.stem))
    return None
