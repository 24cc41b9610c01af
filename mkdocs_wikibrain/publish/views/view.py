"""The data and template helpers that all views share."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct
from msgspec.structs import replace

from ...lint.finding import Finding
from ...lint.formats import pluralize
from ...lint.registry import builtin_rules
from ...lint.run import select_failing
from ...pages.tokenizer import count_each
from ...wiki.metrics.sizes import token_counts
from ...wiki.notes import stated_notes
from ..markdown import served_markdown
from ..publication import Publication

# Their messages quote what the site leaves out of a page.
_QUOTING_RULES = ("client-leak", "secret", "hidden-text")


class Ref(Struct, frozen=True, gc=False):
    """A page as a link from the one being drawn."""

    path: str
    title: str
    url: str
    # Any of: orphan, stale, cycle, retired, draft.
    marks: tuple[str, ...]


class View:
    def __init__(
        self,
        publication: Publication,
        findings: list[Finding],
        url: Callable[[str, str], str],
        *,
        serving: bool,
        private: bool,
        strict: bool = False,
    ) -> None:
        """`url(source, target)` is the address of one file from another."""
        self.publication, self.url, self.serving, self.private = publication, url, serving, private
        # Withheld clients are not in it, so no view can show or count them. Nor is the page that lists them.
        self.wiki = publication.visible if publication.withheld else publication.source
        shown = [each for each in findings if self._is_shown(each.path) and publication.counts(each)]
        self.findings = [self._redact_finding(each) for each in shown]
        fail_on = "warning" if strict else self.wiki.settings.fail_on
        self.failing = select_failing(self.wiki, self.findings, fail_on)
        # It can fail on a finding that is not shown.
        self.gate_fails = bool(select_failing(self.wiki, findings, fail_on))

    def _is_shown(self, path: str) -> bool:
        # A missing layer is reported on its folder.
        return self.private or path in self.wiki.files or (path.endswith("/") and self.publication.shows(path))

    def _redact_finding(self, finding: Finding) -> Finding:
        if self.private:
            return finding
        reveals = finding.rule in _QUOTING_RULES or self.publication.names_withheld_client(finding.message)
        # A custom rule reads every client's pages, and its message could quote any of them.
        reveals |= bool(self.publication.withheld) and finding.rule not in builtin_rules()
        return replace(finding, message="see the build's log") if reveals else finding

    @cached_property
    def findings_on(self) -> dict[str, list[Finding]]:
        by_path: dict[str, list[Finding]] = {}
        for finding in self.findings:
            by_path.setdefault(finding.path, []).append(finding)
        return by_path

    def doubts(self, path: str) -> list[str]:
        """What is known against a live page, the worst first."""
        wiki = self.wiki
        if path not in wiki.live:
            return []
        tests = {
            "behind the code": self.publication.notes.has_drifted(path),
            "reported wrong": bool(stated_notes(wiki, path)),
            "contradicted": path in wiki.contradicted,
            "stale": wiki.freshness.is_stale(path),
        }
        return [doubt for doubt, holds in tests.items() if holds]

    @cached_property
    def tokens(self) -> dict[str, int]:
        """Each page's token count, the same as in the manifest."""
        wiki = self.wiki
        served = {path: served_markdown(self.publication, path) for path in wiki.pages}
        # Most pages are served as they are written, and the counts of those are cached.
        changed = {path: text for path, text in served.items() if text != wiki.store.text(path)}
        counts = token_counts(wiki, [path for path in served if path not in changed])
        return counts | dict(zip(changed, count_each(list(changed.values())), strict=True))

    @cached_property
    def marks(self) -> dict[str, tuple[str, ...]]:
        wiki = self.wiki
        orphans, in_cycles = set(wiki.orphans), {path for cycle in self.cycles for path in cycle}

        def marks_of(path: str) -> tuple[str, ...]:
            tests = {"cycle": path in in_cycles, "orphan": path in orphans, "stale": wiki.freshness.is_stale(path)}
            tests |= {"retired": wiki.is_retired(path), "draft": wiki.status(path) == "draft"}
            return tuple(mark for mark, holds in tests.items() if holds)

        return {path: marks_of(path) for path in wiki.pages}

    @cached_property
    def dependencies(self) -> dict[str, set[str]]:
        return self.wiki.graph.dependencies

    @cached_property
    def cycles(self) -> list[list[str]]:
        return [cycle.pages for cycle in self.wiki.graph.dependency_cycles]

    def ref(self, source: str, path: str) -> Ref:
        return Ref(path, self.wiki.title(path), self.url(source, path), self.marks[path])


def render(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.html").render(values)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"thousands": "{:,}".format, "counted": pluralize, "percent": _percent}
    return environment


def _percent(ratio: float) -> str:
    """Rounded down, so that a figure under its target never reads as the target."""
    return f"{int(round(ratio * 1000, 6)) / 10:g}%"
