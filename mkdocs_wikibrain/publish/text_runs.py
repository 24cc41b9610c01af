"""Text fingerprints ("runs") of lower-case letters and digits, which are the same in Markdown, HTML and JSON."""

import html
import json
import re
from collections.abc import Iterator

from msgspec import Struct

from ..pages.text import CJK
from ..pages.tokenizer import count_each

# In characters. A full run is about five words; a Chinese, Japanese or Korean character counts twice.
FULL_RUN = 24
_SHORTEST_RUN = 10
_SHORTEST_CODE = 8

_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum() and code != ord("\n"))
# Typographic spaces, quotes and dashes in UTF-8, which extensions put in place of plain ones.
_TYPOGRAPHY = re.compile(rb"\xe2\x80.|\xc2[\xa0-\xbf]")
_UNICODE_ESCAPES = re.compile(r"\\u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*")
_BLOCK_TAG = re.compile(r"</?(?:p|li|dt|dd|td|th|h\d|div|br|title|option)\b[^<>\n]*>")
_ATTRIBUTE = re.compile(r'="[^"\n ]* [^"\n]*"')
_ADDRESS = r"\]\((?>[^()\n]|\([^()\n]*\))*+\)"
_TAG = re.compile(r"<[a-zA-Z/][^<>\n]*>")
# What a page's source holds and its reader does not see: addresses, labels, attributes, tags and list numbers.
_MARKUP = re.compile(
    _ADDRESS + r"|\]\[[^][\n]*\]|\[\^[^][\n]*\]|\[\[[^][|\n]*\||\{[^{}\n]*\}|<[a-zA-Z/][^<>\n]*>"
    r"|\n[ \t>]*\d+[.)] "
)
# Where a line is parted: after a key or a sentence, between cells, at a definition or an escape.
_BREAK = re.compile(r"\n[ \t>*-]*[\w-]+:|[.!?] |[|。]|\]:.*|\\[a-z]")
_CJK = re.compile(f"[{CJK}]")
# A word with three digits or more, as in `INV-2026-0042`.
_CODE = re.compile(r"(?<![\w-])(?=(?:[a-z_-]*+\d){3})[\w-]{8,}", re.I | re.A)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Sentence(Struct, frozen=True, gc=False):
    """A sentence, or the part of one that no markup interrupts."""

    runs: frozenset[bytes]
    length: int
    # As it is written, if it is shorter than a full run.
    words: str = ""

    def is_distinctive(self) -> bool:
        """Whether it has an uncommon word: one of several tokens.

        Code names do not count, as they may come from anywhere.
        """
        words = re.findall(r"[^\W\d_]+", self.words.lower())
        if not words or re.search(r"`|\w[_.(]\w", self.words):
            return False
        return max(count_each([f" {word}" for word in words])) > (1 if len(words) > 1 else 2)


def squeeze(text: str) -> bytes:
    """Lower-case the text and drop spaces and punctuation, but keep line breaks."""
    data = text.lower().encode(errors="ignore").translate(None, _ASCII_MARKS)
    return data if data.isascii() else _TYPOGRAPHY.sub(b"", data)


def unescape_script(data: bytes) -> bytes:
    """Undo the escapes of JSON and JavaScript strings."""
    data = data.replace(b'","', b"\n").replace(b'":"', b"\n")
    if b"\\" not in data:
        return data
    data = data.replace(b"\\\\", b"\1").replace(b"\\n", b"\n").replace(b"\\t", b" ").replace(b"\\r", b" ")
    text = data.replace(b"\\/", b"/").replace(b'\\"', b'"').decode(errors="ignore")
    return _UNICODE_ESCAPES.sub(lambda found: str(json.loads(f'"{found[0]}"')), text).encode(errors="ignore")


def split_lines(data: bytes) -> set[bytes]:
    """The lines of a file, or of the strings in it. Backslashes are dropped, since JSON doubles them."""
    return set(unescape_script(data).translate(None, b"\1\\").split(b"\n"))


def squeeze_output(text: str) -> bytes:
    """A built file's text, as it is shown, and the words in its attributes."""
    shown = _TAG.sub("", _BLOCK_TAG.sub("\n", text))
    return squeeze(html.unescape("\n".join((shown, *set(_ATTRIBUTE.findall(text))))))


def squeeze_source(text: str) -> Iterator[bytes]:
    """Every way in which a source may read once it is built, with its lines joined. The likeliest comes first."""
    yield squeeze(html.unescape(_MARKUP.sub("", text))).replace(b"\n", b"")
    unlinked, unescaped = re.sub(_ADDRESS, "", text), unescape_script(text.encode(errors="ignore")).decode()
    readings = {text, unescaped, unlinked, _TAG.sub("", unlinked)}
    yield from {squeeze(each).replace(b"\n", b"") for each in readings | set(map(html.unescape, readings))}


def split_sentences(text: str) -> Iterator[Sentence]:
    """A code, such as a contract's number, counts as a full sentence."""
    pieces = html.unescape(_BREAK.sub("\n", _MARKUP.sub("\n", f"\n{text}")))
    for written, piece in zip(pieces.split("\n"), squeeze(pieces).decode(errors="ignore").split("\n"), strict=True):
        weight = 1 if piece.isascii() or not _CJK.search(piece) else 2
        size = FULL_RUN // weight
        if len(piece) * weight >= _SHORTEST_RUN and not piece.isdigit():
            starts = (*range(0, len(piece) - size, size), max(0, len(piece) - size))
            runs = frozenset(piece[start : start + size].encode() for start in starts)
            yield Sentence(runs, len(piece) * weight, written if len(piece) < size else "")
    for code in (squeeze(each) for each in _CODE.findall(pieces) if not _DATE.search(each)):
        if len(code) >= _SHORTEST_CODE and len(code.translate(None, b"0123456789")) > 2:
            yield Sentence(frozenset([code]), FULL_RUN)
