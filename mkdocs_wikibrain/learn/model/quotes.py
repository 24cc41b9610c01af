"""Whether a text really says what is quoted from it."""

import re
import unicodedata

from ...pages.text import CJK, MARKS
from ...recall.index.analyzer import Analyzer

_WORD = re.compile(rf"[{CJK}]|(?:[^\W_{CJK}]|[{MARKS}])+")
_FEWEST_WORDS = 3


def words_of(text: str) -> str:
    """Letter case, punctuation, Markdown's marks and line breaks do not tell two wordings apart."""
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "


class Quotable:
    def __init__(self, text: str, analyzer: Analyzer) -> None:
        self._words, self._analyzer = words_of(text), analyzer

    def has(self, quote: str) -> bool:
        words = words_of(quote)
        return words.count(" ") > _FEWEST_WORDS and words in self._words

    def backs(self, claim: str, quote: str) -> bool:
        """The quote is there, and is not just any sentence: it has a word of the claim."""
        terms = self._analyzer.query_terms
        return self.has(quote) and not set(terms(claim)).isdisjoint(terms(quote))
