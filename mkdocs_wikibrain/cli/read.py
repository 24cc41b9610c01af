"""Commands that read: inject, search, list, read, brand and index."""

import os
import sys
from collections.abc import Iterator

import click
import msgspec

from ..brain import Brain
from ..pages.text import one_line
from ..recall.search.hits import Hit
from .common import Command, emit, format_option, read_input, scope_options, shown_path, styled, warn, with_brain


def _filter_options(command: Command) -> Command:
    command = click.option("--layer", metavar="NAME", help="company, development or clients.")(command)
    command = click.option("--category", metavar="NAME", help="Only pages of this category.")(command)
    return click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only pages with this tag.")(command)


# A task or a query may start with a dash.
_PLAIN_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@click.command(context_settings=_PLAIN_TEXT)
@click.argument("task", required=False)
@click.option("--file", "files", metavar="PATH", multiple=True, help="Also give what this file triggers.")
@click.option("--command", metavar="TEXT", help="Also give what this shell command triggers.")
@click.option("--error", metavar="TEXT", help="Also give what this output triggers; - reads standard input.")
@click.option("--work-type", metavar="NAME", help="A work type from the settings, or a domain.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Also give the pages with this tag.")
@click.option("--budget", type=int, help="The most tokens to give. Default: the budget setting, 15,000.")
@scope_options
@format_option()
@with_brain
def inject(
    brain: Brain,
    task: str | None,
    files: tuple[str, ...],
    command: str | None,
    error: str | None,
    work_type: str | None,
    tags: tuple[str, ...],
    budget: int | None,
    agent: str | None,
    client: str | None,
    output: str,
) -> None:
    """Print what an agent must know for TASK. For a TASK of -, read it from standard input."""
    if task is None and command is None and error is None and not files:
        raise click.UsageError("give a TASK, or one of --file, --command and --error")
    if task == error == "-":
        raise click.UsageError("only one of TASK and --error can be read from standard input")
    task, error = (read_input() if text == "-" else text for text in (task, error))
    paths = [path for file in files for path in _expand_path(file)]
    bundle = brain.inject(
        task or "", agent, client, budget, work_type=work_type, tags=tags, file=paths, command=command, error=error
    )
    if output == "json":
        emit(output, bundle, ())
    else:
        sys.stdout.write(bundle.text)
    for warning in bundle.warnings[len(brain.notices) :]:
        warn(warning)


def _expand_path(file: str) -> list[str]:
    """A path is from the repository's root, and also from the current folder if the file is there."""
    if file.startswith("../"):
        return [os.path.abspath(file)]
    return [file, os.path.abspath(file)] if os.path.lexists(file) else [file]


@click.command(context_settings=_PLAIN_TEXT)
@click.argument("query")
@_filter_options
@click.option("--limit", type=int, default=10, show_default=True, help="The most results.")
@scope_options
@format_option()
@with_brain
def search(
    brain: Brain,
    query: str,
    tags: tuple[str, ...],
    category: str | None,
    layer: str | None,
    limit: int,
    agent: str | None,
    client: str | None,
    output: str,
) -> None:
    """Find the pages that best match the words of QUERY."""
    hits = brain.search(query, limit, client, agent=agent, tags=tags, category=category, layer=layer)
    emit(output, {"results": hits}, (line for hit in hits for line in _format_hit(brain, hit)))
    if not hits and output == "text":
        warn("no page matches")


def _format_hit(brain: Brain, hit: Hit) -> Iterator[str]:
    notes = [f"score {hit.score:g}", *["stale"] * hit.stale, *([f"replaces {hit.replaces}"] if hit.replaces else [])]
    yield styled(shown_path(brain, hit.path), f"  {one_line(hit.title)}  ({', '.join(notes)})", bold=True)
    yield from [f"{each.line:>6}: {each.text}" for each in hit.lines] or [f"{'':8}{hit.snippet}"]


@click.command("list")
@_filter_options
@click.option("--all", "include_retired", is_flag=True, help="Also list drafts and retired pages.")
@scope_options
@format_option()
@with_brain
def list_pages(
    brain: Brain,
    tags: tuple[str, ...],
    category: str | None,
    layer: str | None,
    include_retired: bool,
    agent: str | None,
    client: str | None,
    output: str,
) -> None:
    """List the pages in force."""
    pages = brain.pages(
        agent=agent, client=client, tags=tags, category=category, layer=layer, include_retired=include_retired
    )
    emit(output, {"pages": pages}, (f"{shown_path(brain, page.path)}  {page.label}" for page in pages))


@click.command()
@click.argument("page")
@click.option("--section", metavar="HEADING", help="Only this section, by its heading or its anchor.")
@scope_options
@format_option()
@with_brain
def read(brain: Brain, page: str, section: str | None, agent: str | None, client: str | None, output: str) -> None:
    """Print PAGE, named by its path, title or alias."""
    found = brain.read(page, section, agent=agent, client=client)
    emit(output, found, [found.text.removesuffix("\n")])
    if found.embedded and output != "json":
        # Not on standard output, which may be saved and written back.
        click.echo(f"\n{found.embedded_note}", err=True)
    if found.caution:
        warn(found.caution)


@click.command()
@format_option()
@with_brain
def index(brain: Brain, output: str) -> None:
    """Bring the search index up to date. Any search does so too; this moves the wait."""
    pages = brain.build_index()
    emit(output, {"pages": pages}, [f"The index holds {pages:,} pages."])


@click.group()
def brand() -> None:
    """Show a brand foundation, or check a draft against it."""


@brand.command()
@scope_options
@format_option()
@with_brain
def show(brain: Brain, agent: str | None, client: str | None, output: str) -> None:
    """Print a client's brand foundation, or the company's."""
    foundation = brain.brand(client, agent=agent)
    lines = []
    for key, value in msgspec.structs.asdict(foundation).items():
        if value:
            lines += [f"{key}: {value}"] if isinstance(value, str) else [f"{key}:", *(f"- {each}" for each in value)]
    emit(output, foundation, lines)
    if not lines and output == "text":
        warn("the brand foundation is empty or missing")


@brand.command()
@click.argument("file")
@scope_options
@format_option()
@with_brain
def check(brain: Brain, file: str, agent: str | None, client: str | None, output: str) -> int:
    """Report the banned words, phrases and competitors in FILE (- for standard input). Exits 1 if there are any."""
    found = brain.check_brand(read_input(file), client, agent=agent)
    lines = [f'{one_line(file)}:{each.line}: banned {each.kind}: "{each.banned}"' for each in found]
    emit(output, {"findings": found}, lines or ["Nothing banned."])
    return int(bool(found))
