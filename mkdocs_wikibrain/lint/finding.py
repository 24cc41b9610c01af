"""What a rule yields, and what the linter reports."""

from msgspec import Struct

from ..settings.model import Severity


class Problem(Struct, frozen=True, gc=False):
    path: str
    line: int
    message: str
    # What the problem is about, in words that outlast edits elsewhere; the message, if empty. Baselines use it.
    about: str = ""
    # Another page whose words are in the message.
    quotes: str = ""
    # Pages that share the blame: whoever checks only one of them hears of the problem too.
    involves: tuple[str, ...] = ()


class Finding(Struct, frozen=True, gc=False):
    rule: str
    severity: Severity
    path: str
    line: int
    message: str


class Summary(Struct, frozen=True):
    pages: int
    errors: int
    warnings: int
    infos: int
    # Findings that the baseline accepts. They are not among the others.
    baselined: int


class LintReport(Struct, frozen=True):
    findings: list[Finding]
    summary: Summary
    # Whether a finding is at or above `fail_on`.
    failed: bool
