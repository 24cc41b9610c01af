"""Commands that serve agents: serve, token and mcp."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import click
import msgspec

from ..brain import Brain
from ..errors import WikibrainError, needs_extra
from ..hosts.location import locate_wiki
from ..state.access_tokens import Token
from .common import emit, format_option, scope_options, warn, wiki_options, with_brain


@contextmanager
def _prepare_server() -> Iterator[None]:
    gc.enable()
    with needs_extra("server"):
        yield


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs tokens.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option(
    "--allow-host", "allowed_hosts", metavar="NAME", multiple=True, help="A name that a proxy passes as Host."
)
@with_brain
def serve(brain: Brain, host: str, port: int, allowed_hosts: tuple[str, ...]) -> None:
    """Serve the manifests, the Markdown, the API and MCP over HTTP, following edits."""
    with _prepare_server():
        from ..server.run import serve_http
    serve_http(brain, click.get_current_context().params["preset"], host, port, allowed_hosts, warn)


@click.command()
@scope_options
@wiki_options
def mcp(wiki: str | None, preset: str | None, token: str | None, agent: str | None, client: str | None) -> None:
    """Serve MCP on standard input and output. The agent and the client are fixed at launch."""
    with _prepare_server():
        from ..server.caller import Caller
        from ..server.mcp import serve_stdio
    brain = Brain.open(locate_wiki(wiki, "."), preset, token=token)
    # A wrong name is refused now, where a person sees it, and not on the agent's first call.
    brain.check_scope(agent=agent, client=client)
    serve_stdio(brain, Caller(agent, client, may_write=not brain.url))


@click.group()
def token() -> None:
    """Manage the bearer tokens of `wikibrain serve`. Once one exists, every request needs one."""


@token.command("add")
@click.option("--agent", metavar="NAME", help="The agent that it is for.")
@click.option("--person", metavar="NAME", help="The person that it is for.")
@click.option("--client", "clients", metavar="NAME", multiple=True, help="A client that it may see.")
@click.option("--write/--read", default=False, help="Whether it may write. Default: read.")
@format_option()
@with_brain
def add_token(
    brain: Brain, agent: str | None, person: str | None, clients: tuple[str, ...], write: bool, output: str
) -> None:
    """Make a token and print it. It is stored hashed, so it cannot be shown again."""
    if bool(agent) == bool(person):
        raise WikibrainError("say who the token is for, with either --agent NAME or --person NAME")
    for client in clients or (None,):
        brain.check_scope(agent=agent, client=client)
    made, secret = brain.tokens.add("agent" if agent else "person", agent or person or "", clients, write)
    emit(output, {"token": secret, **msgspec.structs.asdict(made)}, [secret])
    warn(f"added {_describe_token(made)}")


@token.command("list")
@format_option()
@with_brain
def list_tokens(brain: Brain, output: str) -> None:
    """List the tokens, without their secrets."""
    tokens = brain.tokens.all()
    emit(output, {"tokens": tokens}, map(_describe_token, tokens))


@token.command()
@click.argument("name", metavar="ID_OR_NAME")
@format_option()
@with_brain
def revoke(brain: Brain, name: str, output: str) -> None:
    """Revoke a token, or all of an agent's or a person's. A running server refuses it at once."""
    tokens = brain.tokens.revoke(name)
    emit(output, {"revoked": tokens}, (f"revoked {_describe_token(each)}" for each in tokens))


def _describe_token(token: Token) -> str:
    clients = ", ".join(token.clients) or "none"
    return f"{token.id}  {token.kind} {token.name}  {token.access}  clients: {clients}  {token.created}"
