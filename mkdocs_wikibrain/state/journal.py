"""The journal: it makes a change to many files all or nothing, and keeps what each file was before.

A change is first staged: the old bytes go into `journal/staging/`, and the new ones into hidden files beside
their targets. Renaming that folder to `pending` is the moment at which the change happens. What is left then
takes only renames, which need no disk space and can be repeated, so whoever comes next can finish it.
"""

import contextlib
import datetime
import hashlib
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import ConflictError, WikibrainError
from ..settings.project import Project
from .files import read_record, write_record, write_synced
from .folder import state_folder

# Stands before the path of a file in `.wikibrain/`. Other paths start at the docs folder.
STATE = ".wikibrain/"
_WAIT_SECONDS = 300


class FileChange(Struct, frozen=True):
    path: str
    # Hashes; None where there is no file.
    before: str | None
    after: str | None
    # A log only grows, so its old bytes are not kept and it is never undone.
    is_log: bool = False


class Entry(Struct, frozen=True):
    format: int
    time: datetime.datetime
    operation: str
    actor: str
    client: str | None
    details: str
    files: tuple[FileChange, ...] = ()
    # New path -> old path.
    moves: dict[str, str] = {}
    # Files whose prior versions go with this change.
    purges: tuple[str, ...] = ()
    undoes: int | None = None
    # The pages that the first operation was about.
    targets: tuple[str, ...] = ()


def sha256_of(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


class Journal:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._folder = project.state_dir / "journal"
        self._staging, self._pending = self._folder / "staging", self._folder / "pending"

    def file(self, path: str) -> Path:
        project = self._project
        return project.state_dir / path.removeprefix(STATE) if path.startswith(STATE) else project.docs_dir / path

    def path_of(self, file: Path) -> str:
        project = self._project
        if file.is_relative_to(project.state_dir):
            return STATE + file.relative_to(project.state_dir).as_posix()
        return Path(os.path.relpath(file, project.docs_dir)).as_posix()

    def current(self, path: str) -> bytes | None:
        try:
            return self.file(path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    @contextlib.contextmanager
    def locked(self, seconds: float = _WAIT_SECONDS) -> Iterator[None]:
        """The one lock of all writers. Whoever takes it first tidies up after a writer that died."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(state_folder(self._project) / "write.lock").acquire(seconds, poll_interval=0.01)
        except Timeout:
            raise ConflictError("another writer has held the wiki's lock for five minutes; try again") from None
        with lock:
            self._discard_staged()
            self._finish()
            yield

    def settle(self) -> tuple[int, int]:
        """For readers: wait for, or finish, a change that is half made. Returns a mark that any change moves."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while os.path.exists(self._pending):
            try:
                # A live writer finishes by itself, and may then keep the lock: so try only briefly, and look again.
                with self.locked(0.05):
                    pass
            except ConflictError:
                if time.monotonic() > deadline:
                    raise
            except OSError as error:
                raise _unfinished(error) from None
        try:
            status = self._folder.stat()
        except OSError:
            return 0, 0  # never written to
        # Where the clock is coarse, the count of subfolders still moves.
        return status.st_mtime_ns, status.st_nlink

    def commit(self, entry: Entry, contents: Mapping[str, bytes | None]) -> None:
        """Under the lock. Each file of the entry must still be as its `before` says."""
        try:
            self._staging.mkdir(parents=True)
            write_record(self._staging / "entry.json", entry)
            for number, change in enumerate(entry.files):
                old = self.current(change.path)
                if sha256_of(old) != change.before:
                    raise ConflictError(f"{change.path} was changed by someone else just now; nothing was written")
                if old is not None and not change.is_log and change.path not in entry.purges:
                    write_synced(self._staging / str(number), old)
                if (new := contents[change.path]) is not None:
                    write_synced(staged := self._staged(change, number), new)
                    if old is not None:
                        shutil.copymode(self.file(change.path), staged)
            self._sync_folders(entry, self._staging)
            os.rename(self._staging, self._pending)
        except BaseException:
            self._discard_staged()
            raise
        self._finish()

    def _staged(self, change: FileChange, number: int) -> Path:
        return self.file(change.path).with_name(f".{number}.wikibrain-partial")

    def _discard_staged(self) -> None:
        if (record := self._staging / "entry.json").exists():
            for number, change in enumerate(read_record(record, Entry).files):
                with contextlib.suppress(OSError):
                    self._staged(change, number).unlink(missing_ok=True)
                if change.before is None:
                    self._remove_if_empty(self.file(change.path).parent)
        shutil.rmtree(self._staging, ignore_errors=True)

    def _finish(self) -> None:
        try:
            if self._pending.exists():
                self._apply(read_record(self._pending / "entry.json", Entry))
        except OSError as error:
            raise _unfinished(error) from None

    def _apply(self, entry: Entry) -> None:
        _sync_folder(self._folder)
        for number, change in enumerate(entry.files):
            file, staged = self.file(change.path), self._staged(change, number)
            if sha256_of(self.current(change.path)) != change.before:
                # Done already; or edited by hand since a crash, and then that edit stands and ours is kept here.
                if staged.exists():
                    shutil.move(staged, self._pending / f"{number}.unapplied")
            elif change.after is None:
                file.unlink(missing_ok=True)
                self._remove_if_empty(file.parent)
            elif staged.exists():
                os.replace(staged, file)
        self._sync_folders(entry)
        if entry.purges:
            self._forget(entry.purges)
        os.rename(self._pending, self._folder / f"{max(self._numbers(), default=0) + 1:08}")

    def _sync_folders(self, entry: Entry, *more: Path) -> None:
        for folder in {*(self.file(change.path).parent for change in entry.files), *more}:
            _sync_folder(folder)

    def _remove_if_empty(self, folder: Path) -> None:
        with contextlib.suppress(OSError):
            while folder not in (self._project.docs_dir, self._project.state_dir, self._project.root):
                folder.rmdir()
                folder = folder.parent

    def _forget(self, paths: tuple[str, ...]) -> None:
        """Remove every other copy of these files' text. It is part of the change, so a crash cannot skip it."""
        names = [msgspec.json.encode(path) for path in paths]
        for number, entry in self.entries():
            for index, change in enumerate(entry.files):
                # A proposal that was accepted or rejected holds the text of the pages that it names.
                proposal = self.prior_version(number, index) if change.path.startswith(STATE) else None
                if change.path in paths or (proposal and any(name in proposal for name in names)):
                    for name in (str(index), f"{index}.unapplied"):
                        (self._folder / f"{number:08}" / name).unlink(missing_ok=True)
        for leftover in self._project.state_dir.glob("pending/.*.wikibrain-partial"):
            leftover.unlink(missing_ok=True)
        shutil.rmtree(self._project.cache_dir, ignore_errors=True)

    def _numbers(self) -> list[int]:
        return [int(name) for name in os.listdir(self._folder) if name.isdigit()] if self._folder.is_dir() else []

    def entries(self) -> Iterator[tuple[int, Entry]]:
        """Newest first."""
        for number in sorted(self._numbers(), reverse=True):
            yield number, read_record(self._folder / f"{number:08}" / "entry.json", Entry)

    def prior_version(self, number: int, index: int) -> bytes | None:
        """What an entry's file at `index` was before it. None if there was none, or it has been purged."""
        file = self._folder / f"{number:08}" / str(index)
        return file.read_bytes() if file.is_file() else None


def _unfinished(error: OSError) -> WikibrainError:
    return WikibrainError(
        f"the last change is recorded, but cannot be finished: {error.strerror or error}. "
        "Mend that, and the next command will finish it"
    )


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and needs no such step.
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
