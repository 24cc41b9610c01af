"""Headings in the format's capitals. Only the case of plain words and the spaces between them may change."""

import re
from collections import Counter
from functools import lru_cache

from .text import MARKS

_CODE = r"(?<!`)(?P<fence>`+)(?!`).+?(?P=fence)(?!`)"
_MARKUP = re.compile(
    rf"""{_CODE} | \[\[[^\[\]]*\]\] | \[\^[^\[\]]*\] | \]\([^()]*\) | \]\[[^\[\]]*\]
       | (?<!\\)\[[^\[\]]*\](?:\[\]|(?![(\[])) | <[A-Za-z/!][^<>]*>
       | \{{+[^{{}}]*\}}+ | &\#?\w+; | (?<!\w):[a-z0-9_+-]+:(?!\w) | https?://\S+
       | \$[^\s$](?:[^$]*[^\s$])?\$ | (?<!\w)_[^_]+_(?!\w)""",
    re.X,
)
# Stands in for a span of markup while the words around it are respelled.
_HELD = "\0"
_TOKEN = re.compile(rf"[^ {_HELD}]+")
_PUNCTUATED = re.compile(r"""((?:\\?[(\["'“‘«¿¡]|\*+|~~)*)(.*?)((?:\\?[)"'”’»,;:.?!]|\*+|~~)*)""")
_PART = rf"(?:[^\W_]|[{MARKS}])+"
_WORD = re.compile(rf"{_PART}(?:(?:\\?[-_]|['’/&:，、：]|\\?\.(?=\d)){_PART})*[+#]*")
# maxRetries, ValueError, max_size, api/users, 5ms, and a Greek letter as a symbol.
_NAME = re.compile(
    r"^[a-z]+[A-Z]|[a-z][A-Z][a-z]|^[a-z][a-z\d]*\\?[_/:](?!or$)|(?<![^\W_])\d+(?!st|nd|rd|th)[^\W\d_]|^[α-ω]$"
)
_UNIT = re.compile(r"[pnumkKMGT]?i?(?:[sbBmgWVAlL]|Hz|Wh|bits?|bps)(?:/\w+)?|[hd]")
# A variable, as in `Set n to 5`. A vowel or `y` alone is a word in many languages.
_LETTER = re.compile(r"(?<![\w'’(.-])[b-df-hj-np-tv-xz](?![\w'’-]|\.\w)")
_OPERATOR = re.compile(r"[<>=^≤≥≠±×]|(?<!\S)[+*](?!\S)")
_PLAIN = re.compile(r"""(?:[\w ,;:.?!'’"“”«»()/&，、：？（）–—]|(?<=[\w ])-(?!\d)|(?<=\w)[-+#]+)+""")


@lru_cache(256)
def capitals(words: str) -> str:
    """Plain text as a heading: `Redis: pool size` is `REDIS:POOL_SIZE`, and `Exit code -1` is `EXIT_CODE -1`."""
    return _respell(words, re.compile(_CODE))


def markdown_capitals(source: str) -> str:
    """The same for a heading's Markdown, whose links, tags and placeholders stay as they are."""
    return _respell(source, _MARKUP)


def is_in_capitals(source: str) -> bool:
    bare = _MARKUP.sub(_HELD, source)
    return bare == bare.upper() and not re.search(r"[^\W_] +[^\W_]", bare)


def is_plain(text: str) -> bool:
    """Whether it has only words and a sentence's punctuation, so that nobody need check its capitals."""
    return bool(_PLAIN.fullmatch(text)) and not _LETTER.search(text) and "`" not in capitals(text)


def _find_case_pairs(text: str) -> set[str]:
    """In lower case, the words that the text spells in two ways, as in `Convert Mb to MB`."""
    words = re.findall(_PART, text)
    # The capital that starts a sentence makes no name, unless the two are set side by side: `Polish or polish`.
    first = words[0] if words else ""
    if (first == "A" or (len(first) > 1 and first.istitle())) and text.split()[2:3] != [first.lower()]:
        words[0] = first.lower()
    counts = Counter(word.lower() for word in set(words))
    return {word for word, count in counts.items() if count > 1}


def without_markup(source: str) -> str:
    """The same length, with code, tags and the targets of links blanked."""
    return _MARKUP.sub(lambda found: _HELD * len(found[0]), source)


def _format_code(word: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    return f"{fence} {word} {fence}" if "`" in word else f"`{word}`"


def _respell(text: str, markup: re.Pattern[str]) -> str:
    text = " ".join(text.replace(_HELD, " ").split())
    held = (found[0] for found in markup.finditer(text))
    bare = markup.sub(_HELD, text)
    is_formula = bool(_OPERATOR.search(bare))
    paired = _find_case_pairs(bare)

    def respell_token(token: re.Match[str]) -> str:
        if markup is not _MARKUP and re.search(r"[][{`\\]|<\S|%%|~~|\*\S|\S\*", token[0]):
            # Plain text must not become a link, a tag or a comment.
            return _format_code(token[0])
        parts = _PUNCTUATED.fullmatch(token[0])
        assert parts  # every part of it is optional
        before, word, after = parts.groups()
        follows_number = bare[max(0, token.start() - 2) : token.start()].rstrip().isdigit()
        # "ß".upper() is "SS", which can spell another word.
        upper = word.replace("ß", "ẞ").upper()
        is_word = (
            _WORD.fullmatch(word)
            and upper.lower() == word.lower()
            and not _NAME.search(word)
            and not (follows_number and word != "a" and _UNIT.fullmatch(word))
            and not (is_formula and len(word) == 1)
            and word.lower() not in paired
        )
        if is_word or (upper == word and not re.search(r"<\S|[\]{`]", word)):
            return before + upper + after
        # These are part of the name in `foo()` and `search.*`.
        if tail := re.match(r"\)" if "(" in word else r"\.?\*(?!\*)", after if "*" not in before else ""):
            word, after = word + tail[0], after[tail.end() :]
        word = re.sub(r"\\([-_.()*+#!])", r"\1", word) if markup is _MARKUP else word
        return before + _format_code(word) + after

    joined = re.sub(r"(?<=[^\W_]) (?=[^\W_])", "_", _TOKEN.sub(respell_token, bare))
    joined = re.sub(r"(?<=[^\W_]) ?:(?: (?=[^\W\d_])|$)", lambda colon: ":" * (colon.end() < len(joined)), joined)
    return re.sub(_HELD, lambda _: next(held), joined)
