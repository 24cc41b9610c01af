"""The cache of the pages' bodies. They are most of its bytes and most requests need none, so they are kept apart."""

from collections.abc import Callable, Iterable, Mapping
from zlib import crc32

from ..pages.model import Page
from ..settings.project import Project
from ..state.cache import read_cache, write_cache

# So that a changed page makes only a small file be written again.
_SHARDS = 32
# Path -> the hash of the page, and its packed body.
_Shard = dict[str, tuple[str, bytes]]


class Bodies:
    def __init__(self, project: Project, parse: Callable[[str], Page]) -> None:
        self._folder, self._parse = project.cache_dir, parse
        self._shards: dict[int, _Shard] = {}

    def of(self, page: Page) -> bytes:
        """From the file, if the cache has been damaged or cleared since the page was listed in it."""
        sha256, packed = self._shard(_number(page.path)).get(page.path, (None, b""))
        return packed if sha256 == page.sha256 else self._parse(page.path).packed_body

    def save(self, pages: Iterable[Page], current: Mapping[str, object]) -> None:
        """Add the bodies of pages that have just been parsed, and drop those that are no longer `current`."""
        added: dict[int, _Shard] = {}
        for page in pages:
            added.setdefault(_number(page.path), {})[page.path] = page.sha256, page.packed_body
        for number, shard in added.items():
            kept = {path: each for path, each in self._shard(number).items() if path in current}
            write_cache(self._folder / f"bodies-{number}", kept | shard)

    def _shard(self, number: int) -> _Shard:
        if number not in self._shards:
            self._shards[number] = read_cache(self._folder / f"bodies-{number}", _Shard) or {}
        return self._shards[number]


def _number(path: str) -> int:
    return crc32(path.encode()) % _SHARDS
