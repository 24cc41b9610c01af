"""Titles and summaries are listed for agents, so they hold only what a reader of the page sees."""

import re
from typing import Any

from ..document import Document
from ..safety.hidden import visible_line, visible_text
from ..text import splice, without_invisible
from .metadata import read_metadata

_EMPTY_ANCHOR = re.compile(r'<a (?:name|id)="[\w.-]*"></a>')
_PLAIN_TOP = re.compile(r"(?>(?:[A-Za-z]|!?\[)[^\n$\\]*+\n| *+\n)*+# [^\n$\\]*+\n")


def keep_visible_names(document: Document, meta: dict[str, Any], meta_lines: dict[str, int]) -> None:
    text, starts, body_start = document.text, document.lines.starts, document.frontmatter.body_start
    for field in ("title", "summary"):
        if not meta.get(field):
            continue
        if starts[(line := meta_lines[field]) - 1] < body_start:
            meta[field] = visible_line(meta[field])
            continue
        # Many sites put an empty anchor in every title. It hides nothing, and is not worth a second parse.
        above = _EMPTY_ANCHOR.sub("", text[body_start : starts[min(line + 1, len(starts) - 1)]])
        may_hide = any(mark in above for mark in ("<", "%%", "{", "&"))
        if document.conflicts or (may_hide and not (field == "title" and _has_plain_title(document))):
            seen = Document(visible_text(text, document.structure))
            title = seen.title.text if seen.title else ""
            header = read_metadata({}, seen.header.values, seen.lines)[0]
            meta[field] = title if field == "title" else header.get(field, "")
        meta[field] = without_invisible(meta[field])


def _has_plain_title(document: Document) -> bool:
    """Whether only Obsidian's comments and plain paragraphs come before the title, so that nothing can hide it."""
    text, title, body_start = document.text, document.headings[0], document.structure.body_start
    top = text[: title.end]
    if "{" in text or "<" in top or not top.isascii() or document.invisible:
        return False
    comments = [(start, end, "") for start, end in document.structure.comments if end < title.start]
    seen = splice(top, comments)[body_start:]
    return "%%" not in seen and "]:" not in seen and bool(_PLAIN_TOP.fullmatch(seen))
