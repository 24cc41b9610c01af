"""Runs of text, in a form that is the same in Markdown, HTML, JSON and scripts: lower-case letters and digits."""

import html
import json
import re
from collections.abc import Iterator

from ..pages.text import CJK

# In characters. A full run is about five words; a Chinese, Japanese or Korean character counts twice.
FULL_RUN = 24
_SHORTEST_RUN = 10

_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum() and code != ord("\n"))
# Typographic spaces, quotes and dashes in UTF-8, which extensions put in place of plain ones.
_TYPOGRAPHY = re.compile(rb"\xe2\x80.|\xc2[\xa0-\xbf]")
_UNICODE_ESCAPES = re.compile(r"\\u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*")
_TAG = re.compile(r"<[a-zA-Z/][^<>\n]*>")
# What a page's source holds and its reader does not see: addresses, labels, attributes, tags and list numbers.
_MARKUP = re.compile(
    r"\]\([^()\n]*\)|\]\[[^][\n]*\]|\[\^[^][\n]*\]|\[\[[^][|\n]*\||\{[^{}\n]*\}|<[a-zA-Z/][^<>\n]*>|\n[ \t>]*\d+[.)] "
)
# Where rendering may part a line: after a key, between cells, at an escape.
_BREAK = re.compile(r"\n[ \t>*-]*[\w-]+:|\||\\[a-z]")
_CJK = re.compile(f"[{CJK}]")


def squeeze(text: str) -> bytes:
    """Line breaks stay."""
    data = text.lower().encode(errors="ignore").translate(None, _ASCII_MARKS)
    return data if data.isascii() else _TYPOGRAPHY.sub(b"", data)


def unescape_script(data: bytes) -> bytes:
    """Undo the escapes of JSON and JavaScript strings."""
    if b"\\" not in data:
        return data
    data = data.replace(b"\\\\", b" ").replace(b"\\n", b"\n").replace(b"\\t", b" ").replace(b"\\r", b" ")
    text = data.replace(b"\\/", b"/").decode(errors="ignore")
    return _UNICODE_ESCAPES.sub(lambda found: str(json.loads(f'"{found[0]}"')), text).encode(errors="ignore")


def squeeze_output(text: str) -> bytes:
    """A built file's text, once as it is shown and once more for what its tags hold."""
    if tags := _TAG.findall(text):
        text = "\n".join((_TAG.sub("", text), *dict.fromkeys(tags)))
    return squeeze(html.unescape(text))


def squeeze_source(text: str) -> bytes:
    """Every way in which a source may read once it is built, with its lines joined."""
    unescaped = unescape_script(text.encode(errors="ignore")).decode()
    readings = {text, unescaped, _MARKUP.sub("", text), _TAG.sub("", text)}
    readings |= {html.unescape(each) for each in readings}
    return b"\n".join(squeeze(each).replace(b"\n", b"") for each in readings)


def runs_of(text: str) -> Iterator[tuple[bytes, int]]:
    """Runs that cover a source's text, each with its length."""
    pieces = _BREAK.sub("\n", _MARKUP.sub("\n", f"\n{text}"))
    for piece in squeeze(html.unescape(pieces)).decode(errors="ignore").split("\n"):
        weight = 1 if piece.isascii() or not _CJK.search(piece) else 2
        size = FULL_RUN // weight
        if len(piece) * weight >= _SHORTEST_RUN and not piece.isdigit():
            for start in (*range(0, len(piece) - size, size), max(0, len(piece) - size)):
                yield piece[start : start + size].encode(), min(len(piece), size) * weight
