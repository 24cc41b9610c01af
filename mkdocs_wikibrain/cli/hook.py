"""The hook command. It has a module of its own, since it runs on every prompt."""

import sys
from typing import Any

import click

from ..hosts.claude_code import answer
from ..pages.text import one_line
from .common import scope_options, warn, wiki_options


class _NeverBlocks(click.Command):
    """Exit status 2 would block the user's prompt, so not even a mistyped option may cause it."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        try:
            return super().make_context(*arguments, **options)
        except click.UsageError as error:
            warn(error.format_message())
            raise click.exceptions.Exit(0) from None


@click.command(cls=_NeverBlocks)
@scope_options
@wiki_options
def hook(wiki: str | None, preset: str | None, token: str | None, agent: str | None, client: str | None) -> None:
    """Answer the Claude Code hook event on standard input. On any failure, say so on stderr and exit 0."""
    try:
        sys.stdout.buffer.write(answer(sys.stdin.buffer.read(), wiki, preset, token, agent, client))
    except Exception as error:
        warn(one_line(str(error)) or repr(error))
