"""What a conversation has already been given, so that it is not given again."""

import contextlib
import hashlib
import time
from collections.abc import Iterable

from ...settings.project import Project
from ...state.cache import read_cache, write_cache
from ...wiki.wiki import Wiki
from .packing import Part

_RETENTION_SECONDS = 30 * 24 * 3600
_Given = dict[str, tuple[str, list[int]]]


class Conversation:
    def __init__(self, project: Project, name: str) -> None:
        self._file = (
            project.cache_dir / "conversations" / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
        )
        self._pending = self._file.with_suffix(".owed")

    @property
    def is_start_pending(self) -> bool:
        return self._pending.exists()

    def postpone_start(self) -> None:
        """Record that the index was not ready, so identity and role are sent with the first prompt after it is."""
        write_cache(self._pending, True)

    def given(self, wiki: Wiki) -> dict[str, set[int]]:
        """The passages already sent, by page. A page that has changed since counts as not sent."""
        known = read_cache(self._file, _Given) or {}
        return {
            path: set(passages)
            for path, (sha256, passages) in known.items()
            if path in wiki.files and wiki.files[path].sha256 == sha256
        }

    def record(self, wiki: Wiki, parts: Iterable[Part]) -> None:
        with contextlib.suppress(OSError):
            self._pending.unlink()
        given = self.given(wiki)
        for part in parts:
            given.setdefault(part.page.path, set()).update(part.chosen)
        write_cache(self._file, {path: (wiki.files[path].sha256, sorted(passages)) for path, passages in given.items()})

    def forget(self) -> None:
        """Delete the record of this conversation, and of any that has been idle for 30 days."""
        with contextlib.suppress(OSError):
            self._file.unlink()
        with contextlib.suppress(OSError):
            for file in self._file.parent.iterdir():
                if file.stat().st_mtime < time.time() - _RETENTION_SECONDS:
                    file.unlink()
