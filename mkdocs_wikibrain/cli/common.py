"""What the commands share: their options, opening the wiki, and printing."""

import functools
import sys
from collections.abc import Callable, Iterable
from typing import Any

import click
import msgspec

from ..brain import Brain
from ..wiki.workers import on_progress

Command = Callable[..., Any]


def format_option(*more: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output", type=choices, default="text", show_default=True)


def wiki_options(command: Command) -> Command:
    help_text = "An mkdocs.yml, a folder that holds one, or a bare folder. Default: the nearest mkdocs.yml upward."
    command = click.option("--preset", metavar="NAME", help="Use this preset in place of the wiki's own.")(command)
    return click.option("--wiki", metavar="PATH", help=help_text)(command)


def with_brain(command: Command) -> Command:
    """Adds --wiki and --preset, and hands the command the open wiki as its first argument."""

    @wiki_options
    @functools.wraps(command)
    def opened(wiki: str | None, preset: str | None, **arguments: Any) -> Any:
        if sys.stderr.isatty():
            on_progress.set(_show_progress)
        return command(Brain.open(wiki, preset), **arguments)

    return opened


def _show_progress(label: str, done: int, total: int) -> None:
    filled = 30 * done // total
    bar = f"{label} {'━' * filled}{'─' * (30 - filled)} {done:,}/{total:,}"
    click.echo(f"\r\x1b[K{bar if done < total else ''}", nl=False, err=True)


def emit(output: str, result: Any, lines: Iterable[str]) -> None:
    """The result as JSON, or else the lines."""
    if output == "json":
        sys.stdout.write(msgspec.json.encode(result).decode() + "\n")
    elif text := "\n".join(lines):
        click.echo(text)


def warn(message: str) -> None:
    click.echo(f"wikibrain: {message}", err=True)
