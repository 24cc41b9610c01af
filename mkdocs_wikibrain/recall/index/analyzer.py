"""Splitting text into search terms. A query is analysed like any other text; there is no query syntax."""

import re
import unicodedata
from collections.abc import Callable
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
# Such as useSyncStore and getURL, but not URLs, iOS or MariaDB.
_CAMEL_JOINT = r"[a-z][A-Z][a-z]|\b[a-z]{2,30}[A-Z]{2}"
_CAMEL_CASE = re.compile(rf"\b[A-Za-z]{{0,30}}?(?:{_CAMEL_JOINT})[A-Za-z0-9]{{0,60}}\b")
_CAMEL_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CJK_RUN = f"[{CJK}]+"
_ESCAPE = re.compile(r"\\(?=[-_.])")
# Two words and what joins them, as in `lib/i18n` and `i18n.ts`; or a word and its sigil, as in `--force` and `.env`.
_JOINT = re.compile(
    r"(?<![a-z0-9])(?=([a-z0-9]{1,40}(?:::|->|__|[-_./:@=\\])[a-z0-9]{1,40}))"
    r"|(?<![\w.$@/-])((?:--?|__|[.$@])[a-z][a-z0-9]{0,40})"
)
_ACRONYM = re.compile(r"\b[A-Z]{2,4}\b")
_LATIN_AND_CYRILLIC = ("english", "german", "french", "spanish", "portuguese", "italian", "dutch", "swedish", "russian")


class Analyzer:
    def __init__(self, language: str) -> None:
        steps = [tantivy.Filter.remove_long(100), tantivy.Filter.lowercase()]
        steps += [] if language in _WITHOUT_STOP_WORDS else [tantivy.Filter.stopword(language)]
        # Folded before stemming, so that a word typed without its accents has the same stem.
        steps += [tantivy.Filter.ascii_fold()]
        steps += [] if language == "none" else [tantivy.Filter.stemmer(language)]
        # The terms of plain words, with no regard to markup, identifiers or scripts.
        self.stems: Callable[[str], list[str]] = _chain(steps)
        if language == "english":
            # English is the default, and its stemmer leaves Cyrillic words as they are, in all their many forms.
            plain, russian = self.stems, _chain([*steps, tantivy.Filter.stemmer("russian")])
            self.stems = lambda text: plain(text) if text.isascii() else russian(text)
        self._query_stop_words = frozenset(self.stems(_ENGLISH_QUERY_STOP_WORDS) if language == "english" else ())

    def terms(self, text: str) -> list[str]:
        text = _NOT_WORDS.sub(" ", text)
        if "++" in text or "#" in text:
            text = _LANGUAGE_SUFFIX.sub(lambda sign: "plusplus" if sign[0] == "++" else "sharp", text)
        if re.search(_CAMEL_JOINT, text):
            text = _CAMEL_CASE.sub(lambda word: f"{word[0]} {_CAMEL_BOUNDARY.sub(' ', word[0])}", text)
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
            text = re.sub(_CJK_RUN, _bigrams, text)
        return self.stems(text)

    def spellings(self, text: str) -> list[str]:
        """Extra terms for what `terms` loses: the punctuation inside a name, and an acronym that is a stop word."""
        text = unescape(_NOT_WORDS.sub(" ", text))
        acronyms = [word for word in _ACRONYM.findall(text) if self._query_stop_words.issuperset(self.stems(word))]
        return [pair or sigil for pair, sigil in _JOINT.findall(text.lower())] + [f"^{word}" for word in acronyms]

    def query_terms(self, text: str) -> list[str]:
        terms = self.terms(text)
        return [term for term in terms if term not in self._query_stop_words] or terms


def _chain(steps: list[tantivy.Filter]) -> Callable[[str], list[str]]:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in steps:
        builder = builder.filter(step)
    return builder.build().analyze


def is_spelling(term: str) -> bool:
    return term.isascii() and not term.isalnum()


def unescape(text: str) -> str:
    """Without the backslashes that Markdown allows in a name, as in `FAST\\_PATH`."""
    return _ESCAPE.sub("", text) if "\\" in text else text


def foreign_stop_words(text: str) -> set[str]:
    """The stop words of a text that is not in English, whatever the `language` setting. Empty for English."""
    words = set(analyzer_for("none").stems(text))
    found = [words.difference(_without_stop_words(language).analyze(text)) for language in _LATIN_AND_CYRILLIC]
    found[0] |= words.intersection(_ENGLISH_QUERY_STOP_WORDS.split())
    most = max(found, key=len)
    # One short word, such as "die" or "os", proves nothing.
    return most if most is not found[0] and (len(most) > len(found[0]) + 1 or not text.isascii()) else set()


@cache
def _without_stop_words(language: str) -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
    return builder.filter(tantivy.Filter.stopword(language)).filter(tantivy.Filter.ascii_fold()).build()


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
