"""Finished changes, in the journal's numbered folders, with what each file was before.

The latest stored version of a file is whole, in `<index>.gz`. An older one is its difference from the next, in
`<index>.delta`, so the oldest folders can always be deleted. Earlier releases wrote the plain bytes, in `<index>`.
"""

import contextlib
import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import WikibrainError
from .entry import ENTRY_NAME, STATE, Entry, read_entry
from .files import read_if_present, write_atomically, write_synced

_SUFFIXES = ("", ".gz", ".delta", ".unapplied", ".by-hand")
# How many entries are searched for a file's previous version. One further back stays whole.
_LOOK_BACK = 100
_BLOCK = 4096


class _Delta(Struct, array_like=True):
    # The entry and index of the version that this is built from.
    base: tuple[int, int]
    # A new line, or the start and end of a run of the base's lines.
    parts: list[bytes | tuple[int, int]]


def store_version(folder: Path, index: int, data: bytes) -> None:
    write_synced(folder / f"{index}.gz", gzip.compress(data, 6, mtime=0))


def remove_versions(folder: Path, index: int) -> None:
    for suffix in _SUFFIXES:
        (folder / f"{index}{suffix}").unlink(missing_ok=True)


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Versions are read newest first, so this is usually the base of the next.
        self._last_read: dict[tuple[int, int], bytes] = {}

    def _list_numbers(self) -> list[int]:
        names = os.listdir(self._folder) if self._folder.is_dir() else []
        return sorted((int(name) for name in names if name.isdigit()), reverse=True)

    def _locate_folder(self, number: int) -> Path:
        return self._folder / f"{number:08}"

    def entries(self) -> Iterator[tuple[int, Entry]]:
        """Newest first."""
        for number in self._list_numbers():
            with contextlib.suppress(FileNotFoundError):  # just pruned
                yield number, read_entry(self._locate_folder(number))

    def version(self, number: int, index: int) -> bytes | None:
        """What an entry's file at `index` was before it. None if there was none, or it is purged or damaged."""
        place, deltas = (number, index), []
        try:
            while isinstance(found := self._read_stored(*place), _Delta) and found.base > place:
                deltas.append(found)
                place = found.base
        except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError):
            return None
        if not isinstance(found, bytes):
            return None
        lines = found.splitlines(keepends=True)
        for delta in reversed(deltas):
            base, lines = lines, []
            for part in delta.parts:
                lines += [part] if isinstance(part, bytes) else base[part[0] : part[1]]
        self._last_read = {(number, index): (data := b"".join(lines))}
        return data

    def _read_stored(self, number: int, index: int) -> bytes | _Delta | None:
        if (number, index) in self._last_read:
            return self._last_read[number, index]
        file = self._locate_folder(number) / str(index)
        if data := read_if_present(file.with_suffix(".gz")):
            return gzip.decompress(data)
        if data := read_if_present(file.with_suffix(".delta")):
            return msgspec.msgpack.decode(gzip.decompress(data), type=_Delta)
        return read_if_present(file)

    def add(self, folder: Path, entry: Entry, limit: int) -> None:
        """Store the folder of a finished change, and drop the oldest ones past `limit` bytes."""
        number = max(self._list_numbers(), default=0) + 1
        os.rename(folder, self._locate_folder(number))
        # The change is made by now. These only save space, so a failure must not be reported as the write's.
        with contextlib.suppress(OSError):
            self._prune(number, limit)
        with contextlib.suppress(OSError, WikibrainError):
            self._shrink_previous(number, entry)

    def _shrink_previous(self, number: int, entry: Entry) -> None:
        # A purge removes single versions of a proposal, so none of those may be built from another.
        wanted = {
            change.path: index
            for index, change in enumerate(entry.files)
            if change.before and not change.is_log and not change.path.startswith(STATE)
        }
        for earlier, previous in islice(self.entries(), 1, _LOOK_BACK) if wanted else ():
            for index, change in enumerate(previous.files):
                if change.path in wanted:
                    self._shrink((earlier, index), (number, wanted.pop(change.path)))
            if not wanted:
                break

    def _shrink(self, place: tuple[int, int], base: tuple[int, int]) -> None:
        whole = self._locate_folder(place[0]) / f"{place[1]}.gz"
        if whole.exists() and whole.stat().st_size > _BLOCK // 4:
            old, new = self.version(*place), self.version(*base)
            if old and new:
                delta = gzip.compress(msgspec.msgpack.encode(_Delta(base, _compute_delta(old, new))), 6, mtime=0)
                if len(delta) < whole.stat().st_size:
                    write_atomically(whole.with_suffix(".delta"), delta, durable=True)
                    whole.unlink()

    def _prune(self, newest: int, limit: int) -> None:
        """A running total, which errs on the high side, spares most writes from measuring every folder."""
        counter = self._folder / "size"
        known = read_if_present(counter) or b""
        total = _measure_folder(self._locate_folder(newest))
        if known.isdigit() and int(known) + total <= limit:
            total += int(known)
        else:
            numbers = self._list_numbers()[1:]
            for kept, number in enumerate(numbers):
                if total + (size := _measure_folder(self._locate_folder(number))) > limit * 0.9:
                    for each in reversed(numbers[kept:]):
                        (self._locate_folder(each) / ENTRY_NAME).unlink(missing_ok=True)
                        shutil.rmtree(self._locate_folder(each), ignore_errors=True)
                    break
                total += size
        counter.write_text(str(total), encoding="ascii")

    def forget(self, paths: tuple[str, ...]) -> None:
        """Remove every version of these files, and of the proposals that name them."""
        names = [msgspec.json.encode(path) for path in paths]
        for number, entry in self.entries():
            for index, change in enumerate(entry.files):
                proposal = self.version(number, index) if change.path.startswith(STATE) else None
                if change.path in paths or (proposal and any(name in proposal for name in names)):
                    remove_versions(self._locate_folder(number), index)
        self._last_read = {}


def _compute_delta(old: bytes, base: bytes) -> list[bytes | tuple[int, int]]:
    """In linear time, which difflib does not promise."""
    lines = base.splitlines(keepends=True)
    places = {line: at for at, line in enumerate(lines)}
    parts: list[bytes | tuple[int, int]] = []
    for line in old.splitlines(keepends=True):
        if parts and isinstance(run := parts[-1], tuple) and lines[run[1] : run[1] + 1] == [line]:
            parts[-1] = run[0], run[1] + 1
        else:
            parts.append((places[line], places[line] + 1) if line in places else line)
    return parts


def _measure_folder(folder: Path) -> int:
    """On a disk, where the folder and each file take whole blocks."""
    return _BLOCK + sum(-(-file.stat().st_size // _BLOCK) * _BLOCK for file in os.scandir(folder))
