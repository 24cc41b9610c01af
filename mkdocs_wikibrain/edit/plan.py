"""From operations to a checked changeset. Nothing here touches the disk."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from ..errors import WikibrainError
from ..lint.finding import Finding
from ..lint.run import run_rules
from ..pages.redaction import redact
from ..pages.text import MAX_PAGE_BYTES, normalise_line_ends
from ..settings.model import Level
from ..wiki.trust import base_confidence
from . import content, creation, operations, relink, retirement
from .actor import Actor
from .changeset import Changeset
from .compiled import keep_sections
from .listing import list_page, refresh_entry
from .metadata import add_to_list
from .naming import check_no_symlink
from .operations import Operation

T = TypeVar("T")

# Each stages its operation, and returns it with every name resolved to a path, as a proposal stores it.
_HANDLERS: dict[type, Callable[[Changeset, Any], Operation]] = {
    operations.Add: creation.add,
    operations.Ingest: creation.add,
    operations.Update: content.update,
    operations.Confirm: content.confirm,
    operations.Approve: content.approve,
    operations.Rebrand: content.rebrand,
    operations.Move: retirement.move,
    operations.Deprecate: retirement.deprecate,
    operations.Delete: retirement.deprecate,
    operations.Supersede: retirement.supersede,
    operations.Purge: retirement.purge,
}
_LEVELS: tuple[Level, ...] = ("error", "warning")
# These name what is in the wiki already, and bring nothing into it.
_NAMES = ("page", "by", "expected_hash", "client")


def cleaned(value: T, contact_details: bool, kinds: list[str]) -> T:
    """All the text in a value as it may be stored. What is taken out is added to `kinds`."""
    result: Any = value
    if isinstance(value, str):
        if len(value) > MAX_PAGE_BYTES:
            raise WikibrainError("the content is past the limit of 2 MB for a page; split it")
        text = normalise_line_ends(value.encode(errors="replace").decode()).removeprefix("\ufeff").replace("\0", "")
        result, found = redact(text, contact_details)
        kinds += found
    elif isinstance(value, tuple | list):
        result = tuple(cleaned(item, contact_details, kinds) for item in value)
    elif isinstance(value, msgspec.Struct):
        fields = {name: item for name, item in msgspec.structs.asdict(value).items() if name not in _NAMES}
        result = msgspec.structs.replace(
            value, **{name: cleaned(item, contact_details, kinds) for name, item in fields.items()}
        )
    return result  # type: ignore[no-any-return]


def stage(changes: Changeset, wanted: Iterable[Operation]) -> list[Operation]:
    return [_HANDLERS[type(operation)](changes, operation) for operation in wanted]


def complete(changes: Changeset) -> None:
    """What follows from any operation: confidence histories, indexes, and links that stay right."""
    edited = [path for path in changes.targets if path in changes.wiki.pages and path in changes.before.pages]
    for path in edited:
        keep_sections(changes, path)
        _note_confidence(changes, path)
    # Moves have mended their own links.
    if not changes.moves:
        relink.keep_links(changes, changes.before, {})
    for path in changes.to_list:
        list_page(changes, path)
    for path in edited:
        old, new = changes.before.files[path].meta, changes.wiki.files[path].meta
        if (old.title, old.summary) != (new.title, new.summary):
            refresh_entry(changes, path)
    for path in changes.files:
        try:
            check_no_symlink(changes.before, path)
        except WikibrainError:
            if changes.actor.sees(changes.before, path):
                raise
            raise WikibrainError(
                "a page outside this scope cannot be written; ask a person to make this change"
            ) from None


def _note_confidence(changes: Changeset, path: str) -> None:
    before, after = changes.before, changes.wiki
    old, new = base_confidence(before.files[path].meta), base_confidence(after.files[path].meta)
    if new is not None and new != old and not changes.obstacle(path):
        text = changes.text(path)
        is_first = old is not None and "confidence_history" not in text
        earlier = [{"date": before.updated(path) or before.today, "base": old}] if is_first else []
        changes.put(path, add_to_list(text, "confidence_history", [*earlier, {"date": after.today, "base": new}]))


def new_findings(changes: Changeset, reader: Actor) -> list[Finding]:
    """The errors that the change brings anywhere, and the warnings that it brings to the pages that it writes."""
    before, after = changes.before, changes.wiki
    found = [*run_rules(after, levels=_LEVELS[:1]), *run_rules(after, changes.files, levels=_LEVELS[1:])]
    origins = {new: old for old, new in changes.moves.items()}

    def key(path: str, finding: Finding, about: str) -> tuple[str, str, str]:
        # A moved page's links are spelled anew, and a cycle's message names the page.
        is_reworded = path in changes.moves or (changes.moves and finding.rule == "circular-dependency")
        return path, finding.rule, "" if is_reworded else about

    known: Counter[tuple[str, str, str]] = Counter()
    for level in _LEVELS:
        paths = {origins.get(each.path, each.path) for each, _ in found if each.severity == level}
        if paths:
            known.update(key(each.path, each, about) for each, about in run_rules(before, paths, levels=(level,)))
    new = []
    for finding, about in found:
        known[seen := key(origins.get(finding.path, finding.path), finding, about)] -= 1
        if known[seen] < 0:
            new.append(finding)
    return _as_seen_by(reader, changes, new)


def _as_seen_by(reader: Actor, changes: Changeset, findings: list[Finding]) -> list[Finding]:
    """A scoped writer is told what a lint of its scope would tell, so a link to another client is just broken."""
    if reader.scope is None or not findings:
        return findings
    view = reader.view(changes.wiki)
    places = {(each.path, each.line, each.severity) for each in findings}
    paths = {path for path, _, _ in places if path in view.files}
    seen = [
        each
        for each, _ in run_rules(view, paths, levels=("error", "warning"))
        if (each.path, each.line, each.severity) in places
    ]
    if any(each.severity == "error" for each in findings) and not any(each.severity == "error" for each in seen):
        seen.append(
            Finding(
                "client-leak",
                "error",
                changes.targets[0],
                1,
                "this affects pages outside the writer's scope; ask a person",
            )
        )
    return seen
