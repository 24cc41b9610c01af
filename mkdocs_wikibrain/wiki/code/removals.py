"""Finding the commit that took a name, a target or a value out of the code."""

import codecs
import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...state.cache import read_cache, write_cache
from .probes import Probe, holds, is_code, provides, words_in
from .repository import LOG, MAX_COMMITS, UNREAD, Change, report_progress
from .search import by_word, cache_file
from .sources import Source


class Question(NamedTuple):
    """About something that the code lacks now: did one of these commits have it?"""

    probe: Probe
    commits: tuple[str, ...]


def find_removals(source: Source, questions: Collection[Question]) -> dict[Question, Change | None]:
    if not questions:
        return {}
    repository, file = source.repository, cache_file(source, "removals")
    head, pairs = read_cache(file, tuple[str, list[tuple[Question, Change | None]]]) or ("", [])
    known: dict[Question, Change | None] = dict(pairs) if head and repository.descends_from(head) else {}
    if head != repository.head and known:
        # Something may have come back and gone again since.
        again = _Search(source, known)
        again.walk(f"{head}..{repository.head}")
        known |= again.found
    search = _Search(source, questions)
    for change in repository.uncommitted:
        if source.admits(change.old) and is_code(change.old) and change.old:
            search.examine(change, repository.head, words_in(repository.read(change.old, repository.head) or b""))
    uncommitted = dict(search.found)
    if new := set(questions) - known.keys() - uncommitted.keys():
        search = _Search(source, new)
        oldest = max(
            (commit for each in new for commit in each.commits), key=lambda each: repository.order.get(each, 0)
        )
        search.walk(f"{oldest}..{repository.head}")
        known |= dict.fromkeys(new) | search.found
    if new or head != repository.head:
        write_cache(file, (repository.head, list(known.items())))
    return known | uncommitted


class _Search:
    """Changes are examined newest first, so the first removal that is found is that of the last occurrence."""

    def __init__(self, source: Source, questions: Collection[Question]) -> None:
        self._source, self._read = source, lru_cache(maxsize=256)(source.repository.read)
        self._open: dict[Probe, set[Question]] = defaultdict(set)
        for question in questions:
            self._open[question.probe].add(question)
        self._probes = by_word(self._open)
        self._words = set(self._probes)
        self._tried: set[tuple[Question, str]] = set()
        self._last: dict[Probe, Change] = {}
        self.found: dict[Question, Change] = {}

    def examine(self, change: Change, parent: str, removed_words: list[bytes]) -> None:
        path, read = change.old, self._read
        for probe in [each for word in self._words.intersection(removed_words) for each in self._probes[word]]:
            untried = [each for each in self._open[probe] if (each, path) not in self._tried]
            if (
                not untried
                or not holds(probe, path, read(path, parent))
                or holds(probe, path, read(path, change.commit))
            ):
                continue
            if read(path, change.commit) == UNREAD:
                # It may still be in there, whatever earlier commits took out.
                self._open[probe].clear()
                continue
            last = self._last.setdefault(probe, change)
            for question in untried:
                self._tried.add((question, path))
                if any(provides(probe, path, read(path, commit)) for commit in question.commits):
                    self.found[question] = last
                    self._open[probe].remove(question)

    def walk(self, commits: str) -> None:
        for change, removed in self._read_removed_lines(commits):
            if self._source.admits(change.old) and is_code(change.old):
                self.examine(change, f"{change.commit}^", words_in(removed))

    def _read_removed_lines(self, commits: str) -> Iterator[tuple[Change, bytes]]:
        repository = self._source.repository
        options = ("-p", "-U0", "--no-renames", "--no-merges", "--no-prefix", "--diff-filter=DM", "--date-order")
        total, done = repository.count_commits(commits), 0
        commit, day, path, removed, in_header = "", None, "", list[bytes](), False
        with repository.stream(*LOG, *options, f"-{MAX_COMMITS}", "--format=%x01%H %cs", commits, "--") as lines:
            for line in lines:
                if line.startswith(b"-"):
                    if in_header:
                        path, in_header = _read_path(line), False
                    else:
                        removed.append(line)
                elif line.startswith((b"diff ", b"\x01")):
                    if removed:
                        yield Change(commit, 0, day, path, path), b"".join(removed)
                    removed, in_header = [], True
                    if line.startswith(b"\x01"):
                        commit, written = line[1:].decode().split()
                        day, done = datetime.date.fromisoformat(written), done + 1
                        report_progress("Reading changes", done, total)
        if removed:
            yield Change(commit, 0, day, path, path), b"".join(removed)
        report_progress("Reading changes", total, total)


def _read_path(header: bytes) -> str:
    """From the `---` line of a patch. Git writes a name that has a quote, a backslash or a tab as a string of C."""
    name = header.removeprefix(b"--- ").rstrip(b"\t\n")
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return name.decode(errors="replace")
