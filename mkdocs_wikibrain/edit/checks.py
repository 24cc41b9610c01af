"""Whether a changeset leaves a wiki that still builds."""

from collections import Counter
from collections.abc import Iterator

from ..errors import ConflictError, RefusedError
from ..lint.finding import Finding
from ..lint.registry import load_rules
from ..lint.rules import code
from ..lint.rules.links import format_link
from ..lint.run import baseline_file, run_rules, select_failing
from ..settings.model import Level
from ..state.baseline import baseline_bytes, read_baseline
from ..state.journal import Journal
from ..wiki.links.resolver import BY_NAME
from ..wiki.wiki import Wiki
from .actor import Actor
from .changeset import Changeset

_LEVELS: tuple[Level, ...] = ("error", "warning")


def check_changeset(changes: Changeset, reader: Actor) -> list[Finding]:
    """Return the new warnings, or raise if a new finding fails the gate."""
    findings = find_new_findings(changes, reader)
    refuse_failing(changes, findings)
    return findings


def refuse_failing(changes: Changeset, findings: list[Finding]) -> None:
    if errors := _failing(changes.before, findings):
        raise RefusedError(errors)
    for path in changes.before.project.site.nav:
        if changes.files.get(path, b"") is None:
            raise ConflictError(f"{path} would be gone, and `nav` in mkdocs.yml names it; take it out of that first")


def _failing(wiki: Wiki, findings: list[Finding]) -> list[Finding]:
    return select_failing(wiki, findings, "warning" if wiki.settings.fail_on == "warning" else "error")


def find_new_findings(changes: Changeset, reader: Actor) -> list[Finding]:
    """The errors that the change causes anywhere, and the warnings that it causes in the pages that it writes.

    A scoped writer gets findings from its own scope only, so a link to another client is reported as broken.
    """
    if not changes.files:
        return []
    found = _diff_findings(changes, changes.before, changes.wiki, None)
    if reader.scope is None:
        return found
    before, after = (each.scoped(reader.scope).isolated() for each in (changes.before, changes.wiki))
    seen = _diff_findings(changes, before, after, {*changes.files, *(each.path for each in found)})
    if changes.before.clients:
        refused = {(each.path, each.line) for each in seen if each.severity == "error"}
        seen += [each for each in _unknown_names(changes, before, after) if (each.path, each.line) not in refused]
    if _failing(after, found) and not _failing(after, seen):
        message = "this affects pages outside the writer's scope; ask a person"
        seen.append(Finding("client-leak", "error", changes.targets[0], 1, message))
    return seen


def _diff_findings(changes: Changeset, before: Wiki, after: Wiki, paths: set[str] | None) -> list[Finding]:
    rules = load_rules(after.project).keys() - code.NAMES
    found = [*run_rules(after, paths, _LEVELS[:1], rules), *run_rules(after, changes.files, _LEVELS[1:], rules)]
    origins = changes.origins

    def key(path: str, finding: Finding, about: str) -> tuple[str, str, str]:
        # A move rewrites links and changes the paths in a cycle's message, so compare by page and rule only.
        is_reworded = changes.moves and (path in changes.files or finding.rule == "circular-dependency")
        return path, finding.rule, "" if is_reworded else about

    known: Counter[tuple[str, str, str]] = Counter()
    for level in _LEVELS:
        if earlier := {origins.get(each.path, each.path) for each, _ in found if each.severity == level}:
            known.update(key(each.path, each, about) for each, about in run_rules(before, earlier, (level,), rules))
    new = []
    for finding, about in found:
        known[seen := key(origins.get(finding.path, finding.path), finding, about)] -= 1
        if known[seen] < 0:
            new.append(finding)
    return new


def _unknown_names(changes: Changeset, before: Wiki, after: Wiki) -> Iterator[Finding]:
    """New wikilinks to unknown names, which are refused whatever the severities and opt-outs.

    If only links to another client's pages were refused, a writer could guess those pages' names.
    """
    for path in (path for path in changes.targets if path in after.pages):
        old = before.files.get(changes.origins.get(path, path))
        known = {link.target for link in old.body.links} if old else set()
        for link, target in after.links(path):
            if link.kind in BY_NAME and target.problem == "missing" and link.target not in known:
                yield Finding("broken-link", "error", path, link.line, f"{format_link(link)} does not exist")


def carry_baseline(changes: Changeset) -> None:
    """Keep baselined findings in the baseline when their page moves or their link is rewritten."""
    file = baseline_file(changes.before)
    accepted = read_baseline(file)
    remaining: Counter[tuple[str, str]] = Counter()
    for (path, rule, _), count in accepted.items():
        if path in changes.files:
            remaining[changes.moves.get(path, path), rule] += count
    carried = Counter({key: count for key, count in accepted.items() if key[0] not in changes.files})
    for finding, about in run_rules(changes.wiki, {path for path, _ in remaining}, _LEVELS) if remaining else ():
        if remaining[finding.path, finding.rule] > 0:
            remaining[finding.path, finding.rule] -= 1
            carried[finding.path, finding.rule, about] += 1
    if carried != accepted:
        changes.others[Journal(changes.before.project).path_of(file)] = baseline_bytes(carried)
