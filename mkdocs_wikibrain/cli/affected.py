"""The affected command."""

import click

from ..brain import Brain
from ..lint.affected import format_affected
from .common import emit, format_option, warn, with_brain


@click.command()
@click.option("--since", metavar="REF", help="Also count the commits since this branch left REF, such as origin/main.")
@click.option("--agent", metavar="NAME", help="List only what this agent may see.")
@click.option("--client", metavar="NAME", help="List only the shared layers and this client's pages.")
@format_option("github")
@with_brain
def affected(brain: Brain, since: str | None, agent: str | None, client: str | None, output: str) -> None:
    """List the pages that the working tree's changes to the code touch or break, with lines and owners."""
    result = brain.affected(since, agent=agent, client=client)
    emit(output, result, format_affected(result, brain.docs_dir, output == "github"))
    for warning in result.warnings:
        warn(warning)
