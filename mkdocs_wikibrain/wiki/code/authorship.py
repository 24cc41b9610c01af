"""When a reference was written and its page confirmed, and which state of the code that was."""

import datetime
import posixpath
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from ...pages.model import Page, Reference
from ..wiki import Wiki
from .repository import Change, Repository

# A commit of the wiki, a day that the page states, or None for what is not committed yet.
Moment = Change | datetime.date | None


class Authorship:
    def __init__(self, wiki: Wiki, home: Repository | None) -> None:
        """`home` holds the wiki and its whole history. Without one, only the dates in the pages are known."""
        self._wiki, self.home, self.today = wiki, home, wiki.today
        self._text = lru_cache(maxsize=1024)(
            lambda blob: home and (home.read_object(blob) or b"").decode(errors="replace")
        )

    def written(self, page: Page, reference: Reference) -> list[Moment]:
        """When the page began to name it, and each later change to those lines. The oldest comes first."""
        name = re.escape(posixpath.basename(reference.name) if reference.linked else reference.name)
        value = rf".*(?<![\w.]){re.escape(reference.detail)}(?!\w)" if reference.kind == "value" else ""
        pattern = re.compile(rf"(?<![\w-]){name}(?![\w-]){value}")
        commits = self._trace(page, lambda text: {line for line in text.split("\n") if pattern.search(line)})
        stated = sorted(filter(None, (page.meta.created, page.meta.updated)))
        if not commits:
            return [None] if self._find_committed(page) else [*stated, None]
        # A page may be older than its first commit, as in a wiki that was imported.
        first, updated = commits[0], page.meta.updated
        return [updated, *commits] if updated and not first.old and first.day and updated < first.day else [*commits]

    def confirmed(self, page: Page) -> list[Moment]:
        if not (day := page.meta.confirmed) or self._wiki.freshness.is_in_future(day):
            return []
        pattern = re.compile(rf"(?i:confirmed|verified|reviewed).*{day}")
        commits = self._trace(page, lambda text: set(pattern.findall(text)))
        # A commit is more exact than the stated day, if it was made on that day or the day before.
        return [commits[0] if commits and commits[0].day and (day - commits[0].day).days in (0, 1) else day]

    @cached_property
    def _versions(self) -> dict[tuple[str, str], Change]:
        changes = self.home.changes if self.home else []
        return {(each.new, each.blob): each for each in changes if each.new.endswith((".md", ".markdown"))}

    def _find_committed(self, page: Page) -> tuple[str, str] | None:
        if not (home := self.home):
            return None
        file = Path(self._wiki.project.docs_dir, page.path).resolve()
        path = file.relative_to(home.root).as_posix() if file.is_relative_to(home.root) else ""
        if path not in home.committed:  # it may have been moved since the last commit
            renamed = [each.old for each in home.uncommitted if each.new == path and each.old]
            moved = [each.old for each in home.uncommitted if not each.new and each.old.endswith(f"/{file.name}")]
            path = next(iter(renamed + moved), "")
        return (path, home.committed[path]) if path in home.committed else None

    def _trace(self, page: Page, select: Callable[[str], set[str]]) -> list[Change]:
        """The commits that changed the selected lines, back through renames and merges to where there were none."""
        version, commits, seen = self._find_committed(page), [], set()
        lines = select(self._text(version[1]) or "") if version else set()
        while lines and version and version not in seen and (change := self._versions.get(version)):
            seen.add(version)
            earlier = ((blob, select(self._text(blob) or "")) for blob in change.old_blobs if blob.strip("0"))
            blob, before = next((each for each in earlier if each[1]), ("", set[str]()))
            if before != lines:
                commits.append(change)
            version, lines = (change.old, blob), before
        return commits[::-1]

    def states(self, moment: Moment, code: Repository) -> list[str]:
        """The commits of the code that were current then. A day, or a second, can hold several: its first and last."""
        if moment is None:
            return [code.head]
        if isinstance(moment, Change):
            if code is self.home:
                return [moment.commit]
            until = [
                (commit, time == moment.written_at) for time, _, commit in code.main_line if time <= moment.written_at
            ]
        else:
            written = str(moment)
            until = [(commit, day == written) for _, day, commit in code.main_line if day <= written]
        before, during = [commit for commit, same in until if not same], [commit for commit, same in until if same]
        return before[-1:] + during[:1] + during[1:][-1:]
