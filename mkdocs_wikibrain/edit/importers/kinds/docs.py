"""A docs folder, or any other Markdown. Its tree is kept."""

from pathlib import PurePosixPath

from ..model import Placement
from .paths import page_stem


def place(path: PurePosixPath) -> Placement:
    folders = path.parent.parts
    if not folders and path.stem.lower() == "readme":
        return Placement("doc", "reference", ("about",))
    if folders and folders[0].lower() in ("docs", "doc", "documentation", "wiki"):
        folders = folders[1:]
    if folders and folders[0].lower() == "architecture":
        return Placement("doc", "architecture", (*folders[1:], page_stem(path)))
    return Placement("doc", "reference", (*folders, page_stem(path)))
