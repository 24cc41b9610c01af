"""Telling an agent that its own change has broken a page's reference to the code."""

from collections.abc import Collection
from pathlib import Path

from ...errors import WikibrainError
from ...pages.text import one_line
from ...state.cache import read_cache, write_cache
from ...triggers.changes import Removals, file_key, word_key
from ...triggers.turn import Turn
from ...wiki.code import drift
from ...wiki.code.model import Impact
from ...wiki.scope import cache_key
from ...wiki.wiki import Wiki
from ..index.citations import escape_citations

_MAX_LISTED = 8
# Below this many pages, reading their references again is quicker than writing the cache.
_WORTH_SAVING = 5
# A page's hash, and its keys.
_PageKeys = tuple[str, tuple[str, ...]]


def reference_keys(wiki: Wiki) -> list[str]:
    """A change that removes none of these breaks no page. Cached, since finding them unpacks each page's body."""
    if wiki.project.known_notes is not None:
        return []
    # Which links lead to code depends on where the repository is.
    setting = repr((wiki.resolver.repository.root, wiki.project.root, wiki.project.site.is_mkdocs))
    cache_file = wiki.project.cache_dir / f"reference-keys-{cache_key(wiki.scope)}"
    cached = read_cache(cache_file, tuple[str, dict[str, _PageKeys]])
    known: dict[str, _PageKeys] = cached[1] if cached and cached[0] == setting else {}
    changed = [path for path, page in wiki.live.items() if path not in known or known[path][0] != page.sha256]
    known |= {path: (wiki.files[path].sha256, _list_keys(wiki, path)) for path in changed}
    if len(changed) >= _WORTH_SAVING:
        write_cache(cache_file, (setting, {path: known[path] for path in wiki.live}))
    return sorted({key for path in wiki.live for key in known[path][1]} - {""})


def _list_keys(wiki: Wiki, path: str) -> tuple[str, ...]:
    from ...wiki.code.mentions import references

    found = references(wiki, path)
    # `config.load` could be a file or a function.
    return tuple(
        {file_key(each.name) for each in found} | {word_key(each.name) for each in found if each.kind != "path"}
    )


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
