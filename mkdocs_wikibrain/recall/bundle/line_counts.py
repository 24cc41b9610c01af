"""Token counts of the few lines that a bundle adds around its pages.

They are cached, so that a hook need not load the tokenizer's vocabulary on every prompt.
"""

from pathlib import Path

from ...pages.tokenizer import count_each
from ...state.cache import read_cache, write_cache

# Every run of up to three digits is one token, so lines that differ only in their digits have the same count.
_ZEROS = str.maketrans("123456789", "000000000")
_MAX_LINES = 2000


class LineCounts:
    def __init__(self, cache_dir: Path) -> None:
        self._file = cache_dir / "line-counts"
        self._known: dict[str, int] = read_cache(self._file, dict[str, int]) or {}

    def of(self, *lines: str) -> list[int]:
        keys, known = [line.translate(_ZEROS) if line.isascii() else line for line in lines], self._known
        if any(key not in known for key in keys):
            known = (known if len(known) < _MAX_LINES else {}) | dict(zip(keys, count_each(keys), strict=True))
            self._known = known
            write_cache(self._file, known)
        return [known[key] for key in keys]
