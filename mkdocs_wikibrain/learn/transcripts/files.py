"""A transcript's file: which host wrote it, and its messages with those of its subagents."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from ...errors import WikibrainError
from . import claude_code, codex, gemini
from .messages import Entry, Message, list_of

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
    """The reader of the file's host, and the messages: the session's own, each subagent's, and what was unread."""
    unread: dict[str, str] = {}
    entries = _read_entries(file, unread)
    first = list(islice(entries, _LINES_TO_TELL_THE_HOST))
    if not first and (file.suffix.lower() == ".jsonl" or next(read_lines(file), "").lstrip().startswith("{")):
        detail = "".join(f": {place} {cause}" for cause, place in islice(unread.items(), 1))
        raise WikibrainError(f"{file} looks like JSON, but none of it can be read{detail}")
    host = next((each for each in (codex, gemini, claude_code) if any(map(each.wrote, first))), None)
    if host is None:
        raise WikibrainError(
            f"{file} is in an unknown format; name a transcript of Claude Code, Codex or Gemini CLI, "
            "or save what was said as plain text"
        )
    return host, _read_with_subagents(host, file, chain(first, entries), unread)


def _read_with_subagents(
    host: ModuleType, file: Path, entries: Iterable[Entry], unread: dict[str, str]
) -> Iterator[Message]:
    """A reader adds to `names` whatever its host names subagents' files after."""
    names, seen, reported = set[str](), {os.path.realpath(file)}, set[str]()
    for message in host.read_messages(entries, names):
        reported.add(message.uuid if message.subagent else "")
        yield _assign_to_subagent(message, "") if message.subagent else message
    while files := [each for each in host.find_subagents(file, sorted(names)) if os.path.realpath(each) not in seen]:
        seen.update(map(os.path.realpath, files))
        for each in filter(os.path.isfile, files):
            for message in host.read_messages(_read_entries(each, unread), names):
                if not (message.uuid and message.uuid in reported):
                    yield _assign_to_subagent(message, each.stem)
    for cause, place in unread.items():
        yield Message("unread", f"{place} {cause}; it was passed over, as were any others like it")


def _assign_to_subagent(message: Message, name: str) -> Message:
    """A subagent's prompt is its parent's brief, and not the user's word."""
    return replace(message, subagent=message.subagent or name, kind="given" if message.kind == "user" else message.kind)


def _read_entries(file: Path, unread: dict[str, str]) -> Iterator[Entry]:
    """For each cause for which lines are passed over, `unread` gets the place of the first."""
    for number, text in _split_entries(file):
        try:
            text.encode()  # raises for the bytes that were not UTF-8
            # Not msgspec: it refuses a whole line for half an emoji, which a host leaves where it cuts text short.
            entry = json.loads(text)
        except UnicodeEncodeError as error:
            line = number + text.count("\n", 0, error.start)
            unread.setdefault("is not UTF-8", f"{file.name}:{line}")
        except (ValueError, RecursionError) as error:
            line = number + getattr(error, "lineno", 1) - 1
            unread.setdefault(_describe_fault(text), f"{file.name}:{line}")
        else:
            # `claude -p --output-format json --verbose` prints a session as one list.
            yield from (each for each in list_of(entry) or [entry] if isinstance(each, dict))


def _split_entries(file: Path) -> Iterator[tuple[int, str]]:
    """Each line with its number, or the whole of an indented document. A line past the limit is left empty."""
    lines, is_first = read_lines(file), True
    for number, line in enumerate(lines, 1):
        if len(line) == MAX_LINE and not line.endswith("\n"):
            next((rest for rest in lines if rest.endswith("\n")), None)
            yield number, ""
        elif text := line.strip():
            yield number, "".join([line, *lines]) if is_first and text in ("{", "[") else text
            is_first = False


def _describe_fault(text: str) -> str:
    if not text:
        return "is past the limit of 4 MB for a line"
    return "holds NUL bytes, as UTF-16 does" if "\0" in text else "is not valid JSON"
