"""Putting a staged change's files in place, or back, while editors that take no lock may be saving them.

For the file at each index, the change's folder holds `<index>.new` until that is in place, and `<index>.old` from just
before. The second is a hard link to the replaced file, so a save that was under way is found there and not lost.
Every step can be repeated after a crash.
"""

import contextlib
import errno
import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from .entry import STATE, FileChange, read_entry, sha256_of
from .files import read_if_present, sync_folder, write_atomically

# Long enough for an editor that has emptied a file to fill it again.
_SAVE_SECONDS = 0.05


class Transaction:
    def __init__(self, folder: Path, locate: Callable[[str], Path]) -> None:
        self.folder, self.entry = folder, read_entry(folder)
        # Pages go first: a proposal is removed, and a line logged, only once the text is in place.
        files = sorted(enumerate(self.entry.files), key=lambda each: (each[1].is_log, each[1].path.startswith(STATE)))
        self.steps = [_Step(change, locate(change.path), folder / str(index)) for index, change in files]

    def apply(self, contents: Mapping[str, bytes | None] | None) -> list[str]:
        """Returns the files that someone else changed first. `contents` is None when recovering from a crash."""
        if contents is None and (changed := [step.change.path for step in self.steps if step.is_disturbed()]):
            return changed
        for step in self.steps:
            if not step.apply():
                return [step.change.path]
        self._sync()
        return [
            step.change.path
            for step in self.steps
            if step.has_late_save() or (contents and step.is_overwritten(contents[step.change.path]))
        ]

    def revert(self) -> list[str]:
        """Returns the files that keep the change, because they have been edited on top of it."""
        left = [step.change.path for step in reversed(self.steps) if not step.revert()]
        self._sync()
        return left

    def can_resume(self) -> bool:
        """Whether git has brought back files of a reverted change, and none of the others has changed."""
        is_back = False
        for step in self.steps:
            if (now := step.current_hash()) == step.change.after != step.change.before:
                is_back |= now is not None
            elif now != step.change.before or (step.change.after and not step.unapplied.exists()):
                return False
        return is_back

    def restage(self) -> None:
        for step in self.steps:
            if step.change.after and step.current_hash() == step.change.before:
                shutil.copy(step.unapplied, step.new)

    def clean_up(self) -> None:
        for step in self.steps:
            step.old.unlink(missing_ok=True)
            step.unapplied.unlink(missing_ok=True)

    def _sync(self) -> None:
        for folder in {self.folder, *(step.file.parent for step in self.steps)}:
            sync_folder(folder)


class _Step:
    def __init__(self, change: FileChange, file: Path, stem: Path) -> None:
        self.change, self.file, self.stem = change, file, stem
        self.new, self.old, self.unapplied = (stem.with_suffix(each) for each in (".new", ".old", ".unapplied"))

    def current_hash(self) -> str | None:
        return sha256_of(read_if_present(self.file))

    def _is_applied(self) -> bool:
        return not self.new.exists() if self.change.after else self.old.exists() or not self.file.exists()

    def is_disturbed(self) -> bool:
        """After a crash: whether the file was edited before its turn, or put back after it."""
        now, change = self.current_hash(), self.change
        if now == change.after:
            return False
        return now in (change.before, None) if self._is_applied() else now != change.before

    def apply(self) -> bool:
        change = self.change
        if self._is_applied():
            return True
        if (now := self.current_hash()) != change.before:
            return now == change.after
        try:
            if change.after is None:
                _move(self.file, self.old)
            elif change.before is None:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                _move(self.new, self.file)
            else:
                is_linked = _link(self.file, self.old)
                if self.has_late_save() or (is_linked and not self.old.samefile(self.file)):
                    return False
                _move(self.new, self.file)
        except FileNotFoundError:
            return False
        return not self.has_late_save()

    def has_late_save(self) -> bool:
        return self.old.exists() and sha256_of(self.old.read_bytes()) != self.change.before

    def is_overwritten(self, ours: bytes | None) -> bool:
        """Whether an editor has since saved a text that it read before the change, and so dropped the change."""
        if ours is None or self.change.is_log or not self._lacks(ours):
            return False
        time.sleep(_SAVE_SECONDS)
        return self._lacks(ours)

    def _lacks(self, ours: bytes) -> bool:
        if (now := read_if_present(self.file)) == ours:
            return False
        old, new, lines = (Counter((data or b"").splitlines()) for data in (read_if_present(self.old), ours, now))
        # The added lines are gone; or, for a change that only removes lines, those are back.
        return any(lines[line] < new[line] for line in new - old) or bool(
            not new - old and (removed := old - new) and all(lines[line] >= old[line] for line in removed)
        )

    def revert(self) -> bool:
        change, now = self.change, read_if_present(self.file)
        if self.new.exists():
            self.old.unlink(missing_ok=True)
            os.replace(self.new, self.unapplied)
            return True
        is_ours = sha256_of(now and now[: change.size or None]) == change.after
        if is_ours and self.old.exists():
            if now is not None:
                _link(self.file, self.unapplied)
            self.file.parent.mkdir(parents=True, exist_ok=True)
            _move(self.old, self.file)
        elif is_ours and now is not None and change.before is None and len(now) == (change.size or len(now)):
            _move(self.file, self.unapplied)
            return True
        else:
            return self._leave(now)
        # What was appended to our text belongs to the file.
        if change.size and (tail := (read_if_present(self.unapplied) or b"")[change.size :]):
            with self.file.open("ab") as file:
                file.write(tail)
        return True

    def _leave(self, now: bytes | None) -> bool:
        """Keep a file that someone has edited since. Returns whether none of our change is left in it."""
        if self.has_late_save() and self.old.read_bytes() != now:
            os.replace(self.old, self.stem.with_suffix(".by-hand"))
            return False
        if self.unapplied.exists() or sha256_of(now) == self.change.before:
            self.old.unlink(missing_ok=True)
            return True
        self.old.unlink(missing_ok=True)
        return False


def _link(source: Path, target: Path) -> bool:
    """False if the file system allows only a copy."""
    target.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        os.link(source, target)
        return True
    write_atomically(target, source.read_bytes(), mode=source.stat().st_mode & 0o777)
    return False


def _move(source: Path, target: Path) -> None:
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # The docs folder is on another file system.
        write_atomically(target, source.read_bytes(), durable=True)
        shutil.copymode(source, target)
        source.unlink()
