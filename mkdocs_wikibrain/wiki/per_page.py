"""Functions of one page, whose results are cached until that page or the settings change.

Such a function never sees the wiki. It is handed a `OnePage`, and all that this gives is in the cache's key.
"""

import datetime
import hashlib
import time
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import msgspec

from ..pages.model import Body, Page, Status
from ..settings.model import Settings
from ..state.cache import read_cache, write_cache
from .layout import Place
from .scope import cache_key
from .wiki import Wiki

# With fewer pages to work through than this, and in less time, doing so again is quicker than writing the cache.
_WORTH_SAVING = 20
_SECONDS_WORTH_SAVING = 0.02


class OnePage:
    """A Markdown file, with what its path, its status and the settings say of it. `_Keys` must cover each member."""

    __slots__ = ("_page", "_wiki", "is_settled", "meta", "path")

    def __init__(self, wiki: Wiki, page: Page) -> None:
        self._wiki, self._page, self.path, self.meta = wiki, page, page.path, page.meta
        # False if a result rests on something other than the bytes that were parsed. It is then not cached.
        self.is_settled = bool(page.sha256)

    @property
    def body(self) -> Body:
        return self._page.body

    @property
    def size(self) -> int:
        return self._page.size

    @property
    def place(self) -> Place:
        return self._wiki.place(self.path)

    @property
    def settings(self) -> Settings:
        return self._wiki.settings

    @property
    def is_mkdocs(self) -> bool:
        return self._wiki.project.site.is_mkdocs

    @property
    def status(self) -> Status:
        return self._wiki.status(self.path)

    @property
    def is_retired(self) -> bool:
        return self._wiki.is_retired(self.path)

    @property
    def holds_knowledge(self) -> bool:
        """False for a record or a redirect."""
        return self.path in self._wiki.pages

    @property
    def is_live(self) -> bool:
        return self.path in self._wiki.live

    def line_of(self, meta_field: str) -> int:
        return self._page.line_of(meta_field)

    def read_text(self) -> str:
        text, sha256 = self._wiki.store.text_and_hash(self.path) if self._page.readable else ("", self._page.sha256)
        self.is_settled &= sha256 == self._page.sha256
        return text


class DatedPage(OnePage):
    """A live page with its age. Results are cached for the day."""

    __slots__ = ()

    @property
    def today(self) -> datetime.date:
        return self._wiki.today

    @property
    def updated(self) -> datetime.date | None:
        return self._wiki.freshness.updated(self.path)

    @property
    def age(self) -> int | None:
        return self._wiki.freshness.age(self.path)

    @property
    def is_stale(self) -> bool:
        return self._wiki.freshness.is_stale(self.path)


class _Keys:
    """A key for all the pages of a wiki, and one for each. Every function's cache holds those that it is true for."""

    def __init__(self, shared: object, by_path: dict[str, bytes]) -> None:
        self.shared, self.by_path = hashlib.sha256(msgspec.msgpack.encode(shared)).digest(), by_path
        self._missing: dict[bytes, set[str]] = {}

    def find_missing(self, packed: bytes) -> set[str]:
        """The pages whose keys are not among these. Most caches hold the same keys, so the answer is kept."""
        if packed not in self._missing:
            known = msgspec.msgpack.decode(packed, type=set[bytes]) if packed else set()
            self._missing[packed] = {path for path, key in self.by_path.items() if key not in known}
        return self._missing[packed]

    def pack(self, without: set[str]) -> bytes:
        if not without:
            return self._packed
        return msgspec.msgpack.encode([key for path, key in self.by_path.items() if path not in without])

    @cached_property
    def _packed(self) -> bytes:
        return msgspec.msgpack.encode(list(self.by_path.values()))


_keys: WeakKeyDictionary[Wiki, dict[type[OnePage], _Keys]] = WeakKeyDictionary()


def _make_keys(wiki: Wiki, given: type[OnePage]) -> _Keys:
    made = _keys.setdefault(wiki, {})
    if given not in made and given is DatedPage:
        undated, updated = _make_keys(wiki, OnePage), wiki.freshness.updated
        days = {path: day.toordinal() if (day := updated(path)) else 0 for path in wiki.live}
        by_path = {path: undated.by_path[path] + day.to_bytes(3) for path, day in days.items()}
        made[given] = _Keys([undated.shared, wiki.today], by_path)
    elif given not in made:
        live, site = wiki.live, wiki.project.site
        by_path = {
            path: hashlib.blake2s(
                f"{page.sha256} {path in live or wiki.status(path)} {path}".encode(), digest_size=16
            ).digest()
            for path, page in wiki.files.items()
        }
        made[given] = _Keys([wiki.settings, site.is_mkdocs, site.languages, sorted(wiki.folder_tags.items())], by_path)
    return made[given]


P = TypeVar("P", bound=OnePage)
T = TypeVar("T")


class PerPage(Generic[P, T]):
    """Call it with a wiki and some of its pages. It gives the results that are not empty, in the order of the pages."""

    def __init__(self, function: Callable[[P], T | None], kind: Any, given: type[P]) -> None:
        self._function, self._given = function, given
        self._name = f"{function.__module__.partition('.')[2]}.{function.__name__}"
        self._shape: Any = tuple[bytes, bytes, dict[str, kind]]

    def __call__(self, wiki: Wiki, pages: Collection[Page]) -> dict[str, T]:
        paths = [page.path for page in pages]
        if self._given is DatedPage:
            paths = list(filter(wiki.live.__contains__, paths))
        # For a few pages, the function is quicker than making every page's key.
        if len(paths) <= 1 + len(wiki.files) // 100:
            return self._run(wiki, paths)[0]
        results = self._run_on_changed(wiki, paths)
        return {path: results[path] for path in filter(results.__contains__, paths)}

    def _run(self, wiki: Wiki, paths: list[str]) -> tuple[dict[str, T], set[str]]:
        """The results, and the pages whose result must not be cached."""
        results, unsettled = {}, set()
        function, given, files = self._function, self._given, wiki.files
        for path in paths:
            if result := function(page := given(wiki, files[path])):
                results[path] = result
            if not page.is_settled:
                unsettled.add(path)
        return results, unsettled

    def _run_on_changed(self, wiki: Wiki, paths: list[str]) -> dict[str, T]:
        keys = _make_keys(wiki, self._given)
        cache_file = wiki.project.cache_dir / f"{self._name}-{cache_key(wiki.scope)}"
        cached = read_cache(cache_file, self._shape)
        packed, known = cached[1:] if cached and cached[0] == keys.shared else (b"", {})
        results: dict[str, T] = known
        missing = keys.find_missing(packed)
        for path in results.keys() & missing:
            del results[path]
        due, started = list(filter(missing.__contains__, paths)), time.thread_time()
        new, unsettled = self._run(wiki, due)
        results |= new
        is_worth_saving = len(due) >= _WORTH_SAVING or time.thread_time() - started > _SECONDS_WORTH_SAVING
        if is_worth_saving and wiki.graph.is_saved:
            kept = {path: result for path, result in results.items() if path in keys.by_path}
            write_cache(cache_file, (keys.shared, keys.pack(missing.difference(due) | unsettled), kept))
        return results


def per_page(kind: type[T]) -> Callable[[Callable[[OnePage], T | None]], PerPage[OnePage, T]]:
    """Decorates a function of one page, whose result is of this kind."""
    return lambda function: PerPage(function, kind, OnePage)
