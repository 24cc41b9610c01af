"""`lint --fix`: trying fixes on a copy of the wiki, and keeping those that bring no new error or warning."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from ...lint.finding import Finding, Summary
from ...lint.run import run_rules
from ...pages.text import splice
from ...wiki.wiki import Wiki
from ..changeset import Changeset, LogLine
from .conflicts import resolve_conflicts, resolve_state_files
from .context import Fix, FixContext, Patch, PatchGroup
from .steps import find_rules_fixed_by, list_steps
from .summaries import fix_summaries

_MOST_ROUNDS = 20


class FixReport(Struct, frozen=True):
    fixed: list[Fix]
    # What is left, as `lint` reports it.
    findings: list[Finding]
    summary: Summary
    failed: bool
    health: float
    # Only for a dry run.
    diff: str


def fix(changes: Changeset, paths: Collection[str] | None, unsafe: bool) -> list[Fix]:
    """Stage every fix that brings no new finding. Rounds repeat until none applies, so a second run changes nothing."""
    fixed, steps = fix_summaries(changes, paths, *find_rules_fixed_by(fix_summaries)), list_steps(unsafe)
    state, texts = _State(changes.wiki, paths), dict[str, str]()
    for _ in range(_MOST_ROUNDS):
        at_start = state
        for step, rules in steps:
            if trial := _keep_harmless(state, None, list(step(state.context, *rules))):
                fixed = [replace(each, line=trial.line_after(each.path, each.line)) for each in fixed] + trial.fixes()
                state, texts = trial.after, texts | trial.texts
        if state is at_start:
            break
    changes.put_parsed(texts, state.wiki)
    by_client = defaultdict(list)
    for each in fixed:
        by_client[changes.before.place(each.path).client].append(each)
    for client, own in by_client.items():
        counts = ", ".join(f"{count} {rule}" for rule, count in Counter(each.rule for each in own).items())
        changes.log.append(LogLine(client, "fix", counts, tuple(dict.fromkeys(each.path for each in own))))
    if paths is None:
        resolve_state_files(changes, *find_rules_fixed_by(resolve_conflicts))
    return sorted(fixed, key=lambda each: (each.path, each.line))


class _State:
    def __init__(self, wiki: Wiki, paths: Collection[str] | None) -> None:
        self.wiki, self.paths = wiki, paths
        found = run_rules(wiki)
        self.context = FixContext(wiki, [finding for finding, _ in found], paths)
        # Keyed as in the write check and the baseline, so that all three agree on which findings are new.
        self.lines: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        for each, about in found:
            if each.severity != "info":
                self.lines[each.path, each.rule, about].append(each.line)


class _Trial:
    """The wiki as some groups of patches would leave it."""

    def __init__(self, before: _State, groups: list[PatchGroup], last: "_Trial | None") -> None:
        """`last` is an earlier trial from the same state. The pages that it patched alike are not parsed again."""
        self._before, self.groups = before, groups
        self._parsed = (last.after.wiki, last.texts) if last else (before.wiki, {})
        self._patches: dict[str, list[Patch]] = defaultdict(list)
        every = dict.fromkeys(patch for group in groups for patch in group if before.context.is_changed_by(patch))
        # In the order of `splice`, and without those that it would drop for lying inside another.
        for patch in sorted(every, key=lambda each: (each.edit[0], each.edit[0] != each.edit[1], -each.edit[1])):
            made = self._patches[patch.path]
            if not made or made[-1].edit[1] <= patch.edit[0]:
                made.append(patch)
        self.texts: dict[str, str] = {}
        # Where each patch lands; and for each page, the old line of each patch and how far it moves those below.
        self._landed: dict[Patch, int] = {}
        self._shifts: dict[str, tuple[list[int], list[int]]] = {}
        for path, patches in self._patches.items():
            document, edits = before.context.document(path), [patch.edit for patch in patches]
            self.texts[path] = splice(document.text, edits)
            growth = (new.count("\n") - document.text.count("\n", start, end) for start, end, new in edits)
            lines, shifts = [document.lines.line_at(edit[0]) for edit in edits], [0, *accumulate(growth)]
            for patch, line, shift in zip(patches, lines, shifts, strict=False):
                self._landed[patch] = line + shift + len(patch.edit[2]) - len(patch.edit[2].lstrip("\n"))
            # Whole lines put in before a line move that line too.
            moved_from = [
                line - (start == end == document.lines.starts[line - 1])
                for line, (start, end, _) in zip(lines, edits, strict=True)
            ]
            self._shifts[path] = moved_from, shifts

    @cached_property
    def after(self) -> _State:
        wiki, texts = self._parsed
        restored = {path: self._before.wiki.store.data(path) for path in texts.keys() - self.texts.keys()}
        patched = {path: text.encode() for path, text in self.texts.items() if text != texts.get(path)}
        return _State(wiki.with_changes(restored | patched), self._before.paths)

    def line_after(self, path: str, line: int) -> int:
        lines, shifts = self._shifts.get(path, ([], [0]))
        return line + shifts[bisect_left(lines, line)]

    def fixes(self) -> list[Fix]:
        fixes = (Fix(each.rule, each.path, line, each.message) for each, line in self._landed.items() if each.message)
        return list(dict.fromkeys(fixes))

    def new_findings(self) -> set[tuple[str, int]]:
        """The path and line of each error or warning that the groups bring."""
        new = set()
        for key, lines in self.after.lines.items():
            if len(lines) > len(old := self._before.lines.get(key, [])):
                moved = set(lines) - {self.line_after(key[0], line) for line in old}
                new |= {(key[0], line) for line in moved or lines}
        return new

    def find_causes(self, groups: list[PatchGroup], findings: set[tuple[str, int]]) -> set[PatchGroup]:
        """For each finding: the groups on its line, or else on a page that its line links to, or else on its page."""
        on_line, on_page = defaultdict(list), defaultdict(list)
        for group in groups:
            for patch in group:
                on_line[patch.path, self._landed.get(patch)].append(group)
                on_page[patch.path].append(group)
        linked: dict[tuple[str, int], list[PatchGroup]] = defaultdict(list)
        for path in {path for path, _ in findings} & self.after.wiki.files.keys():
            for link, target in self.after.wiki.links(path):
                if (path, link.line) in findings:
                    linked[path, link.line] += on_page.get(target.path or "", ())
        return {group for place in findings for group in on_line[place] or linked[place] or on_page[place[0]]}


def _keep_harmless(state: _State, kept: _Trial | None, groups: list[PatchGroup]) -> _Trial | None:
    """`kept` with as many of the groups as bring no finding, such as a `Pitfall:` made a PITFALL with no FIX."""
    trial = kept
    while groups:
        trial = _Trial(state, [*(kept.groups if kept else ()), *groups], trial)
        if not (findings := trial.new_findings()):
            return trial
        if blamed := trial.find_causes(groups, findings):
            groups = [group for group in groups if group not in blamed]
        elif half := len(groups) // 2:
            # The finding is far from its cause, as with a cycle or an orphan.
            kept, groups = _keep_harmless(state, kept, groups[:half]), groups[half:]
        else:
            break
    return kept
