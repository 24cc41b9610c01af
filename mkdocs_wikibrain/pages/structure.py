"""Where a page's blocks, headings and code are.

pyromark reads CommonMark, which is some twenty times faster than Python-Markdown but differs from it.
It is therefore given a masked copy of the same length; text is always taken from the original.
"""

import re
from typing import Any

import pyromark
from msgspec import Struct

from .comments import find_comments
from .maths import find_maths
from .tag_lines import mask_tag_lines
from .text import blank

# Stands for code, comments and maths in `Structure.prose`.
OPAQUE = "\x01"

_parser = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)

# CommonMark takes the indented body of an admonition, tab, definition or footnote for code. As a list
# item, it is read as Python-Markdown reads it.
_CONTAINER = re.compile(
    r"""\n([ \t]*)(?: (?:!!!|\?\?\?)\+?[ ]?[\w"-].*                # admonition
                    | ===[+!]{0,2}[ ]".*                           # tab
                    | (:[ ]{1,3}(?=\S)|\[\^[^\]\s]+\]:[ ]*) )      # definition, footnote""",
    re.X,
)
_MARKDOWN_IN_HTML = re.compile(r"<(\w++)(?=[^<>\n]*?\smarkdown\b)[^<>\n]*+>")
_CLOSING_TAG = re.compile(r"</(\w+)>")
_CODE_SPAN = re.compile(r"`(?<![`\\]`)(`*+)[^\n]{1,500}?(?<!`)`\1(?!`)")
_BAR_AFTER_TICK = re.compile(r"`[^`|\n]*+\|")
_TIGHT_HEADING = re.compile(r"(\n##{0,5})[^#\s!]")
_TIGHT_START = re.compile(r"\n##{0,5}+[^# \n]")
_RAW_TEXT = re.compile(r"<(script|style|pre|code)\b[^<>]*>((?:(?!<\1\b).)*?)</\1>", re.S)


class Block(Struct, frozen=True, gc=False):
    kind: str  # pyromark's name: Paragraph, Heading, CodeBlock, List, Table, BlockQuote or HtmlBlock
    start: int
    end: int


class Structure(Struct, frozen=True):
    # Top-level blocks, in order.
    blocks: list[Block]
    # (level, start, end) of every heading, however deeply nested.
    headings: list[tuple[int, int, int]]
    code_blocks: list[tuple[int, int]]
    comments: list[tuple[int, int]]
    # Everything that `prose` hides.
    opaque: list[tuple[int, int]]
    # The text, with the frontmatter blank and with code, comments and maths made OPAQUE.
    prose: str
    # Code blocks and code spans.
    code: list[tuple[int, int]]
    body_start: int


def read_structure(text: str, body_start: int = 0) -> Structure:
    body = blank(text[:body_start]) + text[body_start:]
    blocks, headings, code_blocks, code = [], [], [], []
    reached = 0
    events: Any = _parser.events_with_range(_mask_extensions(body), merge_text=True)
    for event, span in events:
        if "Start" in event:
            kind, start = event["Start"], span["start"]
            if type(kind) is dict:
                ((kind, detail),) = kind.items()
                if kind == "Heading":
                    headings.append((int(detail["level"][1]), start, span["end"]))
                elif kind == "CodeBlock":
                    code_blocks.append((start, span["end"]))
                    code.append((start, span["end"]))
            if start >= reached:
                reached = span["end"]
                blocks.append(Block(kind, start, reached))
        elif "Code" in event:
            code.append((span["start"], span["end"]))
    prose = mask(body, code)
    raw_text = [each.span(2) for each in _RAW_TEXT.finditer(prose)] if "<" in prose else []
    prose = mask(prose, raw_text)
    comments = find_comments(prose)
    prose = mask(prose, comments)
    maths = find_maths(prose)
    prose = mask(prose, maths)
    if comments:
        code_starts = dict(code)
        headings = [heading for heading in headings if prose[heading[1]] != OPAQUE or heading[1] in code_starts]
    opaque = sorted(code + raw_text + comments + maths)
    return Structure(blocks, headings, code_blocks, comments, opaque, prose, code, body_start)


def mask(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with each span made OPAQUE. The spans are in order, and apart."""
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        hidden = text[start:end]
        pieces += (text[position:start], blank(hidden, OPAQUE) if "\n" in hidden else OPAQUE * len(hidden))
        position = end
    return "".join([*pieces, text[position:]]) if pieces else text


def _mask_extensions(body: str) -> str:
    # The line end in front lets each pattern find a line by its first character.
    masked = "\n" + body
    if has_tight_heading := _TIGHT_START.search(masked):
        masked = mask_tag_lines(masked)
    # pyromark counts bytes; in an ASCII copy, bytes and characters are the same.
    if not masked.isascii():
        masked = masked.replace("???", "!!!").encode("ascii", "replace").decode().replace("?", "x")
    masked = _CONTAINER.sub(_convert_to_list_item, masked)
    if has_tight_heading:
        masked = _TIGHT_HEADING.sub(r"\1 ", masked)
    if "|" in masked and _BAR_AFTER_TICK.search(masked):
        # In Python-Markdown's tables, a bar inside a code span ends no cell.
        masked = _CODE_SPAN.sub(lambda span: span[0].replace("|", "x"), masked)
    if "markdown" in masked and (tags := set(_MARKDOWN_IN_HTML.findall(masked))):
        masked = _CLOSING_TAG.sub(lambda found: blank(found[0]) if found[1] in tags else found[0], masked)
        masked = _MARKDOWN_IN_HTML.sub(lambda found: blank(found[0]), masked)
    return masked[1:]


def _convert_to_list_item(opener: re.Match[str]) -> str:
    indent, marker = opener[1], opener[2]
    if marker:
        # A footnote's text is indented by four even where its label is indented by two.
        item = "-   " if marker[0] == ":" else "- "
        return f"\n{indent}" + item.ljust(len(marker), "x")[: len(marker)]
    rest = opener[0][1 + len(indent) :]
    # The title stays, for the code spans in it.
    return f"\n{indent}" + ("-   x" + rest[5:])[: len(rest)]
