"""Whether a change alters what another agent is told on every task."""

from ..recall.bundle import reading_lists
from ..recall.reader import Reader, agent_names
from ..settings.model import Agent
from ..wiki.layout import stem_of
from ..wiki.links.names import normalize_name
from ..wiki.scope import Scope
from ..wiki.wiki import ScopedWiki, Wiki
from .changeset import Changeset


def instructs_others(changes: Changeset, agent: str) -> bool:
    """That is its lessons, its role, or the pages that name it."""
    before, after = changes.before, changes.wiki
    # The handoff is where agents leave notes for one another, whoever's reading list it is on.
    targets = set(changes.targets) - {f"{before.settings.folders.development}/handoff.md"}
    for path in targets:
        old, new = (
            {normalize_name(name) for name in page.meta.agents} if page else set[str]()
            for page in (before.files.get(changes.origins.get(path, path)), after.files.get(path))
        )
        # One of the agents that a page names may edit it, but not choose who else is given it.
        if (
            (old | new) - {normalize_name(agent)}
            and (normalize_name(agent) not in old or old != new)
            and path not in changes.moves
        ):
            return True
        if normalize_name(_find_owning_agent(before, path) or agent) != normalize_name(agent):
            return True
    scope = Scope.of(changes.actor.client)
    for name in before.settings.agents.keys() - {agent}:
        old, new = (
            _list_role_pages(wiki.scoped(scope), name) - _list_role_pages(wiki.scoped(scope), agent)
            for wiki in (before, after)
        )
        if old - new or not (old | new).isdisjoint(targets):
            return True
    return False


def _list_role_pages(wiki: ScopedWiki, name: str) -> set[str]:
    reader = Reader(wiki, name, wiki.settings.agents.get(name, Agent()), next(iter(wiki.scope.clients), None))
    return {each.path for each in reading_lists.role(reader)}


def _find_owning_agent(wiki: Wiki, path: str) -> str | None:
    """The agent in whose folder, or on whose page, a path lies. It may not be configured yet."""
    below = f"/{path.lower()}".partition("/agents/")[2]
    name = below.partition("/")[0] if "/" in below else stem_of(below)
    is_lessons = below == f"{name}/learnings.md"
    return name if is_lessons or (name and normalize_name(name) in map(normalize_name, agent_names(wiki))) else None
