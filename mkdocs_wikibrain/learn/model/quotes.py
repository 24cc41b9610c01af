"""Whether a text really says what is quoted from it."""

import re
import unicodedata

from ...pages.text import CJK, MARKS
from ...recall.index.analyzer import Analyzer

_WORD = re.compile(rf"[{CJK}]|(?:[^\W_{CJK}]|[{MARKS}])+")
_MIN_WORDS = 3


def normalize_words(text: str) -> str:
    """Normalise text for comparison, ignoring case, punctuation, Markdown syntax and line breaks."""
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "


class QuoteChecker:
    def __init__(self, text: str, analyzer: Analyzer) -> None:
        self._words, self._analyzer = normalize_words(text), analyzer

    def has(self, quote: str) -> bool:
        words = normalize_words(quote)
        return words.count(" ") > _MIN_WORDS and words in self._words

    def supports(self, claim: str, quote: str) -> bool:
        """Whether the quote is in the text and shares a term with the claim."""
        terms = self._analyzer.query_terms
        return self.has(quote) and not set(terms(claim)).isdisjoint(terms(quote))
