"""Telling an agent that its own change has broken a page's reference to the code."""

from collections.abc import Collection
from pathlib import Path

from ...errors import WikibrainError
from ...pages.text import one_line
from ...triggers.changes import Removals, file_key, word_key
from ...triggers.turn import Turn
from ...wiki.code import drift
from ...wiki.code.model import Impact
from ...wiki.wiki import Wiki
from ..index.citations import escape_citations

_MAX_LISTED = 8


def reference_keys(wiki: Wiki) -> list[str]:
    """A change that removes none of these breaks no page."""
    keys = set()
    for path in wiki.live if wiki.project.known_notes is None else ():
        for each in drift.references(wiki, path):
            # `config.load` could be a file or a function.
            keys |= {file_key(each.name), "" if each.kind == "path" else word_key(each.name)}
    return sorted(keys - {""})


def find_breaks(wiki: Wiki, turn: Turn) -> list[Impact]:
    if not turn.changes or wiki.project.known_notes is not None:
        return []
    files = [Path(file) for file in Removals(turn.root, turn.changes, turn.base).files]
    try:
        impacts = drift.find_impacts(wiki, None if turn.base == "HEAD" else turn.base, files) if files else []
    except WikibrainError:
        # One of the wiki's repositories has no such commit.
        return []
    return [each for each in impacts if each.breaks]


def key_of(impact: Impact) -> str:
    """It stays the same when the page's lines move."""
    return f"{impact.path}\0{impact.reference.text}"


def format_breaks(impacts: Collection[Impact]) -> str:
    """It states facts, because text that reads as a command can trip a host's defences against prompt injection."""
    lines = list(dict.fromkeys(one_line(f"- {each.path}:{each.line}: {each.note}", 400) for each in impacts))
    if len(lines) > _MAX_LISTED:
        lines[_MAX_LISTED:] = [f"- {len(lines) - _MAX_LISTED} more, which `wikibrain affected` lists"]
    opening = "From the wiki: this change leaves these pages out of date."
    closing = "If the change stays, the pages need an update, which `wikibrain update` or wiki_update can propose."
    return escape_citations("\n".join([opening, *lines, closing]) + "\n\n")
