"""Fixing the headings and keys that an agent has just written, so that its page is not refused for their spelling."""

from collections import Counter

from ...lint.finding import Finding
from ...lint.rules.agentic_format import field_format, heading_format
from ...lint.run import run_rules
from ...pages.parse import parse_page
from ...pages.text import splice
from ..changeset import Changeset
from ..checks import select_refused
from .context import FixContext
from .fields import respell_keys
from .headings import respell_headings

_STEPS = {field_format.name: (respell_keys, "key"), heading_format.name: (respell_headings, "heading")}


def respell_new_lines(changes: Changeset) -> None:
    """Stage the fixes of `lint --fix` for the lines that would fail the write check, and add a warning that says so."""
    for rule, (step, noun) in _STEPS.items():
        findings = _find_new_failures(changes, rule)
        context = FixContext(changes.wiki, findings, None)
        for path in context.pages_with(rule):
            groups = list(step(FixContext(changes.wiki, findings, [path]), rule))
            # A heading that another page links to is left for the write check to report.
            patches = [each for group in groups if all(each.path == path for each in group) for each in group]
            if patches:
                text = context.document(path).text
                changes.put(path, splice(text, [each.edit for each in patches]))
                fixed = [
                    f'"{text[start:end].strip()}" to "{new.strip()}"'
                    for start, end, new in (each.edit for each in patches)
                ]
                more = f" and {len(fixed) - 5} more" if len(fixed) > 5 else ""
                changes.warnings.append(f"fixed the {noun} format in {path}: {', '.join(fixed[:5])}{more}")


def respell_text(text: str) -> str:
    """Text with its headings and keys as they would be fixed, to compare it with what an earlier write stored."""
    lines = text.split("\n")
    for fault in parse_page("page.md", text.encode()).body.faults:
        if fault.rule in _STEPS and fault.wrong:
            lines[fault.line - 1] = lines[fault.line - 1].replace(fault.wrong, fault.right, 1)
    return "\n".join(lines)


def _find_new_failures(changes: Changeset, rule: str) -> list[Finding]:
    wiki, new = changes.wiki, set[tuple[str, int]]()
    for path in changes.targets:
        page = wiki.files.get(path) if path in changes.files else None
        if faulty := sorted({each.line for each in page.body.faults if each.rule == rule} if page else ()):
            origin, lines = changes.origins.get(path, path), changes.text(path).split("\n")
            old = Counter(changes.before.store.text(origin).split("\n") if origin in changes.before.files else ())
            for line in faulty:
                old[lines[line - 1]] -= 1
                new |= {(path, line)} if old[lines[line - 1]] < 0 else set()
    found = run_rules(wiki, {path for path, _ in new}, ("error", "warning"), [rule]) if new else []
    findings = [each for each, _ in found if each.rule == rule and (each.path, each.line) in new]
    return select_refused(wiki, findings)
