"""Literal text in a tool's output or in a prompt, whatever its case, colours and line breaks."""

import re

# In characters. Of a longer text, this much is read: half from its start and half from its end.
MAX_TEXT = 400_000

# Colour and cursor codes, also as JSON writes them, and terminal titles and links.
_ESCAPE_CODE = r"(?:\x1b|\\u001b)(?:\[[0-?]*[ -/]*[@-~]|\](?>(?!\\u001b)[^\x07\x1b\n])*+(?:\x07|\x1b\\)|\([A-Z])"
# What a box, a quotation or pytest puts at the start of each line of a wrapped message.
_MARGIN = r"\n(?:[ \t]*[|>]|E(?= ))"
_REPLACEMENTS = {"\r\n": "\n", "‘": "'", "’": "'", "“": '"', "”": '"', "│": " ", "┃": " ", "║": " "}


def strip_escape_codes(text: str) -> str:
    return re.sub(_ESCAPE_CODE, "", text) if "\x1b" in text or "\\u001b" in text else text


def normalize_text(text: str) -> str:
    if len(text) > MAX_TEXT:
        text = f"{text[: MAX_TEXT // 2]}\n\0\n{text[-MAX_TEXT // 2 :]}"
    text = strip_escape_codes(text)
    if not text.isascii():
        from unicodedata import normalize

        # In pieces, since sorting a long run of accents takes quadratic time.
        text = "".join(normalize("NFKC", each) for each in re.findall(r"(?s).{1,500}\S{0,500}", text))
    for old, new in _REPLACEMENTS.items():
        text = text.replace(old, new)
    return (re.sub(_MARGIN, "\n", text) if "\n" in text else text).casefold()


def literal(phrase: str) -> str:
    """What a normalised text holds, once its white space is removed, if the phrase matches."""
    return "".join(normalize_text(phrase).split())


def matches(phrase: str, text: str, whole_words: bool) -> bool:
    """`text` is normalised. A number is always matched whole, so "error 42" is not in "error 421"."""
    words = normalize_text(phrase).split()
    if not words:
        return False
    # A terminal wraps a line in the middle of a word.
    within_word = "" if whole_words else r"(?:[ \t]*+\n[ \t]*+)?"
    pattern = r"\s++".join(within_word.join(map(re.escape, word)) for word in words)
    for found in re.finditer(f"(?=({pattern}))", text):
        start, end = found.span(1)
        edges = text[max(start - 1, 0) : start + 1] if start else "", text[end - 1 : end + 1]
        if not any(len(pair) == 2 and (pair.isdigit() or (whole_words and _is_one_word(pair))) for pair in edges):
            return True
    return False


def _is_one_word(pair: str) -> bool:
    # Thai, Chinese and Japanese put no spaces between words, and Korean joins particles to them.
    return all(
        (each.isalnum() or each == "_") and not ("\u0e00" <= each <= "\u0eff" or each >= "\u2e80") for each in pair
    )
