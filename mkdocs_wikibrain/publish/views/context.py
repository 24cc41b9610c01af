"""The context page: what each agent is told."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from ...recall.bundle.reading_lists import TIERS, Reading, agent_readings, domain_readings, within_budget
from ...recall.reader import agent_names, reader_of
from ...wiki.scope import Scope
from ...wiki.wiki import Wiki
from .view import Ref, View, render

_MOST_DOMAINS = 12


class ReadingList(Struct, frozen=True):
    name: str
    about: str
    by_tier: dict[str, int]
    # (page, tier, tokens, reason)
    pages: list[tuple[Ref, str, int, str]]


def context_page(view: View, here: str, api: str | None) -> str:
    """`api` is where a preview answers a task; None on any other site."""
    whole = view.publication.source

    def listed(wiki: Wiki, name: str, about: str, readings: Iterable[Reading]) -> ReadingList:
        chosen = within_budget(wiki, readings, view.tokens)
        by_tier: Counter[str] = Counter()
        for each in chosen:
            by_tier[each.tier] += view.tokens[each.path]
        pages = [(view.ref(here, each.path), str(each.tier), view.tokens[each.path], each.reason) for each in chosen]
        return ReadingList(name, about, by_tier, pages)

    readers = [reader_of(whole, name, None) for name in agent_names(whole)]
    agents = [
        listed(
            each.wiki,
            each.name or "",
            ", ".join(filter(None, (each.agent.role, each.agent.team))),
            agent_readings(each),
        )
        for each in readers
    ]
    shared = whole.scoped(Scope())
    domains = [] if agents else sorted(shared.groups.by_domain)[:_MOST_DOMAINS]
    return render(
        "context",
        budget=whole.settings.budget,
        tiers=TIERS,
        agents=agents,
        domains=[listed(shared, name, "domain", domain_readings(shared, name)) for name in domains],
        api=api,
        clients=view.wiki.clients,
        work_types=sorted(whole.settings.work_types),
    )
