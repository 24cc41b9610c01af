"""Running the rules: severities, opt-outs, the baseline and the verdict."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..collector import collector_paused
from ..pages.model import Page
from ..settings.model import FailOn, Level
from ..state.baseline import Key, read_baseline, without_advice, write_baseline
from ..wiki.per_page import OnePage, per_page
from ..wiki.wiki import Wiki
from .finding import Finding, LintReport, Problem, Summary
from .registry import load_rules
from .rule import Rule
from .rules.safety import secret
from .secret_filter import SecretFilter


def lint(wiki: Wiki, paths: Collection[str] | None = None) -> LintReport:
    """The findings on `paths`, or on the whole wiki, less those in the baseline."""
    accepted = read_baseline(baseline_file(wiki))
    findings, baselined = [], 0
    for finding, about in run_rules(wiki, paths):
        if accepted and accepted[key := (finding.path, finding.rule, about)] > 0:
            accepted[key] -= 1
            baselined += 1
        else:
            findings.append(finding)
    counts = Counter([finding.severity for finding in findings])
    pages = len(wiki.pages) if paths is None else len(wiki.pages.keys() & paths)
    summary = Summary(pages, counts["error"], counts["warning"], counts["info"], baselined)
    return LintReport(findings, summary, bool(select_failing(wiki, findings, wiki.settings.fail_on)))


def select_failing(wiki: Wiki, findings: Iterable[Finding], fail_on: FailOn) -> list[Finding]:
    if fail_on == "never":
        return []
    exempt = time_dependent_rules(wiki)
    return [
        each
        for each in findings
        if each.severity == "error" or (fail_on == "warning" and each.severity == "warning" and each.rule not in exempt)
    ]


def time_dependent_rules(wiki: Wiki) -> set[str]:
    """These can start to fire with no change to the wiki, so as warnings they fail nothing."""
    return {name for name, rule in load_rules(wiki.project).items() if rule.time_dependent}


def baseline_file(wiki: Wiki) -> Path:
    return wiki.project.root / wiki.settings.baseline


def accept_findings(wiki: Wiki) -> int:
    """Write today's errors and warnings to the baseline, and return how many they are."""
    keys: Counter[Key] = Counter(
        (finding.path, finding.rule, about) for finding, about in run_rules(wiki, levels=("error", "warning"))
    )
    write_baseline(baseline_file(wiki), keys)
    return keys.total()


def run_rules(
    wiki: Wiki,
    paths: Collection[str] | None = None,
    levels: Collection[Level] = ("error", "warning", "info"),
    names: Collection[str] | None = None,
) -> list[tuple[Finding, str]]:
    """Each finding of these severities and rules, with what it is about, in order of path and line."""
    with collector_paused():
        found = list(_collect_findings(wiki, paths, levels, names))
        found.sort(key=lambda pair: (pair[0].path, pair[0].line))
        return found


def _find_level(wiki: Wiki, rule: Rule, path: str, usual: Level) -> Level:
    """The last entry of `paths` that matches wins."""
    levels = [each.rules[rule.name] for each in wiki.layout.overrides(path) if rule.name in each.rules]
    return levels[-1] if levels else usual


@per_page(bool)
def _has_opt_outs(page: OnePage) -> bool:
    return bool(page.body.opt_outs)


def _list_named_pages(wiki: Wiki, found: list[list[Problem]]) -> list[Page]:
    """At least the pages that the problems are on, or quote. A write has few problems, and must not read every page."""
    if sum(map(len, found)) > len(wiki.files):
        return list(wiki.files.values())
    paths = {path for problems in found for each in problems for path in (each.path, each.quotes)}
    return [wiki.files[path] for path in wiki.files.keys() & paths]


def _collect_findings(
    wiki: Wiki, paths: Collection[str] | None, levels: Collection[Level], names: Collection[str] | None
) -> Iterator[tuple[Finding, str]]:
    files, settings = wiki.files, wiki.settings
    wanted = None if paths is None else set(paths)
    runs = wiki.runs if wanted is None else wiki.layout.group(sorted(files.keys() & wanted))
    pages = [files[path] for place, run in runs if not place.raw for path in run]
    found = []
    for name, rule in load_rules(wiki.project).items():
        usual = settings.rules.get(name) or rule.severities[settings.preset]
        by_path = {each.rules[name] for each in settings.paths.values() if name in each.rules}
        if {usual, *by_path}.isdisjoint(levels) or (names is not None and name not in names):
            continue
        problems = rule.check(wiki, pages)
        if wanted is not None:
            problems = (each for each in problems if each.path in wanted or not wanted.isdisjoint(each.involves))
        found.append((name, rule, usual, by_path, list(problems)))
    named = _list_named_pages(wiki, [problems for *_, problems in found])
    opting_out, secrecy = _has_opt_outs(wiki, named), SecretFilter(wiki, named)
    for name, rule, usual, by_path, problems in found:
        if_doubtful = "info" if usual != "off" and name not in settings.rules else usual
        for problem in problems if rule is secret else secrecy.redact(problems):
            path, line = problem.path, problem.line
            level = if_doubtful if problem.is_doubtful else usual
            level = _find_level(wiki, rule, path, level) if by_path else level
            if level in levels and level != "off" and not (path in opting_out and files[path].opts_out(name, line)):
                about = without_advice(name, problem.about or problem.message)
                yield Finding(name, level, path, line, problem.message), about
