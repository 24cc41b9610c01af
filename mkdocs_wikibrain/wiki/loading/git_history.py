"""Renames from git, and dates for pages that state none. A file's own time is never used: a checkout resets it."""

import datetime
import os
import re
from functools import cached_property
from typing import NamedTuple

from ...settings.project import Project
from ...state.cache import read_cache, write_cache

_CHANGES = ("--raw", "--no-abbrev", "--find-renames", "--diff-filter=ADR", "--relative", "-z")
_CHANGE = re.compile(r":\d+ \d+ (\w+) \w+ (?:([AD])\0([^\0]+)|R\d+\0([^\0]+)\0([^\0]+))\0")


class Rename(NamedTuple):
    # Where the file is now, however many times it has moved since.
    to: str
    # Git's id for what it held under the old path.
    blob: str


class GitHistory:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._head: str | None = None
        self._committed: dict[str, str] = {}

    def last_commit(self, path: str) -> datetime.date | None:
        return self._dates.get(path)

    def first_commits(self) -> dict[str, datetime.date]:
        return self._read_log("--reverse") if self._read_head() else {}

    def renames(self) -> dict[str, Rename]:
        """By old path: the files that were renamed, in a commit or in the index, and not deleted afterwards."""
        if not (head := self.run_git("rev-parse", "HEAD")):
            return {}
        if head not in self._committed:
            order = ("--reverse", "--topo-order", "--format=", "--no-show-signature")
            self._committed = {head: self.run_git("log", *order, *_CHANGES, "--", ".")}
        staged = self.run_git("diff", "--cached", *_CHANGES, "--", ".")
        # For each file, the paths that it has had; and for each of those, the last file to leave it.
        former: dict[str, list[str]] = {}
        renames: dict[str, Rename] = {}
        for blob, kind, path, old, new in _CHANGE.findall(self._committed[head] + staged):
            renames.pop(path or new, None)
            if kind != "A":
                names = [
                    name
                    for name in former.pop(path or old, ())
                    if name in renames and renames[name].to == (path or old)
                ]
                moved = {name: Rename(new, renames.pop(name).blob) for name in dict.fromkeys(names)}
                if new:
                    renames |= moved | {old: Rename(new, blob)}
                    former[new] = [*moved, old]
        return renames

    def text_before(self, rename: Rename) -> str:
        return self.run_git("cat-file", "blob", rename.blob)

    def is_up_to_date(self) -> bool:
        return self._head is None or self._head == self._read_head()

    @cached_property
    def _dates(self) -> dict[str, datetime.date]:
        if self._project.known_dates is not None:
            return self._project.known_dates
        self._head = self._read_head()
        if not self._head:
            return {}
        cache_file = self._project.cache_dir / "history"
        head, dates = read_cache(cache_file, tuple[str, dict[str, datetime.date]]) or ("", {})
        if head != self._head:
            dates = self._read_log()
            write_cache(cache_file, (self._head, dates))
        return dates

    def _read_head(self) -> str:
        """The commit that is checked out. Empty in a shallow clone, where every file seems as new as the clone."""
        docs_dir = self._project.docs_dir
        if not any((folder / ".git").exists() for folder in (docs_dir, *docs_dir.parents)):
            return ""
        shallow, _, head = self.run_git("rev-parse", "--is-shallow-repository", "HEAD").partition("\n")
        return head.strip() if shallow == "false" else ""

    def _read_log(self, *order: str) -> dict[str, datetime.date]:
        dates: dict[str, datetime.date] = {}
        options = ("--format=/%as", "--name-only", "--no-renames", "--no-show-signature", "--relative", "-z")
        # No path starts with a slash, so one marks the date of the next commit.
        parts = re.split(r"(?<![^\0])/(\d{4}-\d\d-\d\d)\0\n?", self.run_git("log", *options, *order, "--", "."))
        for day, paths in zip(parts[1::2], parts[2::2], strict=True):
            for path in paths.split("\0"):
                dates.setdefault(path, datetime.date.fromisoformat(day))
        return dates

    def run_git(self, *arguments: str) -> str:
        import subprocess

        # Git sets these for its hooks, and with them it would take the docs folder for the repository's root.
        environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
        # A partial clone would go to the network for the files that it compares.
        environment["GIT_NO_LAZY_FETCH"] = "1"
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self._project.docs_dir, env=environment, capture_output=True, check=True
            )
        except (OSError, subprocess.CalledProcessError):
            return ""
        return done.stdout.decode(errors="replace")
