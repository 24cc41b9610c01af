"""Who is calling, and the scope that follows from it."""

from msgspec import Struct

from ..errors import ForbiddenError, NotFoundError
from ..pages.text import one_line
from ..state.access_tokens import Token


class Caller(Struct, frozen=True):
    agent: str | None = None
    client: str | None = None
    # Only a token can show that the caller is a person. Anyone else is taken for an agent.
    person: str | None = None
    may_write: bool = True
    # The clients that it could ask for. None for a local caller, who can ask for any.
    clients: tuple[str, ...] | None = None


def resolve_caller(token: Token | None, agent: str | None, client: str | None) -> Caller:
    """Check a request's agent and client against its token. A request with no token is local, and is trusted."""
    if token is None:
        return Caller(agent or None, client or None)
    if client and client not in token.clients:
        raise no_such_client(client)
    if token.kind == "agent" and agent not in (None, "", token.name):
        raise ForbiddenError(f'this token is for the agent "{token.name}"')
    # A token for one client need not name it on every request.
    client = token.clients[0] if client is None and len(token.clients) == 1 else client or None
    if token.kind == "agent":
        return Caller(token.name, client, None, token.access == "write", token.clients)
    return Caller(agent or None, client, token.name, token.access == "write", token.clients)


def no_such_client(client: str) -> NotFoundError:
    """The same whether or not the client exists."""
    return NotFoundError(f'there is no client "{one_line(client, 60)}" for this token')
