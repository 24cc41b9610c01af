"""Commands that set things up."""

import os
import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from ..brain import Brain
from ..hosts.connect import HOSTS
from ..hosts.connect import connect as connect_host
from ..scaffold.init import init_wiki
from .common import PRESET_NAMES, emit, format_option, scope_options, warn, with_brain


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--preset", metavar="NAME", default="agentic", show_default=True, help=f"The layout: {PRESET_NAMES}.")
@format_option()
def init(folder: Path, preset: str, output: str) -> None:
    """Write a small wiki and its mkdocs.yml into DIR. Nothing is overwritten."""
    written = [path.as_posix() for path in init_wiki(folder, preset)]
    next_step = f"Browse it: cd {shlex.quote(str(folder))} && mkdocs serve"
    emit(output, {"files": written}, [*(f"created {path}" for path in written), next_step])


@click.command()
@click.argument("host", type=click.Choice(HOSTS))
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The folder that the agent works in. Default: this one.",
)
@scope_options
@format_option()
@with_brain
def connect(brain: Brain, host: str, project: Path, agent: str | None, client: str | None, output: str) -> None:
    """Add the wiki to HOST's configuration in a project. Other settings stay, and running it again is safe."""
    brain.check_scope(agent=agent, client=client)
    preset = click.get_current_context().params["preset"]
    chosen = {"--preset": preset, "--agent": agent, "--client": client}
    options = [word for flag, value in chosen.items() if value for word in (flag, value)]
    wiki = brain.url or Path(os.path.relpath(brain.config_file or brain.docs_dir, project.resolve())).as_posix()
    files = {file.as_posix(): changed for file, changed in connect_host(host, project, wiki, options).items()}
    emit(
        output, {"files": files}, (f"{'updated' if changed else 'unchanged'} {file}" for file, changed in files.items())
    )
    # The host would only say that a server failed.
    if not find_spec("mcp"):
        warn('the MCP server will not start until you install mkdocs-wikibrain with its "server" extra')
