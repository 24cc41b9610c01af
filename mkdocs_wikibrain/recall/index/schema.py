"""A page as the index stores it: its passages, their terms and their token counts."""

from msgspec import Struct

CUT_MARK = "[…]\n\n"


class Heading(Struct, frozen=True, array_like=True, gc=False):
    """Context that is shown above a passage: a section heading, the header row of its table, or a banner."""

    text: str
    tokens: int
    terms: str


class Passage(Struct, frozen=True, array_like=True, gc=False):
    start: int
    end: int
    # What follows it in a bundle: one newline inside a list or a table, two after a block.
    ending: str
    tokens: int
    # Indexes into the page's `headings`.
    headings: tuple[int, ...]
    # Each term with a space on either side, so that `str.count` gives its frequency.
    terms: str
    length: int


class IndexedPage(Struct, frozen=True, array_like=True, gc=False):
    """Token counts can be summed exactly: each piece ends a line, and no cl100k_base token spans a line's start."""

    path: str
    title: str
    summary: str
    # The lines that name the page in a bundle.
    citation: str
    citation_tokens: int
    text: str
    tokens: int
    first_line: int
    # The terms of the title, and of each alias.
    names: tuple[str, ...]
    # The terms of the title, the aliases and the tags together.
    name_terms: str
    summary_terms: str
    length: int
    headings: tuple[Heading, ...]
    passages: tuple[Passage, ...]
    # Each line of the file at which embedded text was pasted in, and how many lines that added.
    added_lines: tuple[tuple[int, int], ...] = ()

    def text_line(self, file_line: int) -> int:
        """The line of `text`, counted from 0, at which a line of the file starts."""
        return file_line - self.first_line + sum(count for line, count in self.added_lines if line < file_line)

    def file_line(self, text_line: int) -> int:
        """The reverse. Embedded text is on the line that embeds it."""
        found = text_line + self.first_line
        for line, count in self.added_lines:
            found = max(line, found - count) if found > line else found
        return found

    def text_of(self, passage: Passage) -> str:
        return self.text[passage.start : passage.end] + passage.ending


def join_terms(terms: list[str]) -> str:
    return f" {'  '.join(terms)} "
