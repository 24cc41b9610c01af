"""A small fingerprint of a text, from which the likeness of two texts can be estimated (bottom-k MinHash)."""

import re
from array import array
from zlib import crc32

from .text import CJK

_SIZE = 64
_MIN_WORDS = 20
# What wikibrain itself writes into many pages: an index's list, its comments, and sections with nothing to say.
_OWN_WORDS = re.compile(
    r"<!-- wikibrain:pages -->(?>[^<]|<(?!!--))*+|<!-- /?wikibrain:[^<>]*+>|^#.*+\n++None recorded yet\.$", re.M
)
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()


def make_sketch(text: str) -> bytes:
    """Empty for a text too short to call a copy of another."""
    if "wikibrain:" in text or "None recorded yet." in text:
        text = _OWN_WORDS.sub("", text)
    if not text.isascii():
        text = re.sub(f"[{CJK}]", r" \g<0> ", text)
    words = list(map(crc32, text.encode().translate(_SEPARATORS).split()))
    if len(words) < _MIN_WORDS:
        return b""
    # Unlike that of a string, the hash of a tuple of integers is the same in every process.
    shingles = list(map(hash, zip(words, words[1:], words[2:], strict=False)))
    # Sorting is the slow part, and the hashes are spread evenly: those below this bound are nearly always enough.
    bound = -(2**63) + 2**64 * (_SIZE + 32) // len(shingles)
    lowest = {each for each in shingles if each < bound}
    return array("q", sorted(lowest if len(lowest) >= _SIZE else set(shingles))[:_SIZE]).tobytes()


def hashes_in(sketch: bytes) -> "array[int]":
    return array("q", sketch)


def estimate_similarity(one: bytes, other: bytes) -> float:
    """An estimate of the share of three-word runs that the two texts have in common."""
    first, second = set(hashes_in(one)), set(hashes_in(other))
    sample = sorted(first | second)[:_SIZE]
    return len((first & second).intersection(sample)) / len(sample) if sample else 0.0
