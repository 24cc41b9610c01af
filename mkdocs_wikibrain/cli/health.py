"""The health command, and feedback, which adds to its figures."""

from collections.abc import Iterator

import click

from ..brain import Brain
from ..brain.upkeep import VERDICTS
from ..pages.text import one_line
from ..publish.health import STALE_TARGET, Health, PageUse
from ..publish.next_steps import next_steps
from .common import emit, format_option, scope_options, shown_path, with_brain


@click.command()
@scope_options
@format_option()
@with_brain
def health(brain: Brain, agent: str | None, client: str | None, output: str) -> None:
    """Show the wiki's health: all of it, or with --agent or --client, what that reader sees."""
    figures = brain.health(agent=agent, client=client)
    emit(output, figures, _format_health(brain, figures))


def _format_health(brain: Brain, health: Health) -> Iterator[str]:
    def tally(counts: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(counts.items())) or "none"

    oldest = f" (the oldest from {health.oldest_proposal})" if health.oldest_proposal else ""
    rows = {
        "Gate": "fails; `wikibrain lint` lists why" if health.failing else "passes",
        **({"Next": steps[0].text} if (steps := next_steps(health)) else {}),
        "Pages": f"{health.pages:,} (+{health.growth.last_7_days:,} in 7 days, +{health.growth.last_30_days:,} in 30)",
        "Stale": f"{health.stale_ratio:.0%} ({health.stale:,}; target under {STALE_TARGET:.0%})",
        **({"Prose": f"{health.to_convert:,} still to convert"} if health.to_convert else {}),
        "Orphans": f"{health.orphans:,} (target 0)",
        "Drift": f"{health.drifted:,} behind the code, {health.reported_wrong:,} reported wrong",
        "Findings": f"errors {health.errors:,}, warnings {health.warnings:,}",
        "Confidence": "no page has one" if health.mean_confidence is None else f"mean {health.mean_confidence:.2f}",
        "Quality": f"mean {health.mean_quality or 0:.1f} of 10 ({tally(health.quality)})",
        "Retention": tally(health.retention),
        "Proposals": f"{health.proposals:,} pending{oldest}",
    }
    yield f"Wiki health: {health.score:g}/10\n"
    yield from (f"{name:12}{value}" for name, value in rows.items())
    lists = {
        "Most injected": health.most_injected,
        "Least injected": health.least_injected,
        "Often injected and often overridden": health.often_overridden,
        "Cold, near the top of the tree": health.cold,
    }
    for title, uses in lists.items():
        if uses:
            yield f"\n{title}"
            yield from (f"  {shown_path(brain, use.path)}  {_format_counts(use)}" for use in uses[:5])
    if health.pitfalls:
        returned = sum(bool(each.came_back) for each in health.pitfalls)
        yield f"\nPitfalls delivered: {len(health.pitfalls):,}; the error came back for {returned:,}"
    for each in health.pitfalls[:5]:
        counts = f"delivered {each.delivered}, came back {each.came_back}{'' if each.works else ': does not work'}"
        yield f'  {shown_path(brain, each.path)}:{each.line}  "{one_line(each.error, 60)}" ({counts})'


def _format_counts(use: PageUse) -> str:
    doubts = f", overridden {use.overridden}, wrong {use.wrong}" if use.overridden or use.wrong else ""
    return f"(injected {use.injected}{doubts})"


@click.command()
@click.argument("page")
@click.argument("verdict", type=click.Choice(VERDICTS))
@click.option("--note", default="", metavar="TEXT", help="What was done instead, or what is wrong.")
@scope_options
@format_option()
@with_brain
def feedback(
    brain: Brain, page: str, verdict: str, note: str, agent: str | None, client: str | None, output: str
) -> None:
    """Record what was done with the guidance of PAGE. `wrong` also becomes an entry for review."""
    path = brain.feedback(page, verdict, note, agent=agent, client=client)
    emit(output, {"path": path, "verdict": verdict}, [f"recorded: {shown_path(brain, path)} {verdict}"])
