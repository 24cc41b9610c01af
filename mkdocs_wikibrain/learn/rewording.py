"""Proposing new words for part of a page, and leaving the rest as its authors wrote it."""

from ..edit.operations.model import Update
from ..pages.safety.redaction import redact
from ..wiki.wiki import Wiki


def reword(wiki: Wiki, path: str, body: str) -> Update:
    """An update with a merge base.

    The proposal and its base are redacted alike, so the merge keeps the contact details that the page already has.
    """
    return Update(path, body, base=wiki.store.text(path))


def can_reword(text: str, start: int, end: int) -> bool:
    """False if contact details are on or next to the changed lines, where `reword`'s merge would conflict."""
    around = [*text[:start].split("\n")[-2:], text[start:end], *text[end:].split("\n")[:2]]
    return not redact("\n".join(around), contact_details=True)[1]
