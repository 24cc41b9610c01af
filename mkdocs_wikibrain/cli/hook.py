"""The hook command's help and its replay. A host's own calls take a shorter way, in `main`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ..hosts.hook import run_hook
from ..hosts.replay import Replay, replay_transcript
from ..pages.text import one_line
from .common import emit, format_option, scope_options, warn, wiki_options


class _NeverBlocks(click.Command):
    """Exit status 2 would block the user's prompt, so not even a mistyped option may cause it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_replay = any(each.startswith("--replay") for each in args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            if is_replay:
                raise
            warn(error.format_message())
            raise click.exceptions.Exit(0) from None


@click.command(cls=_NeverBlocks)
@click.option("--replay", metavar="TRANSCRIPT", help="Show what each turn of a past session would have been given.")
@format_option()
@scope_options
@wiki_options
def hook(replay: str | None, output: str, **options: Any) -> None:
    """Answer the hook event of Claude Code, Codex or Gemini CLI on standard input.

    On any failure, say so on stderr and exit 0.
    """
    if replay is None:
        run_hook(options)
    else:
        result = replay_transcript(Path(replay).expanduser(), options)
        emit(output, result, _format_replay(result))


def _format_replay(result: Replay) -> Iterator[str]:
    for number, turn in enumerate(result.turns, 1):
        who = f" (subagent {one_line(turn.subagent, 20)})" if turn.subagent else ""
        cost = f"{'refused once, ' * turn.refused}{turn.tokens:,} tokens" if turn.tokens else "nothing"
        yield f"{number}. {turn.event}{who}{': ' * bool(turn.subject)}{turn.subject} -> {cost}"
        yield from (f"     {each.path}: {each.reason} ({each.tokens:,} tokens)" for each in turn.included)
    given = sum(bool(turn.tokens) for turn in result.turns)
    yield f"\n{given:,} of {len(result.turns):,} turns would have been given something: {result.tokens:,} tokens in all"
