"""The pages that need a person, in order of the harm that they can do."""

from collections import Counter

from msgspec import Struct

from ...lint.finding import Finding
from ...recall.bundle.reading_lists import identity
from ...recall.reader import reader_of
from ...wiki.layout import is_index
from ...wiki.metrics.confidence import confidence
from ...wiki.metrics.quality import quality
from ...wiki.metrics.usage import Usage, measure_depth, measure_usage
from .view import Ref, View

# A warning of these rules has a reason of its own.
_OWN_REASON = ("stale", "orphan", "changed-code", "low-confidence", "low-quality")
# In plain links: a page that depends on this one, and being given for every task.
_DEPENDANT, _ALWAYS_GIVEN = 3, 50


class Queued(Struct, frozen=True):
    page: Ref
    reasons: list[str]
    # Its errors and warnings, other than those that a reason stands for.
    findings: list[Finding]
    links_in: int
    age: int | None
    owner: str
    injected: int


def review_queue(view: View, here: str) -> list[Queued]:
    """By the worst reason of each page, and then by how much depends on it."""
    wiki = view.wiki
    # A built site must not depend on usage, which differs from one machine to the next.
    usage = measure_usage(wiki) if view.serving else {}
    dependants = Counter(target for targets in view.dependencies.values() for target in targets)
    always_given = {each.path for each in identity(reader_of(view.publication.source, None, None))}
    ranked = []
    for path, page in wiki.pages.items():
        use = usage.get(path, Usage())
        tests = _test_page(view, path)
        if not (reasons := [reason for reason, holds in tests.items() if holds]):
            continue
        links_in, age = len(wiki.graph.inbound.get(path, ())), wiki.freshness.age(path)
        weight = links_in + _DEPENDANT * dependants[path] + _ALWAYS_GIVEN * (path in always_given) + use.heat
        rank = (list(tests).index(reasons[0]), -weight, measure_depth(wiki, path), -(age or 0), path)
        findings = [each for each in view.findings_on.get(path, ()) if _needs_fixing(each)]
        findings.sort(key=lambda each: each.severity != "error")
        ref, injected = view.ref(here, path), use.counts["injected"]
        ranked.append((rank, Queued(ref, reasons, findings, links_in, age, page.meta.owner, injected)))
    return [queued for _, queued in sorted(ranked, key=lambda each: each[0])]


def _needs_fixing(finding: Finding) -> bool:
    return finding.severity == "error" or (finding.severity == "warning" and finding.rule not in _OWN_REASON)


def _test_page(view: View, path: str) -> dict[str, bool]:
    """Each reason for a review, the most harmful first, and whether the page has it."""
    wiki, findings = view.wiki, view.findings_on.get(path, ())
    tests = {"error": any(each.severity == "error" for each in findings)}
    if path not in wiki.live:
        return tests
    doubts, trust = view.doubts(path), confidence(wiki, path)
    return tests | {
        "behind the code": "behind the code" in doubts,
        "reported wrong": "reported wrong" in doubts,
        "contradicted": "contradicted" in doubts,
        "its code has changed": any(each.rule == "changed-code" for each in findings),
        "stale": "stale" in doubts,
        "warning": any(each.severity == "warning" and _needs_fixing(each) for each in findings),
        "orphan": "orphan" in view.marks[path],
        "low confidence": trust is not None and trust < 0.3,
        "unreviewed": wiki.files[path].meta.explored is False,
        "low quality": not is_index(path) and not wiki.place(path).transcript and quality(wiki, path) < 5,
    }
