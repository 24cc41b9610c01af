"""Counting tokens. The only module that knows which library does it; loading its vocabulary takes 0.2 s."""

import atexit
import sys
from collections.abc import Sequence

from ..workers.standby import Standby

TOKENIZER = "cl100k_base"

_standby: Standby[Sequence[str], list[int]] | None = None


def preload_vocabulary() -> None:
    """From now on, count in another process, which loads the vocabulary meanwhile."""
    global _standby
    if _standby is None and "toktok" not in sys.modules:
        _standby = Standby(_count_here, ["."])
        atexit.register(_standby.close)


def count_each(texts: Sequence[str]) -> list[int]:
    return (_standby or _count_here)(texts) if texts else []


def count_tokens(text: str) -> int:
    return count_each([text])[0]


def _count_here(texts: Sequence[str]) -> list[int]:
    import toktok

    # With no pool of threads, a process that has counted can still fork.
    counts: list[int] = toktok.batch_count(texts, TOKENIZER, threads=1)
    return counts
