"""A page's bytes as text, and positions in that text."""

import html
import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from zlib import crc32

from .safety.invisible import find_invisible

MAX_PAGE_BYTES = 2 * 1024 * 1024
CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
# Accents, vowel signs and tone marks: parts of a word, though `\w` does not match them.
MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u1000-\u103f\u1780-\u17d3"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class UnreadableError(Exception):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def decode(data: bytes) -> str:
    """Text with no byte order mark and with `\\n` line ends."""
    try:
        text = data.removeprefix(BOM_UTF8).decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableError("the file is not UTF-8; save it as UTF-8", line) from None
    if "\0" in text:
        raise UnreadableError("the file holds NUL bytes, as UTF-16 does; save it as UTF-8")
    if text.startswith("\ufeff"):
        raise UnreadableError("the file starts with more than one byte order mark; remove them")
    return normalise_line_ends(text)


def normalise_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class LineIndex:
    def __init__(self, text: str) -> None:
        self.starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]
        self.line_at: Callable[[int], int] = partial(bisect_right, self.starts)


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Replace each (start, end) with its text. Of two edits that overlap, the outer one is made."""
    pieces, position = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], edit[0] != edit[1], -edit[1])):
        if start >= position:
            pieces += [text[position:start], replacement]
            position = end
    return "".join([*pieces, text[position:]])


def blank(text: str, filler: str = " ") -> str:
    """The same length and lines, with nothing in them."""
    if "\n" not in text:
        return filler * len(text)
    return "\n".join([filler * len(line) for line in text.split("\n")])


def one_line(text: str, limit: int | None = None) -> str:
    """Users' text made safe for a log line, a label or a message."""
    text = text if text.isascii() else without_invisible(text)
    line = " ".join((text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def first_few(names: Sequence[str], most: int) -> str:
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def unescape_html(attribute: str) -> str:
    # `html.unescape` raises on a number of thousands of digits.
    return re.sub(r"&#?\w{1,32};?", lambda entity: html.unescape(entity[0]), attribute)


def short_hash(text: str) -> str:
    """Long enough to tell a few texts apart, and too short to reveal one."""
    return f"{crc32(text.strip().encode()) & 0xFFFF:04x}"


def printable(text: str) -> str:
    """With escape codes and invisible text written out, so that they can neither act on a terminal nor hide."""
    text = splice(text, [(start, end, ascii(text[start:end])[1:-1]) for start, end, _ in find_invisible(text)])
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def without_invisible(text: str) -> str:
    # Taking one run out can bring others close together, so this looks again.
    while found := find_invisible(text):
        text = splice(text, [(start, end, "") for start, end, _ in found])
    return text


def escape_markdown(text: str) -> str:
    """Users' text as one line of Markdown that renders as that text."""
    escaped = re.sub(r"([\\`*\[\]|{}]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", one_line(text))
    return re.sub(r"&(?=#?\w+;)", "&amp;", escaped).replace("<", "&lt;").replace("\\|", "&#124;")
