"""From operations to a changeset. Nothing here writes to the disk."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from ..errors import WikibrainError
from ..pages.redaction import redact
from ..pages.text import MAX_PAGE_BYTES, normalise_line_ends
from ..wiki.trust import base_confidence
from . import content, creation, filing, operations, purging, relink, retirement
from .changeset import Changeset
from .checks import carry_baseline
from .compiled import keep_sections
from .derived import follow_sources
from .listing import list_page
from .losses import losses
from .metadata import add_to_list
from .naming import check_no_symlink
from .operations import Operation

T = TypeVar("T")

# Each stages its operation, and returns it with every name resolved to a path, as a proposal stores it.
_HANDLERS: dict[type, Callable[[Changeset, Any], Operation]] = {
    operations.Add: creation.add,
    operations.Ingest: creation.add,
    operations.Extend: filing.extend,
    operations.Keep: filing.keep,
    operations.Crosslink: filing.crosslink,
    operations.Unlist: filing.unlist,
    operations.Update: content.update,
    operations.Confirm: content.confirm,
    operations.Approve: content.approve,
    operations.Rebrand: content.rebrand,
    operations.Move: retirement.move,
    operations.Deprecate: retirement.deprecate,
    operations.Delete: retirement.deprecate,
    operations.Supersede: retirement.supersede,
    operations.Purge: purging.purge,
}
# These name what is in the wiki already, and bring nothing into it.
_NAMES = ("page", "by", "expected_hash", "client", "replace")


def cleaned(value: T, contact_details: bool, kinds: list[str], eager: bool = False) -> T:
    """All the text in a value as it may be stored. What is taken out is added to `kinds`."""
    result: Any = value
    if isinstance(value, operations.Keep):
        # A source is not held to the size of a page.
        text, found = redact(value.text, contact_details, eager=eager)
        result = operations.Keep(value.path, text)
        kinds += found
    elif isinstance(value, str):
        if len(value) > MAX_PAGE_BYTES:
            raise WikibrainError("the content is past the limit of 2 MB for a page; split it")
        text = normalise_line_ends(value.encode(errors="replace").decode()).removeprefix("\ufeff").replace("\0", "")
        result, found = redact(text, contact_details, eager=eager)
        kinds += found
    elif isinstance(value, tuple | list):
        result = tuple(cleaned(item, contact_details, kinds, eager) for item in value)
    elif isinstance(value, msgspec.Struct):
        fields = {name: item for name, item in msgspec.structs.asdict(value).items() if name not in _NAMES}
        result = msgspec.structs.replace(
            value, **{name: cleaned(item, contact_details, kinds, eager) for name, item in fields.items()}
        )
    return result  # type: ignore[no-any-return]


def stage(changes: Changeset, wanted: Iterable[Operation]) -> list[Operation]:
    return [_HANDLERS[type(operation)](changes, operation) for operation in wanted]


def complete(changes: Changeset) -> None:
    """What follows from any operation: warnings, derived text, indexes, and links that stay right."""
    edited = [path for path in changes.targets if path in changes.wiki.pages and path in changes.before.pages]
    for path in edited:
        keep_sections(changes, path)
        _note_confidence(changes, path)
        changes.warnings += losses(changes, path)
    # Moves have mended their own links.
    if not changes.moves:
        relink.keep_links(changes, changes.before, {})
    follow_sources(changes, list(changes.files))
    for path in changes.to_list:
        list_page(changes, path)
    if changes.moves:
        carry_baseline(changes)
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
