"""Wikilinks in text that is otherwise escaped. One stays a link only if it leads to a page of the scope."""

import re
from collections.abc import Iterator

from ..pages.text import one_line
from ..wiki.links.paths import markdown_link
from ..wiki.wiki import Wiki
from .escaping import as_text

# Code spans are matched too, so that a link inside one is passed over.
_LINK = re.compile(r"`[^`]+`|!?\[\[(?P<name>[^\[\]|#\n]+)(?P<anchor>#[^\[\]|\n]*)?(?:\|(?P<label>[^\[\]\n]*))?\]\]")
_IS_PLAIN = re.compile(r"\[\[[\w ./,'()+#|:-]+\]\]")
# Stands in for a link while the text around it is escaped.
_PLACEHOLDER = "WIKILINKPLACEHOLDER"


def without_links(text: str) -> str:
    """Each link becomes the words that it shows."""
    return _LINK.sub(lambda found: found["label"] or found["name"] or found[0], text)


def linked_pages(wiki: Wiki, source: str, text: str) -> Iterator[tuple[str, str | None]]:
    """Each name that is linked, and its page if it has a live one."""
    return ((found["name"], _find_page(wiki, source, found)) for found in _LINK.finditer(text) if found["name"])


def as_linked_text(wiki: Wiki, source: str, text: str) -> str:
    """Like `as_text`, for the page at `source`. An embed becomes a link, and a link to nowhere its words."""
    links: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if not found["name"] or not (page := _find_page(wiki, source, found)):
            return without_links(found[0])
        written = found[0].removeprefix("!")
        headings = {each.text.casefold() for each in wiki.files[page].body.headings}
        if found["anchor"] and found["anchor"][1:].strip().casefold() not in headings:
            written = written.replace(found["anchor"], "", 1)
        if not _IS_PLAIN.fullmatch(written):
            written = markdown_link(source, page, without_links(written))
        links.append(written)
        return _PLACEHOLDER

    escaped = as_text(_LINK.sub(set_aside, one_line(text).replace(_PLACEHOLDER, _PLACEHOLDER.lower())), limit=None)
    return re.sub(_PLACEHOLDER, lambda found: links.pop(0) if links else found[0], escaped)


def _find_page(wiki: Wiki, source: str, link: re.Match[str]) -> str | None:
    target = wiki.resolver.named(source, link["name"].strip())
    return target.path if not target.problem and target.path in wiki.live else None
