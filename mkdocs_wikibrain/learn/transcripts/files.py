"""A transcript's file: which host wrote it, and its messages with those of its subagents."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from ...errors import WikibrainError
from . import claude_code, codex, gemini
from .messages import Entry, Message

MAX_BYTES = 200 * 1024 * 1024
# A longer line of JSON holds an image or a file, not speech.
MAX_LINE = 4 * 1024 * 1024
_LINES_TO_TELL_THE_HOST = 50


def check_size(file: Path) -> None:
    if not file.is_file():
        raise WikibrainError(f"{file} does not exist, or is not a file")
    if file.stat().st_size > MAX_BYTES:
        raise WikibrainError(f"{file} is past the limit of 200 MB; split it")


def read_lines(file: Path) -> Iterator[str]:
    check_size(file)
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        yield from iter(lambda: stream.readline(MAX_LINE), "")


def read_transcript(file: Path) -> tuple[ModuleType, Iterator[Message]]:
    """The reader of the file's host, and the messages: the session's own, and then each subagent's."""
    entries = _read_entries(file)
    first = list(islice(entries, _LINES_TO_TELL_THE_HOST))
    if not first and (file.suffix.lower() == ".jsonl" or next(read_lines(file), "").lstrip().startswith("{")):
        raise WikibrainError(f"{file} looks like JSON Lines, but no line of it is valid JSON")
    host = next((each for each in (codex, gemini, claude_code) if any(map(each.wrote, first))), None)
    if host is None:
        raise WikibrainError(
            f"{file} is in an unknown format; name a transcript of Claude Code, Codex or Gemini CLI, "
            "or save what was said as plain text"
        )
    return host, _with_subagents(host, file, chain(first, entries))


def _with_subagents(host: ModuleType, file: Path, entries: Iterable[Entry]) -> Iterator[Message]:
    """A reader adds to `names` whatever its host names subagents' files after."""
    names, seen, reported = set[str](), {file.resolve()}, set[str]()
    for message in host.read_messages(entries, names):
        reported.add(message.uuid if message.subagent else "")
        yield _as_subagents(message, "") if message.subagent else message
    while files := [each for each in host.find_subagents(file, sorted(names)) if each.resolve() not in seen]:
        seen.update(each.resolve() for each in files)
        for each in files:
            for message in host.read_messages(_read_entries(each), names):
                if not (message.uuid and message.uuid in reported):
                    yield _as_subagents(message, each.stem)


def _as_subagents(message: Message, name: str) -> Message:
    """A subagent's prompt is its parent's brief, and not the user's word."""
    return replace(message, subagent=message.subagent or name, kind="given" if message.kind == "user" else message.kind)


def _read_entries(file: Path) -> Iterator[Entry]:
    lines = filter(str.strip, read_lines(file))
    first = next(lines, "")
    for line in ["".join([first, *lines])] if first.strip() == "{" else chain([first], lines):
        # Not msgspec: it refuses a whole line for half an emoji, which a host leaves where it cuts text short.
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(line), dict):
                yield entry
