"""Text to the terms that are indexed and searched for. A query is analysed like any text, and never parsed."""

import re
import unicodedata
from functools import cache

import tantivy

from ...pages.text import CJK

_WITHOUT_STOP_WORDS = ("none", "arabic", "greek", "romanian", "tamil", "turkish")
# What a task says around its subject. They stay in the index, but are not searched for.
_ENGLISH_ASKING = (
    "i me my we us our you your he she his her them its what which who whom whose when where why how do does did "
    "can could should would may might must shall am were been being has have had from about so than also just "
    "please let s t"
)
_NOT_WORDS = re.compile(
    r"\]\((?:[^()\s]|\([^()\s]*\)){0,2000}\)|</?[A-Za-z]+(?: [\w-]+=\"[^\"<>]*\")+ ?/?>|</[a-z]+>|<br ?/?>"
    # Every pitfall has this key, and every other task this word.
    r"|FIX:"
)
_SIGNED = re.compile(r"(?<=[A-Za-z])(?:\+\+|#)(?![\w#+])")
_CAMEL_CASE = re.compile(r"\b[A-Za-z]{1,30}?[a-z][A-Z][a-z][A-Za-z]{0,60}\b")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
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
        self._asking = frozenset(self._analyze(_ENGLISH_ASKING) if language == "english" else ())

    def terms(self, text: str) -> list[str]:
        text = _NOT_WORDS.sub(" ", text)
        if "++" in text or "#" in text:
            text = _SIGNED.sub(lambda sign: "plusplus" if sign[0] == "++" else "sharp", text)
        if re.search("[a-z][A-Z][a-z]", text):
            text = _CAMEL_CASE.sub(lambda word: f"{word[0]} {_HUMP.sub(' ', word[0])}", text)
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
            text = re.sub(_CJK_RUN, _bigrams, text)
        return self._analyze(text)

    def query_terms(self, text: str) -> list[str]:
        terms = self.terms(text)
        return [term for term in terms if term not in self._asking] or terms


def is_character(term: str) -> bool:
    return len(term) == 1 and term >= "\u3040"


def lone_characters(text: str) -> list[str]:
    """The Chinese, Japanese and Korean characters that stand as words of their own."""
    return [] if text.isascii() else [run for run in re.findall(_CJK_RUN, text) if len(run) == 1]


def _bigrams(run: re.Match[str]) -> str:
    """These scripts put no spaces between words. Single characters serve the words that are one long."""
    text = run[0]
    return f" {' '.join(map(str.__add__, text, text[1:]))} {' '.join(text)} "


analyzer_for = cache(Analyzer)
