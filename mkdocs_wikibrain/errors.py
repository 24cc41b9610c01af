"""Errors that users see. Each message is one line: where, what, and what to do."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any


class WikibrainError(Exception):
    """The request cannot be carried out."""


class NotFoundError(WikibrainError):
    """There is no such thing, or it is outside the reader's scope: the two look the same."""


class ForbiddenError(WikibrainError):
    """This reader or writer may not do that."""


class ConflictError(WikibrainError):
    """The wiki is not in the state that the request counts on."""


class RefusedError(WikibrainError):
    """The write would bring new lint errors. They are in `findings`."""

    def __init__(self, findings: Sequence[Any]) -> None:
        shown = "; ".join(f"{each.path}:{each.line}: {each.rule}: {each.message}" for each in findings[:10])
        more = f"; and {len(findings) - 10} more" if len(findings) > 10 else ""
        super().__init__(f"nothing was written, since it would bring new errors: {shown}{more}")
        self.findings = findings


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of a short list."""
    import difflib

    names = sorted(known)
    if nearest := difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.55):
        return f'; did you mean "{nearest[0]}"?'
    return f"; choose from {', '.join(names)}" if 0 < len(names) <= 12 else ""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise WikibrainError(
            f'{error.name} is not installed; install mkdocs-wikibrain with its "{extra}" extra'
        ) from None
