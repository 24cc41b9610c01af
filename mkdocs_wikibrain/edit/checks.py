"""Whether a changeset leaves a wiki that still builds."""

from collections import Counter
from collections.abc import Iterator

from ..errors import ConflictError, RefusedError
from ..lint.finding import Finding
from ..lint.registry import load_rules
from ..lint.rules import code
from ..lint.rules.agentic_format import FORMAT_RULES
from ..lint.rules.links import format_link
from ..lint.run import baseline_file, run_rules, select_failing
from ..settings.model import Level
from ..state.baseline import baseline_bytes, read_baseline
from ..state.journal import Journal
from ..wiki.links.resolver import BY_NAME
from ..wiki.wiki import Wiki
from .actor import Actor
from .changeset import Changeset
from .reach import find_relinked

_LEVELS: tuple[Level, ...] = ("error", "warning")
# What these say of a page rests only on its text and on the files that its links lead to. Any other rule that is set
# to error, such as a team's own, runs on the whole wiki.
_LOCAL_RULES = frozenset(
    {"unreadable-page", "invalid-frontmatter", "invalid-metadata", "secret", "merge-conflict", "hidden-text"}
    | {"layout", *FORMAT_RULES, "broken-link", "ambiguous-link", "client-leak"}
)


def check_changeset(changes: Changeset, reader: Actor) -> list[Finding]:
    """Return the new warnings, or raise if a new finding fails the gate."""
    findings = find_new_findings(changes, reader)
    refuse_failing(changes, findings)
    return findings


def refuse_failing(changes: Changeset, findings: list[Finding]) -> None:
    if errors := select_refused(changes.before, findings):
        raise RefusedError(errors)
    for path in changes.before.project.site.nav:
        if changes.files.get(path, b"") is None:
            raise ConflictError(f"{path} would be gone, and `nav` in mkdocs.yml names it; take it out of that first")


def select_refused(wiki: Wiki, findings: list[Finding]) -> list[Finding]:
    """An error stops a write even where `fail_on` lets it past the gate."""
    return select_failing(wiki, findings, "warning" if wiki.settings.fail_on == "warning" else "error")


def find_new_findings(changes: Changeset, reader: Actor) -> list[Finding]:
    """The errors that the change causes anywhere, and the warnings that it causes in the pages that it writes.

    A scoped writer gets findings from its own scope only, so a link to another client is reported as broken.
    """
    if not changes.files:
        return []
    found = _diff_findings(changes, changes.before, changes.wiki, _find_errors(changes))
    if reader.scope is None:
        return found
    before, after = (each.scoped(reader.scope).isolated() for each in (changes.before, changes.wiki))
    paths = {*changes.files, *(each.path for each in found)}
    seen = _diff_findings(changes, before, after, run_rules(after, paths, ["error"], _list_rules(after)))
    if changes.before.clients:
        refused = {(each.path, each.line) for each in seen if each.severity == "error"}
        seen += [each for each in _find_unknown_names(changes, before, after) if (each.path, each.line) not in refused]
    if select_refused(after, found) and not select_refused(after, seen):
        message = "this affects pages outside the writer's scope; ask a person"
        seen.append(Finding("client-leak", "error", changes.targets[0], 1, message))
    return seen


def _list_rules(wiki: Wiki) -> set[str]:
    return load_rules(wiki.project).keys() - code.NAMES


def _find_errors(changes: Changeset) -> list[tuple[Finding, str]]:
    """The changed wiki's errors, but for most of those that the change cannot have caused."""
    wiki, rules = changes.wiki, _list_rules(changes.wiki)
    found = run_rules(wiki, _find_reached_paths(changes), ["error"], rules & _LOCAL_RULES)
    found += run_rules(wiki, None, ["error"], rules - _LOCAL_RULES)
    order = list(load_rules(wiki.project))
    return sorted(found, key=lambda pair: (pair[0].path, pair[0].line, order.index(pair[0].rule)))


def _find_reached_paths(changes: Changeset) -> set[str] | None:
    """Where the change can bring a finding of a local rule. None stands for anywhere."""
    before, after = changes.before, changes.wiki
    # A new client makes a leak of what includes its files, and any post can change the blog's addresses.
    has_new_client = any(before.place(path).client for path in changes.files) and before.clients != after.clients
    if has_new_client or before.project.site.plugins.blogs or before.attachments != after.attachments:
        return None
    # A missing layer is reported at its folder.
    layers = {f"{getattr(before.settings.folders, layer)}/" for layer in before.project.preset.required_layers}
    return {*changes.files, *find_relinked(before, after, changes.files), *layers}


def _diff_findings(changes: Changeset, before: Wiki, after: Wiki, errors: list[tuple[Finding, str]]) -> list[Finding]:
    """Those of the errors, and of the warnings in the written pages, that were not there before."""
    found = [*errors, *run_rules(after, changes.files, ["warning"], _list_rules(after))]
    rules, origins = {finding.rule for finding, _ in found}, changes.origins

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


def _find_unknown_names(changes: Changeset, before: Wiki, after: Wiki) -> Iterator[Finding]:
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
