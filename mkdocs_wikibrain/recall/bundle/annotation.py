"""Putting what is known against a passage above it, with token counts that stay exact."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from ...pages.text import LineIndex
from ...wiki.notes import Note, summarize_notes
from ..index.citations import escape_citations
from ..index.schema import Heading, IndexedPage
from .line_counts import LineCounts

_NOTES_ON_A_PASSAGE, _NOTES_ON_A_PAGE = 3, 8


def annotate(page: IndexedPage, notes: Sequence[Note], counts: LineCounts) -> IndexedPage:
    """A whole page opens with its notes. In an excerpt each is a heading of its passage, so it is never left behind."""
    if not notes:
        return page
    starts = LineIndex(page.text).starts
    by_passage: dict[int, list[Note]] = {}
    for note in notes:
        for index in _passages_showing(page, starts, page.text_line(note.line)):
            by_passage.setdefault(index, []).append(note)
    top = "".join(_format_notes(notes, _NOTES_ON_A_PAGE))
    own = {index: _format_notes(found, _NOTES_ON_A_PASSAGE) for index, found in by_passage.items()}
    texts = list(dict.fromkeys(text for each in own.values() for text in each))
    top_tokens, *tokens = counts.of(top, *texts)
    numbers = {text: number for number, text in enumerate(texts, len(page.headings))}
    passages = []
    for index, passage in enumerate(page.passages):
        headings = list(passage.headings)
        # Nothing may stand between a table's header and its rows.
        at = len(headings) - bool(headings and not page.headings[headings[-1]].text.endswith("\n\n"))
        headings[at:at] = [numbers[text] for text in own.get(index, ())]
        start, end = passage.start + len(top), passage.end + len(top)
        passages.append(replace(passage, start=start, end=end, headings=tuple(headings)))
    return replace(
        page,
        text=top + page.text,
        tokens=page.tokens + top_tokens,
        first_line=page.first_line - top.count("\n"),
        headings=(*page.headings, *(Heading(text, count, "") for text, count in zip(texts, tokens, strict=True))),
        passages=tuple(passages),
    )


def _format_notes(notes: Sequence[Note], most: int) -> list[str]:
    return [escape_citations(f"Note: {text}\n\n") for text in summarize_notes(notes, most)]


def _passages_showing(page: IndexedPage, starts: Sequence[int], row: int) -> Sequence[int]:
    """`row` counts from 0 in the page's text. A note on the frontmatter or the title goes with every passage."""
    if not 0 <= row < len(starts) - 1:
        return range(len(page.passages))
    start, end = starts[row], starts[row + 1]
    first = last = bisect_right(page.passages, start, key=lambda passage: passage.end)
    while last < len(page.passages) and page.passages[last].start < end:
        last += 1
    if last > first:
        return range(first, last)
    line = page.text[start:end].strip()
    above = {number for number, heading in enumerate(page.headings) if line in heading.text}
    return [index for index, passage in enumerate(page.passages) if not above.isdisjoint(passage.headings)]
