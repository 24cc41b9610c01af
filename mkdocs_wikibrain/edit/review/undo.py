"""Reading the journal: a page's prior versions, and undoing the last operation."""

import datetime
from collections.abc import Iterator

from msgspec import Struct

from ...errors import ConflictError, ForbiddenError, NotFoundError
from ...state.journal import STATE, Entry, Journal, sha256_of
from ...wiki.layout import MARKDOWN_SUFFIXES, name_of
from ..changeset import Changeset, LogLine


class Version(Struct, frozen=True):
    """A page as it was before an operation."""

    number: int
    time: datetime.datetime
    operation: str
    actor: str
    path: str
    text: str


def _find_changes_to(journal: Journal, path: str) -> Iterator[tuple[int, Entry, int]]:
    """Newest first, and following the page back through its moves."""
    for number, entry in journal.entries():
        path = entry.moves.get(path, path)
        yield from ((number, entry, index) for index, change in enumerate(entry.files) if change.path == path)


def earlier_paths(journal: Journal, path: str) -> list[str]:
    return list(
        dict.fromkeys([path, *(entry.files[index].path for _, entry, index in _find_changes_to(journal, path))])
    )


def prior_versions(journal: Journal, path: str) -> list[Version]:
    return [
        Version(
            number,
            entry.time,
            entry.operation,
            entry.actor,
            entry.files[index].path,
            data.decode("utf-8-sig", "replace"),
        )
        for number, entry, index in _find_changes_to(journal, path)
        if (data := journal.prior_version(number, index)) is not None
    ]


def stage_undo(changes: Changeset, journal: Journal) -> int:
    """Stage the reverse of the last operation that has not been undone, and return its number."""
    number, entry = _find_last_undoable(journal)
    actor, wiki = changes.actor, changes.before
    files = [(index, change) for index, change in enumerate(entry.files) if not change.is_log]
    is_own = entry.actor == actor.label and all(actor.sees(wiki, each.path) for _, each in files)
    if actor.scope and not (is_own and entry.client in (None, actor.client)):
        raise ForbiddenError("the last operation was someone else's; a person at the wiki's folder can undo it")
    if entry.purges:
        raise ConflictError("the last operation was a purge, which cannot be undone")
    for index, change in files:
        data = journal.prior_version(number, index)
        if sha256_of(data) != change.before:
            raise ConflictError(f"the journal no longer has the prior version of {change.path}")
        if name_of(change.path) in wiki.project.preset.record_names and None in (change.before, change.after):
            # A node's record is created, moved or removed with the node, even if it has grown since.
            moved_to = next((new for new, old in entry.moves.items() if old == change.path), None)
            data = (moved_to and journal.current(moved_to)) or data
        elif sha256_of(journal.current(change.path)) != change.after:
            raise ConflictError(f"{change.path} has changed since the {entry.operation}, so that cannot be undone")
        if change.path.startswith((STATE, "../")) or not change.path.endswith(MARKDOWN_SUFFIXES):
            changes.others[change.path] = data
        else:
            changes.put_data(change.path, data)
            changes.targets.append(change.path)
    # First the page that the operation was about, at the path that it has again.
    changes.targets.sort(key=lambda path: (path not in entry.targets, changes.files[path] is None))
    changes.moves |= entry.moves
    changes.log.append(LogLine(entry.client, "undo", f"{entry.operation} {entry.details}", entry.targets))
    return number


def _find_last_undoable(journal: Journal) -> tuple[int, Entry]:
    undone = set()
    for number, entry in journal.entries():
        if entry.undoes is not None:
            undone.add(entry.undoes)
        elif number not in undone:
            return number, entry
    raise NotFoundError("there is no operation to undo")
