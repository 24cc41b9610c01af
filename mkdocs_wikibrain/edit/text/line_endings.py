"""Saving a text with the byte order mark and the line endings that its file has."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ...pages.text import decode

_BOM = "\ufeff"
# With its ending.
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def encode_like(old: bytes, text: str) -> bytes:
    source = old.decode()
    bom = _BOM if source.startswith(_BOM) else ""
    if "\r" not in source:
        return (bom + text).encode()
    old_lines, new_lines = LINE.findall(source.removeprefix(_BOM)), LINE.findall(text)
    endings = [line[len(line.rstrip("\r\n")) :] for line in old_lines]
    common_ending = max(("\r\n", "\n", "\r"), key=endings.count)
    styled = [line.replace("\n", common_ending) for line in new_lines]
    if set(endings) - {common_ending, ""}:
        for old_at, new_at in _match_lines(LINE.findall(decode(old)), new_lines):
            if endings[old_at] and new_lines[new_at].endswith("\n"):
                styled[new_at] = new_lines[new_at][:-1] + endings[old_at]
        # A lone CR and the LF of an empty line after it would read as one line end.
        styled[1:] = ["\r\n" if (above[-1], line) == ("\r", "\n") else line for above, line in pairwise(styled)]
    return (bom + "".join(styled)).encode()


def count_common_prefix(old: Sequence[str], new: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _match_lines(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The numbers of each line that is kept, or changed in place, before and after."""
    # Match the common start and end first: among many equal lines, difflib could pair the wrong ones.
    top = count_common_prefix(old, new)
    bottom = count_common_prefix(old[top:][::-1], new[top:][::-1])
    yield from ((at, at) for at in (*range(top), *range(-bottom, 0)))
    matcher = difflib.SequenceMatcher(None, old[top : len(old) - bottom], new[top : len(new) - bottom])
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from zip(range(top + old_start, top + old_end), range(top + new_start, top + new_end), strict=False)
