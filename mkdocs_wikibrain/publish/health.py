"""The figures of a wiki's health, for `wikibrain health`, the site and upkeep."""

import datetime
from collections import Counter
from collections.abc import Collection, Iterable
from statistics import fmean

from msgspec import Struct

from ..lint.finding import Finding
from ..lint.run import select_failing
from ..wiki.metrics.confidence import confidence, retention, retention_verdict
from ..wiki.metrics.quality import quality, quality_verdict
from ..wiki.metrics.recurrence import Recurrence, measure_recurrences
from ..wiki.metrics.usage import COLD, Usage, measure_depth, measure_usage, uses_in_scope
from ..wiki.notes import Notes, stated_notes
from ..wiki.wiki import Wiki

STALE_TARGET = 0.1
_LISTED = 10
_WEEK, _MONTH = 7, 30
_NEAR_THE_TOP = 2


class PageUse(Struct, frozen=True):
    path: str
    injected: int
    read: int
    followed: int
    overridden: int
    wrong: int
    heat: float
    last_used: datetime.date | None


class Growth(Struct, frozen=True):
    last_7_days: int
    last_30_days: int


class Health(Struct, frozen=True):
    score: float
    pages: int
    growth: Growth
    stale: int
    stale_ratio: float
    orphans: int
    errors: int
    warnings: int
    mean_confidence: float | None
    mean_quality: float | None
    # How many pages have each verdict.
    quality: dict[str, int]
    retention: dict[str, int]
    most_injected: list[PageUse]
    least_injected: list[PageUse]
    often_overridden: list[PageUse]
    # Hardly used, though near the top of the tree. They are never deleted for it.
    cold: list[PageUse]
    proposals: int
    oldest_proposal: datetime.date | None
    # How many pages the code has left behind, and how many are reported wrong.
    drifted: int = 0
    reported_wrong: int = 0
    # How many pages are marked `format: prose`.
    to_convert: int = 0
    # Each pitfall that has been delivered, with how often its error came back. The worst is first.
    pitfalls: list[Recurrence] = []
    # How many findings fail the gate.
    failing: int = 0


def score_of(wiki: Wiki, findings: Collection[Finding], orphaned: list[str] | None = None) -> float:
    """A score out of 10. Each kind of fault costs points in proportion, up to a maximum at a given share of pages."""
    pages, stale = max(1, len(wiki.live)), sum(map(wiki.freshness.is_stale, wiki.live))
    with_errors = {each.path for each in findings if each.severity == "error"}
    with_warnings = {
        each.path for each in findings if each.severity == "warning" and each.rule not in ("stale", "orphan")
    }
    losses = (
        (4, len(with_errors), 0.2),
        (2, len(with_warnings), 0.5),
        (2, stale, 0.5),
        # A wiki that is mostly stale is of little use, however sound it is otherwise.
        (4, max(0, stale - pages / 2), 0.5),
        (2, len(wiki.orphans if orphaned is None else orphaned), 0.2),
    )
    score = max(0.0, 10 - sum(points * min(1, count / pages / share) for points, count, share in losses))
    if select_failing(wiki, findings, wiki.settings.fail_on):
        # One such finding keeps every page from being published.
        score = min(score, 9.8) / 2
    # Never round up to 10, which means that nothing is wrong.
    return min(round(score, 1), 9.9) if score < 10 else 10.0


def health_of(
    wiki: Wiki,
    findings: Collection[Finding],
    added: Iterable[tuple[str, datetime.date]],
    proposed: Collection[datetime.date],
    notes: Notes | None = None,
) -> Health:
    """`added` is what the log knows of when pages were added; `proposed`, the day of each pending proposal."""
    live, severities = wiki.live, Counter(each.severity for each in findings)
    # Within the scope: a reader's figures must not tell what links to a page from outside it.
    orphaned = wiki.orphans
    stale = sum(map(wiki.freshness.is_stale, live))
    qualities = [quality(wiki, path) for path in live]
    uses = [_page_use(path, usage) for path, usage in measure_usage(wiki).items()]
    by_injections = sorted(uses, key=lambda each: (-each.injected, -each.heat, each.path))
    doubted = [each for each in uses if (against := each.overridden + each.wrong) >= 2 and against >= each.followed / 2]
    is_recorded = any(each.heat for each in uses)
    ages = _count_days_since_added(wiki, added)
    # A new page has not had the time to be used.
    settled = [each for each in uses if is_recorded and ages.get(each.path, _MONTH) >= _MONTH]
    cold = [each for each in settled if each.heat < COLD and measure_depth(wiki, each.path) <= _NEAR_THE_TOP]
    return Health(
        score=score_of(wiki, findings, orphaned),
        pages=len(live),
        growth=Growth(*(sum(age < days for age in ages.values()) for days in (_WEEK, _MONTH))),
        stale=stale,
        stale_ratio=round(stale / max(1, len(live)), 4),
        orphans=len(orphaned),
        errors=severities["error"],
        warnings=severities["warning"],
        mean_confidence=_mean([confidence(wiki, path) for path in live]),
        mean_quality=_mean(qualities),
        quality=dict(Counter(map(quality_verdict, qualities))),
        retention=dict(
            Counter(retention_verdict(kept) for path in live if (kept := retention(wiki, path)) is not None)
        ),
        most_injected=[each for each in by_injections[:_LISTED] if each.injected],
        least_injected=sorted(uses, key=lambda each: (each.injected, each.heat, each.path))[:_LISTED]
        if is_recorded
        else [],
        often_overridden=sorted(doubted, key=lambda each: (-each.injected, each.path))[:_LISTED],
        cold=sorted(cold, key=lambda each: (measure_depth(wiki, each.path), each.heat, each.path))[:_LISTED],
        proposals=len(proposed),
        oldest_proposal=min(proposed, default=None),
        pitfalls=measure_recurrences(wiki, uses_in_scope(wiki)),
        to_convert=sum(page.meta.prose for page in live.values()),
        failing=len(select_failing(wiki, findings, wiki.settings.fail_on)),
        drifted=sum(map((notes or Notes(wiki)).has_drifted, live)),
        reported_wrong=sum(bool(stated_notes(wiki, path)) for path in live),
    )


def _page_use(path: str, usage: Usage) -> PageUse:
    counts = {event: usage.counts[event] for event in ("injected", "read", "followed", "overridden", "wrong")}
    return PageUse(path, heat=round(usage.heat, 2), last_used=usage.last_used, **counts)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 2) if known else None


def _count_days_since_added(wiki: Wiki, added: Iterable[tuple[str, datetime.date]]) -> dict[str, int]:
    since = wiki.freshness.first_commits() | dict(added)
    since |= {path: page.meta.created for path, page in wiki.live.items() if page.meta.created}
    return {path: (wiki.today - day).days for path, day in since.items() if path in wiki.live}
