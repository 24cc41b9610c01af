"""The mirror file: gzipped JSON with all that a reader of one scope needs to run the engine elsewhere."""

import datetime
import gzip
import io
import zlib
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import WikibrainError

MIRROR_NAME = "injection-mirror.json.gz"
MAX_BYTES = 1024**3
# The settings that reading depends on. No other is published, and no other is taken from a site.
SHARED_SETTINGS = (
    *("preset", "folders", "stale_after_days", "paths", "budget", "stale_pages"),
    *("language", "synonyms", "agents", "work_types", "hook_budget", "relevance"),
)


class Mirror(Struct):
    format: int
    settings: dict[str, Any]
    # Each page's source, by path.
    pages: dict[str, str]
    # From git, for pages that state no date.
    dates: dict[str, datetime.date]
    # Folders that repeat the layout, clients included.
    languages: tuple[str, ...] = ()
    # By page, the (rule, line, text) of what the code says against it.
    notes: dict[str, list[tuple[str, int, str]]] = {}


def pack_mirror(mirror: Mirror) -> bytes:
    return gzip.compress(msgspec.json.encode(mirror), compresslevel=4, mtime=0)


def unpack_mirror(data: bytes) -> Mirror:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        if len(unpacked) > MAX_BYTES:
            raise WikibrainError("its mirror is past the limit of 1 GB")
        return msgspec.json.decode(unpacked, type=Mirror)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WikibrainError(f"its mirror is damaged ({error})") from None
