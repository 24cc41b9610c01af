"""Files that can be deleted at any time. A damaged or outdated one reads as absent."""

import contextlib
import os
import sys
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from .files import write_atomically

# The libraries whose results are cached: the parsers, the slugifiers, the tokenizer, the stemmer and the graph.
_LIBRARIES = (
    *("pyromark-", "pyyaml-", "python_frontmatter-", "python_dateutil-"),
    *("markdown-", "pymdown_extensions-", "toktok_rs-", "tantivy-", "networkx-"),
)


@cache
def code_version() -> int:
    """A checksum of our code and the versions of Python and those libraries. An upgrade invalidates every cache."""
    checksum = zlib.crc32(repr((sys.version_info[:2], _list_installed_libraries())).encode())
    return _sum_code(os.path.dirname(os.path.dirname(__file__)), checksum)


def _sum_code(folder: str, checksum: int) -> int:
    # `os.walk` and `open` would take twice as long, at every start.
    for entry in sorted(os.scandir(folder), key=lambda each: each.name):
        if entry.name.endswith(".py"):
            handle = os.open(entry.path, os.O_RDONLY)
            checksum = zlib.crc32(os.read(handle, os.fstat(handle).st_size), checksum)
            os.close(handle)
        elif entry.is_dir() and entry.name != "__pycache__":
            checksum = _sum_code(entry.path, checksum)
    return checksum


def _list_installed_libraries() -> list[str]:
    """Such as `pyromark-0.10.0.dist-info`. Importing importlib.metadata would add a tenth to the hook's time."""
    found: set[str] = set()
    for folder in filter(None, sys.path):
        with contextlib.suppress(OSError):
            names = map(str.lower, os.listdir(folder))
            found.update(name for name in names if name.startswith(_LIBRARIES) and name.endswith("-info"))
    return sorted(found)


def _compute_checksum(payload: bytes | memoryview) -> bytes:
    return zlib.crc32(payload, code_version()).to_bytes(4)


def read_cache(path: Path, kind: Any) -> Any:
    try:
        data = memoryview(path.read_bytes())
        return msgspec.msgpack.decode(data[4:], type=kind) if data[:4] == _compute_checksum(data[4:]) else None
    except (OSError, msgspec.DecodeError):
        return None


def write_cache(path: Path, value: Any) -> None:
    payload = msgspec.msgpack.encode(value)
    # A cache that cannot be written costs time, not results.
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, _compute_checksum(payload) + payload)
