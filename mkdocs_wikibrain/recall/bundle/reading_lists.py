"""What an agent should know whatever the task: the pages behind both the bundle and the manifest's reading lists."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from ...wiki.layout import is_index
from ...wiki.wiki import Wiki
from ..reader import Reader

Tier = Literal["identity", "role", "pitfalls", "task", "general"]
TIERS: tuple[Tier, ...] = ("identity", "role", "pitfalls", "task", "general")

_PRIORITY = {"high": 0, "medium": 1, "low": 2}


class Reading(NamedTuple):
    path: str
    tier: Tier
    reason: str


def learnings_path(wiki: Wiki, agent: str, client: str | None) -> str:
    return f"{wiki.layout.client_folder(client) or wiki.settings.folders.development}/agents/{agent}/LEARNINGS.md"


def identity(reader: Reader) -> list[Reading]:
    wiki = reader.wiki
    readings = [Reading(f"{wiki.settings.folders.company}/rules/constitution.md", "identity", "the constitution")]
    if (brand := wiki.layout.brand_path(reader.client)) in wiki.live and wiki.files[brand].body.brand:
        readings.append(Reading(brand, "identity", "the brand foundation"))
    owed = [each for each in readings if each.path in wiki.live]
    return owed + [each for each in always_on(wiki) if all(each.path != other.path for other in owed)]


def always_on(wiki: Wiki) -> list[Reading]:
    paths = [path for path in triggering_pages(wiki) if wiki.files[path].meta.is_always_on]
    return [Reading(path, "identity", "always on") for path in sort_by_priority(wiki, paths)]


def triggering_pages(wiki: Wiki) -> list[str]:
    return [path for path in wiki.groups.with_triggers if may_trigger(wiki, path)]


def may_trigger(wiki: Wiki, path: str) -> bool:
    """Whether a page's triggers count. What a raw source or one session's record says of itself does not."""
    return not (wiki.place(path).raw or wiki.place(path).transcript or wiki.is_episode(path) or is_skipped(wiki, path))


def role(reader: Reader) -> list[Reading]:
    if not reader.name:
        return []
    wiki = reader.wiki
    own = f"{wiki.settings.folders.company}/agents/{reader.name}"
    readings = [Reading(path, "role", "the agent's own page") for path in (f"{own}.md", wiki.index_of(own) or "")]
    for domain in reader.agent.domains:
        readings += [
            Reading(path, "role", f"the index of the {domain} domain") for path in domain_indexes(wiki, domain)
        ]
    for client in dict.fromkeys([reader.client, None]):
        readings.append(Reading(learnings_path(wiki, reader.name, client), "role", "what the agent has learned"))
    return [each for each in readings if each.path in wiki.live]


def domain_indexes(wiki: Wiki, domain: str) -> list[str]:
    """The topmost index page of the domain, in the shared layers and in the client's folder."""
    topmost: dict[str | None, str] = {}
    for path in sorted(filter(is_index, wiki.groups.by_domain.get(domain, ())), key=lambda path: path.count("/")):
        if not wiki.place(path).pitfalls:
            topmost.setdefault(wiki.place(path).client, path)
    return sorted(topmost.values(), key=lambda path: wiki.place(path).client is not None)


def pitfalls(wiki: Wiki, domain: str) -> list[Reading]:
    paths = [path for path in wiki.groups.by_domain.get(domain, ()) if wiki.place(path).pitfalls]
    return [Reading(path, "pitfalls", f"pitfalls of the {domain} domain") for path in sort_by_priority(wiki, paths)]


def sort_by_priority(wiki: Wiki, paths: Iterable[str]) -> list[str]:
    """Fresh before stale, then by priority."""
    return sorted(
        paths, key=lambda path: (wiki.freshness.is_stale(path), _PRIORITY[wiki.files[path].meta.priority], path)
    )


def pages_naming_agent(reader: Reader) -> list[Reading]:
    paths = sort_by_priority(reader.wiki, reader.wiki.groups.by_agent.get(reader.name or "", ()))
    return [Reading(path, "task", "it names the agent") for path in paths]


# Many tasks ask for the same domain, and sorting a large one takes a tenth of an injection's time.
_rest_of_domains: WeakKeyDictionary[Wiki, dict[str, list[Reading]]] = WeakKeyDictionary()


def rest_of_domain(wiki: Wiki, domain: str) -> list[Reading]:
    if domain not in (known := _rest_of_domains.setdefault(wiki, {})):
        paths = (*domain_indexes(wiki, domain), *sort_by_priority(wiki, wiki.groups.by_domain.get(domain, ())))
        known[domain] = [Reading(path, "general", f"in the {domain} domain") for path in paths]
    return known[domain]


def agent_readings(reader: Reader) -> Iterator[Reading]:
    wiki = reader.wiki
    yield from identity(reader)
    yield from role(reader)
    for domain in reader.agent.domains:
        yield from pitfalls(wiki, domain)
    yield from pages_naming_agent(reader)
    if reader.client and (index := wiki.index_of(wiki.layout.client_folder(reader.client))) in wiki.live:
        yield Reading(index, "task", "the client's index")


def domain_readings(wiki: Wiki, domain: str) -> Iterator[Reading]:
    yield from (Reading(path, "role", f"the index of the {domain} domain") for path in domain_indexes(wiki, domain))
    yield from pitfalls(wiki, domain)
    yield from rest_of_domain(wiki, domain)


def within_budget(wiki: Wiki, readings: Iterable[Reading], tokens: Mapping[str, int]) -> list[Reading]:
    """Take each page once, in order, skipping those that no longer fit the budget."""
    room = wiki.settings.budget
    chosen: dict[str, Reading] = {}
    for reading in readings:
        path = reading.path
        if path not in chosen and tokens[path] <= room and not is_skipped(wiki, path):
            chosen[path] = reading
            room -= tokens[path]
    return list(chosen.values())


def is_skipped(wiki: Wiki, path: str) -> bool:
    return wiki.settings.stale_pages == "skip" and wiki.freshness.is_stale(path)
