"""Splitting text into search terms. A query is analysed like any other text; there is no query syntax."""

import re
import unicodedata
from functools import cache

import tantivy

from ...pages.text import CJK

_WITHOUT_STOP_WORDS = ("none", "arabic", "greek", "romanian", "tamil", "turkish")
# Filler words of questions and requests. They are indexed, but dropped from queries.
_ENGLISH_QUERY_STOP_WORDS = (
    "i me my we us our you your he she his her them its what which who whom whose when where why how do does did "
    "can could should would may might must shall am were been being has have had from about so than also just "
    "please let s t"
)
_NOT_WORDS = re.compile(
    r"\]\((?:[^()\s]|\([^()\s]*\)){0,2000}\)|</?[A-Za-z]+(?: [\w-]+=\"[^\"<>]*\")+ ?/?>|</[a-z]+>|<br ?/?>"
    # Not indexed: every pitfall has this key, and many tasks say "fix", so it would match them all.
    r"|FIX:"
)
_LANGUAGE_SUFFIX = re.compile(r"(?<=[A-Za-z])(?:\+\+|#)(?![\w#+])")
_CAMEL_CASE = re.compile(r"\b[A-Za-z]{1,30}?[a-z][A-Z][a-z][A-Za-z]{0,60}\b")
_CAMEL_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CJK_RUN = f"[{CJK}]+"


class Analyzer:
    def __init__(self, language: str) -> None:
        builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        steps = [tantivy.Filter.remove_long(100), tantivy.Filter.lowercase()]
        steps += [] if language in _WITHOUT_STOP_WORDS else [tantivy.Filter.stopword(language)]
        # Folded before stemming, so that a word typed without its accents has the same stem.
        steps += [tantivy.Filter.ascii_fold()]
        steps += [] if language == "none" else [tantivy.Filter.stemmer(language)]
        for step in steps:
            builder = builder.filter(step)
        self._analyze = builder.build().analyze
        self._query_stop_words = frozenset(self._analyze(_ENGLISH_QUERY_STOP_WORDS) if language == "english" else ())

    def terms(self, text: str) -> list[str]:
        text = _NOT_WORDS.sub(" ", text)
        if "++" in text or "#" in text:
            text = _LANGUAGE_SUFFIX.sub(lambda sign: "plusplus" if sign[0] == "++" else "sharp", text)
        if re.search("[a-z][A-Z][a-z]", text):
            text = _CAMEL_CASE.sub(lambda word: f"{word[0]} {_CAMEL_BOUNDARY.sub(' ', word[0])}", text)
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
            text = re.sub(_CJK_RUN, _bigrams, text)
        return self._analyze(text)

    def query_terms(self, text: str) -> list[str]:
        terms = self.terms(text)
        return [term for term in terms if term not in self._query_stop_words] or terms


def is_cjk_character(term: str) -> bool:
    return len(term) == 1 and term >= "\u3040"


def lone_cjk_characters(text: str) -> list[str]:
    """The Chinese, Japanese and Korean characters that stand as words of their own."""
    return [] if text.isascii() else [run for run in re.findall(_CJK_RUN, text) if len(run) == 1]


def _bigrams(run: re.Match[str]) -> str:
    """CJK text has no spaces, so index each pair of characters, and each character for one-character words."""
    text = run[0]
    return f" {' '.join(map(str.__add__, text, text[1:]))} {' '.join(text)} "


analyzer_for = cache(Analyzer)
