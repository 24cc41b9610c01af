"""How common a word is in its language. A small wiki cannot tell: there, "again" is as rare as "idempotent"."""

import zlib
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

# Sorted lines of "word rank", written by benchmarks/word_ranks.py.
TABLE = Path(__file__).with_name("word_ranks.txt.gz")
MAX_RANK = 40_000


def word_rank(word: str) -> int:
    """1 for the most common word of its script, up to `MAX_RANK`. The word is in lower case, without accents."""
    # The table has few forms of each word in a heavily inflected language, so the ending may differ.
    forms = (word, word[:-1], word[:-2]) if len(word) > 4 and not word.isascii() else (word,)
    return min(map(_look_up, forms))


@lru_cache(maxsize=10_000)
def _look_up(word: str) -> int:
    table, wanted = _table(), f"{word} ".encode()

    def line_at(offset: int) -> bytes:
        return table[table.rfind(b"\n", 0, offset) + 1 : table.find(b"\n", offset)]

    line = line_at(bisect_left(range(len(table) - 1), wanted, key=line_at))
    return int(line[len(wanted) :]) if line.startswith(wanted) else MAX_RANK


@cache
def _table() -> bytes:
    # Left as bytes: making a dict of it would take longer than the rest of a search.
    return zlib.decompress(TABLE.read_bytes(), wbits=31)
