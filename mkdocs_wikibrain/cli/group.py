"""The group of all commands. A command's module is imported only when it runs, to keep start-up short."""

import importlib
import os
import sys

import click

from .. import __version__
from ..errors import WikibrainError, did_you_mean

# Heading -> command -> (module, one line of help), in the order of --help.
COMMANDS = {
    "Start here": {
        "init": ("setup", "Start a wiki."),
        "import": ("importing", "Bring in existing docs and rule files."),
        "lint": ("check", "Check the wiki."),
        "inject": ("read", "Print what an agent must know for a task, within a token budget."),
        "connect": ("setup", "Connect an agent's host to the wiki, or check its set-up."),
        "review": ("review", "List, show, accept or reject what agents propose."),
    },
    "Read": {
        "search": ("read", "Find pages."),
        "ask": ("learn", "Answer a question, with citations."),
        "list": ("read", "List pages."),
        "read": ("read", "Print a page or one of its sections."),
        "brand": ("read", "Show a brand foundation, or check a draft against it."),
        "index": ("read", "Build the search index ahead of the first search."),
    },
    "Write": {
        "add": ("write", "Add a page."),
        "update": ("write", "Change a page or one of its sections."),
        "confirm": ("write", "Record that a page still holds."),
        "move": ("write", "Move a page, with its links."),
        "supersede": ("write", "Replace one page with another."),
        "deprecate": ("write", "Retire a page to the archive."),
        "delete": ("write", "Archive a page, or purge it."),
        "approve": ("review", "Mark a generated page as reviewed."),
    },
    "History": {
        "log": ("review", "Show the latest operations."),
        "history": ("review", "Show a page's prior versions."),
        "undo": ("write", "Revert the last operation."),
    },
    "Learn": {
        "learn": ("learn", "Take learnings from transcripts."),
        "synthesize": ("learn", "Propose what several sessions agree on."),
        "crystal": ("learn", "File finished research or a decision."),
        "ingest": ("learn", "Compile a document into the wiki."),
        "maintain": ("learn", "Run all upkeep, from cron or CI."),
    },
    "Check and publish": {
        "health": ("health", "Show the wiki's health."),
        "affected": ("affected", "List the pages that a change to the code touches or breaks."),
        "feedback": ("health", "Record whether a page's guidance was followed."),
        "graph": ("graph", "Export the link graph."),
        "explain": ("check", "Explain a rule."),
        "manifest": ("check", "Write the manifest and the Markdown that agents fetch."),
        "export": ("check", "Write a project that any site generator can build."),
    },
    "Serve agents": {
        "serve": ("serve", "Serve the wiki over HTTP and MCP."),
        "token": ("serve", "Manage the server's bearer tokens."),
        "mcp": ("serve", "Serve MCP on standard input and output."),
        "hook": ("hook", "Answer an agent host's hook event, or replay a transcript."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            if ctx.resilient_parsing:
                return None
            raise WikibrainError(f'there is no command "{cmd_name}"{did_you_mean(cmd_name, _MODULES)}')
        module = importlib.import_module(f"{__package__}.{_MODULES[cmd_name]}")
        return next(each for each in vars(module).values() if isinstance(each, click.Command) and each.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(10), summary) for name, (_, summary) in commands.items()])


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 if all is well, 1 for findings at or above fail_on, 2 if the request cannot be carried out.",
)
@click.version_option(__version__, prog_name="wikibrain")
def wikibrain() -> None:
    """Keep a Markdown wiki sound, and give each task the knowledge that it needs.

    Run `wikibrain COMMAND --help` for a command's options.
    """


def run() -> int:
    """Returns the exit status."""
    try:
        status = wikibrain.main(prog_name="wikibrain", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        return _refuse(f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'wikibrain'} --help`.")
    except (WikibrainError, click.ClickException) as error:
        return _refuse(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except click.Abort:
        return 130
    return status if isinstance(status, int) else 0


def _refuse(message: str) -> int:
    from ..pages.text import printable

    click.echo(f"wikibrain: {printable(message)}", err=True)
    return 2
