"""Rules about decay that a date does not show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...pages.model import Claim, Page
from ...pages.statements import content_words
from ...pages.text import one_line
from ...wiki.layout import is_index
from ...wiki.metrics.confidence import confidence, retention_at
from ...wiki.metrics.quality import find_missing_qualities
from ...wiki.per_page import DatedPage, OnePage, per_page
from ...wiki.scope import may_link
from ...wiki.text.contradictions import MOST_VALUES, find_contradictions, may_share_subject
from ...wiki.text.summaries import find_repeated_entries, find_repeated_lines
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..page_rule import on_each_dated_page, on_each_page
from ..rule import rule

LOW = 0.3
# With fewer findings than this, a list of them is short enough to work through.
_MANY = 20
_UNIT = re.compile(
    r"(?<=\d)(?:(ms)|millisecond|(s)(?:ec(?:ond)?)?|(m)(?:in(?:ute)?)?|(h)(?:ou)?r?|(d)(?:ay)?|(w)(?:eek)?)s?\b"
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def live_pages(wiki: Wiki, pages: Sequence[Page]) -> list[Page]:
    """Live pages, less transcripts, which only record what was said."""
    return [page for page in pages if page.path in wiki.live and not wiki.place(page.path).transcript]


def _summarize_if_common(wiki: Wiki, name: str, what: str, problems: list[Problem]) -> Iterator[Problem]:
    """One problem in place of many, if most of a client's or the shared pages have it and no setting names the rule."""
    settings, by_client = wiki.settings, defaultdict(list)
    if len(problems) < _MANY or name in settings.rules or any(name in each.rules for each in settings.paths.values()):
        yield from problems
        return
    for problem in problems:
        by_client[wiki.place(problem.path).client].append(problem)
    sizes = Counter(wiki.place(path).client for path in wiki.live)
    for client, own in by_client.items():
        if len(own) < _MANY or len(own) <= sizes[client] / 2:
            yield from own
            continue
        home = wiki.index_of(wiki.layout.client_folder(client))
        home = home or next(path for path in wiki.live if wiki.place(path).client == client)
        message = f"{len(own):,} of {sizes[client]:,} pages have {what}; to list them, set `rules: {{{name}: info}}`"
        yield Problem(home, 1, message, "most", involves=tuple(each.path for each in own))


@rule("contradiction", severity="info")
def contradiction(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Two live pages that give one thing different values, or affirm and deny it, or have a `contradicts` link.

    An agent given both picks one at random. Sentences, list items, fields and rules are compared where they have
    nearly the same English words, and so is a field under the same heading. Pages about different environments,
    versions or clients are not compared, nor are tables, examples and pages made from one template.

    Bad:
        ==> development/auth.md
        ## SESSIONS

        SESSION_TTL: 24h
        ==> development/redis.md
        ## SESSIONS

        SESSION_TTL: 1h

    Good:
        ==> development/auth.md
        ## SESSIONS

        SESSION_TTL: 24h
        ==> development/redis.md
        ## SESSIONS

        SEE: [[auth]]
    """
    live = live_pages(wiki, list(wiki.live.values()))
    for page in [page for page in live if page.relations]:
        for link, target in wiki.links(page.path):
            if (
                link.rel == "contradicts"
                and target.path in wiki.live
                and target.path != page.path
                and not target.problem
            ):
                message = f"this contradicts {target.path}; settle which holds, and correct or supersede the other"
                yield Problem(page.path, link.line, message, involves=(target.path,))
    by_topic: dict[str, list[tuple[str, Claim]]] = defaultdict(list)
    # Each agent's page answers the same questions for another agent.
    of_agents = f"{wiki.settings.folders.company}/agents/"
    live = [page for page in live if not page.path.startswith(of_agents)]
    for path, claims in _read_claims(wiki, live).items():
        for claim in claims:
            by_topic[claim.topic].append((path, claim))
    of_fields = [each for claims in by_topic.values() if len(claims) > 1 for each in _find_disagreements(wiki, claims)]
    yield from of_fields
    reported = {(each.path, each.line) for each in of_fields}
    # An episode records what one session saw.
    for (path, ours), (other, theirs) in find_contradictions(wiki, [p for p in live if not wiki.is_episode(p.path)]):
        if (path, ours.line) not in reported:
            message = f'"{ours.text}" here, but "{theirs.text}" in {other}:{theirs.line}; settle which holds'
            yield Problem(path, ours.line, message, f"{ours.key} {other}", quotes=other, involves=(other,))


@per_page(tuple[Claim, ...])
def _read_claims(page: OnePage) -> tuple[Claim, ...]:
    return page.body.claims


def _find_disagreements(wiki: Wiki, claims: list[tuple[str, Claim]]) -> Iterator[Problem]:
    # For the shared layers and for each client, the first page to give each value.
    firsts: dict[str | None, dict[str, tuple[str, Claim]]] = defaultdict(dict)
    for path, claim in claims:
        values = firsts[wiki.place(path).client]
        if len(values) <= MOST_VALUES:
            values.setdefault(_normalize_value(claim.value), (path, claim))
    shared = firsts.get(None, {})
    for client, own in firsts.items():
        values = shared | {value: first for value, first in own.items() if value not in shared}
        other, theirs = next(iter(values.values()))
        for path, claim in list(values.values())[1:] if len(values) <= MOST_VALUES else ():
            if (
                wiki.place(path).client == client
                and may_link(wiki.place(path), wiki.place(other))
                and may_share_subject(wiki, path, other, frozenset(content_words(claim.topic)), (), ())
            ):
                key = claim.topic.rpartition("\n")[2]
                message = (
                    f'{key} is "{one_line(claim.value)}" here, but "{one_line(theirs.value)}" in {other}; keep one'
                )
                yield Problem(path, claim.line, message, f"{key} {other}", quotes=other, involves=(other,))


def _normalize_value(value: str) -> str:
    """`24h`, `24 hours` and `1 day` agree."""
    text = re.sub(r"[\s`*_\"',]+|\(.*\)|\.$", "", value.casefold())
    text = _UNIT.sub(lambda unit: "".join(filter(None, unit.groups())) or "ms", text)
    span = re.fullmatch(r"([0-9]{1,9})([smhdw])", text)
    return f"{int(span[1]) * _SECONDS[span[2]]}s" if span else text


@rule("low-confidence", severity="info", presets={"open": "off"}, time_dependent=True)
def low_confidence(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A page whose confidence is under 0.3.

    It rests on little, or has long gone unconfirmed. A page with no sources and no declared confidence has none,
    and is not reported.

    Bad:
        ==> development/cache.md
        ---
        confidence: 0.2
        ---

    Good:
        ==> development/cache.md
        ---
        sources: [https://example.com/benchmark, https://example.com/incident]
        ---
    """
    problems = []
    for page in live_pages(wiki, pages):
        if (value := confidence(wiki, page.path)) is not None and value < LOW:
            line = page.line_of("sources" if page.meta.confidence is None else "confidence")
            message = f"confidence is {value:.2f}; confirm the page, with a new source"
            problems.append(Problem(page.path, line, message, "low"))
    return _summarize_if_common(wiki, low_confidence.name, f"a confidence under {LOW}", problems)


@rule("low-retention", severity="info", presets={"open": "off"}, time_dependent=True)
def low_retention(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A page whose retention is under 0.3: at the usual rate, some 60 weeks with no update or confirmation.

    Nobody has stood behind it for so long that it should be confirmed or retired.

    Bad:
        ==> development/cache.md
        ---
        last_updated: 2020-01-10
        ---

    Good:
        ==> development/cache.md
        ---
        last_updated: 2020-01-10
        last_confirmed: 2026-06-01
        ---
    """
    problems = list(_find_low_retention(wiki, pages))
    return _summarize_if_common(wiki, low_retention.name, f"a retention under {LOW}", problems)


@on_each_dated_page
def _find_low_retention(page: DatedPage) -> Iterator[Problem]:
    value = retention_at(page.age, page.meta, page.settings)
    if value is not None and value < LOW and not page.place.transcript:
        message = f"retention is {value:.2f}; confirm the page or retire it"
        yield Problem(page.path, page.line_of("updated"), message, "low")


@rule("low-quality", severity="info", presets={"open": "off"})
def low_quality(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A page whose quality is under 5 of 10, with what it lacks. Index pages are exempt.

    Such a page is hard to find, to check or to place among the others, and is due for a rewrite.

    Bad:
        ==> development/cache.md
        NOTE: caching is useful

    Good:
        ==> development/cache.md
        ---
        summary: Product pages are cached for five minutes at the edge.
        tags: [cache]
        sources: [https://example.com/benchmark]
        ---
        CACHE_TTL: 300s
    """
    scored = [page for page in live_pages(wiki, pages) if not is_index(page.path)]
    problems = [
        Problem(path, 1, f"quality is {score} of 10; it lacks {', '.join(missing)}", "low")
        for path, missing in find_missing_qualities(wiki, scored)
        if (score := 10 - sum(missing.values())) < 5
    ]
    return _summarize_if_common(wiki, low_quality.name, "a quality under 5", problems)


@rule("outdated-summary", severity="info", fix="summaries.fix_summaries")
def outdated_summary(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A summary that was derived from the page's body, which has been edited by hand since.

    Agents are given the current one, but the page's file and its index still hold the old. `--fix` stores the new one.
    To keep a summary as it is, set `summary_from: author`. The rule also reports a page that an index's list has twice.

    Bad:
        ==> development/cache.md
        ---
        summary: cache for an hour
        summary_from: body a999afbf
        ---
        RULE: cache for five minutes

    Good:
        ==> development/cache.md
        ---
        summary: cache for five minutes
        summary_from: body e15c1eda
        ---
        RULE: cache for five minutes
    """
    for page in pages:
        if page.meta.outdated_summary is not None:
            message = "the body has changed since this summary was derived from it; `lint --fix` derives it again"
            yield Problem(page.path, page.line_of("summary"), message)
    for path in _may_repeat_entries(wiki, pages):
        for line in find_repeated_entries(wiki, path):
            yield Problem(path, line, "this list has two lines for one page, as a merge can leave; keep the right one")


@per_page(bool)
def _may_repeat_entries(page: OnePage) -> bool:
    return is_index(page.path) and bool(find_repeated_lines(page.read_text()))


@rule("missing-summary", severity="info", presets={"open": "off"})
def missing_summary(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A page with no `summary`. Index pages are exempt.

    Indexes, search results and the manifest show the summary, and an agent chooses what to read by it.

    Bad:
        ==> development/cache.md
        CACHE_TTL: 300s

    Good:
        ==> development/cache.md
        ---
        summary: Product pages are cached for five minutes at the edge.
        ---
        CACHE_TTL: 300s
    """
    return _summarize_if_common(wiki, missing_summary.name, "no summary", list(_find_missing_summary(wiki, pages)))


@on_each_page
def _find_missing_summary(page: OnePage) -> Iterator[Problem]:
    if page.is_live and not (page.meta.summary or page.place.transcript or is_index(page.path)):
        yield Problem(page.path, 1, "this page has no summary; give one sentence as `summary` in its frontmatter")
