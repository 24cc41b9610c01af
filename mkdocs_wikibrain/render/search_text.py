"""A page's HTML as the site's search reads it."""

import re
from html import escape, unescape

from ..pages.fields import FORMAT_KEYS

_HEADING_OR_KEY = re.compile(r"(<(h[1-6]|dt)\b[^>]*>)(.*?)(</\2>)", re.S)
_FIELD = re.compile(r'<dt(?: class="wikibrain-\w+")?>([A-Z\d_]+)</dt>\n<dd>(.*)</dd>$', re.M)
_TAG = re.compile(r"<[^<>]*>")
# Search splits only at spaces and hyphens, so DATABASE:MIGRATIONS and MAX_RETRIES would each be one word.
_JOINED_WORDS = re.compile(r"[^\W_]+(?:[:_/]+[^\W_]+)+")


def rewrite_for_search(html: str, title: str, status: str) -> str:
    """Add the words of each heading and key, and to each section the status of a page that is not current."""
    label = "" if status == "current" else status

    def extend(found: re.Match[str]) -> str:
        opening, tag, inner, closing = found.groups()
        if tag == "dt":
            return opening + _extend_key(inner) + closing
        # The stock theme takes a section's title from the table of contents, so its text says it too.
        text = " ".join(filter(None, [label and f"{label.capitalize()}.", _part_words(_find_joined(inner))]))
        return opening + inner + (label and f" ({label})") + closing + (text and f"<p>{text}</p>")

    # Search drops a field's tags, but reading them would take it longer than reading the text.
    html = _FIELD.sub(lambda field: f"{_extend_key(field[1])} {field[2]}", html)
    heading = f"<h1>{escape(unescape(title))}</h1>" if label and "<h1" not in html else ""
    return heading + _HEADING_OR_KEY.sub(extend, html)


def _extend_key(key: str) -> str:
    joined = "" if key in FORMAT_KEYS else _find_joined(key)
    return f"{key} {_part_words(joined)} " if joined else key


def _find_joined(html: str) -> str:
    return " ".join(_JOINED_WORDS.findall(unescape(_TAG.sub("", html))))


def _part_words(joined: str) -> str:
    return re.sub("[:_/]+", " ", joined).lower()
