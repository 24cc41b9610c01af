"""Find and replace in a page: one exact match, or nothing is changed."""

import difflib
import re

from ...errors import ConflictError, NotFoundError, WikibrainError
from ...pages.parse import Document
from ...pages.text import first_few, one_line
from ...wiki.text.sections import find_section
from ..changeset import Changeset
from .body import unclosed_line


def replace_once(changes: Changeset, path: str, old: str, new: str, section: str | None) -> str:
    if not old:
        raise WikibrainError("the text to replace is empty; to replace the whole body, leave it out")
    text = changes.text(path)
    shown = changes.actor.redact_page(changes.wiki, path, text)
    # Search the visible text first, so that no error reveals anything about the withheld text.
    at = _find_unique_match(changes, path, shown, old, section)
    if shown != text:
        try:
            at = _find_unique_match(changes, path, text, old, section)
        except WikibrainError:
            raise ConflictError(f"part of {path} is withheld from this writer; choose other text to replace") from None
    result = text[:at] + new + text[at + len(old) :]
    if (line := unclosed_line(Document(result).body)) and not unclosed_line(Document(text).body):
        raise WikibrainError(f"this would leave a code fence or comment open, at line {line} of the body of {path}")
    return result


def _find_unique_match(changes: Changeset, path: str, text: str, old: str, section: str | None) -> int:
    document = Document(text)
    if section:
        _, start, end, _ = find_section(changes.wiki, path, document, section)
    else:
        # The frontmatter's summary may repeat the body, so the frontmatter counts only if the body has no match.
        start, end = document.frontmatter.body_start * (old in document.body), len(text)
    where = f'section "{one_line(section, 100)}" of {path}' if section else path
    # A lookahead, since matches may overlap.
    found = [each.start() for each in re.compile(f"(?={re.escape(old)})").finditer(text, start, end)]
    if not found:
        hint = _suggest_line(document, old)
        raise NotFoundError(f"the text to replace has 0 matches in {where}, and needs exactly 1{hint}")
    if len(found) > 1:
        lines = first_few([str(line) for line in dict.fromkeys(map(document.lines.line_at, found))], 10)
        raise ConflictError(
            f"the text to replace has {len(found)} matches in {where} (lines: {lines}), and needs exactly 1; "
            "give more of the text around it"
        )
    return found[0]


def _suggest_line(document: Document, old: str) -> str:
    lines = [line[:200] for line in document.text.split("\n")[:5000]]
    near = difflib.get_close_matches(old.strip().partition("\n")[0][:200], lines, 1)
    return f'; the nearest is line {lines.index(near[0]) + 1}: "{one_line(near[0])}"' if near else ""
