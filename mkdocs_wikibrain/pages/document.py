"""A page's text with the position of everything in it."""

from functools import cached_property

from msgspec.structs import replace

from .headings import read_headings
from .links import read_links
from .meta.decision import Decision, read_decision
from .meta.frontmatter import Frontmatter, read_frontmatter
from .meta.header import Header, read_header
from .meta.links import read_meta_links
from .meta.metadata import STATUS_KEYS, normalize_key
from .meta.status import names_replaced, names_replacement
from .model import Heading, Link
from .safety.conflicts import Conflict, find_conflicts
from .safety.hidden import obsidian_comments
from .safety.invisible import Invisible, find_invisible
from .structure import read_structure
from .text import LineIndex, blank, splice


class Document:
    """For whoever reads a page closely, cuts it up or rewrites it."""

    def __init__(self, text: str, has_frontmatter: bool = True) -> None:
        self.text = text
        self.lines = LineIndex(text)
        self.frontmatter = read_frontmatter(text) if has_frontmatter else Frontmatter()
        self.structure = read_structure(text, self.frontmatter.body_start)

    @property
    def body(self) -> str:
        return self.text[self.frontmatter.body_start :]

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        # The site drops Obsidian's comments before it makes anchors.
        return read_headings(
            _blank_spans(self.text, obsidian_comments(self.text, self.structure)), self.structure, self.lines
        )

    @property
    def title(self) -> Heading | None:
        return self.headings[0] if self.headings and self.headings[0].level == 1 else None

    @property
    def below_title(self) -> str:
        return self.text[self.title.end :] if self.title else self.body

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return find_conflicts(self.text, self.structure.code_blocks)

    @cached_property
    def invisible(self) -> list[Invisible]:
        return find_invisible(self.text, self.structure.prose)

    @cached_property
    def undisputed(self) -> Frontmatter:
        """The frontmatter without the values that are in a merge conflict."""
        written = self.frontmatter
        if not self.conflicts or self.conflicts[0].start >= written.body_start:
            return written
        agreed = read_frontmatter(_blank_spans(self.text, [each[:2] for each in self.conflicts]))
        # Keep the status, so that a conflict cannot turn a draft or a retired page into a live one.
        status = {key: value for key, value in written.values.items() if normalize_key(key) in STATUS_KEYS}
        return replace(agreed, values=status | agreed.values)

    @cached_property
    def header(self) -> Header:
        return read_header(self.text, self.structure, self.lines, self.frontmatter.body_start)

    @cached_property
    def decision(self) -> Decision:
        return read_decision(self.text, self.structure, self.headings)

    @cached_property
    def links(self) -> list[Link]:
        links = read_links(self.text, self.structure.prose, self.lines)
        # In a section, "Replaced by:" speaks of that section's subject, and must not retire the whole page.
        top = self.header.end
        links = [replace(link, rel="") if link.rel == "superseded-by" and link.start > top else link for link in links]
        for status in filter(None, (self.header.values.get("status"), *self.decision.statements)):
            said = str(status.data)
            if rel := "superseded-by" if names_replacement(said) else "supersedes" if names_replaced(said) else "":
                links = [replace(link, rel=rel) if status.start <= link.start < status.end else link for link in links]
        return read_meta_links(self.text, self.frontmatter, self.lines) + links


def _blank_spans(text: str, spans: list[tuple[int, int]]) -> str:
    return splice(text, [(start, end, blank(text[start:end])) for start, end in spans]) if spans else text
