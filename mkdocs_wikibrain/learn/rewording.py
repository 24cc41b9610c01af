"""Proposing new words for part of a page, and leaving the rest as its authors wrote it."""

from ..edit.operations.model import Update
from ..pages.safety.redaction import redact
from ..wiki.wiki import Wiki


def reword(wiki: Wiki, path: str, body: str) -> Update:
    """All of a proposal is redacted. With a base that is redacted alike, the merge keeps the page's own addresses."""
    return Update(path, body, base=wiki.store.text(path))


def can_reword(text: str, start: int, end: int) -> bool:
    """That merge clashes if such an address is on a line that changes, or next to one."""
    around = [*text[:start].split("\n")[-2:], text[start:end], *text[end:].split("\n")[:2]]
    return not redact("\n".join(around), contact_details=True)[1]
