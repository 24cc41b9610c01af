"""The graph command."""

import sys

import click

from ..brain import Brain
from ..pages.text import printable
from .common import emit, scope_options, with_brain


@click.command()
@click.option(
    "--format", "output", type=click.Choice(["json", "graphml", "mermaid"]), default="json", show_default=True
)
@click.option("--all-clients", is_flag=True, help="Export every client's pages too.")
@scope_options
@with_brain
def graph(brain: Brain, output: str, all_clients: bool, agent: str | None, client: str | None) -> None:
    """Export the pages and the links between them."""
    found = brain.graph(agent=agent, client=client, all_clients=all_clients)
    if output == "json":
        emit(output, found, ())
    else:
        sys.stdout.write(printable(found.as_graphml() if output == "graphml" else found.as_mermaid()))
