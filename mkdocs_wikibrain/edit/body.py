"""Putting text into a page's body: at its end, or in place of a part of it."""

import re

from ..errors import NotFoundError
from ..pages.fields import capitals
from ..pages.parse import Document
from ..pages.text import escape_markdown
from ..wiki.names import loose
from ..wiki.sections import find_section
from ..wiki.wiki import Wiki
from .listing import listing_in

# What a section that a page must have says while it has nothing to say.
EMPTY = "None recorded yet."


def heading(wiki: Wiki, words: str, level: int = 2) -> str:
    """In the style of the wiki's preset."""
    return f"{'#' * level} {capitals(words) if wiki.project.preset.agentic_format else escape_markdown(words)}"


def has_title(content: Document) -> bool:
    first = content.headings[0] if content.headings else None
    return bool(first and first.level == 1 and not content.text[content.frontmatter.body_start : first.start].strip())


def trimmed(text: str) -> str:
    return text.lstrip("\n").rstrip()


def edited(wiki: Wiki, path: str, text: str, content: Document, section: str | None, append: bool) -> str:
    document, new = Document(text), trimmed(content.body)
    if not new:
        return text
    if not section and append:
        return extended(wiki, path, text, without_title(content))
    start, end = document.frontmatter.body_start, len(text)
    if section:
        own_heading = content.headings[0] if content.headings and new.startswith("#") else None
        try:
            found = find_section(wiki, path, document, section)
        except NotFoundError:
            if not append:
                raise
            return extended(wiki, path, text, new if own_heading else f"{heading(wiki, section.lstrip('# '))}\n\n{new}")
        start, end = found.heading.end, found.end
        if own_heading and loose(own_heading.text) == loose(found.heading.text):
            new = trimmed(content.text[own_heading.end :])
    elif document.headings and document.headings[0].level == 1 and not has_title(content):
        start = document.headings[0].end
    return _added_to(text, start, end, new) if append else _replaced(text, start, end, new)


def without_title(content: Document) -> str:
    return trimmed(content.text[content.headings[0].end :] if has_title(content) else content.body)


def _replaced(text: str, start: int, end: int, new: str) -> str:
    old, top = text[start:end], text[:start]
    # The list of the folder's pages is not the writer's to lose.
    if (listing := listing_in(old)) and not listing_in(new):
        new += f"\n\n{listing[0]}"
    above = old[: len(old) - len(old.lstrip("\n"))] if old.strip() else "\n" * bool(top)
    below = old[len(old.rstrip("\n")) :] if old.strip() else "\n" * (1 + (end < len(text)))
    return top + "\n" * (bool(top) and not top.endswith("\n")) + above + new + (below or "\n") + text[end:]


def _added_to(text: str, start: int, end: int, new: str) -> str:
    if not new:
        return text
    if text[start:end].strip() == EMPTY:
        return _replaced(text, start, end, new)
    top = appended(text[:end], new)
    return top + "\n" * (end < len(text) and not top.endswith("\n\n")) + text[end:]


def appended(text: str, addition: str) -> str:
    """After a blank line; but an item goes on with the list above it, and a row with its table."""
    top = text.rstrip("\n")
    continues = any(re.match(mark, top.rpartition("\n")[2]) and re.match(mark, addition) for mark in (r"[-*+] ", r"\|"))
    return top + ("\n" if continues else "\n\n" * bool(top)) + addition + (text[len(top) :] or "\n")


def extended(wiki: Wiki, path: str, text: str, addition: str) -> str:
    """At the page's end. A compiled page keeps its closing sections last, and each takes its part of the addition."""
    names = wiki.project.preset.generated_sections if wiki.is_generated(path) else ()
    for name in names:
        if (theirs := section_span(addition, name)) and (ours := section_span(text, name)):
            part = trimmed(addition[theirs[1] : theirs[2]])
            text = _added_to(text, ours[1], ours[2], "" if part in (EMPTY, trimmed(text[ours[1] : ours[2]])) else part)
            addition = trimmed(addition[: theirs[0]] + addition[theirs[2] :])
    end = min((span[0] for name in names if (span := section_span(text, name))), default=len(text))
    return _added_to(text, 0, end, addition)


def section_span(text: str, name: str) -> tuple[int, int, int] | None:
    """Where a section's heading starts, where its text does, and where it ends."""
    headings = Document(text).headings
    for index, found in enumerate(headings):
        if found.level > 1 and loose(found.text) == loose(name):
            end = next((each.start for each in headings[index + 1 :] if each.level <= found.level), len(text))
            return found.start, found.end, end
    return None
