"""Warnings about what a change takes out of a page, which its author may not have meant."""

import re
from collections import Counter
from collections.abc import Iterator

from ...pages.parse import Document
from ...pages.text import CJK, first_few, one_line
from ..changeset import Changeset
from ..text.definitions import read_definitions

_WORD = re.compile(rf"[{CJK}]|[^\W{CJK}]+")
# Rewording a page of a sentence or two is no loss.
_FEW_WORDS = 15


def describe_removals(changes: Changeset, path: str) -> Iterator[str]:
    if path not in changes.files or not changes.before.files[path].readable or not changes.wiki.files[path].readable:
        return
    # As the author may read them, since a warning quotes headings.
    texts = (changes.before.store.text(path), changes.text(path))
    old, new = (Document(changes.actor.redact_page(changes.before, path, text)) for text in texts)
    before, after = (Counter(_WORD.findall(each.body.casefold())) for each in (old, new))
    gone, total = (before - after).total(), before.total()
    lost = Counter(each.text for each in old.headings[1:]) - Counter(each.text for each in new.headings)
    sections = (
        first_few([f'"{one_line(name, 60)}"' for name in lost], 5) if len(new.headings) < len(old.headings) else ""
    )
    if gone >= _FEW_WORDS and 2 * gone > total:
        among = f", with the sections {sections}" if sections else ""
        yield f"this removes most of {path}: {gone:,} of its {total:,} words ({100 * gone // total}%){among}"
    elif sections:
        yield f"this removes sections of {path}: {sections}"
    for note in read_definitions(new):
        if note.label.startswith("[^") and new.body.count(note.label) == 1 < old.body.count(note.label):
            yield f"nothing in {path} cites the footnote {one_line(note.label, 60)}, and the site still shows it"
