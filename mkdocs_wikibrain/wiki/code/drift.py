"""What became of a wiki's references to code. This module holds the results; `survey` works them out."""

from collections.abc import Collection
from pathlib import Path
from weakref import WeakKeyDictionary

from ..wiki import Wiki
from .cache import has_code, read_results
from .heads import read_head
from .model import Drift, Impact, Survey

__all__ = ["cached_drift", "find_drift", "find_impacts", "is_drift_cached", "survey"]

_surveys: WeakKeyDictionary[Wiki, Survey] = WeakKeyDictionary()


def survey(wiki: Wiki) -> Survey:
    """Before severities and opt-outs. A `Wiki` is one moment, so this is worked out once for each."""
    if wiki not in _surveys:
        from .survey import survey_code

        _surveys[wiki] = survey_code(wiki)
    return _surveys[wiki]


def find_drift(wiki: Wiki) -> dict[str, tuple[Drift, ...]]:
    """By page, without what is opted out of or turned off."""
    return _select_reported(wiki, survey(wiki).drift) if has_code(wiki) else {}


def cached_drift(wiki: Wiki) -> dict[str, tuple[Drift, ...]]:
    """As the last survey left it, for the pages that have not changed since. It never runs git."""
    cached = read_results(wiki) if has_code(wiki) else {}
    if not (drifted := {path: each for path, each in cached.items() if each.drift}):
        return {}
    from .mentions import is_checked

    current = {
        path: each.drift
        for path, each in drifted.items()
        if is_checked(wiki, path) and each.sha256 == wiki.files[path].sha256
    }
    return _select_reported(wiki, current)


def is_drift_cached(wiki: Wiki) -> bool:
    """False if a page or a `HEAD` has moved on since the last survey. It never runs git."""
    if not has_code(wiki):
        return True
    cached, heads = read_results(wiki), set[tuple[str, str]]()
    for path, page in wiki.pages.items():
        if path not in cached or cached[path].sha256 != page.sha256:
            return False
        heads.update(cached[path].heads)
    return all(read_head(Path(root)) == head for root, head in heads)


def find_impacts(wiki: Wiki, since: str | None = None, files: Collection[Path] | None = None) -> list[Impact]:
    """The references that the working tree's changes touch or break, since `HEAD` or since it forked from a ref."""
    from .impacts import compare

    return [
        each
        for each in compare(wiki, since, files)
        if not each.rule or _is_reported(wiki, each.path, each.rule, each.line)
    ]


def _select_reported(wiki: Wiki, found: dict[str, tuple[Drift, ...]]) -> dict[str, tuple[Drift, ...]]:
    kept = {
        path: tuple(each for each in drift if _is_reported(wiki, path, each.rule, each.line))
        for path, drift in found.items()
    }
    return {path: drift for path, drift in kept.items() if drift}


def _is_reported(wiki: Wiki, path: str, rule: str, line: int) -> bool:
    tables = [wiki.settings.rules, *(each.rules for each in wiki.layout.overrides(path))]
    levels = [each[rule] for each in tables if rule in each]
    return levels[-1:] != ["off"] and not wiki.files[path].opts_out(rule, line)
