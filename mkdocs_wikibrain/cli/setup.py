"""Commands that set things up."""

import shlex
from pathlib import Path

import click

from ..edit.init import init_wiki
from .common import emit, format_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--preset", metavar="NAME", default="agentic", show_default=True, help="The wiki's layout.")
@format_option()
def init(folder: Path, preset: str, output: str) -> None:
    """Write a small wiki and its mkdocs.yml into DIR. Nothing is overwritten."""
    written = [path.as_posix() for path in init_wiki(folder, preset)]
    next_step = f"Browse it: cd {shlex.quote(str(folder))} && mkdocs serve"
    emit(output, {"files": written}, [*(f"created {path}" for path in written), next_step])
