"""The versions in a page that are older than those which its project declares."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ...errors import WikibrainError
from ..text.phrases import Occurrence, PhraseFinder
from ..wiki import Wiki
from .package_versions import Version, declared_versions, parse_version

_VERSION = re.compile(
    r"(?: v?|@\^?| version )(\d{1,4}(?:\.\d{1,4})*)(?!\.?\d|[\w%+]|\.x\+| (?:or|and) (?:later|newer|up|above))"
)
_COUNTED = re.compile(r" (?:sec|min|hour|day|week|month|year|time|item|page|row|step|line|file|user|request)\w*")
_OF_THE_PAST = re.compile(r"\b(?:since|before|from|until|was|previously|dropped|unlike) $", re.I)


class OutdatedVersion(NamedTuple):
    found: Occurrence
    stated: str
    current: str
    # The entry of `versions_from` that declares it.
    file: str


class DeclaredVersions:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki, settings = wiki, wiki.settings
        named = {*settings.versions_from, *(file for each in settings.paths.values() for file in each.versions_from)}
        self._declared: dict[str, dict[str, Version]] = {}
        # Why a file that is there cannot be used. Only the linter stops for it.
        self.errors: list[WikibrainError] = []
        for file in sorted(file for file in named if (wiki.project.root / file).exists()):
            try:
                self._declared[file] = declared_versions(wiki.project.root / file)
            except WikibrainError as error:
                self.errors.append(error)
        self.names = {name for versions in self._declared.values() for name in versions}

    def outdated_in(self, path: str) -> list[OutdatedVersion]:
        """This reads the page. For a whole wiki, give `select_outdated` the cached results of `find_phrases`."""
        if not self.names:
            return []
        return list(self.select_outdated(path, self._finder.find(self._wiki.files[path], self._wiki.store.text(path))))

    def select_outdated(self, path: str, occurrences: Iterable[Occurrence]) -> Iterator[OutdatedVersion]:
        files = list_version_files(self._wiki, path)
        for found in occurrences:
            file = next((file for file in files if found.phrase in self._declared.get(file, ())), None)
            if file and (stated := _read_version(found)):
                current = self._declared[file][found.phrase]
                if _is_older(found.phrase, parse_version(stated), current):
                    yield OutdatedVersion(found, stated, ".".join(map(str, current)), file)

    @cached_property
    def _finder(self) -> PhraseFinder:
        return PhraseFinder(self.names, as_mentions=False)


def list_version_files(wiki: Wiki, path: str) -> tuple[str, ...]:
    by_path = [each.versions_from for each in wiki.layout.overrides(path) if each.versions_from]
    # A client's project has its own stack, which only a `paths` entry can name.
    return by_path[-1] if by_path else () if wiki.place(path).client else wiki.settings.versions_from


def _read_version(found: Occurrence) -> str:
    version = _VERSION.match(found.after)
    if not version or _OF_THE_PAST.search(found.before):
        return ""
    # "The next 3 releases" and "Express 2 items" are English, not versions.
    could_be_a_word = found.phrase.isalpha() and "." not in version[1] and found.after[0] != "@"
    is_a_word = found.written.islower() or _COUNTED.match(found.after, version.end())
    return "" if could_be_a_word and is_a_word else version[1]


def _is_older(name: str, stated: Version, current: Version) -> bool:
    places = min(2 if name == "python" or current[0] == 0 else 1, len(stated), len(current))
    return stated[:places] < current[:places]
