"""The health page."""

import math
from collections import Counter, defaultdict
from statistics import fmean

from msgspec import Struct

from ...lint.explain import explain
from ...lint.registry import load_rules
from ...wiki.layout import is_index
from ...wiki.metrics.confidence import confidence
from ...wiki.metrics.quality import quality
from ...wiki.metrics.usage import depth_of, usage_of
from ...wiki.notes import stated_notes
from ..health import STALE_TARGET, count_prose, score_of
from .groups import group_pages
from .view import Ref, View, render

# The chart's bars: this many up to the line at which pages go stale, and twice as many past it.
_BARS_TO_THE_LINE = 6
_QUEUED = 15
_PAGES_OF_A_RULE = 30
_SEVERITIES = ("error", "warning", "info")


class Queued(Struct, frozen=True):
    page: Ref
    reasons: list[str]
    age: int | None
    owner: str
    injected: int


class Rule(Struct, frozen=True):
    name: str
    severity: str
    summary: str
    findings: int
    # Those with the most findings, and how many each has. A file that is not a page is only a path.
    files: list[tuple[Ref | str, int]]
    more_files: int


def health_page(view: View, here: str) -> str:
    wiki = view.wiki
    live, window = list(wiki.live), wiki.settings.stale_after_days
    ages = [age for path in live if (age := wiki.freshness.age(path)) is not None]
    bars = Counter(min(max(0, age - 1) * _BARS_TO_THE_LINE // window, 3 * _BARS_TO_THE_LINE) for age in ages)
    stale = sum("stale" in view.marks[path] for path in live)
    trust = [value for path in live if (value := confidence(wiki, path)) is not None]
    queue = _review_queue(view, here)
    return render(
        "health",
        score=score_of(wiki, view.findings),
        pages=len(live),
        stale=stale,
        to_convert=count_prose(wiki),
        drifted=sum(map(view.publication.notes.has_drifted, live)),
        stale_ratio=stale / max(1, len(live)),
        stale_target=STALE_TARGET,
        orphans=sum("orphan" in marks for marks in view.marks.values()),
        confidence=fmean(trust) if trust else None,
        with_confidence=len(trust),
        quality=fmean(quality(wiki, path) for path in live) if live else None,
        window=window,
        bars=[bars[index] for index in range(3 * _BARS_TO_THE_LINE + 1)],
        bars_to_the_line=_BARS_TO_THE_LINE,
        undated=len(live) - len(ages),
        tokens={
            band: sorted(
                ((name, sum(map(view.tokens.__getitem__, paths))) for name, paths in groups.items()),
                key=lambda each: -each[1],
            )
            for band, groups in group_pages(wiki, live).items()
        },
        rules=_rules(view, here),
        queue=queue[:_QUEUED],
        more_queued=max(0, len(queue) - _QUEUED),
        serving=view.serving,
    )


def _rules(view: View, here: str) -> list[Rule]:
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in view.findings:
        found[each.rule, each.severity][each.path] += 1
    rules = [
        Rule(
            name,
            severity,
            explain(name, load_rules(view.wiki.project)).summary.replace("`", ""),
            paths.total(),
            [
                (view.ref(here, path) if path in view.wiki.pages else path, count)
                for path, count in paths.most_common(_PAGES_OF_A_RULE)
            ],
            max(0, len(paths) - _PAGES_OF_A_RULE),
        )
        for (name, severity), paths in found.items()
    ]
    return sorted(rules, key=lambda rule: (_SEVERITIES.index(rule.severity), -rule.findings, rule.name))


def _review_queue(view: View, here: str) -> list[Queued]:
    """Pages known to be wrong first, then stale ones, then the rest; of each kind, shallow and much-used ones first."""
    wiki = view.wiki
    # A built site must not depend on usage, which differs from one machine to the next.
    usage = usage_of(wiki) if view.serving else {}
    described = {each.path for each in view.findings if each.rule == "changed-code"}
    ranked = []
    for path, page in wiki.live.items():
        trust = confidence(wiki, path)
        tests = {
            "reported wrong": bool(stated_notes(wiki, path)),
            "behind the code": view.publication.notes.has_drifted(path),
            "its code has changed": path in described,
            "stale": "stale" in view.marks[path],
            "contradicted": path in wiki.contradicted,
            "low confidence": trust is not None and trust < 0.3,
            "unreviewed": page.meta.explored is False,
            "orphan": "orphan" in view.marks[path],
            "low quality": not is_index(path) and not wiki.place(path).transcript and quality(wiki, path) < 5,
        }
        if reasons := [reason for reason, holds in tests.items() if holds]:
            heat, injected = (usage[path].heat, usage[path].counts["injected"]) if usage else (0.0, 0)
            rank = (
                list(tests).index(reasons[0]),
                depth_of(wiki, path) - math.log2(1 + heat),
                -(wiki.freshness.age(path) or 0),
                path,
            )
            ranked.append(
                (rank, Queued(view.ref(here, path), reasons, wiki.freshness.age(path), page.meta.owner, injected))
            )
    return [queued for _, queued in sorted(ranked, key=lambda each: each[0])]
