"""The kinds of source. Each module's `place` is given a file's path from its repository's root, and its text."""

from pathlib import PurePosixPath

from ..model import Placement
from . import adr, claude, copilot, cursor, docs, instructions, omc, runbooks, skills

# The first that knows a file decides. What none of them knows is a doc.
_KINDS = (
    omc.place,
    cursor.place,
    copilot.place,
    claude.place,
    instructions.place,
    skills.place,
    adr.place,
    runbooks.place,
)


def classify(path: PurePosixPath, text: str) -> Placement:
    return next(filter(None, (place(path, text) for place in _KINDS)), None) or docs.place(path)
