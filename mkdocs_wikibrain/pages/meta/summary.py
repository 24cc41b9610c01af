"""Summaries that are taken from a page's body, and how to tell them from those that a person wrote.

A derived summary is stored with `summary_from`, which holds its kind and its checksum. Once someone rewords the
summary, the checksum no longer fits, and the summary is theirs.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal
from zlib import crc32

from ..fields import FIELD
from ..headings import plain_text
from ..safety.hidden import visible_text
from ..text import one_line

if TYPE_CHECKING:
    from ..document import Document

ORIGIN_KEY = "summary_from"
# The value for a written summary that could be taken for a derived one.
BY_AUTHOR = "author"
_NO_SUMMARY = re.compile(
    r"\W*(?:(?:date|status|authors?|deciders|last updated)\W*:|(?:accepted|proposed|pending|rejected)\W*$)|\[?!\[", re.I
)

# "body" is the first sentence. "quote" is any part of the body, and stands for as long as the body has it.
Kind = Literal["body", "quote"]


def origin_of(kind: Kind, summary: str) -> str:
    return f"{kind} {crc32(summary.encode()):08x}"


def stored(document: Document, key: str = "summary") -> str:
    value = document.frontmatter.values.get(key)
    return one_line(value.data) if value and isinstance(value.data, str) else ""


def derived_kind(document: Document) -> Kind | None:
    """None if the stored summary is not marked as derived, or has been reworded since."""
    if not (origin := stored(document, ORIGIN_KEY)):
        return None
    kinds: tuple[Kind, ...] = ("body", "quote")
    return next((kind for kind in kinds if origin == origin_of(kind, stored(document))), None)


def current_summary(document: Document) -> str | None:
    """What a derived summary should say now. None for any other summary."""
    if not (kind := derived_kind(document)):
        return None
    return stored(document) if kind == "quote" and says(document, stored(document)) else first_sentence(document)


def says(document: Document, summary: str) -> bool:
    """Whether a reader finds the summary's words in the body, in their order."""
    text = visible_text(document.text, document.structure).split(
        "\n", document.lines.line_at(document.frontmatter.body_start) - 1
    )[-1]
    # The last word of a summary that was cut short may be cut too.
    wanted, body = (
        " ".join(re.findall(r"\w+", each.casefold())) for each in (summary, re.sub(r"\]\([^()]*\)", "", text))
    )
    return bool(wanted) and f" {wanted}{'' if summary.endswith('…') else ' '}" in f" {body} "


def _unwrap(lines: list[str]) -> list[str]:
    """Prose is wrapped in mid-sentence, and often starts with a date, a status or badges, which sum nothing up."""
    items = re.split(r"\n(?=\s*(?:[-*+]|\d+\.) )", "\n".join(lines))
    return [one_line(each) for each in items if not _NO_SUMMARY.match(each)]


def first_sentence(document: Document, *, with_hidden: bool = False) -> str:
    """The body's first sentence or field; nothing if the page has a summary under another key.

    Earlier versions took it from hidden text too, and `with_hidden` gives what they stored.
    """
    header = document.header.values
    if not with_hidden and ("summary" in header or stored(document, "description")):
        return ""
    lines = (document.text if with_hidden else visible_text(document.text, document.structure)).split("\n")
    is_prose = stored(document, "format") == "prose"
    for block in (each for each in document.structure.blocks if each.kind in ("Paragraph", "List")):
        own = lines[document.lines.line_at(block.start) - 1 : document.lines.line_at(block.end - 1)]
        for line in _unwrap(own) if is_prose else own:
            field = FIELD.match(line)
            if field and field[1].lower() == "summary":
                return ""
            said = (field[2] or "") if field else line.lstrip("-*+ ")
            if said.strip() and not (field and field[1].lower() in header):
                return one_line(re.split(r"(?<=[.!?]) (?=[A-Z])|(?<=。)", plain_text(said))[0], 160)
    return ""
