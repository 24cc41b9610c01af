"""Finding a section of a page by its heading or its anchor."""

from typing import NamedTuple

from ..errors import NotFoundError, WikibrainError
from ..pages.model import Heading
from ..pages.parse import Document
from ..pages.text import one_line
from .names import loose
from .wiki import Wiki


class Section(NamedTuple):
    heading: Heading
    start: int
    # Where the next heading of the same level or a higher one starts.
    end: int


def find_section(wiki: Wiki, path: str, document: Document, name: str) -> Section:
    headings, wanted = document.headings, name.strip().lstrip("#").strip()
    anchors = wiki.anchors.heading_ids(headings)
    by_text = [index for index, heading in enumerate(headings) if loose(heading.text) == loose(wanted)]
    by_anchor = [index for index, anchor in enumerate(anchors) if anchor == wanted]
    if not (found := by_anchor or by_text):
        known = ", ".join(heading.text for heading in headings[:30]) or "none"
        raise NotFoundError(f'{path} has no section "{one_line(name, 100)}"; its sections: {known}')
    if len(found) > 1:
        choices = ", ".join(anchors[index] for index in found[:8])
        raise WikibrainError(
            f'{path} has {len(found)} sections "{one_line(name, 100)}"; name one by its anchor: {choices}'
        )
    heading = headings[found[0]]
    following = next((each for each in headings[found[0] + 1 :] if each.level <= heading.level), None)
    starts = document.lines.starts
    return Section(heading, starts[heading.line - 1], starts[following.line - 1] if following else len(document.text))
