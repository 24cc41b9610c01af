"""Findings as lines of text, for a terminal, a build log or GitHub."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..pages.text import one_line
from .finding import Finding, Summary

INFOS_SHOWN = 5


def location(docs_dir: Path, path: str) -> str:
    """A path that a terminal can open from the working directory."""
    file, here = os.path.normpath(os.path.join(docs_dir, path)), os.path.join(os.getcwd(), "")
    if file.startswith(here):
        return file.removeprefix(here)
    return os.path.relpath(file) if here.startswith(os.path.join(docs_dir, "")) else file


def as_line(finding: Finding, docs_dir: Path) -> str:
    place = one_line(location(docs_dir, finding.path))
    return f"{place}:{finding.line}: {finding.severity} {finding.rule}: {one_line(finding.message)}"


def limit_infos(findings: Iterable[Finding]) -> tuple[list[Finding], list[str]]:
    """All errors and warnings and the first few of each info rule, and a line for each rule's remainder."""
    seen: dict[str, int] = {}
    shown = []
    for finding in findings:
        if finding.severity == "info":
            seen[finding.rule] = seen.get(finding.rule, 0) + 1
        if finding.severity != "info" or seen[finding.rule] <= INFOS_SHOWN:
            shown.append(finding)
    rest = [
        f"... and {count - INFOS_SHOWN:,} more of info {rule}" for rule, count in seen.items() if count > INFOS_SHOWN
    ]
    return shown, rest


def as_annotations(findings: Iterable[Finding], docs_dir: Path) -> Iterator[str]:
    """GitHub Actions' workflow commands."""
    for finding in findings:
        level = "notice" if finding.severity == "info" else finding.severity
        file = Path(os.path.relpath(docs_dir / finding.path, os.environ.get("GITHUB_WORKSPACE"))).as_posix()
        file = _escape(file).replace(":", "%3A").replace(",", "%2C")
        yield f"::{level} file={file},line={finding.line},title={finding.rule}::{_escape(finding.message)}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_summary(summary: Summary) -> str:
    counts = f"{pluralize(summary.errors, 'error')}, {pluralize(summary.warnings, 'warning')}, {summary.infos:,} info"
    baselined = f" ({summary.baselined:,} more in the baseline)" if summary.baselined else ""
    return f"{pluralize(summary.pages, 'page')}: {counts}{baselined}"
