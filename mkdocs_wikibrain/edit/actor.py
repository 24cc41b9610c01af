"""Who is writing, and the part of the wiki that they may touch."""

import getpass
import os

from msgspec import Struct

from ..pages.parse import Document
from ..pages.safety.secrets import redact_secrets
from ..pages.text import one_line
from ..recall.reader import scope_of
from ..wiki.links.rewrite import conceal_leaks
from ..wiki.scope import Scope
from ..wiki.wiki import Wiki

# The name of an agent that did not give one.
UNNAMED_AGENT = "agent"


class Actor(Struct, frozen=True):
    name: str
    is_agent: bool
    client: str | None
    # None for a local user, who can open any file anyway.
    scope: Scope | None

    @property
    def label(self) -> str:
        return f"agent:{self.name}" if self.is_agent else self.name

    def view(self, wiki: Wiki) -> Wiki:
        return wiki.scoped(self.scope) if self.scope else wiki

    def sees(self, wiki: Wiki, path: str) -> bool:
        return self.scope is None or self.scope.admits(wiki.place(path))

    def redact_page(self, wiki: Wiki, path: str, text: str) -> str:
        """A page's text as this actor may read it: secrets are redacted, and links to other clients concealed."""
        if self.scope is None:
            return text
        leaks = (wiki.resolver.resolve(path, link).problem == "leak" for link in Document(text).links)
        if f"{wiki.settings.folders.clients}/" in text or any(leaks):
            text = conceal_leaks(wiki.with_changes({path: text.encode()}), path, text)
        return redact_secrets(text)[0]


def actor_of(wiki: Wiki, agent: str | None = None, client: str | None = None, person: str | None = None) -> Actor:
    """`person` names a remote user, who is restricted to a scope as an agent is."""
    is_unnamed = agent == UNNAMED_AGENT and agent not in wiki.settings.agents
    scope = scope_of(wiki, None if is_unnamed else agent, client) if agent or client or person else None
    name = agent or person or os.environ.get("WIKIBRAIN_ACTOR") or _login()
    return Actor(one_line(redact_secrets(name)[0], 80), bool(agent), client, scope)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"  # a container's user often has no name
