"""The findings that an old wiki has accepted for now."""

from collections import Counter
from pathlib import Path

from msgspec import Struct

from .files import read_record, record_bytes, write_atomically

# (path, rule, what the finding is about). No line number, so that lines can move.
Key = tuple[str, str, str]


class _Accepted(Struct):
    path: str
    rule: str
    about: str
    count: int = 1


class _Baseline(Struct):
    format: int
    findings: list[_Accepted]


def read_baseline(path: Path) -> Counter[Key]:
    findings = read_record(path, _Baseline).findings if path.is_file() else []
    return Counter({(each.path, each.rule, each.about): each.count for each in findings})


def baseline_bytes(keys: Counter[Key]) -> bytes:
    return record_bytes(_Baseline(1, [_Accepted(*key, count) for key, count in sorted(keys.items())]))


def write_baseline(path: Path, keys: Counter[Key]) -> None:
    write_atomically(path, baseline_bytes(keys), durable=True)
