"""The health page. Its figures are those of `wikibrain health`, and each leads to the pages that it counts."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from ...lint.explain import explain
from ...lint.finding import Finding
from ...lint.registry import load_rules
from ...wiki.metrics.confidence import confidence
from ...wiki.metrics.quality import quality
from ..health import STALE_TARGET, Health, health_of
from ..next_steps import Step, next_steps
from .groups import group_pages
from .review_queue import review_queue
from .view import Ref, View, render

# The chart's bars: this many up to the line at which pages go stale, and twice as many past it.
_BARS_TO_THE_LINE = 6
_SEVERITIES = ("error", "warning", "info")


class Rule(Struct, frozen=True):
    name: str
    severity: str
    summary: str
    findings: list[Finding]


class PageList(Struct, frozen=True):
    """The pages behind a figure, each with what it adds to that figure."""

    title: str
    pages: list[tuple[Ref, str]]


def health_page(view: View, here: str, proposed: Collection[datetime.date] = (), proposals_url: str = "") -> str:
    """`proposed` has the day of each pending proposal, on a site that shows them at `proposals_url`."""
    wiki = view.wiki
    health = health_of(wiki, view.findings, (), proposed, view.publication.notes)
    # Under `strict`, more fails than the settings say.
    health = replace(health, failing=len(view.failing))
    steps, bars = next_steps(health), _age_bars(view)
    return render(
        "health",
        health=health,
        gate_fails=view.gate_fails,
        gate_is_off=wiki.settings.fail_on == "never",
        findings={"failing": view.failing, "errors": [each for each in view.findings if each.severity == "error"]},
        steps=steps,
        step_urls={step.figure: f"#list-{step.figure}" for step in steps} | {"proposals": proposals_url},
        tone=_tone(view, health, steps),
        stale_target=STALE_TARGET,
        lists=_page_lists(view, here),
        window=wiki.settings.stale_after_days,
        bars=bars,
        bars_to_the_line=_BARS_TO_THE_LINE,
        undated=health.pages - sum(map(sum, bars)),
        tokens=_token_groups(view, here),
        rules=_rules(view),
        queue=review_queue(view, here),
        serving=view.serving,
        url_of=lambda path: view.url(here, path) if path in wiki.pages else None,
    )


def _tone(view: View, health: Health, steps: list[Step]) -> str:
    if view.gate_fails or health.score < 5:
        return "error"
    return "warning" if health.score < 8 or any(step.is_urgent for step in steps) else "good"


def _age_bars(view: View) -> list[tuple[int, int]]:
    """For each span of ages, the pages that are not stale and those that are. A page may have a limit of its own."""
    freshness, window, last = view.wiki.freshness, view.wiki.settings.stale_after_days, 3 * _BARS_TO_THE_LINE
    counts = Counter(
        (min(max(0, age - 1) * _BARS_TO_THE_LINE // window, last), freshness.is_stale(path))
        for path in view.wiki.live
        if (age := freshness.age(path)) is not None
    )
    return [(counts[index, False], counts[index, True]) for index in range(last + 1)]


def _page_lists(view: View, here: str) -> dict[str, PageList]:
    """By the name of the figure in `Health`."""
    wiki, live = view.wiki, view.wiki.live

    def listed(title: str, paths: Iterable[str], note: Callable[[str], str] = lambda _: "") -> PageList:
        return PageList(title, [(view.ref(here, path), note(path)) for path in paths])

    def doubted(doubt: str) -> list[str]:
        return [path for path in live if doubt in view.doubts(path)]

    trust = {path: value for path in live if (value := confidence(wiki, path)) is not None}
    scores = {path: quality(wiki, path) for path in live}
    return {
        "drifted": listed("Behind the code", doubted("behind the code")),
        "reported_wrong": listed("Reported wrong", doubted("reported wrong")),
        "stale": listed("Stale", doubted("stale"), lambda path: f"due {wiki.freshness.fresh_until(path)}"),
        "orphans": listed("Orphans", wiki.orphans),
        "to_convert": listed("Prose to convert", (path for path, page in live.items() if page.meta.prose)),
        "undated": listed("Undated", (path for path in live if wiki.freshness.age(path) is None)),
        "confidence": listed("Confidence", sorted(trust, key=trust.__getitem__), lambda path: f"{trust[path]:.2f}"),
        "quality": listed("Quality", sorted(scores, key=scores.__getitem__), lambda path: f"{scores[path]}/10"),
    }


def _token_groups(view: View, here: str) -> dict[str, list[tuple[int, PageList]]]:
    """For each band, its groups with their tokens, the largest first."""
    tokens = view.tokens

    def listed(name: str, paths: list[str]) -> tuple[int, PageList]:
        pages = [(view.ref(here, path), f"{tokens[path]:,}") for path in sorted(paths, key=lambda each: -tokens[each])]
        return sum(tokens[path] for path in paths), PageList(name, pages)

    return {
        band: sorted((listed(*group) for group in groups.items()), key=lambda each: -each[0])
        for band, groups in group_pages(view.wiki, list(view.wiki.live)).items()
    }


def _rules(view: View) -> list[Rule]:
    found: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for each in view.findings:
        found[each.rule, each.severity].append(each)
    known = load_rules(view.wiki.project)
    rules = [
        Rule(name, severity, explain(name, known).summary.replace("`", ""), findings)
        for (name, severity), findings in found.items()
    ]
    return sorted(rules, key=lambda rule: (_SEVERITIES.index(rule.severity), -len(rule.findings), rule.name))
