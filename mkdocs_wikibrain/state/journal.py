"""The journal: it makes a change to many files all or nothing, and keeps what each file was before.

A change is first staged in `journal/staging/`, which git ignores and so does not clean. Once that folder is renamed
`pending`, whoever comes next can finish the change. If someone has changed one of its files meanwhile, it is
reverted instead.
"""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import ConflictError, WikibrainError
from ..settings.project import Project
from .entry import ENTRY_NAME, STATE, Entry, FileChange, read_entry, sha256_of
from .files import read_if_present, sync_folder, write_atomically, write_record, write_synced
from .folder import state_folder
from .history import History, remove_versions, store_version
from .journal_status import JOURNAL, PENDING, RESUME
from .transaction import Transaction

__all__ = ["STATE", "Entry", "FileChange", "FileChangedError", "Journal", "sha256_of"]

_WAIT_SECONDS = 300
# In a change's folder once it is being reverted. It lists the files that were in the way.
_CONFLICTS = "conflicts"


class FileChangedError(ConflictError):
    """A file changed between planning and writing. Nothing was written, so the change can be planned again."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} was changed by someone else just now; nothing was written")
        self.path = path


class Journal:
    def __init__(self, project: Project, notices: list[str] | None = None) -> None:
        self._project = project
        self._folder = project.state_dir / JOURNAL
        self._staging, self._pending = self._folder / "staging", self._folder / PENDING
        self._set_aside = self._folder / "set-aside"
        # Names the change that was last set aside, until another is made.
        self._resume = self._folder / RESUME
        self._history = History(self._folder)
        # What recovery has set aside. Any reader may be shown these, so they name no page.
        self.notices = [] if notices is None else notices

    def file(self, path: str) -> Path:
        project = self._project
        return project.state_dir / path.removeprefix(STATE) if path.startswith(STATE) else project.docs_dir / path

    def path_of(self, file: Path) -> str:
        project = self._project
        if file.is_relative_to(project.state_dir):
            return STATE + file.relative_to(project.state_dir).as_posix()
        return Path(os.path.relpath(file, project.docs_dir)).as_posix()

    def current(self, path: str) -> bytes | None:
        return read_if_present(self.file(path))

    def entries(self) -> Iterator[tuple[int, Entry]]:
        """Newest first."""
        return self._history.entries()

    def prior_version(self, number: int, index: int) -> bytes | None:
        """What an entry's file at `index` was before it. None if there was none, or it has been purged."""
        return self._history.version(number, index)

    @contextlib.contextmanager
    def locked(self, seconds: float = _WAIT_SECONDS) -> Iterator[None]:
        """The one lock of all writers. Whoever takes it first recovers from a writer that died."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(state_folder(self._project) / "write.lock").acquire(seconds, poll_interval=0.01)
        except Timeout:
            raise ConflictError("another writer has held the wiki's lock for five minutes; try again") from None
        with lock:
            self._discard_staged()
            self._recover()
            yield

    def settle(self) -> None:
        """For readers: wait for, or finish, a change that is half made."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while os.path.exists(self._pending) or self._find_resumable():
            try:
                # A live writer finishes by itself, and may then keep the lock: so try only briefly, and look again.
                with self.locked(0.05):
                    pass
            except ConflictError:
                if time.monotonic() > deadline:
                    raise
            except OSError as error:
                raise _make_unfinished_error(error) from None

    def commit(self, entry: Entry, contents: Mapping[str, bytes | None]) -> None:
        """Under the lock. Each file of the entry must still be as its `before` says, or none is written."""
        try:
            self._stage(entry, contents)
        except BaseException:
            self._discard_staged()
            raise
        try:
            transaction = Transaction(self._pending, self.file)
            if not (conflicts := transaction.apply(contents)):
                return self._finish(transaction)
            left = self._revert(transaction, conflicts)
            # If editors overwrote all that we wrote, nothing of the change remains and it can be retried.
            if set(left) <= set(conflicts) and not any(self._pending.glob("*.by-hand")):
                os.rename(self._pending, self._staging)
                self._discard_staged()
                raise FileChangedError(conflicts[0])
            raise ConflictError(self._put_aside(entry, conflicts, left))
        except OSError as error:
            raise _make_unfinished_error(error) from None

    def _stage(self, entry: Entry, contents: Mapping[str, bytes | None]) -> None:
        self._staging.mkdir(parents=True)
        write_record(self._staging / ENTRY_NAME, entry)
        for index, change in enumerate(entry.files):
            old = self.current(change.path)
            if sha256_of(old) != change.before:
                raise FileChangedError(change.path)
            if old is not None and not change.is_log and change.path not in entry.purges:
                store_version(self._staging, index, old)
            if (new := contents[change.path]) is not None:
                write_synced(staged := self._staging / f"{index}.new", new)
                if old is not None:
                    with contextlib.suppress(FileNotFoundError):  # an editor is replacing it, which `apply` will find
                        shutil.copymode(self.file(change.path), staged)
            self._check_writable(self.file(change.path))
        sync_folder(self._staging)
        self._resume.unlink(missing_ok=True)
        os.rename(self._staging, self._pending)
        sync_folder(self._folder)

    def _check_writable(self, file: Path) -> None:
        """Check before staging ends. A later failure would leave a change that can be neither finished nor dropped."""
        folder = next(each for each in file.parents if os.path.lexists(each))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise WikibrainError(f"nothing was written: {self.path_of(folder)} is not a folder that can be written to")

    def _discard_staged(self) -> None:
        if (self._staging / ENTRY_NAME).exists():
            for index, change in enumerate(read_entry(self._staging).files):
                with contextlib.suppress(OSError):
                    self._locate_legacy_staged(change, index).unlink(missing_ok=True)
                if change.before is None:
                    self._remove_if_empty(self.file(change.path).parent)
        shutil.rmtree(self._staging, ignore_errors=True)

    def _finish(self, transaction: Transaction) -> None:
        entry = transaction.entry
        transaction.clean_up()
        for index, change in enumerate(entry.files):
            (self._pending / f"{index}.new").unlink(missing_ok=True)
            if change.after is None:
                self._remove_if_empty(self.file(change.path).parent)
        if entry.purges:
            self._forget(entry.purges)
        self._history.add(self._pending, entry, int(self._project.settings.history_megabytes * 1_000_000))

    def _revert(self, transaction: Transaction, conflicts: list[str]) -> list[str]:
        write_atomically(self._pending / _CONFLICTS, "\n".join(conflicts).encode(), durable=True)
        left = transaction.revert()
        for change in transaction.entry.files:
            if change.before is None:
                self._remove_if_empty(self.file(change.path).parent)
        return left

    def _recover(self) -> None:
        """Finish the change of a writer that died, or revert it and say so."""
        try:
            if not self._pending.exists() and (resumed := self._find_resumable()):
                resumed.restage()
                (resumed.folder / _CONFLICTS).unlink(missing_ok=True)
                os.rename(resumed.folder, self._pending)
                self._resume.unlink()
            if not self._pending.exists():
                return
            self._migrate_legacy_layout()
            transaction = Transaction(self._pending, self.file)
            entry, known = transaction.entry, read_if_present(self._pending / _CONFLICTS)
            if conflicts := known.decode().split("\n") if known else transaction.apply(None):
                _warn(self._put_aside(entry, conflicts, self._revert(transaction, conflicts)))
                self.notices[:] = [f"an interrupted write was not made; it is set aside in {STATE}journal/set-aside/"]
            else:
                self._finish(transaction)
                _warn(f"finished an interrupted {entry.operation}")
        except OSError as error:
            raise _make_unfinished_error(error) from None

    def _put_aside(self, entry: Entry, conflicts: list[str], left: list[str]) -> str:
        """Keep what a reverted change would have written. Returns what to tell the user."""
        self._set_aside.mkdir(exist_ok=True)
        folder = self._set_aside / f"{entry.time:%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
        message = f"an interrupted {entry.operation} was not made, because someone changed {_format_paths(conflicts)}"
        if left:
            message += f"; part of it may remain in {_format_paths(left)}"
        kept = [
            f"{file.name}: {entry.files[int(file.stem)].path}"
            for pattern in ("*.unapplied", "*.by-hand")
            for file in sorted(self._pending.glob(pattern))
        ]
        write_atomically(self._pending / "README.txt", "\n".join([message, "", *kept, ""]).encode())
        write_atomically(self._resume, folder.name.encode())
        os.rename(self._pending, folder)
        return f"{message}. Its unapplied text is set aside in {self.path_of(folder)}/"

    def _find_resumable(self) -> Transaction | None:
        """A change that was set aside because `git stash` took half of it away, once that half is back."""
        with contextlib.suppress(OSError):
            transaction = Transaction(self._set_aside / self._resume.read_text(encoding="utf-8"), self.file)
            return transaction if transaction.can_resume() else None
        return None

    def _locate_legacy_staged(self, change: FileChange, index: int) -> Path:
        """Where earlier releases staged a file."""
        return self.file(change.path).with_name(f".{index}.wikibrain-partial")

    def _migrate_legacy_layout(self) -> None:
        for index, change in enumerate(read_entry(self._pending).files):
            prior = self._pending / str(index)
            if (staged := self._locate_legacy_staged(change, index)).exists():
                shutil.move(staged, prior.with_suffix(".new"))
            elif prior.exists() and sha256_of(self.current(change.path)) == change.after:
                shutil.copy(prior, prior.with_suffix(".old"))

    def _remove_if_empty(self, folder: Path) -> None:
        with contextlib.suppress(OSError):
            while folder not in (self._project.docs_dir, self._project.state_dir, self._project.root):
                folder.rmdir()
                folder = folder.parent

    def _forget(self, paths: tuple[str, ...]) -> None:
        """Remove every other copy of these files' text. It is part of the change, so a crash cannot skip it."""
        self._history.forget(paths)
        for record in self._set_aside.glob(f"*/{ENTRY_NAME}"):
            files = read_entry(record.parent).files
            if any(change.path in paths for change in files):
                for index, change in enumerate(files):
                    if change.path in paths or change.path.startswith(STATE):
                        remove_versions(record.parent, index)
        for leftover in self._project.state_dir.glob("pending/.*.wikibrain-partial"):
            leftover.unlink(missing_ok=True)
        shutil.rmtree(self._project.cache_dir, ignore_errors=True)


def _format_paths(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3:,} more files" if len(paths) > 3 else "")


def _warn(message: str) -> None:
    """On standard error, unless the program has set up logging. Every entry point comes through here."""
    import logging

    logging.getLogger("wikibrain").warning("wikibrain: %s", message)


def _make_unfinished_error(error: OSError) -> WikibrainError:
    return WikibrainError(
        f"the last change is recorded, but cannot be finished: {error.strerror or error}. "
        "Fix that, and the next command will finish it"
    )
