"""Finding files by the names that wikilinks use: a file name, the end of a path, a title or an alias."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from ...pages.model import Page
from ...pages.text import MARKS
from ..layout import INDEX_NAMES, MARKDOWN_SUFFIXES

_SEPARATORS = re.compile(rf"(?:[^\w{MARKS}+#/]|_)+")
_ASCII_WORDS = bytes(32 if _SEPARATORS.match(chr(byte)) else byte for byte in range(256)).lower()


def normalize_name(name: str) -> str:
    """The same for `Release Notes (Part 2)` and `release-notes-part-2`."""
    if name.isascii():
        # This is asked of every title and file name, and bytes are three times quicker than the pattern.
        joined = b"-".join(name.encode().translate(_ASCII_WORDS).split()).decode()
    else:
        joined = _SEPARATORS.sub("-", unicodedata.normalize("NFKC", name).casefold())
    return joined.replace("-/", "/").replace("/-", "/").strip("-")


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if path.endswith(MARKDOWN_SUFFIXES) else path


class Names:
    """Each index is built on first use: most links are found by the cheapest."""

    def __init__(self, pages: Mapping[str, Page], attachments: Iterable[str]) -> None:
        self._pages, self._attachments = pages, attachments

    def files_named(self, name: str) -> list[str]:
        """The files whose path ends so, in any letter case. It is all that Obsidian looks for."""
        exact = without_suffix(name).lower()
        return _filter_by_ending(self._by_name.get(exact.rpartition("/")[2], ()), exact, str.lower)

    def matches(self, name: str) -> Iterator[list[str]]:
        """Groups of paths that answer to a name, the closest kind of match first."""
        bare = without_suffix(name)
        yield self.files_named(name)
        if key := normalize_name(bare):
            yield _filter_by_ending(self._by_loose_name.get(key.rpartition("/")[2], ()), key, normalize_name)
            yield self._by_title.get(key, [])
            yield self._by_alias.get(key, [])
            yield _filter_by_ending(
                self._indexes.get(key.rpartition("/")[2], ()), key, lambda path: normalize_name(path.rpartition("/")[0])
            )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _group_pairs(
            (without_suffix(path.rpartition("/")[2]).lower(), path) for path in (*self._pages, *self._attachments)
        )

    @cached_property
    def _by_loose_name(self) -> dict[str, list[str]]:
        return _group_pairs((normalize_name(name), path) for name, paths in self._by_name.items() for path in paths)

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        return _group_pairs(
            (normalize_name(page.meta.title), path) for path, page in self._pages.items() if page.meta.title
        )

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        return _group_pairs(
            {(normalize_name(alias), path) for path, page in self._pages.items() for alias in page.meta.aliases}
        )

    @cached_property
    def _indexes(self) -> dict[str, list[str]]:
        parts = (path.rsplit("/", 2) for path in self._pages if path.endswith(INDEX_NAMES))
        return _group_pairs(
            (normalize_name(each[-2]), "/".join(each)) for each in parts if len(each) > 1 and each[-1] in INDEX_NAMES
        )


def _filter_by_ending(paths: Iterable[str], ending: str, spelling: Callable[[str], str]) -> list[str]:
    if "/" not in ending:
        return list(paths)
    return [path for path in paths if f"/{spelling(without_suffix(path))}".endswith(f"/{ending}")]


def _group_pairs(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, path in pairs:
        groups[key].append(path)
    return dict(groups)
