"""The raw copy behind an ingested source's page. A search for any of its words finds that page."""

import io
import re
from collections.abc import Iterable
from itertools import islice

from ...errors import NotFoundError
from ...pages.text import MAX_PAGE_BYTES, normalise_line_ends
from ...wiki.wiki import Wiki

_MATCHES_FOR_TERM = 200
# How far from a word its sentence is looked for.
_REACH = 400
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*(?:\n|(?=[-*#|]))")


def read_raw_source(wiki: Wiki, path: str) -> tuple[int, str]:
    """The line of a source's page that cites its raw copy, and that copy's text. Empty for any other page."""
    # Other pages cite the copy too, but each is about only a part of it.
    for link, target in wiki.links(path) if "/sources/" in f"/{path}" else ():
        if target.path and not target.problem and wiki.place(target.path).raw:
            from ...pages.safety.hidden import visible_text
            from ...pages.safety.secrets import redact_secrets

            try:
                data = wiki.store.data(target.path) if target.path.endswith((".md", ".txt")) else b""
            except NotFoundError:
                continue
            text = normalise_line_ends(data.decode("utf-8-sig", "replace"))
            return link.line, redact_secrets(visible_text(text))[0] if len(data) <= MAX_PAGE_BYTES else text
    return 0, ""


def read_raw_words(wiki: Wiki, path: str) -> str:
    """Each word once, which is far less to analyse than a source of many megabytes."""
    text, words = read_raw_source(wiki, path)[1], dict[str, None]()
    for line in io.StringIO(text):
        words.update(dict.fromkeys(line.split()))
    return " ".join(words)


def find_raw_lines(text: str, terms: Iterable[str]) -> list[str]:
    """The sentences that may hold these terms. A stem's last letter may not be the word's, so it is left off."""
    found: dict[str, None] = {}
    for term in terms:
        start = re.compile(re.escape(term[:-1] if len(term) > 3 else term), re.I)
        for match in islice(start.finditer(text), _MATCHES_FOR_TERM):
            before = _SENTENCE_END.split(text[max(0, match.start() - _REACH) : match.start()])[-1]
            found[before + _SENTENCE_END.split(text[match.start() : match.end() + _REACH])[0]] = None
    return list(found)
