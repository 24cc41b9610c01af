"""What is wrong in the text of a page, whatever the settings."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from . import fields
from .document import Document
from .model import Fault
from .safety.secrets import find_secrets
from .text import short_hash
from .undefined_references import find_undefined_references


def _find_unseen_faults(document: Document) -> Iterator[Fault]:
    text, lines = document.text, document.lines
    for conflict in document.conflicts:
        message = "git left a merge conflict here; keep what is right, and remove the rest with the markers"
        yield Fault(
            "merge-conflict",
            lines.line_at(conflict.start),
            message,
            mark=short_hash(text[conflict.start : conflict.end]),
        )
    invisible = {lines.line_at(each.start): each for each in reversed(document.invisible)}
    for line, (start, end, kind) in reversed(invisible.items()):
        # The message does not quote the hidden text, since agents read findings too.
        column = start - lines.starts[line - 1] + 1
        message = f"this line holds text that a reader cannot see ({kind}, at column {column}); remove it"
        yield Fault("hidden-text", line, message, mark=short_hash(text[start:end]))


def _find_heading_faults(document: Document) -> Iterator[Fault]:
    lines = document.lines
    # Git's `=======` makes a heading of the line above it, which no fix must respell.
    spans = (range(lines.line_at(each.start), lines.line_at(each.end - 1) + 1) for each in document.conflicts)
    disputed = set(chain.from_iterable(spans))
    return (fault for fault in fields.heading_faults(document.headings, document.text) if fault.line not in disputed)


def _find_secret_faults(document: Document) -> Iterator[Fault]:
    for secret in find_secrets(document.text):
        message = f"this looks like a secret ({secret.kind}); remove it, and revoke it if it was ever real"
        mark = short_hash(document.text[secret.start : secret.end])
        yield Fault("secret", document.lines.line_at(secret.start), message, mark=mark)


FAULT_FINDERS: tuple[Callable[[Document], Iterable[Fault]], ...] = (
    lambda page: filter(None, [page.undisputed.fault]),
    _find_unseen_faults,
    _find_heading_faults,
    lambda page: fields.paragraph_faults(page.structure, page.lines, page.header.lines),
    lambda page: fields.pitfall_faults(page.structure, page.lines),
    lambda page: find_undefined_references(page.text, page.structure.prose, page.lines),
    _find_secret_faults,
)
