"""Commands that learn from sessions and sources, and the scheduled pass."""

import os
import re
import sys
from collections.abc import Iterable
from typing import Any

import click
import msgspec

from ..brain import Brain
from ..brain.learning import FORMS
from ..edit.formatting import result_lines
from ..errors import WikibrainError
from ..learn import formatting
from ..learn.transcripts.files import MAX_BYTES
from .common import Command, emit, format_option, read_input, scope_options, warn, with_brain


def _author_options(command: Command) -> Command:
    command = click.option("--client", metavar="NAME", help="What comes of it is this client's alone.")(command)
    return click.option("--agent", metavar="NAME", help="The agent whose work this is.")(command)


_dry_run = click.option("--dry-run", is_flag=True, help="Show the diff, and propose nothing.")


def _print_result(output: str, result: Any, lines: Iterable[str]) -> int:
    """Returns the exit status."""
    emit(output, result, lines)
    errors = getattr(result, "errors", [])
    for message in (*getattr(result, "warnings", ()), *errors):
        warn(message)
    return 2 if errors else int(getattr(result, "failed", False))


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@_author_options
@format_option()
@with_brain
def learn(brain: Brain, files: tuple[str, ...], output: str, **who: Any) -> int:
    """Take learnings from a host's transcripts, terminal captures, notes or JSON; with no FILE, from the queue."""
    result = brain.learn(files, **who)
    return _print_result(output, result, formatting.learn_lines(result))


@click.command()
@click.option("--client", metavar="NAME", help="Only this client's learnings. Default: those of every scope.")
@click.option("--promote", metavar="ID", multiple=True, help="Propose this waiting lesson now; may be repeated.")
@format_option()
@with_brain
def synthesize(brain: Brain, client: str | None, promote: tuple[str, ...], output: str) -> int:
    """Propose what three sessions agree on, list the lessons that wait, and flag the pages found to be wrong."""
    result = brain.synthesize(client=client, promote=promote)
    return _print_result(output, result, formatting.synthesis_lines(result))


@click.command()
@click.argument("topic")
@_author_options
@_dry_run
@format_option()
@with_brain
def crystal(brain: Brain, topic: str, output: str, **options: Any) -> int:
    """File finished research on TOPIC, or a settled discussion, from notes or JSON on standard input.

    The headings or fields of the notes are Question, Findings, Entities, Lessons, Contradictions, Open questions and
    Decision. With no notes, it files the learnings on TOPIC.
    """
    notes: Any = "" if sys.stdin.isatty() else read_input()
    if re.match(r'\s*\{\s*"', notes):
        try:
            notes = msgspec.json.decode(notes)
        except (msgspec.DecodeError, RecursionError) as error:
            raise WikibrainError(f"standard input is not valid JSON: {error}") from None
    result = brain.crystal(topic, notes, **options)
    return _print_result(output, result, result_lines(result))


@click.command()
@click.argument("source")
@click.option("--title", default="", help="Default: the source's own.")
@_author_options
@_dry_run
@format_option()
@with_brain
def ingest(brain: Brain, source: str, output: str, **options: Any) -> int:
    """Propose a raw copy of SOURCE, a page for it, and its claims on other pages.

    SOURCE is a file (Markdown, HTML, PDF or Word), a URL, some text, or - for standard input.
    """
    if re.fullmatch(r"(?i)https?://\S+", source):
        options["url"] = source
    # A mistyped path must not be filed as a source.
    elif os.path.exists(source) or (
        re.fullmatch(r"(?!-$)\S+|[^\n]*\.(?i:md|txt|html?|pdf|docx)", source[:500]) and source.isascii()
    ):
        options["file"] = source
    else:
        options["text"] = read_input(limit=MAX_BYTES) if source == "-" else source
    result = brain.ingest(**options)
    return _print_result(output, result, formatting.ingest_lines(result))


@click.command()
@click.argument("question")
@click.option("--as", "form", type=click.Choice(FORMS), default="markdown", show_default=True)
@click.option("--save", is_flag=True, help="Propose the answer as a page in outputs/.")
@scope_options
@format_option()
@with_brain
def ask(brain: Brain, output: str, **arguments: Any) -> int:
    """Answer QUESTION from the wiki, with citations. With no model, print the best passages."""
    answer = brain.ask(**arguments)
    if answer.dropped:
        warn(f"statements of the model that did not quote their page, and were dropped: {answer.dropped}")
    return _print_result(output, answer, formatting.answer_lines(answer))


@click.command()
@click.option("--walk", is_flag=True, help="Also have a model read the pages that most need it.")
@format_option()
@with_brain
def maintain(brain: Brain, walk: bool, output: str) -> int:
    """Read the queue, synthesize, lint, write lint-report.md, propose upkeep, and post news. For cron or CI."""
    result = brain.maintain(walk=walk)
    return _print_result(output, result, formatting.maintenance_lines(result))
