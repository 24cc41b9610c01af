"""BM25 worked out when a page is indexed, for choosing the pages that are then ranked in detail.

tantivy's own scores rest on the mean length of every document, other clients' and deleted ones too. So each term is
indexed with a grade for how much the page is about it, and a query adds up whole numbers, which depend on nothing else.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from .analyzer import is_spelling

_GRADES = 12
_TYPICAL_LENGTH = 300
# The bonus, in grades, for a term in the title, an alias or a tag.
_IN_NAME = 4
# Above any sum of grades, yet low enough that 32-bit floats hold every score exactly.
_EXACT_NAME = 4_000_000


def encode_weights(counts: Counter[str], name_terms: Iterable[str], names: Iterable[list[str]]) -> str:
    """What is indexed for a page, apart from its bare terms. `names` is the terms of its title and of each alias."""
    length = sum(count for term, count in counts.items() if not is_spelling(term))
    norm = 1.2 * (0.25 + 0.75 * length / _TYPICAL_LENGTH)
    grades = {count: f"|{math.ceil(_GRADES * count / (count + norm))}" for count in set(counts.values())}
    graded = [term + grades[count] for term, count in counts.items()]
    return " ".join([*graded, *(f"{term}|name" for term in name_terms), *map(_exact, names)])


def scores_for(weights: Mapping[str, float], title_terms: list[str]) -> Iterator[tuple[str, int]]:
    """Each graded term that a query looks for, with its score."""
    for term, weight in weights.items():
        unit = math.ceil(32 * weight)
        yield from ((f"{term}|{grade}", grade * unit) for grade in range(1, _GRADES + 1))
        yield f"{term}|name", _IN_NAME * unit
    if title_terms:
        yield _exact(title_terms), _EXACT_NAME


def _exact(terms: list[str]) -> str:
    return "=" + "+".join(terms[:50])
