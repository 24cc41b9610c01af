"""Finding, in the working tree, one file that answers each probe."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from ...state.cache import read_cache, write_cache
from .probes import Probe, holds, is_code, words_in
from .repository import report_progress
from .sources import Source


def cache_file(source: Source, name: str) -> Path:
    part = hashlib.sha256(repr((source.prefix, source.hidden)).encode()).hexdigest()[:12]
    return source.repository.cache_dir / f"{name}-{part}"


def by_word(probes: Iterable[Probe]) -> dict[bytes, set[Probe]]:
    index = defaultdict(set)
    for probe in probes:
        index[probe.word].add(probe)
    return dict(index)


def locate(source: Source, probes: Collection[Probe]) -> dict[Probe, str]:
    """A file for each probe, or "" if none answers it. Between runs, only the files that changed are read again."""
    if not probes:
        return {}
    file, files = cache_file(source, "found"), source.files
    seen, pairs = read_cache(file, tuple[dict[str, str], list[tuple[Probe, str]]]) or (dict[str, str](), [])
    known: dict[Probe, str] = dict(pairs)
    changed = [path for path, version in files.items() if seen.get(path) != version]
    found = {probe: path for probe, path in known.items() if path and files.get(path) == seen.get(path)}
    found |= _scan(source, known.keys() - found.keys(), changed)
    # What no unchanged file answered last time, none answers now.
    found |= {probe: "" for probe, path in known.items() if not path and probe not in found}
    if unknown := set(probes) - found.keys():
        found |= dict.fromkeys(unknown, "") | _scan(source, unknown, files)
    if found != known or changed:
        write_cache(file, (files, list(found.items())))
    return found


def _scan(source: Source, probes: Iterable[Probe], paths: Iterable[str]) -> dict[Probe, str]:
    wanted, found = by_word(probes), dict[Probe, str]()
    code, words = sorted(filter(is_code, paths)) if wanted else [], set(wanted)
    for done, path in enumerate(code):
        report_progress("Reading code", done, len(code))
        data = source.repository.read(path) or b""
        for word in words.intersection(words_in(data)):
            answered = {probe for probe in wanted[word] if holds(probe, path, data)}
            found |= dict.fromkeys(answered, path)
            wanted[word] -= answered
            if not wanted[word]:
                words.remove(word)
        if not words:
            break
    report_progress("Reading code", len(code), len(code))
    return found
