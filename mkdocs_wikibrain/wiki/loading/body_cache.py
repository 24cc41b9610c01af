"""The cache of the pages' bodies. They are most of its bytes and most requests need none, so they are kept apart."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from ...pages.model import Page
from ...state.cache import read_cache, write_cache

# The cache is split, so that one changed page rewrites only a small file.
_SHARDS = 32
# Path -> the hash of the page, and its packed body.
_Shard = dict[str, tuple[str, bytes]]


class BodyCache:
    def __init__(self, pages_file: Path, parse: Callable[[str], Page]) -> None:
        self._folder, self._pages_file, self._parse = pages_file.parent, pages_file, parse
        self._has_losses = False
        self._shards: dict[int, _Shard] = {}

    def fetch(self, page: Page) -> bytes:
        """From the file, if the cache has been damaged or cleared since the page was listed in it."""
        sha256, packed = self._load_shard(_pick_shard(page.path)).get(page.path, (None, b""))
        if sha256 == page.sha256:
            return packed
        parsed = self._parse(page.path)
        if sha256 is None and parsed.sha256 == page.sha256 and not self._has_losses:
            # Bodies are saved only for newly parsed pages, so make the next process parse them all.
            self._has_losses = True
            with suppress(OSError):
                self._pages_file.unlink()
        return parsed.packed_body

    def save(self, pages: Iterable[Page], current: Mapping[str, object]) -> None:
        """Add the bodies of pages that have just been parsed, and drop those that are no longer `current`."""
        added: dict[int, _Shard] = {}
        for page in pages:
            added.setdefault(_pick_shard(page.path), {})[page.path] = page.sha256, page.packed_body
        for number, shard in added.items():
            kept = {path: each for path, each in self._load_shard(number).items() if path in current}
            write_cache(self._folder / f"bodies-{number}", kept | shard)

    def _load_shard(self, number: int) -> _Shard:
        if number not in self._shards:
            self._shards[number] = read_cache(self._folder / f"bodies-{number}", _Shard) or {}
        return self._shards[number]


def _pick_shard(path: str) -> int:
    return crc32(path.encode()) % _SHARDS
