"""A reader's triggers in one cache file, so that a tool call which matches none needs nothing else of the wiki.

It can only say "nothing to do". If it is missing, damaged or outdated, or a new trigger fires, the wiki decides.
"""

from __future__ import annotations

import json
import os
import zlib

from ..settings.cache_folder import find_cache_folder
from . import table
from .changes import Removals
from .globs import names_file, relative_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

    from .turn import Turn

# How many files and folders can be checked for changes on every tool call.
MAX_WATCHED = 1000
# A file saved within a tick of its file system's clock could change again under the same times.
_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")


class TriggerCache:
    def __init__(self, options: Mapping[str, str | None]) -> None:
        """`options` are the hook's, which name the wiki and the reader."""
        token = zlib.crc32(ascii(options["token"]).encode())
        self._key = ascii(
            (options["wiki"] or os.getcwd(), options["preset"], options["agent"], options["client"], token)
        )
        # Set by `pack`. It changes whenever the triggers or their pages may have.
        self.version = ""
        self.file = os.path.join(find_cache_folder(), "triggers", f"{zlib.crc32(self._key.encode()):08x}")

    def rules_out(self, turn: Turn, conversation: str) -> bool:
        """Whether the tool call certainly gets nothing, and adds nothing to the usage records."""
        if (known := self._read()) is None:
            return False
        progress = _read_record(progress_file(known["conversations"], conversation))
        spent = progress["spent"] if progress.get("version") == known["version"] else ()
        matches = table.match(known["table"], turn.files, turn.command, turn.output)
        named = [file for file in turn.edits if any(names_file(name, file) for name in known["named_files"])]
        if progress.get("is_owed") or not all(each in spent for each in (*matches, *named)):
            return False
        # A page that is opened and an error that comes back are counted, though they are given nothing.
        if docs_dir := known.get("docs_dir"):
            has_error = bool(matches and table.match(known["table"], error=turn.output))
            if opened_pages(turn, docs_dir) or (has_error and turn.is_attempt):
                return False
        if turn.ran and known.get("reminds"):
            from .reminders import Reminders

            if Reminders(known["conversations"], conversation).observe(turn):
                return False
        keys = known["reference_keys"]
        return not (keys and turn.changes) or Removals(turn.root, turn.changes, turn.base).keys.isdisjoint(keys)

    def pack(
        self,
        triggers: table.Table,
        named_files: list[str],
        reference_keys: Callable[[], list[str]],
        conversations: str,
        watched: Iterable[str],
        loaded_at: int,
        docs_dir: str = "",
        reminds: bool = False,
    ) -> bytes | None:
        """What the file should hold; None if it does already. `loaded_at` is when reading the wiki began.

        `named_files` are those that rules name. `reference_keys` reads every page, so it is called only if needed.
        `docs_dir` is empty where usage is not recorded.
        """
        record: dict[str, object] = {
            "key": self._key,
            "table": triggers,
            "named_files": named_files,
            "conversations": conversations,
            "docs_dir": docs_dir,
            "reminds": reminds,
        }
        if (known := self._read()) and all(known.get(key) == value for key, value in record.items()):
            self.version = known["version"]
            return None
        # One of our own modules is watched too, so that an upgrade outdates the file.
        stamps = {path: _read_stamp(path) for path in (table.__file__, *watched)}
        settled = {path: None if _is_recent(stamp, loaded_at) else stamp for path, stamp in stamps.items()}
        self.version = os.urandom(8).hex()
        return pack_record({**record, "reference_keys": reference_keys(), "stamps": settled, "version": self.version})

    def _read(self) -> dict[str, Any] | None:
        known = _read_record(self.file)
        is_current = known.get("key") == self._key and all(
            _read_stamp(path) == each for path, each in known["stamps"].items()
        )
        return known if is_current else None


def opened_pages(turn: Turn, docs_dir: str) -> list[str]:
    """The Markdown files of the wiki that a call has shown, by their paths in it."""
    files = [each for each in turn.opened if each.endswith(_MARKDOWN) and not turn.has_failed]
    return [path for file in files if (path := relative_path(file, docs_dir, docs_dir))]


def progress_file(folder: str, conversation: str) -> str:
    """It says whether the conversation is owed part of its start, and which triggers have nothing more to give it."""
    return os.path.join(folder, f"{file_stem(conversation)}.progress")


def file_stem(conversation: str) -> str:
    name = ascii(conversation).encode()
    return f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}"


def pack_record(record: dict[str, Any]) -> bytes:
    payload = json.dumps(record, separators=(",", ":")).encode()
    return zlib.crc32(payload).to_bytes(4) + payload


def _read_record(path: str) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    try:
        with open(path, "rb") as file:
            checksum, payload = file.read(4), file.read()
        return json.loads(payload) if checksum == zlib.crc32(payload).to_bytes(4) else {}
    except (OSError, ValueError):
        return {}


def _read_stamp(path: str) -> list[int]:
    try:
        status = os.stat(path)
    except OSError:
        return []
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size]


def _is_recent(stamp: list[int], loaded_at: int) -> bool:
    return bool(stamp) and stamp[1] > loaded_at - (_TICK if stamp[1] % 1_000_000_000 else _COARSE_TICK)
