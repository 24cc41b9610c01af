"""What is known against a page: code that has left it behind, an outdated version, a report that it is wrong."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from ..pages.text import one_line
from .code import drift
from .code.model import Drift
from .wiki import Wiki

if TYPE_CHECKING:
    from .code.outdated_versions import DeclaredVersions

# The rules that compare a page with a repository.
CODE_RULES = frozenset({"missing-code", "changed-value", "changed-code", "outdated-version"})
_MAX_LENGTH = 340
_is_cached_only: ContextVar[bool] = ContextVar("is_cached_only", default=False)


class Note(Struct, frozen=True):
    """Something known against one line of a page, or against all of it if `line` is 0."""

    rule: str
    line: int
    text: str


@contextlib.contextmanager
def cached_notes_only() -> Iterator[None]:
    """Within it, no note waits for a repository's history to be read."""
    token = _is_cached_only.set(True)
    try:
        yield
    finally:
        _is_cached_only.reset(token)


def needs_refill(wiki: Wiki, given: Sequence[str]) -> bool:
    """Whether the cache may be outdated. An uncommitted change behind a given page's note may have been undone."""
    if not drift.is_drift_cached(wiki):
        return True
    cached = drift.cached_drift(wiki) if given else {}
    return any(not each.commit for path in given for each in cached.get(path, ()))


class Notes:
    """Make one for each request, since the code can change while the pages do not."""

    def __init__(self, wiki: Wiki, *, is_public: bool = False) -> None:
        """With `is_public`, nothing is taken from a client's own repository."""
        self._wiki, self._is_public = wiki, is_public
        self._known: dict[str, tuple[Note, ...]] = {}

    def of(self, path: str) -> tuple[Note, ...]:
        if path not in self._known:
            found = [*stated_notes(self._wiki, path), *self._code_notes(path)] if path in self._wiki.live else []
            safe = {Note(each.rule, each.line, one_line(each.text, _MAX_LENGTH)) for each in found}
            self._known[path] = tuple(sorted(safe, key=lambda each: (each.line, each.text, each.rule)))
        return self._known[path]

    def has_drifted(self, path: str) -> bool:
        return any(each.rule in CODE_RULES for each in self.of(path))

    def is_private(self, path: str, rule: str) -> bool:
        """Whether a rule's findings on a page come from a client's own repository."""
        if rule not in CODE_RULES or not self._wiki.place(path).client:
            return False
        return rule == "outdated-version" or any(each.private for each in self._drift.get(path, ()))

    def _code_notes(self, path: str) -> Iterator[Note]:
        wiki = self._wiki
        if wiki.project.known_notes is not None:
            yield from (Note(*each) for each in wiki.project.known_notes.get(path, ()))
            return
        for each in self._drift.get(path, ()):
            # Most changes to the code that a page describes leave the page true.
            if each.rule != "changed-code" and not (self._is_public and each.private):
                yield Note(each.rule, each.line, each.note)
        rule = "outdated-version"
        if not self._versions or wiki.place(path).transcript or wiki.place(path).raw or _is_off(wiki, path, rule):
            return
        if not (self._is_public and self.is_private(path, rule)):
            for found, stated, current, _ in self._versions.outdated_in(path):
                if not wiki.files[path].opts_out(rule, found.line):
                    yield Note(rule, found.line, f"{found.written} {stated} is outdated: the project now has {current}")

    @cached_property
    def _drift(self) -> dict[str, tuple[Drift, ...]]:
        return drift.cached_drift(self._wiki) if _is_cached_only.get() else drift.find_drift(self._wiki)

    @cached_property
    def _versions(self) -> "DeclaredVersions | None":
        settings = self._wiki.settings
        if not settings.versions_from and not any(each.versions_from for each in settings.paths.values()):
            return None
        from .code.outdated_versions import DeclaredVersions

        return DeclaredVersions(self._wiki)


def stated_notes(wiki: Wiki, path: str) -> list[Note]:
    """Those that the page itself records. They change only when it does."""
    report = wiki.files[path].meta.reported_wrong
    return [Note("reported-wrong", 0, f"reported wrong on {report}")] if report else []


def _is_off(wiki: Wiki, path: str, rule: str) -> bool:
    levels = [each.rules[rule] for each in wiki.layout.overrides(path) if rule in each.rules]
    return (levels[-1] if levels else wiki.settings.rules.get(rule)) == "off"


def summarize_notes(notes: Iterable[Note], most: int) -> list[str]:
    """The texts of the first few, each once, and how many more there are."""
    texts = list(dict.fromkeys(each.text for each in notes))
    return texts if len(texts) <= most + 1 else [*texts[:most], f"{len(texts) - most} more references are out of date"]
