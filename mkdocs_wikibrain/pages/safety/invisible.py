"""Characters that show nothing and yet carry text, or that show text in another order than it is read in.

Emoji sequences, flags, joiners, variants of ideographs and the marks of right-to-left text are left alone.
"""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_TAGS = "\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_DIRECTIONS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_ZERO_WIDTH = (
    "\xad\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200d\u2060-\u2065\u206a-\u206f\u3164\ufeff\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
)
_ANY = _TAGS + _SELECTORS + _DIRECTIONS + _ZERO_WIDTH
_ASCII = bytes(range(128))
# These are compiled on first use, and an ASCII page never needs them.
_RUN = f"[{_ANY}]+"
_IDEOGRAPH = "[\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_RIGHT_TO_LEFT = "[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_ENTITY = (
    r"&#0*+(\d{3,7})(?!\d);?|&#[xX]0*+([0-9a-fA-F]{2,5})(?![0-9a-fA-F]);?"
    r"|&(?:zwn?j|lrm|rlm|shy|af|it|ic|NoBreak|ApplyFunction|Invisible\w{5}|ZeroWidthSpace|Negative\w{4,9}Space);"
)
# A region, and the code of one of its parts.
_FLAG = r"gb(?:eng|sct|wls|nir)|(?:us|ca|de|es|it|br|ch|jp|in|be|nl)[a-z0-9]{2}|(?:au|fr|mx)[a-z0-9]{2,3}"
# Enough characters to encode one byte, at one bit each.
_CARRIES = 8


class Invisible(NamedTuple):
    start: int
    end: int
    kind: str


@cache
def _compile(source: str) -> re.Pattern[str]:
    return re.compile(source)


def find_invisible(text: str, prose: str = "") -> list[Invisible]:
    """In order. HTML entities count where `prose`, which is the text with its code masked, has them."""
    entities = list(_find_entities(prose)) if "&" in prose else []
    if not entities:
        return [] if text.isascii() else list(_find(text))
    pieces, offsets, position = [], list[int](), 0
    for start, end, character in entities:
        pieces += [text[position:start], character]
        offsets += range(position, start + 1)
        position = end
    offsets += range(position, len(text) + 1)
    found = _find("".join([*pieces, text[position:]]))
    return [Invisible(offsets[start], offsets[end], kind) for start, end, kind in found]


def _find_entities(prose: str) -> Iterator[tuple[int, int, str]]:
    for entity in _compile(_ENTITY).finditer(prose):
        number = int(entity[1]) if entity[1] else int(entity[2], 16) if entity[2] else None
        character = html.unescape(entity[0]) if number is None else chr(min(number, 0x10FFFF))
        # Symbols are decoded too, since they decide whether the selector or the tags after them are in place.
        if len(character) == 1 and not character.isascii():
            yield *entity.span(), character


def _find(text: str) -> Iterator[Invisible]:
    # The pattern is slow, and in most texts few characters are not ASCII.
    others = text.encode(errors="ignore").translate(None, _ASCII).decode()
    if not _compile(_RUN).search(others):
        return
    runs = list(_compile(_RUN).finditer(text))
    spread = _find_interleaved_runs(text, runs)
    for run in runs:
        if kind := _classify_run(text, run) or ("zero-width characters" if run.start() in spread else ""):
            yield Invisible(*run.span(), kind)


def _classify_run(text: str, run: re.Match[str]) -> str:
    """What is wrong with a run of invisible characters, if anything is."""
    characters, (start, end) = run[0], run.span()
    base = text[start - 1 : start]
    if _compile(f"[{_TAGS}]").search(characters):
        code, cancel, rest = characters.partition("\U000e007f")
        letters = "".join(chr(ord(each) ^ 0xE0000) for each in code.removeprefix("\ufe0f"))
        is_flag = base == "\U0001f3f4" and cancel and rest in ("", "\ufe0f", "\u200b", "\u200d", "\u200e", "\u200f")
        return "" if is_flag and _compile(_FLAG).fullmatch(letters) else "tag characters"
    # Pasted emoji often repeat their selector, so those two are judged by the length of the run.
    if selectors := _compile("[\ufe00-\ufe0d\U000e0100-\U000e01ef]").findall(characters):
        if selectors[0] > "\uffff":
            fits = selectors[0] < "\U000e0120" and bool(_compile(_IDEOGRAPH).match(base))
        else:
            fits = base == "0" or not base.isascii()
        if not fits or len(_compile(f"[{_SELECTORS}]").findall(characters)) > 1:
            return "variation selectors"
    # Address books wrap a telephone number in a left-to-right override, which changes nothing.
    if "\u202e" in characters or (
        "\u202d" in characters and not _compile("[\\d\\s()+.\u2011-]{1,30}\u202c").match(text, end)
    ):
        return "a change of direction"
    if "\u202b" in characters or "\u2067" in characters:
        line = text[max(0, start - 200) : start].rpartition("\n")[2] + text[end : end + 200].partition("\n")[0]
        if not _compile(_RIGHT_TO_LEFT).search(line):
            return "a change of direction"
    rest = _compile(f"[{_DIRECTIONS}]").sub("", characters) if len(characters) > 3 else ""
    if len(characters) >= _CARRIES or (len(rest) > 3 and len(set(rest)) > 1):
        return "zero-width characters" if rest.strip("\ufe0e\ufe0f") or not rest else "variation selectors"
    return ""


def _find_interleaved_runs(text: str, runs: list[re.Match[str]]) -> set[int]:
    """The starts of short runs that alternate with plain characters, which no writing system needs."""
    starts: set[int] = set()
    chain: list[int] = []
    reached = 0
    for run in runs:
        between = text[reached : run.start()]
        if len(between) > 2 or not between.isascii() or "\n" in between:
            chain = []
        chain.append(run.start())
        if len(chain) >= _CARRIES:
            starts.update(chain[-_CARRIES:])
        reached = run.end()
    return starts
