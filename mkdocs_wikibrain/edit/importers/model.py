"""The records of an import."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from msgspec import Struct

from .source_tree import SourceTree

Outcome = Literal["added", "updated", "unchanged", "edited", "conflict", "gone"]


class Placement(NamedTuple):
    """What kind of source a file is, where its page goes, and when the tool that it was written for loads it."""

    kind: str
    category: str
    # From the category's folder, with no suffix. A last part of "index" makes it its folder's index.
    name: tuple[str, ...]
    # The title, if the text has none.
    title: str = ""
    # The folder of the repository that its patterns start from.
    base: str = ""
    # With no patterns of its own, it applies to everything in `base`.
    is_standing: bool = False
    # Whether `@path` in it loads another file.
    has_imports: bool = False


class SkipError(Exception):
    """A file is not imported, for the reason given. The others carry on."""


@dataclass(eq=False)
class SourceFile:
    tree: SourceTree
    # From the tree's root.
    path: PurePosixPath
    text: str
    placement: Placement
    # The folders whose standing instructions load it with `@path`; "" is the whole repository.
    loaded_in: set[str] = field(default_factory=set)
    # Its path in the wiki, once that is chosen.
    page: str = ""

    @property
    def file(self) -> Path:
        return self.tree.root / self.path

    @property
    def label(self) -> str:
        return self.tree.label(self.file)


class ImportedPage(Struct, frozen=True):
    source: str
    path: str
    kind: str
    # "edited": only in the wiki. "conflict": on both sides. "gone": from the source. These pages are left alone.
    outcome: Outcome


class SkippedFile(Struct, frozen=True):
    source: str
    reason: str


class DeadLink(Struct, frozen=True):
    source: str
    # The page that now has the link's words.
    path: str
    target: str


class Report(Struct):
    pages: list[ImportedPage] = []
    skipped: list[SkippedFile] = []
    dead_links: list[DeadLink] = []
    redacted: list[str] = []
    warnings: list[str] = []
