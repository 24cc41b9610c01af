"""The `import` command."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click
from msgspec.structs import replace

from ..brain import Brain
from ..edit.formatting import result_lines
from ..edit.importers.engine import ImportResult
from ..errors import RefusedError
from .common import emit, format_option, with_brain

_OUTCOMES = {
    "edited": "edited in the wiki only",
    "conflict": "edited on both sides",
    "gone": "gone from the source",
}


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--client", metavar="NAME", help="Put everything in this client's folder.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
@format_option()
@with_brain
def import_paths(brain: Brain, paths: tuple[str, ...], output: str, **options: Any) -> None:
    """Bring in docs, ADRs, runbooks, skills and agents' rule files from files, folders or a repository.

    It is one operation, which `wikibrain undo` reverts. Run it again to take what has changed at the source.
    """
    try:
        result = brain.import_paths(paths, **options)
    except RefusedError as error:
        emit(output, {"error": str(error), "findings": error.findings}, ())
        raise
    emit(output, result, _format_result(result))


def _format_result(result: ImportResult) -> Iterator[str]:
    stale = [each for each in result.findings if each.rule == "stale"]
    lines = result_lines(replace(result, findings=[each for each in result.findings if each.rule != "stale"]))
    # An import has its own account of what was written.
    first = next(lines)
    if result.status == "dry-run":
        yield first
    for page in result.pages:
        if page.outcome != "unchanged":
            why = f" ({_OUTCOMES[page.outcome]}; left alone)" if page.outcome in _OUTCOMES else ""
            yield f"{page.outcome}: {page.source} -> {page.path}{why}"
    yield from (f"skipped: {each.source}: {each.reason}" for each in result.skipped)
    yield from (f"dead link: {each.source}: {each.target}" for each in result.dead_links)
    yield from lines
    if stale:
        yield f"warning: the dates at the source make {len(stale)} of the pages stale; `wikibrain lint` lists them"
    counts = Counter[str](page.outcome for page in result.pages) + Counter(skipped=len(result.skipped))
    summary = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items())) or "nothing to import"
    yield summary + "; nothing was written" * (result.status == "dry-run")
