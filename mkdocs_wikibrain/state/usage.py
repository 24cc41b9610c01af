"""Which pages were given to whom, and what came of it. A task's text and a tool's output are never recorded."""

import contextlib
import datetime
from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from ..settings.project import Project
from .folder import now, state_folder

# "failed": a tool call gave the error that a page is about.
Event = Literal["injected", "read", "followed", "overridden", "wrong", "failed"]


class Use(Struct, frozen=True, gc=False):
    format: int
    time: datetime.datetime
    event: Event
    pages: tuple[str, ...]
    agent: str | None = None
    client: str | None = None
    note: str = ""
    # The ids of the pages' pitfalls that it concerns, and a hash of the conversation's name.
    pitfalls: tuple[str, ...] = ()
    session: str = ""


def record_use(
    project: Project,
    event: Event,
    pages: tuple[str, ...],
    agent: str | None,
    client: str | None,
    note: str = "",
    *,
    pitfalls: tuple[str, ...] = (),
    session: str = "",
) -> None:
    use = Use(1, now(), event, pages, agent, client, note, pitfalls, session)
    # One appending write for each line, so lines from many processes never mix.
    with (state_folder(project, "usage") / f"{use.time:%Y-%m}.jsonl").open("ab", buffering=0) as file:
        file.write(msgspec.json.encode(use) + b"\n")


def read_uses(project: Project, months: int = 12) -> Iterator[Use]:
    decode = msgspec.json.Decoder(Use).decode
    for path in sorted((project.state_dir / "usage").glob("*.jsonl"))[-months:]:
        with path.open("rb") as file:
            for line in file:
                # A full disk can leave half a line.
                with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
                    yield decode(line)
