"""The sources that a page's frontmatter cites, as a reader can follow them."""

import re

from ...pages.meta.frontmatter import Value, read_frontmatter
from ...pages.text import one_line
from .view import View

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\]\((https?://[^\s()]+)\)")
_MAX_LENGTH = 200


def cited_sources(view: View, path: str) -> list[tuple[str, str | None]]:
    """Each source's text, and its address if it is on the web or a page of this site."""
    if not view.wiki.files[path].meta.sources:
        return []
    text = view.publication.text(path)
    value = next((each for key, each in read_frontmatter(text).values.items() if key.lower() == "sources"), None)
    if value is None or (isinstance(value.data, str) and value.data.isdecimal()):
        return []
    items = value.data if isinstance(value.data, list) else [value]
    found = (source for item in items if item.data for source in _read_source(view, path, item))
    return [each for each in dict.fromkeys(found) if not view.publication.names_withheld_client(f"{each[0]} {each[1]}")]


def _read_source(view: View, path: str, item: Value) -> list[tuple[str, str | None]]:
    wiki = view.wiki
    pages = [
        target.path
        for link, target in wiki.links(path)
        if link.in_frontmatter and item.start <= link.start < item.end and target.path in wiki.pages
        if target.path and not target.problem
    ]
    if pages:
        return [(wiki.title(page), view.url(path, page)) for page in pages]
    parts = item.plain()
    text = ", ".join(
        map(str, parts.values() if isinstance(parts, dict) else parts if isinstance(parts, list) else [parts])
    )
    if links := _MARKDOWN_LINK.findall(text):
        return links
    address = _WEB_ADDRESS.search(text)
    return [(one_line(text, _MAX_LENGTH), address[0].rstrip(",") if address else None)]
