"""Writing a file so that a reader sees all of the old bytes or all of the new, and reading versioned records."""

import contextlib
import os
from pathlib import Path
from typing import TypeVar

import msgspec

from ..errors import WikibrainError

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def write_atomically(path: Path, data: bytes, *, durable: bool = False, mode: int = 0o666) -> None:
    """With `durable`, the bytes survive a power cut once this returns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The leading dot hides a leftover from MkDocs and from the scan.
    partial = path.with_name(f".{os.urandom(6).hex()}.wikibrain-partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_synced(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Removed first, so that a link left in its place is not written through.
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_record(path: Path, record: msgspec.Struct, *, mode: int = 0o666) -> None:
    write_atomically(path, record_bytes(record), durable=True, mode=mode)


def record_bytes(record: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"


def read_record(path: Path, kind: type[T], known_format: int = 1) -> T:
    return decode_record(path, path.read_bytes(), kind, known_format)


def decode_record(path: Path, data: bytes, kind: type[T], known_format: int = 1) -> T:
    try:
        text = data.decode("utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Versioned).format) > known_format:
            raise WikibrainError(f"{path} is in format {version}, from a newer wikibrain; upgrade wikibrain")
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise WikibrainError(f"{path} is damaged ({error}); restore it from git or remove it") from None


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and needs no such step.
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
