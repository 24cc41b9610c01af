"""Files that can be deleted at any time. A damaged or outdated one reads as absent."""

import contextlib
import os
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from .files import write_atomically


@cache
def code_version() -> int:
    """Changes whenever the code that fills a cache does, so that no release has to remember to say so."""
    package = Path(__file__).parent.parent
    checksum = 0
    for folder in ("settings", "pages", "wiki", "recall"):
        for name in sorted(os.listdir(package / folder)):
            if name.endswith(".py"):
                checksum = zlib.crc32((package / folder / name).read_bytes(), checksum)
    return checksum


def _checksum(payload: bytes | memoryview) -> bytes:
    return zlib.crc32(payload, code_version()).to_bytes(4)


def read_cache(path: Path, kind: Any) -> Any:
    try:
        data = memoryview(path.read_bytes())
        return msgspec.msgpack.decode(data[4:], type=kind) if data[:4] == _checksum(data[4:]) else None
    except (OSError, msgspec.DecodeError):
        return None


def write_cache(path: Path, value: Any) -> None:
    payload = msgspec.msgpack.encode(value)
    # A cache that cannot be written costs time, not results.
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, _checksum(payload) + payload)
