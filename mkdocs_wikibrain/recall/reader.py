"""Who is asking, and the part of the wiki that they may see."""

from msgspec import Struct

from ..errors import ForbiddenError, NotFoundError, did_you_mean
from ..pages.text import one_line
from ..settings.model import Agent
from ..wiki.layout import is_index, stem_of
from ..wiki.scope import Scope
from ..wiki.wiki import ScopedWiki, Wiki


class Reader(Struct, frozen=True):
    """An agent, or anybody, with the wiki already narrowed to their scope."""

    wiki: ScopedWiki
    name: str | None
    agent: Agent
    client: str | None


def agent_names(wiki: Wiki) -> list[str]:
    """The agents in the settings, and those with a page of their own."""
    folder = f"{wiki.settings.folders.company}/agents/"
    paths = [path.removeprefix(folder) for path in wiki.files if path.startswith(folder)]
    own = {
        path.partition("/")[0] if "/" in path else stem_of(path) for path in paths if ("/" in path) == is_index(path)
    }
    return sorted(own | wiki.settings.agents.keys())


def reader_of(wiki: Wiki, agent: str | None, client: str | None) -> Reader:
    agents = wiki.settings.agents
    if agent and agents and agent not in agents and agent not in (known := agent_names(wiki)):
        raise NotFoundError(f'there is no agent "{one_line(agent, 60)}"{did_you_mean(agent, known)}')
    scope = scope_of(wiki, agent, client)
    return Reader(wiki.scoped(scope), agent, agents.get(agent or "", Agent()), client)


def scope_of(wiki: Wiki, agent: str | None, client: str | None) -> Scope:
    settings = wiki.settings
    profile = settings.agents.get(agent or "", Agent())
    # Checked first, so that the answer does not tell whether the client exists. No message names another client.
    if client and agent and settings.agents and not profile.works_for(client):
        raise ForbiddenError(
            f'agent "{one_line(agent, 60)}" is not assigned to client "{one_line(client, 60)}"; '
            "a person can add it to the agent's `clients` setting"
        )
    if client and client not in wiki.clients:
        raise NotFoundError(
            f'there is no client "{one_line(client, 60)}"; '
            f"a client is a folder in {settings.folders.clients}/ with at least one page"
        )
    return Scope(frozenset([client] if client else []), frozenset(profile.layers))
