"""From operations to a changeset. Nothing here writes to the disk."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from ..errors import WikibrainError
from ..pages.meta.confidence_history import read_history
from ..pages.parse import Document
from ..pages.safety.redaction import redact
from ..pages.text import MAX_PAGE_BYTES, normalise_line_ends
from ..wiki.metrics.confidence import base_confidence
from .changeset import Changeset
from .checks import carry_baseline
from .conversion import check_conversion
from .fixes.respelling import respell_new_lines
from .operations import add, extend, model, move, purge, retire, update
from .operations.model import Operation
from .operations.placement import check_no_symlink
from .review.removals import describe_removals
from .text import links
from .text.compiled_page import keep_sections
from .text.confidence import add_to_history
from .text.derived import update_derived_text
from .text.frontmatter import add_to_list
from .text.index_page import list_page

T = TypeVar("T")

# Each stages its operation, and returns it with every name resolved to a path, as a proposal stores it.
_HANDLERS: dict[type, Callable[[Changeset, Any], Operation]] = {
    model.Add: add.add,
    model.Ingest: add.add,
    model.Extend: extend.extend,
    model.Keep: extend.keep,
    model.Crosslink: extend.crosslink,
    model.Unlist: extend.unlist,
    model.Update: update.update,
    model.Confirm: update.confirm,
    model.Dispute: update.dispute,
    model.Approve: update.approve,
    model.Rebrand: update.rebrand,
    model.Move: move.move,
    model.Deprecate: retire.deprecate,
    model.Delete: retire.deprecate,
    model.Supersede: retire.supersede,
    model.Purge: purge.purge,
}
# Fields that only refer to existing content. They add no text, so they are not redacted.
_REFERENCE_FIELDS = ("page", "by", "expected_hash", "client", "replace")


def sanitize(value: T, contact_details: bool, kinds: list[str], eager: bool = False) -> T:
    """Normalise and redact all the text in a value. The kind of each redaction is added to `kinds`."""
    result: Any = value
    if isinstance(value, model.Keep):
        # A source is not held to the size of a page.
        text, found = redact(value.text, contact_details, eager=eager)
        result = model.Keep(value.path, text)
        kinds += found
    elif isinstance(value, str):
        if len(value) > MAX_PAGE_BYTES:
            raise WikibrainError("the content is past the limit of 2 MB for a page; split it")
        text = normalise_line_ends(value.encode(errors="replace").decode()).removeprefix("\ufeff").replace("\0", "")
        result, found = redact(text, contact_details, eager=eager)
        kinds += found
    elif isinstance(value, tuple | list):
        result = tuple(sanitize(item, contact_details, kinds, eager) for item in value)
    elif isinstance(value, msgspec.Struct):
        fields = {name: item for name, item in msgspec.structs.asdict(value).items() if name not in _REFERENCE_FIELDS}
        result = msgspec.structs.replace(
            value, **{name: sanitize(item, contact_details, kinds, eager) for name, item in fields.items()}
        )
    return result  # type: ignore[no-any-return]


def stage(changes: Changeset, wanted: Iterable[Operation]) -> list[Operation]:
    return [_HANDLERS[type(operation)](changes, operation) for operation in wanted]


def complete(changes: Changeset) -> None:
    """Stage what follows from any operation: warnings, derived text, index entries and link updates."""
    if changes.actor.is_agent:
        respell_new_lines(changes)
    edited = [path for path in changes.targets if path in changes.wiki.pages and path in changes.before.pages]
    for path in edited:
        keep_sections(changes, path)
        check_conversion(changes, path)
        _record_confidence(changes, path)
        changes.warnings += describe_removals(changes, path)
    # Moves have fixed their own links.
    if not changes.moves:
        links.keep_links(changes, changes.before, {})
    update_derived_text(changes, list(changes.files))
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


def _record_confidence(changes: Changeset, path: str) -> None:
    before, after = changes.before, changes.wiki
    old, new = base_confidence(before.files[path].meta), base_confidence(after.files[path].meta)
    if new is not None and new != old and not changes.obstacle(path):
        text = changes.text(path)
        if history := read_history(Document(text)):
            # The page keeps its history in its body, where the operation may have added this change already.
            if not any((each.date, each.confidence) == (str(after.today), new) for each in history.entries):
                changes.put(path, add_to_history(text, after.today, old, new) or text)
            return
        is_first = old is not None and "confidence_history" not in text
        earlier = [{"date": before.freshness.updated(path) or before.today, "base": old}] if is_first else []
        changes.put(path, add_to_list(text, "confidence_history", [*earlier, {"date": after.today, "base": new}]))
