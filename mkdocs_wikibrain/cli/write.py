"""Commands that write."""

import functools
import sys
from typing import Any

import click
from msgspec import Struct

from ..brain import Brain
from ..edit.formatting import result_lines
from ..edit.writer import WriteResult
from ..errors import RefusedError
from ..pages.text import printable
from ..settings.presets import CATEGORIES, PRESETS
from .common import Command, emit, format_option, read_input, warn, with_brain

_COMPILED_CATEGORIES = [each for each in PRESETS["compiled"].homes if each not in CATEGORIES]

expected_hash_option = click.option(
    "--expected-hash", metavar="SHA256", help="Fail if the page no longer has this hash."
)


class Batch(Struct):
    """What came of several writes, each of which was tried."""

    results: list[WriteResult] = []
    errors: list[str] = []


def write_command(command: Command) -> Command:
    """Adds the options of every write, and prints the result that the command returns."""

    @click.option("--agent", metavar="NAME", help="Write as this agent: a proposal, unless its settings say otherwise.")
    @click.option("--client", metavar="NAME", help="Work in this client's scope.")
    @click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
    @format_option()
    @functools.partial(with_brain, is_lazy=True)
    @functools.wraps(command)
    def run(brain: Brain, output: str, **arguments: Any) -> int:
        try:
            result = command(brain, **arguments)
        except RefusedError as error:
            emit(output, {"error": str(error), "findings": error.findings}, ())
            raise
        batch = result if isinstance(result, Batch) else Batch([result])
        emit(output, result, (printable(line) for each in batch.results for line in result_lines(each)))
        for message in batch.errors:
            warn(message)
        return 2 if batch.errors else 0

    return run


def proposal_options(command: Command) -> Command:
    command = click.option(
        "--confidence", metavar="N", type=click.FloatRange(0, 1), help="For a proposal: how sure the agent is."
    )(command)
    return click.option(
        "--context",
        default="",
        metavar="TEXT",
        help="Why it is made: for a reviewer, and for SOURCES.md in a fractal wiki.",
    )(command)


def _read_content() -> str:
    if sys.stdin.isatty():
        warn("type the content, then Ctrl-D")
    return read_input()


@click.command()
@click.option("--title", required=True, help="The page's title.")
@click.option(
    "--path", metavar="PATH", help="From the docs folder. Default: the category's folder, named by the title."
)
@click.option(
    "--category",
    metavar="NAME",
    help=f"One of {', '.join(CATEGORIES)}; in a compiled wiki also {', '.join(_COMPILED_CATEGORIES)}. "
    "Default: reference.",
)
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="A tag; may be repeated.")
@click.option(
    "--source", "sources", metavar="SOURCE", multiple=True, help="Where the knowledge comes from; may be repeated."
)
@click.option("--summary", default="", help="One sentence for the index. Default: the first of the content.")
@proposal_options
@write_command
def add(brain: Brain, title: str, **options: Any) -> Any:
    """Add a page, with the content on standard input. A duplicate is refused."""
    return brain.add(title, _read_content(), **options)


@click.command()
@click.argument("page")
@click.option("--section", metavar="HEADING", help="Only this section, by its heading, #anchor or `A > B`.")
@click.option("--append", is_flag=True, help="Add to the end, in place of replacing.")
@click.option("--replace", metavar="OLD", help="Replace only this text, which must occur exactly once.")
@expected_hash_option
@proposal_options
@write_command
def update(brain: Brain, page: str, **options: Any) -> Any:
    """Change PAGE in place, with the content on standard input, and date it today."""
    content, old = _read_content(), options["replace"]
    if old and not old.endswith("\n"):
        # The line end that `echo` adds is not part of the new text.
        content = content.removesuffix("\n")
    return brain.update(page, content, **options)


@click.command()
@click.argument("page")
@click.option("--source", metavar="SOURCE", help="What shows that it holds.")
@expected_hash_option
@proposal_options
@write_command
def confirm(brain: Brain, **arguments: Any) -> Any:
    """Record that PAGE still holds."""
    return brain.confirm(**arguments)


@click.command()
@click.argument("page", metavar="OLD")
@click.argument("to", metavar="NEW")
@expected_hash_option
@proposal_options
@write_command
def move(brain: Brain, **arguments: Any) -> Any:
    """Move a page, rewrite the links to it and in it, and leave a redirect."""
    return brain.move(**arguments)


@click.command()
@click.argument("page", metavar="OLD")
@click.argument("by", metavar="NEW")
@click.option("--reason", required=True, help="Why it is replaced.")
@expected_hash_option
@proposal_options
@write_command
def supersede(brain: Brain, **arguments: Any) -> Any:
    """Mark OLD as replaced by NEW, link the two, and point the links to OLD at NEW."""
    return brain.supersede(**arguments)


@click.command()
@click.argument("page")
@click.option("--reason", required=True, help="Why it is retired.")
@expected_hash_option
@proposal_options
@write_command
def deprecate(brain: Brain, **arguments: Any) -> Any:
    """Set the status of PAGE, move it to the archive, and leave a redirect."""
    return brain.deprecate(**arguments)


@click.command()
@click.argument("page")
@click.option("--reason", default="", help="Why it is retired.")
@click.option("--purge", is_flag=True, help="Remove it and its prior versions for good. For people only.")
@expected_hash_option
@proposal_options
@write_command
def delete(brain: Brain, **arguments: Any) -> Any:
    """Archive PAGE, as deprecate does."""
    return brain.delete(**arguments)


@click.command()
@write_command
def undo(brain: Brain, **arguments: Any) -> Any:
    """Revert the last operation, unless its files have changed since. Run it again to go further back."""
    return brain.undo(**arguments)
