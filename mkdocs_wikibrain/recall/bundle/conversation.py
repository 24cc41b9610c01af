"""What a conversation has already been given, so that it is not given again."""

import contextlib
import hashlib
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from ...state.cache import read_cache, write_cache
from ...state.files import write_atomically
from ...state.locks import hold_lock
from ...triggers.cache import pack_record, progress_file
from ...triggers.turn import Turn
from ..index.schema import IndexedPage

_RETENTION_SECONDS = 30 * 24 * 3600


class Memory(Struct):
    # By page, a checksum of each passage given. After an edit, only the passages that changed are new.
    given: dict[str, set[int]] = {}
    # The `stop` pages that have refused a call.
    refused: set[str] = set()
    hints: set[str] = set()
    # The references that it has been told its own changes broke.
    broken: set[str] = set()
    has_started: bool = False
    has_introduction: bool = False
    # Whether part of the start is still to be given.
    is_owed: bool = False
    # The triggers that have nothing more to give, by their numbers in one version of the trigger cache.
    # An edited file stands for the rules that name it.
    spent: set[int | str] = set()
    version: str = ""
    # While subagents that the host does not name are at work: how many, and their parent's memory.
    subagents: int = 0
    parent: "Memory | None" = None

    def passages_of(self, page: IndexedPage) -> set[int]:
        known = self.given.get(page.path)
        return {index for index in range(len(page.passages)) if _checksum(page, index) in known} if known else set()

    def record(self, page: IndexedPage, passages: Iterable[int]) -> None:
        self.given.setdefault(page.path, set()).update(_checksum(page, index) for index in passages)


def _checksum(page: IndexedPage, index: int) -> int:
    passage = page.passages[index]
    text = "".join([*(page.headings[each].text for each in passage.headings), page.text[passage.start : passage.end]])
    return zlib.crc32(text.encode(errors="replace"))


class Conversation:
    """One that is kept in memory alone, as for a replay."""

    def __init__(self) -> None:
        self.memory = Memory()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        yield

    def save(self) -> bool:
        """False if the next turn will not know of this one."""
        return True

    def spend(self, version: str, triggers: set[int | str]) -> None:
        with self.locked():
            memory = self.memory
            memory.spent, memory.version = triggers | (memory.spent if memory.version == version else set()), version
            self.save()

    def note(self, turn: Turn) -> None:
        """Take in what a turn says of the conversation itself. This needs no wiki, so it is done before loading one."""
        if turn.is_tool_call:
            return
        with self.locked():
            memory = self.memory
            if turn.kind in ("start", "compact"):
                memory = Memory(has_started=True, is_owed=True)
            elif turn.kind == "resume":
                memory.has_started = memory.is_owed = True
            elif turn.kind == "delegate":
                parent = memory.parent or memory
                memory = Memory(has_started=True, is_owed=True, subagents=memory.subagents + 1, parent=parent)
            elif turn.kind == "return" and memory.subagents > 1:
                memory.subagents -= 1
            elif memory.parent:
                # A prompt ends the subagents too, since one that is cancelled sends no event.
                memory = memory.parent
            else:
                # On a large wiki, this is when an edit to a triggered page is certain to be seen.
                memory.spent = set()
            self.memory = memory
            self.save()


class StoredConversation(Conversation):
    """One that is shared between processes, since a host runs the hooks of parallel tool calls at once."""

    def __init__(self, cache_dir: Path, name: str) -> None:
        super().__init__()
        self.folder = cache_dir / "conversations"
        self._file = self.folder / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
        self._progress = Path(progress_file(str(self.folder), name))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            # With a read-only cache, things are repeated.
            with contextlib.suppress(OSError):
                self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.folder.mkdir(mode=0o700, exist_ok=True)
                stack.enter_context(hold_lock(self._file.with_suffix(".lock")))
            self.memory = read_cache(self._file, Memory) or self.memory
            yield

    def save(self) -> bool:
        write_cache(self._file, self.memory)
        spent = sorted(self.memory.spent, key=str)
        progress = {"is_owed": self.memory.is_owed, "version": self.memory.version, "spent": spent}
        with contextlib.suppress(OSError):
            write_atomically(self._progress, pack_record(progress))
        return bool(read_cache(self._file, Memory) == self.memory)

    def note(self, turn: Turn) -> None:
        if turn.kind == "start":
            self._delete_idle()
        super().note(turn)

    def forget(self) -> None:
        with self.locked():
            self.memory = Memory()
            self.save()

    def _delete_idle(self) -> None:
        with contextlib.suppress(OSError):
            for file in self.folder.iterdir():
                if file.stat().st_mtime < time.time() - _RETENTION_SECONDS:
                    file.unlink()
