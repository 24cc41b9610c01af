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
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from ..errors import ConflictError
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

    def settle(self) -> int:
        """For readers: wait for, or finish, a change that is half made. Returns a number that any change moves."""
        try:
            while self._pending.exists():
                # A live writer finishes by itself, and may then keep the lock: so try only briefly, and look again.
                with contextlib.suppress(ConflictError), self.locked(0.05):
                    pass
            return self._folder.stat().st_mtime_ns
        except OSError:
            return 0  # never written to, or read-only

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
            os.rename(self._staging, self._pending)
        except BaseException:
            self._discard_staged()
            raise
        _sync_folder(self._folder)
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
        if not self._pending.exists():
            return
        entry = read_record(self._pending / "entry.json", Entry)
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
        for folder in {self.file(change.path).parent for change in entry.files}:
            _sync_folder(folder)
        if entry.purges:
            self._forget(entry.purges)
        os.rename(self._pending, self._folder / f"{max(self._numbers(), default=0) + 1:08}")

    def _remove_if_empty(self, folder: Path) -> None:
        with contextlib.suppress(OSError):
            while folder not in (self._project.docs_dir, self._project.state_dir, self._project.root):
                folder.rmdir()
                folder = folder.parent

    def _forget(self, paths: tuple[str, ...]) -> None:
        for number, entry in self.entries():
            touches = any(change.path in paths for change in entry.files)
            for index, change in enumerate(entry.files):
                # An accepted proposal holds the page's text as well.
                if change.path in paths or (touches and change.path.startswith(STATE)):
                    (self._folder / f"{number:08}" / str(index)).unlink(missing_ok=True)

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


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and needs no such step.
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
