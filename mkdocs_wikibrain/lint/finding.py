"""What a rule yields, and what the linter reports."""

from msgspec import Struct

from ..pages.model import Fault
from ..settings.model import Severity


class Problem(Struct, frozen=True, gc=False):
    """What a rule yields. `path` is from the docs folder, and `line` counts from 1."""

    path: str
    line: int
    message: str
    # Identifies the problem in the baseline, in place of a message that may change.
    about: str = ""
    # Another page whose words are in the message.
    quotes: str = ""
    # Other pages that cause it. Linting only one of them reports the problem too.
    involves: tuple[str, ...] = ()
    # The page may well be as its author meant. It is then info, unless the settings give the rule a severity.
    is_doubtful: bool = False


def as_problem(path: str, fault: Fault) -> Problem:
    about = fault.mark and f"{fault.message} [{fault.mark}]"
    return Problem(path, fault.line, fault.message, about, is_doubtful=fault.is_doubtful)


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
