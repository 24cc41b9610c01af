"""A git repository's files and history. Paths are from its root, and no page's text is ever an argument to git."""

import datetime
import hashlib
import os
import re
import stat
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from msgspec import Struct

from ...state.cache import read_cache, write_cache
from ...workers.batches import on_progress

MAX_FILE_BYTES = 1024 * 1024
MAX_COMMITS = 100_000
# In place of the contents of a folder, or of a file that is too large or not text. Nothing is known to be gone from it.
UNREAD = b"\0"

# A user's configuration must not change what git prints, or make it run a program.
_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false")
LOG = ("log", "--no-show-signature", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--root")
_RAW = re.compile(r"\x01(\w+) (\d+) (\S+)|:+[\d ]+? ((?:[0-9a-f]{40,64} )+)(?:R\d+\0([^\0]+)|([A-Z]+))\0([^\0]+)\0")


class NotCheckedError(Exception):
    """Why a repository cannot be read, as words that follow its name."""


class Change(Struct, frozen=True, array_like=True, gc=False):
    """What a commit did to one file. The commit is empty for a change in the working tree."""

    commit: str
    written_at: int
    day: datetime.date | None
    # They differ for a rename. `new` is empty for a deletion, and `old` for an addition.
    old: str
    new: str
    old_blobs: tuple[str, ...] = ()
    blob: str = ""


def report_progress(label: str, done: int, total: int) -> None:
    if total > 1000 and (done % 200 == 0 or done == total) and (report := on_progress.get()):
        report(label, done, total)


class Repository:
    def __init__(self, root: Path, cache_dir: Path) -> None:
        self.root = root
        self.cache_dir = cache_dir / "repositories" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        self._reader: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._reader:
            self._reader.communicate()
            self._reader = None

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        # Git sets these for its hooks, and they would point it at another repository.
        own = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
        environment = {key: value for key, value in os.environ.items() if key not in own} | {"GIT_NO_LAZY_FETCH": "1"}
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        try:
            return subprocess.Popen(
                [*_GIT, *arguments], cwd=self.root, env=environment, stdin=pipe, stdout=pipe, stderr=nothing
            )
        except OSError:
            raise NotCheckedError("cannot be read, since git is not installed") from None

    def run(self, *arguments: str, stdin: str = "", may_fail: bool = False) -> str:
        process = self._start(*arguments)
        output = process.communicate(os.fsencode(stdin))[0]
        if process.returncode and not may_fail:
            raise NotCheckedError(f"cannot be read: git {arguments[0]} failed, as it does in a partial clone")
        return output.decode(errors="replace")

    @contextmanager
    def stream(self, *arguments: str) -> Iterator[IO[bytes]]:
        """Read it to its end. A history that breaks off must not pass for one in which nothing was removed."""
        with self._start(*arguments) as process:
            try:
                yield cast("IO[bytes]", process.stdout)
                if process.wait():
                    raise NotCheckedError("cannot be read: git log failed, as it does in a partial clone")
            finally:
                process.kill()

    @cached_property
    def head(self) -> str:
        found = self.run("rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD", may_fail=True).split()
        if len(found) < 2:
            raise NotCheckedError("has no commit" if found else "is one that git cannot open")
        self.is_shallow = found[0] == "true"
        return found[1]

    def require_history(self) -> None:
        if self.head and self.is_shallow:
            raise NotCheckedError("is a shallow clone; fetch its history, as with fetch-depth: 0")

    def descends_from(self, commit: str) -> bool:
        return commit == self.head or self.run("merge-base", commit, self.head, may_fail=True).strip() == commit

    # Files

    @cached_property
    def uncommitted(self) -> list[Change]:
        parts = iter(
            self.run("status", "--porcelain=v1", "-z", "-uall", "--renames", "--ignore-submodules").split("\0")
        )
        changes = []
        for entry in filter(None, parts):
            path = entry[3:]
            old = next(parts) if {"R", "C"} & set(entry[:2]) else "" if entry[0] in "?A" else path
            changes.append(Change("", 0, None, old, path if os.path.lexists(self.root / path) else ""))
        return changes

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each uncommitted file, something that changes with its contents. Empty for a deleted one."""
        stamps = dict.fromkeys((each.old for each in self.uncommitted if each.old), "")
        for path in (each.new for each in self.uncommitted if each.new):
            with suppress(OSError):
                status = (self.root / path).lstat()
                stamps[path] = f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"
        return stamps

    @cached_property
    def committed(self) -> dict[str, str]:
        entries = (each.partition("\t") for each in self.run("ls-tree", "-r", "-z", self.head).split("\0") if each)
        return {path: about.rpartition(" ")[2] for about, _, path in entries}

    @cached_property
    def files(self) -> dict[str, str]:
        """The working tree: each file's blob, or its stamp if it is not committed."""
        return {path: version for path, version in (self.committed | self.stamps).items() if version}

    def read(self, path: str, commit: str = "") -> bytes | None:
        """From the working tree, without a commit. None if it is not there; UNREAD if it is no small text."""
        if commit:
            return self.read_object(f"{commit}:{path}")
        if path not in self.stamps:
            return self.read_object(self.committed[path]) if path in self.committed else None
        try:
            status = (self.root / path).lstat()
            is_small = stat.S_ISREG(status.st_mode) and status.st_size <= MAX_FILE_BYTES
            return _normalise_contents((self.root / path).read_bytes()) if is_small else UNREAD
        except OSError:
            return None

    def read_object(self, name: str) -> bytes | None:
        if "\n" in name:
            return None
        self._reader = self._reader or self._start("cat-file", "--batch")
        requests, answers = cast("IO[bytes]", self._reader.stdin), cast("IO[bytes]", self._reader.stdout)
        with suppress(OSError):
            requests.write(name.encode() + b"\n")
            requests.flush()
        if not (header := answers.readline().split()):
            raise NotCheckedError("cannot be read: git lacks a file's contents, as in a partial clone")
        if not header[-1].isdigit():
            return None
        data = answers.read(int(header[-1]) + 1)[:-1]
        return _normalise_contents(data) if header[1] == b"blob" and len(data) <= MAX_FILE_BYTES else UNREAD

    def ignored(self, paths: list[str]) -> set[str]:
        names = "".join(f"./{path}\0" for path in paths)
        found = self.run("check-ignore", "--no-index", "-z", "--stdin", stdin=names, may_fail=True) if paths else ""
        return {each.removeprefix("./") for each in found.split("\0")}

    # History

    @cached_property
    def changes(self) -> list[Change]:
        """Newest first. When `HEAD` moves on, only the new commits are read."""
        file = self.cache_dir / "changes"
        head, known = read_cache(file, tuple[str, list[Change]]) or ("", [])
        if head == self.head:
            return known
        if head and self.descends_from(head):
            changes = self._read_changes(f"{head}..{self.head}") + known
        else:
            changes = self._read_changes(self.head)
        write_cache(file, (self.head, changes))
        return changes

    def count_commits(self, commits: str) -> int:
        return min(MAX_COMMITS, int(self.run("rev-list", "--count", commits)))

    def _read_changes(self, commits: str) -> list[Change]:
        options = ("--raw", "-c", "-z", "--no-abbrev", "-M", "--date-order", f"--max-count={MAX_COMMITS}")
        total, done, chunks = self.count_commits(commits), 0, []
        with self.stream(*LOG, *options, "--format=%x01%H %at %cs ", commits, "--") as output:
            while chunk := output.read(1 << 16):
                chunks.append(chunk)
                done += chunk.count(b"\x01")
                report_progress("Reading commits", min(done, total - 1) // 200 * 200, total)
        report_progress("Reading commits", total, total)
        changes, commit = [], ("", 0, datetime.date.min)
        for name, time, day, ids, old, status, path in _RAW.findall(b"".join(chunks).decode(errors="replace")):
            if name:
                commit = (name, int(time), datetime.date.fromisoformat(day))
            else:
                *before, blob = ids.split()
                old = old or ("" if status == "A" else path)
                changes.append(Change(*commit, old, path if blob.strip("0") else "", tuple(before), blob))
        return changes

    @cached_property
    def main_line(self) -> list[tuple[int, str, str]]:
        """The time, day and id of each state that the branch has been in, oldest first."""
        lines = self.run(*LOG, "--first-parent", "--format=%ct %cs %H", self.head, "--").splitlines()
        return [(int(time), day, commit) for time, day, commit in map(str.split, reversed(lines))]

    @cached_property
    def order(self) -> dict[str, int]:
        """A larger number for an older commit."""
        return {commit: at for at, commit in enumerate(self.run("rev-list", "--date-order", self.head, "--").split())}


def _normalise_contents(data: bytes) -> bytes:
    return UNREAD if b"\0" in data[:8000] else data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
