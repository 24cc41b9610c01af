"""The fix for `merge-conflict`, in logs, reports and the generated parts of an index."""

import posixpath
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from ...pages.text import splice
from ...state.journal import STATE
from ...wiki.layout import folder_of, is_index
from ...wiki.wiki import Wiki
from ..changeset import Changeset, LogLine
from ..git.conflicts import resolve_index, resolve_json, resolve_record
from ..text.index_page import OPEN, format_entry
from .context import FixContext, Patch, PatchGroup


def resolve_conflicts(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    wiki = context.wiki
    for path in context.reported(rule):
        place, file = wiki.place(path), wiki.project.docs_dir / path
        if place.record and not place.raw and file.resolve() == file:
            edits = resolve_record(context.document(path).text)
            if patches := tuple(Patch(path, edit, rule, "kept the lines of both sides") for edit in edits):
                yield patches
    for path in context.pages_with(rule):
        if OPEN in (text := context.document(path).text) or is_index(path):
            edits = resolve_index(text, partial(_choose_entry, wiki, path))
            if patches := tuple(Patch(path, edit, rule, "merged the generated lines") for edit in edits):
                yield patches


def resolve_state_files(changes: Changeset, rule: str) -> None:
    """Resolve the conflicts in `.wikibrain/`, which the linter does not read."""
    folder, count = changes.before.project.state_dir, len(changes.others)
    kinds = ("pending", "accepted", "rejected", "learnings")
    for file in (*folder.glob("upkeep.json"), *(each for kind in kinds for each in folder.glob(f"{kind}/*.json"))):
        if "<<<<<<<" in (text := file.read_text(encoding="utf-8-sig", errors="replace")):
            # upkeep.json has a whole record on each line.
            edits = list(resolve_record(text) if '\n{"format":' in text else resolve_json(text))
            if edits:
                changes.others[STATE + file.relative_to(folder).as_posix()] = splice(text, edits).encode()
    if len(changes.others) > count:
        changes.log.append(LogLine(None, "fix", f"{len(changes.others) - count} {rule} in {STATE}"))


def _choose_entry(wiki: Wiki, index: str, target: str, lines: list[str]) -> str | None:
    """Without the common ancestor, the pages themselves tell which lines are current."""
    path = posixpath.normpath(posixpath.join(folder_of(index), unquote(target)))
    if path not in wiki.pages:
        # One side moved or removed the page.
        return "" if path.endswith(".md") else lines[0]
    if len(lines) == 1:
        return lines[0]
    return current if (current := format_entry(wiki, index, path)) in lines else None
