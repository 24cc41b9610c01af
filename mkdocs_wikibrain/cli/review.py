"""Commands for reviewers: review, approve, log and history."""

import sys
import tempfile
from collections.abc import Callable
from typing import Any

import click

from ..brain import Brain
from ..edit.formatting import log_line, proposal_line, review_lines
from ..edit.writer import WriteResult
from ..errors import ConflictError, NotFoundError, WikibrainError
from ..pages.safety.secrets import redact_secrets
from ..pages.text import printable
from .common import emit, format_option, read_input, scope_options, warn, with_brain
from .write import Batch, expected_hash_option, write_command


@click.group()
def review() -> None:
    """List, show, accept or reject what agents propose."""


@review.command("list")
@scope_options
@format_option()
@with_brain
def list_proposals(brain: Brain, output: str, **who: Any) -> None:
    """List the pending proposals, oldest first."""
    proposals, damaged = brain.proposals(**who), brain.damaged_proposals(**who)
    result: dict[str, Any] = {"proposals": proposals, "damaged": damaged} if damaged else {"proposals": proposals}
    emit(output, result, [printable(proposal_line(each)) for each in proposals])
    for message in damaged:
        warn(message)
    if not (proposals or damaged) and output == "text":
        warn("nothing waits for review")


@review.command()
@click.argument("id")
@scope_options
@format_option()
@with_brain
def show(brain: Brain, output: str, **arguments: Any) -> None:
    """Show a proposal's diff, its lint findings and the related pages."""
    found = brain.proposal(**arguments)
    emit(output, found, map(printable, review_lines(found)))


@review.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--edit", is_flag=True, help="Open the page as it would be in your editor first.")
@click.option(
    "--from", "file", metavar="FILE", help="Take the page's whole text from this file (- for standard input)."
)
@expected_hash_option
@write_command
def accept(
    brain: Brain, ids: tuple[str, ...], edit: bool, file: str | None, expected_hash: str | None, **how: Any
) -> Any:
    """Apply proposals, in the order given. Edits made to their pages since are merged with them."""
    if len(ids) > 1:
        if edit or file or expected_hash:
            raise WikibrainError("--edit, --from and --expected-hash are about one page, so give one ID with them")
        return _review_each(ids, lambda id: brain.accept(id, **how))
    id, text = ids[0], read_input(file) if file else None
    if edit:
        shown = brain.proposal(id, agent=how["agent"], client=how["client"])
        if shown.conflict and "edit" not in shown.actions:
            raise ConflictError(f"{shown.conflict}; an edit cannot settle that, so reject it")
        if (text := click.edit(text or shown.text, extension=".md")) is None:
            raise WikibrainError("the editor was closed without saving, so nothing was accepted")
        expected_hash = expected_hash or shown.sha256
    try:
        return brain.accept(id, text, expected_hash=expected_hash, **how)
    except WikibrainError:
        if edit and text:
            warn(f"your edit is kept; to go on with it, add --from {_save_edit(text)}")
        raise


def _review_each(ids: tuple[str, ...], decide: Callable[[str], WriteResult]) -> Batch:
    """One that fails does not stop the others."""
    batch = Batch()
    for id in dict.fromkeys(ids):
        try:
            batch.results.append(decide(id))
        except WikibrainError as error:
            batch.errors.append(f"{id}: {error}")
    return batch


def _save_edit(text: str) -> str:
    """Returns the path of a new file, since the editor's own has been deleted."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="wikibrain-", suffix=".md", delete=False) as file:
        file.write(redact_secrets(text)[0])
    return file.name


@review.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--reason", default="", help="Why it is turned down.")
@write_command
def reject(brain: Brain, ids: tuple[str, ...], **arguments: Any) -> Any:
    """Turn proposals down."""
    if len(ids) > 1:
        return _review_each(ids, lambda id: brain.reject(id, **arguments))
    return brain.reject(ids[0], **arguments)


@click.command()
@click.argument("page")
@expected_hash_option
@write_command
def approve(brain: Brain, **arguments: Any) -> Any:
    """Set `explored: true` on PAGE, so that agents are no longer told that it is unreviewed."""
    return brain.approve(**arguments)


@click.command()
@click.option("--limit", type=int, default=20, show_default=True, help="The most entries.")
@scope_options
@format_option()
@with_brain
def log(brain: Brain, output: str, **arguments: Any) -> None:
    """Show the latest operations. A client's are shown only with --client."""
    entries = brain.log(**arguments)
    emit(output, {"entries": entries}, (printable(log_line(each)) for each in entries))


@click.command()
@click.argument("page")
@click.option("--show", "number", type=int, metavar="NUMBER", help="Print the page as it was before this operation.")
@scope_options
@format_option()
@with_brain
def history(brain: Brain, number: int | None, output: str, **arguments: Any) -> None:
    """List the operations on PAGE whose prior version the journal has, newest first."""
    versions = [each for each in brain.history(**arguments) if number in (None, each.number)]
    if number is not None and not versions:
        raise NotFoundError(f"the page has no prior version {number}; list them without --show")
    if number is not None and output == "text":
        sys.stdout.write(printable(versions[0].text) if sys.stdout.isatty() else versions[0].text)
    else:
        lines = (
            f"{each.number}  {each.time:%Y-%m-%d %H:%M}  before {each.operation} by {each.actor}" for each in versions
        )
        emit(output, {"versions": versions}, lines)
