"""The record of one change in the journal."""

import datetime
import hashlib
from pathlib import Path

from msgspec import Struct

from .files import read_record

# Stands before the path of a file in `.wikibrain/`. Other paths start at the docs folder.
STATE = ".wikibrain/"
ENTRY_NAME = "entry.json"


class FileChange(Struct, frozen=True):
    path: str
    # Hashes; None where there is no file.
    before: str | None
    after: str | None
    # A log only grows, so its old bytes are not kept and it is never undone.
    is_log: bool = False
    # The length of the new bytes, to tell them from what someone appends afterwards.
    size: int = 0


class Entry(Struct, frozen=True):
    format: int
    time: datetime.datetime
    operation: str
    actor: str
    client: str | None
    details: str
    files: tuple[FileChange, ...] = ()
    # New path -> old path.
    moves: dict[str, str] = {}
    # Files whose prior versions this change deletes.
    purges: tuple[str, ...] = ()
    undoes: int | None = None
    # The pages that the first operation was about.
    targets: tuple[str, ...] = ()


def sha256_of(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def read_entry(folder: Path) -> Entry:
    return read_record(folder / ENTRY_NAME, Entry)
