"""Keeping secrets out of findings and baselines. Messages quote pages, so every problem passes through here."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ..pages.model import Page
from ..pages.safety.secrets import find_secrets
from ..pages.text import short_hash
from ..wiki.wiki import Wiki
from .finding import Problem
from .rules.parsing import report_faults

_WITHHELD = "the details are withheld, since they could repeat a secret; remove it to see them"
_RUN = 8


class SecretFilter:
    def __init__(self, wiki: Wiki, pages: Sequence[Page]) -> None:
        """`pages` are those that the problems are on, or quote."""
        self._wiki = wiki
        # The lines on which each page's secrets start.
        self._lines: dict[str, set[int]] = {}
        for each in report_faults("secret", wiki, pages):
            self._lines.setdefault(each.path, set()).add(each.line)
        self._known: dict[str, set[str]] = {}

    def redact(self, problems: Iterable[Problem]) -> Iterable[Problem]:
        if not (lines := self._lines):
            return problems
        return [self._redact_one(each) if each.path in lines or each.quotes in lines else each for each in problems]

    def _redact_one(self, problem: Problem) -> Problem:
        paths = [path for path in (problem.path, problem.quotes) if path in self._lines]
        said = _split_into_runs(f"{problem.message} {problem.about}")
        # A secret can be shorter than a run, so nothing at all is quoted from its line.
        is_beside = problem.line in self._lines.get(problem.path, ()) and re.search(r'"|\[\[', problem.message)
        if is_beside or any(not said.isdisjoint(self._find_secret_runs(path)) for path in paths):
            return replace(problem, message=_WITHHELD, about=short_hash(problem.about or problem.message))
        return problem

    def _find_secret_runs(self, path: str) -> set[str]:
        if path not in self._known:
            text = self._wiki.store.text(path)
            self._known[path] = {
                run for each in find_secrets(text) for run in _split_into_runs(text[each.start : each.end])
            }
        return self._known[path]


def _split_into_runs(text: str) -> set[str]:
    """Short runs of letters and digits, which still match if a secret is cut short or respelled as a tag or an id."""
    squeezed = re.sub(r"[\W_]+", "", text).lower()
    return {squeezed[start : start + _RUN] for start in range(len(squeezed) - _RUN + 1)}
