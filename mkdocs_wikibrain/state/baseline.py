"""The findings that an old wiki has accepted for now."""

import re
from collections import Counter
from pathlib import Path

from msgspec import Struct

from .files import read_record, record_bytes, write_atomically

# (path, rule, what the finding is about). No line number, so that lines can move.
Key = tuple[str, str, str]
_ADVICE = re.compile(r"(joined by colons|not quite a field|not lowercase-hyphenated); .*?( \[[0-9a-f]{4}\])?$")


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
    keys: Counter[Key] = Counter()
    for each in findings:
        keys[each.path, each.rule, without_advice(each.rule, each.about)] += each.count
    return keys


def without_advice(rule: str, about: str) -> str:
    """A finding stays accepted when the spelling that its message advises changes."""
    return _ADVICE.sub(r"\1\2", about) if rule.endswith("-format") else about


def baseline_bytes(keys: Counter[Key]) -> bytes:
    return record_bytes(_Baseline(1, [_Accepted(*key, count) for key, count in sorted(keys.items())]))


def write_baseline(path: Path, keys: Counter[Key]) -> None:
    write_atomically(path, baseline_bytes(keys), durable=True)
