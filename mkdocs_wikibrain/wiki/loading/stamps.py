"""Which pages have changed, by their files' times and sizes. A folder's are packed, so that it compares at once."""

from collections.abc import Iterable, Mapping

import msgspec

from ..layout import folder_of

# Modification time, change time and size: if all three are as they were, so is the file.
Stamp = tuple[int, int, int]
# By folder: the stamp of each page directly in it, packed.
Stamps = dict[str, bytes]

_MATCHES_NO_FILE: Stamp = (0, 0, -1)

pack_stamps = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(dict[str, Stamp]).decode


def compare_stamps(old: Stamps, new: Stamps) -> tuple[dict[str, Stamp], set[str]]:
    """The pages that are new or may have changed, and those that are gone."""
    before, after = _unpack_differing(old, new), _unpack_differing(new, old)
    return {path: stamp for path, stamp in after.items() if before.get(path) != stamp}, before.keys() - after.keys()


def _unpack_differing(stamps: Stamps, others: Mapping[str, bytes]) -> dict[str, Stamp]:
    found: dict[str, Stamp] = {}
    for folder, packed in stamps.items():
        if packed != others.get(folder):
            found |= _unpack(packed)
    return found


def distrust_stamps(stamps: Stamps, paths: Iterable[str]) -> Stamps:
    """The next comparison will find that these pages may have changed."""
    by_folder: dict[str, dict[str, Stamp]] = {}
    for path in paths:
        by_folder.setdefault(folder_of(path), {})[path] = _MATCHES_NO_FILE
    return stamps | {folder: pack_stamps(_unpack(stamps[folder]) | each) for folder, each in by_folder.items()}


def is_recent(stamp: Stamp, now: int) -> bool:
    """A file saved within its file system's last clock tick could change again under the same stamp."""
    tick = 2_000_000_000 if stamp[0] % 1_000_000_000 == 0 and stamp[1] % 1_000_000_000 == 0 else 20_000_000
    return abs(now - max(stamp[:2])) < tick
