"""Counting tokens. The only module that knows which library does it; loading its vocabulary takes 0.2 s."""

from collections.abc import Sequence

TOKENIZER = "cl100k_base"


def count_each(texts: Sequence[str]) -> list[int]:
    if not texts:
        return []
    import toktok

    # With no pool of threads, a process that has counted can still fork.
    counts: list[int] = toktok.batch_count(texts, TOKENIZER, threads=1)
    return counts


def count_tokens(text: str) -> int:
    return count_each([text])[0]
