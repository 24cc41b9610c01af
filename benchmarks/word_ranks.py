"""Write the table of word ranks that the package ships.

    python benchmarks/word_ranks.py

A byte-pair tokenizer learns its tokens in order of frequency, so a word's place in the vocabulary says how common it
is. o200k_base (MIT) was learned from prose and code in many languages. Each script is ranked on its own.
"""

import gzip
import re
import unicodedata
from collections import Counter

import toktok

from mkdocs_wikibrain.pages.text import CJK
from mkdocs_wikibrain.recall.index.analyzer import analyzer_for
from mkdocs_wikibrain.recall.search.word_ranks import MAX_RANK, TABLE


def vocabulary():
    """Whole words, most common first. A token without a space before it is the inside of a word, except in CJK."""
    tokenizer = toktok._encoding("o200k_base")
    for number in range(tokenizer.eot_token - 1):
        token = tokenizer.decode_single_token_bytes(number).decode(errors="replace")
        if re.fullmatch(f" ?[{CJK}]+", token):
            yield from [token.strip()] if len(token.strip()) <= 2 else []
        elif token.startswith(" ") and token[1:].isalpha():
            yield from analyzer_for("none").stems(token)


def main():
    ranks, seen = {}, Counter()
    for word in dict.fromkeys(vocabulary()):
        script = unicodedata.name(word[0], "other").split()[0]
        seen[script] += 1
        if seen[script] < MAX_RANK:
            # Two figures are enough, and compress well.
            ranks[word] = int(float(f"{seen[script]:.2g}"))
    lines = sorted(f"{word} {rank}\n".encode() for word, rank in ranks.items())
    TABLE.write_bytes(gzip.compress(b"".join(lines), mtime=0))


if __name__ == "__main__":
    main()
