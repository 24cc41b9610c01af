"""Commands of the gate: lint, explain, manifest and export."""

from collections.abc import Iterator
from pathlib import Path

import click

from ..brain import Brain
from ..errors import WikibrainError
from ..lint.explain import as_markdown
from ..lint.explain import explain as explain_rule
from ..lint.finding import LintReport
from ..lint.formats import as_annotations, as_line, as_summary, limit_infos, pluralize
from ..lint.registry import builtin_rules, find_rules
from ..pages.text import one_line
from .common import emit, format_option, shown_path, styled, warn, wiki_options, with_brain

_COLOURS = {"error": "red", "warning": "yellow", "info": None}


@click.command()
@click.argument("pages", nargs=-1)
@click.option("--all", "show_all", is_flag=True, help="Show every info finding, not the first few of each rule.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings, so that only new ones are reported.")
@click.option("--fix", is_flag=True, help="Fix what has one right answer.")
@click.option("--unsafe-fixes", is_flag=True, help="Also infer tags, unlink dead links and merge duplicates.")
@click.option("--dry-run", is_flag=True, help="With --fix: show the diff, and write nothing.")
@click.option("--agent", metavar="NAME", help="Check only what this agent may see.")
@click.option("--client", metavar="NAME", help="Check only the shared layers and this client's pages.")
@format_option("github")
@with_brain
def lint(
    brain: Brain,
    pages: tuple[str, ...],
    show_all: bool,
    write_baseline: bool,
    fix: bool,
    unsafe_fixes: bool,
    dry_run: bool,
    agent: str | None,
    client: str | None,
    output: str,
) -> int:
    """Check the wiki, or only some of its PAGES and folders."""
    if (unsafe_fixes or dry_run) and not fix:
        raise WikibrainError("--unsafe-fixes and --dry-run go with --fix; add that")
    if (agent or client) and (fix or write_baseline):
        raise WikibrainError("--fix and --write-baseline work on the whole wiki; leave out --agent and --client")
    fixes = brain.fix(pages or None, unsafe=unsafe_fixes, dry_run=dry_run) if fix else None
    if write_baseline and not dry_run:
        warn(f"the baseline now accepts {pluralize(brain.write_baseline(), 'finding')}; commit it")
    if fixes is None:
        report = brain.lint(pages or None, agent=agent, client=client)
        emit(output, report, report_lines(report, brain.docs_dir, output, show_all))
        return int(report.failed)
    verb = "would fix" if dry_run else "fixed"
    lines = [
        *fixes.diff.splitlines(),
        *(
            f"{shown_path(brain, each.path)}:{each.line}: {verb} {each.rule}: {one_line(each.message)}"
            for each in fixes.fixed
        ),
        *report_lines(LintReport(fixes.findings, fixes.summary, fixes.failed), brain.docs_dir, output, show_all),
        f"Fixed: {len(fixes.fixed)} | Flagged: {len(fixes.findings)} | Wiki health: {fixes.health:g}/10",
    ]
    emit(output, fixes, lines)
    return int(fixes.failed and not write_baseline)


def report_lines(report: LintReport, docs_dir: Path, output: str = "text", show_all: bool = False) -> Iterator[str]:
    shown, remainders = (report.findings, []) if show_all else limit_infos(report.findings)
    if output == "github":
        yield from as_annotations(shown, docs_dir)
    else:
        yield from (styled(as_line(each, docs_dir), fg=_COLOURS[each.severity]) for each in shown)
    yield from remainders
    yield as_summary(report.summary)


@click.command()
@click.argument("rule", required=False)
@format_option()
@wiki_options
def explain(rule: str | None, output: str, wiki: str | None, preset: str | None) -> None:
    """Explain a RULE, with a bad and a good example. With no rule, list them all."""
    known = builtin_rules() if rule in builtin_rules() else find_rules(wiki, preset)
    if rule:
        explanation = explain_rule(rule, known)
        emit(output, explanation, [as_markdown(explanation).rstrip()])
    else:
        rules = [explain_rule(name, known) for name in known]
        emit(output, {"rules": rules}, (f"{each.rule:20} {each.summary}" for each in rules))


@click.command()
@click.option("--out", required=True, metavar="DIR", help="The folder to write to.")
@format_option()
@with_brain
def manifest(brain: Brain, out: str, output: str) -> int:
    """Write the manifests, the Markdown beside them and llms.txt, with no MkDocs build.

    The gate applies: if it fails, nothing is written.
    """
    return _report_written(brain, brain.write_manifest(out), out, output)


@click.command()
@click.option("--out", required=True, metavar="DIR", help="A new or empty folder, or that of an earlier export.")
@format_option()
@with_brain
def export(brain: Brain, out: str, output: str) -> int:
    """Write the published pages and the agents' files as a project that needs no plugin, as for Zensical.

    The gate applies: if it fails, nothing is written.
    """
    return _report_written(brain, brain.export(out), out, output)


def _report_written(brain: Brain, written: list[str], out: str, output: str) -> int:
    if not written:
        report = brain.lint()
        emit(output, report, report_lines(report, brain.docs_dir))
        warn("the gate failed, so nothing was written")
        return 1
    emit(output, {"files": written}, [f"Wrote {pluralize(len(written), 'file')} to {one_line(out)}"])
    return 0
