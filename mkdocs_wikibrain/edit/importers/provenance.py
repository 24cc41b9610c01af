"""The `imported` key, by which a later import finds a page and tells which side has changed."""

import hashlib
import re
from typing import NamedTuple

from ...pages.meta.frontmatter import read_frontmatter
from ...wiki.wiki import Wiki
from ..text.frontmatter import remove_key, set_key
from ..text.index_page import find_listing
from .model import SourceFile
from .source_tree import SourceTree

KEY = "imported"
# Confirming or approving a page is no edit, and neither is listing a page in it.
_REVIEW_KEYS = ("last_confirmed", "explored")
_LISTING_HEADING = re.compile(r"\n*(?:^## (?:more[ _])?pages\n+)?\Z", re.I | re.M)


class Provenance(NamedTuple):
    page: str
    source: str
    repository: str
    source_hash: str
    page_hash: str

    @property
    def path(self) -> str:
        """From the source's root."""
        return self.source.partition("/")[2]

    def is_from(self, tree: SourceTree) -> bool:
        if self.repository and tree.first_commit:
            return self.repository == tree.first_commit
        return self.source.partition("/")[0] == tree.name


def read_provenance(wiki: Wiki, client: str | None) -> list[Provenance]:
    """Of the imported pages that a page of this client, or a shared one, may link to."""
    found = []
    for path in wiki.pages:
        place = wiki.place(path)
        if place.client in (None, client) and f"\n{KEY}:" in (text := wiki.store.text(path)):
            value = read_frontmatter(text).values.get(KEY)
            if value and isinstance(fields := value.plain(), dict) and "from" in fields:
                names = ("from", "repository", "source_hash", "page_hash")
                found.append(Provenance(path, *(str(fields.get(name) or "") for name in names)))
    return found


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def hash_page(text: str) -> str:
    text = _split_listing(text)[0]
    for key in (KEY, *_REVIEW_KEYS):
        text = remove_key(text, key)
    return hash_text(text.rstrip("\n"))


def with_provenance(text: str, source: SourceFile) -> str:
    fields = {
        "from": source.label,
        "repository": source.tree.first_commit,
        "source_hash": hash_text(source.text),
        "page_hash": hash_page(text),
    }
    return set_key(text, KEY, {key: value for key, value in fields.items() if value})


def keep_reviews(text: str, old: str) -> str:
    """A page's new text, with the day on which its old one was last confirmed."""
    confirmed = read_frontmatter(old).values.get("last_confirmed")
    return set_key(text, "last_confirmed", confirmed.portable(old)) if confirmed and confirmed.data else text


def keep_listing(text: str, other: str) -> str:
    """A page's text, with the list of pages that another version of it has."""
    (rest, own), listing = _split_listing(text), _split_listing(other)[1]
    return f"{rest.rstrip()}{listing}\n" if listing not in ("", own) else text


def _split_listing(text: str) -> tuple[str, str]:
    if not (block := find_listing(text)):
        return text, ""
    heading = _LISTING_HEADING.search(text, max(0, block.start() - 40), block.start())
    start = heading.start() if heading else block.start()
    return text[:start] + text[block.end() :], text[start : block.end()]
