"""What the commands share: their options, opening the wiki, and printing."""

import functools
import json
import sys
from collections.abc import Callable, Iterable
from typing import Any

import click
import msgspec

from ..brain import Brain
from ..brain.base import find_source
from ..errors import WikibrainError
from ..pages.text import MAX_PAGE_BYTES, UnreadableError, decode, one_line, printable
from ..settings.presets import PRESETS
from ..workers.batches import on_progress

Command = Callable[..., Any]

PRESET_NAMES = ", ".join(PRESETS)


def format_option(*more: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output", type=choices, default="text", show_default=True)


def wiki_options(command: Command) -> Command:
    help_text = (
        "An mkdocs.yml, its folder or a bare folder; to search and read, also a site's URL. "
        "Default: the nearest mkdocs.yml upward."
    )
    command = click.option("--preset", metavar="NAME", help=f"In place of the wiki's own: {PRESET_NAMES}.")(command)
    return click.option("--wiki", metavar="PATH", help=help_text)(command)


def scope_options(command: Command) -> Command:
    token_help = "The bearer token of a site. Default: $WIKIBRAIN_TOKEN."
    command = click.option("--token", metavar="TOKEN", envvar="WIKIBRAIN_TOKEN", help=token_help)(command)
    command = click.option("--client", metavar="NAME", help="See this client's pages too.")(command)
    return click.option("--agent", metavar="NAME", help="Act as this agent.")(command)


def with_brain(command: Command, is_lazy: bool = False) -> Command:
    """Adds --wiki and --preset, and passes the command the open wiki as its first argument."""

    @wiki_options
    @functools.wraps(command)
    def run(wiki: str | None, preset: str | None, token: str | None = None, **arguments: Any) -> Any:
        if sys.stderr.isatty():
            on_progress.set(_show_progress)
        brain = Brain(find_source(wiki, preset, token), _is_lazy=is_lazy)
        status = command(brain, **arguments)
        # A folder's only notice is of a recovery, which the journal has already printed in full.
        for notice in brain.notices if brain.url else ():
            warn(notice)
        return status

    return run


def shown_path(brain: Brain, path: str) -> str:
    from ..lint.formats import location

    return one_line(path if brain.url else location(brain.docs_dir, path))


def read_input(name: str = "-", limit: int = MAX_PAGE_BYTES) -> str:
    """A file, or standard input for `-`."""
    label = "standard input" if name == "-" else name
    with click.open_file(name, "rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise WikibrainError(f"{label} is past the limit of {limit / 1024**2:g} MB")
    try:
        return decode(data)
    except UnreadableError as error:
        raise WikibrainError(f"{label}:{error.line}: {error}") from None


def _show_progress(label: str, done: int, total: int) -> None:
    filled = 30 * done // total
    bar = f"{label} {'━' * filled}{'─' * (30 - filled)} {done:,}/{total:,}"
    click.echo(f"\r\x1b[K{bar if done < total else ''}", nl=False, err=True)


class Styled(str):
    """A line whose only escape codes are those of `styled`."""


def styled(text: str, rest: str = "", **style: Any) -> Styled:
    return Styled(click.style(printable(text), **style) + printable(rest))


def _encode_json(result: Any) -> str:
    text = msgspec.json.encode(result).decode()
    # JSON has to escape only the lower control characters; a terminal obeys the upper ones too.
    return text if printable(text) == text else json.dumps(json.loads(text), separators=(",", ":"))


def emit(output: str, result: Any, lines: Iterable[str]) -> None:
    """The result as JSON, or else the lines. Escape codes in either are written out."""
    if output == "json":
        sys.stdout.write(_encode_json(result) + "\n")
    elif text := "\n".join(line if isinstance(line, Styled) else printable(line) for line in lines):
        click.echo(text)


def warn(message: str) -> None:
    click.echo(f"wikibrain: {printable(message)}", err=True)
