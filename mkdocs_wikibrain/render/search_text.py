"""Text that only the site's search sees. It is added before a page is indexed, and removed before it is written."""

import re
from html import escape, unescape

from ..pages.fields import FORMAT_KEYS

_MARK = 'class="wikibrain-search-only"'
_ADDED = re.compile(rf"<(h1|p|span) {_MARK}>[^<]*</\1>")
_HEADING_OR_KEY = re.compile(r"(<(h[1-6]|dt)\b[^>]*>)(.*?)(</\2>)", re.S)
_TAG = re.compile(r"<[^<>]*>")
# Search splits only at spaces and hyphens, so DATABASE:MIGRATIONS and MAX_RETRIES would each be one word.
_JOINED_WORDS = re.compile(r"[^\W_]+(?:[:_/]+[^\W_]+)+")


def add_search_text(html: str, title: str, status: str) -> str:
    """Add the words of each heading and key, and to each section the status of a page that is not current."""
    label = "" if status == "current" else status

    def extend(found: re.Match[str]) -> str:
        opening, tag, inner, closing = found.groups()
        joined = " ".join(_JOINED_WORDS.findall(unescape(_TAG.sub("", inner))))
        words = re.sub("[:_/]+", " ", joined).lower()
        if tag == "dt":
            words = "" if joined in FORMAT_KEYS else words
            return opening + inner + _search_only("span", words and f" {words} ") + closing
        # The stock theme takes a section's title from the table of contents, so its text says it too.
        text = " ".join(filter(None, [label and f"{label.capitalize()}.", words]))
        return opening + inner + _search_only("span", label and f" ({label})") + closing + _search_only("p", text)

    heading = _search_only("h1", unescape(title)) if label and "<h1" not in html else ""
    return heading + _HEADING_OR_KEY.sub(extend, html)


def remove_search_text(html: str) -> str:
    return _ADDED.sub("", html)


def _search_only(tag: str, text: str) -> str:
    return f"<{tag} {_MARK}>{escape(text)}</{tag}>" if text else ""
