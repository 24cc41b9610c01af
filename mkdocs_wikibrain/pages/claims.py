"""What a page asserts: fields that can have only one value, and whether anything in it can be checked."""

import re
from bisect import bisect_right

from .fields import FORMAT_KEYS
from .model import Claim, Heading, Link
from .structure import Structure
from .text import LineIndex

_SHORT_FIELD = re.compile(r"\n([A-Z][A-Z0-9_]++):[ \t]++([^\n\[]{1,60}+)(?=\n)")
# They describe or advise, so two pages can differ in them and both be right.
_DESCRIPTIVE = FORMAT_KEYS | frozenset(
    "REASON CAUSE CONTEXT DESCRIPTION DETAILS GOAL RESULT RISK STEP TODO WARNING TIP QUESTION ANSWER AVOID PREFER "  # noqa: SIM905
    "DO DONT NAME TITLE TYPE DATE AUTHOR AGENT SESSION TOOL COMMAND CHECK VERIFY INPUT OUTPUT "
    "FACT LESSON FINDING".split()
)
_CODE_OR_RULE = re.compile(r"`[^`\n]|\n(?:RULE|FIX): ")
# A number that is no part of a word, a date, a list's marker or an address.
_NUMBER = re.compile(
    r"""\d(?: (?<=[^\x00-\x7f]\d)
            | (?:(?<=[^\s#][ (=<>~$€£]\d)|(?<=[^\s#][ (=<>~$€£]v\d)) (?!\d{3}-\d\d) )""",
    re.X,
)


def read_claims(text: str, structure: Structure, headings: tuple[Heading, ...], lines: LineIndex) -> tuple[Claim, ...]:
    """The short values of keys that appear only once in their section."""
    sections = [heading for heading in headings if heading.level > 1]
    if not sections:
        return ()
    starts = [heading.start for heading in sections]
    claims: dict[str, Claim | None] = {}
    for field in _SHORT_FIELD.finditer(structure.prose, starts[0]):
        if field[1] not in _DESCRIPTIVE and field[2].count(" ") < 5:
            topic = f"{sections[bisect_right(starts, field.start()) - 1].text.upper()}\n{field[1]}"
            value = text[field.start(2) : field.end(2)].strip()
            claims[topic] = None if topic in claims else Claim(topic, value, lines.line_at(field.start(1)))
    return tuple(filter(None, claims.values()))


def is_checkable(body: str) -> bool:
    return bool(_CODE_OR_RULE.search("\n" + body) or _NUMBER.search(body))


def prose_size(structure: Structure, links: list[Link]) -> int:
    """The bytes in a page's paragraphs, less those of links. Bytes are fairer than characters across scripts."""
    paragraphs = [structure.prose[block.start : block.end] for block in structure.blocks if block.kind == "Paragraph"]
    starts = [block.start for block in structure.blocks]
    in_paragraphs = (
        link
        for link in links
        if (at := bisect_right(starts, link.start)) and structure.blocks[at - 1].kind == "Paragraph"
    )
    return len("".join(paragraphs).encode()) - sum(link.end - link.start for link in in_paragraphs)
