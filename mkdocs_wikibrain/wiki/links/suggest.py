"""The nearest candidate for a link or a page name that leads nowhere."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from ..layout import folder_of, name_of
from ..scope import may_link
from ..wiki import Wiki
from .names import normalize_name, without_suffix


class Suggester:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._near: dict[str, list[str]] = {}

    def same_but_for_case(self, source: str, wanted: str) -> str | None:
        """The one file whose path differs from `wanted` only in letter case or the direction of its slashes."""
        key = without_suffix(wanted.replace("\\", "/")).lower()
        same = [path for path in self._list_visible(source, _make_key(key)) if without_suffix(path).lower() == key]
        return same[0] if len(same) == 1 else None

    def nearest(self, source: str, wanted: str) -> str | None:
        """Never a file that the readers of `source` may not see."""
        if same := self.same_but_for_case(source, wanted):
            return same
        for name in self._find_similar_names(_make_key(wanted.replace("\\", "/"))):
            paths = self._list_visible(source, name)
            # A page is no candidate for a missing image or download.
            if paths := [path for path in paths if (path in self._wiki.files) != _is_attachment(wanted)]:
                parts = set(folder_of(wanted).split("/"))
                return min(paths, key=lambda path: (len(parts.symmetric_difference(folder_of(path).split("/"))), path))
        return None

    def _list_visible(self, source: str, name: str) -> list[str]:
        place = self._wiki.place
        return [path for path in self._by_name.get(name, ()) if may_link(place(source), place(path))]

    def _find_similar_names(self, name: str) -> Iterator[str]:
        yield name
        if name not in self._near:
            import difflib

            # A typo leaves either the start or the end of a name alone, so only its neighbours in
            # those two orders are compared, not every name in the wiki.
            forward, backward = self._sorted
            at, back_at = bisect_left(forward, name), bisect_left(backward, name[::-1])
            nearby = {
                *forward[max(0, at - 4) : at + 4],
                *(each[::-1] for each in backward[max(0, back_at - 4) : back_at + 4]),
            }
            self._near[name] = difflib.get_close_matches(name[:200], sorted(nearby), n=4, cutoff=0.75)
        yield from self._near[name]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in (*self._wiki.files, *self._wiki.attachments):
            by_name.setdefault(_make_key(path), []).append(path)
        return by_name

    @cached_property
    def _sorted(self) -> tuple[list[str], list[str]]:
        return sorted(self._by_name), sorted(name[::-1] for name in self._by_name)


def _is_attachment(path: str) -> bool:
    return bool(re.search(r"\.(?!md$|html$)[A-Za-z][A-Za-z0-9]{1,3}$", path, re.I))


def _make_key(path: str) -> str:
    return normalize_name(without_suffix(name_of(path)))
