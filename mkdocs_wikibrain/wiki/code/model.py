"""What became of a page's references."""

import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from ...pages.model import Reference

DriftRule = Literal["missing-code", "changed-value", "changed-code"]


class Drift(Struct, frozen=True):
    rule: DriftRule
    reference: Reference
    # What is gone or different, and since when. One short line.
    note: str
    # The commit that did it and its day. Empty and None for a change that is not committed.
    commit: str = ""
    since: datetime.date | None = None
    # What to write in place of the reference's path, where git saw a rename. For a link, from the docs folder.
    renamed_to: str = ""
    # It comes from a client's own repository, so no built site may show it.
    private: bool = False

    @property
    def line(self) -> int:
        return self.reference.line


class Impact(Struct, frozen=True):
    """A reference that a diff touches or breaks."""

    path: str
    reference: Reference
    breaks: bool
    note: str
    # The changed file, as an absolute path.
    file: str
    # The rule that will report it, if it breaks.
    rule: str = ""

    @property
    def line(self) -> int:
        return self.reference.line


class Survey(NamedTuple):
    drift: dict[str, tuple[Drift, ...]]
    # Why a repository could not be read, and the page and line of the first reference that needed it.
    unchecked: dict[str, tuple[str, int]]
