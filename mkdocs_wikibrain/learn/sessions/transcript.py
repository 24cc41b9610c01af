"""A transcript file as turns: a host's transcript, a terminal capture, or plain notes. It is streamed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...errors import WikibrainError
from ...pages.safety.secrets import redact_secrets
from ...pages.text import normalise_line_ends
from ..transcripts import files
from ..transcripts.messages import Call, Message, all_text, mapping_of
from .failed_calls import Failure, FailureTracker

_TURN_CHARACTERS = 50_000
_TOOL_CHARACTERS = 600

_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|[\]P^_][^\x07\x1b\n]{0,4000}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])"
)
_CURSOR_RIGHT = re.compile(r"\x1b\[\d{0,4}[CG]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_FRAME = re.compile(r"^([ \t]*)[⏺●•⎿│┃❯][ \t]?|[│┃]$")
_LINE_NUMBER = re.compile(r"(?m)^ {0,8}\d{1,7}[→\t]")
_PART_OF_A_KEY = re.compile(r"\s*+(?:[\w+/=]{16,}|.*-----BEGIN.*)")
_READS_THE_WIKI = re.compile(r"wiki_[a-z]+|wikibrain|\.md\b")
_DELEGATES = ("Task", "Agent", "invoke_agent")
# The head of a page in a bundle, or from `wiki_read`.
CITATION = re.compile(r"(?m)^[ \t>]*Source: (.+)\n[ \t>]*(?:Updated: (\S+)|sha256: ).*")

# Only "user", "assistant" and "notes" can state something. "given" is what hooks, the wiki and Markdown files put in;
# "reported" is the id under which the session called `wiki_learn`; "unread" tells of lines that were passed over.
Role = Literal["user", "assistant", "notes", "call", "tool", "given", "reported", "unread"]


class Turn(Struct, frozen=True, omit_defaults=True):
    role: Role
    text: str
    session: str = ""
    # Stays the same in a session that was forked from this one.
    uuid: str = ""
    # Of a tool's result: its errors, or those that it fixed. They are found before the result is cut short.
    failures: tuple[Failure, ...] = ()


def read_turns(file: Path) -> Iterator[Turn]:
    opening = "".join(islice(filter(str.strip, islice(files.read_lines(file), 1000)), 3))
    # A file cut by `tail` starts in the middle of a line, so the suffix counts too.
    is_json = re.match(r'\s*(?:\[\s*)?\{\s*"', opening) or (opening and file.suffix.lower() == ".jsonl")
    if is_json and "\0" not in opening.partition("\n")[0]:
        yield from _read_messages(files.read_transcript(file)[1])
    else:
        yield from read_notes(files.read_lines(file), str(file))


def read_notes(lines: Iterator[str], name: str) -> Iterator[Turn]:
    """The turns of a terminal capture, or of notes."""
    opening: list[str] = []
    for line in lines:
        opening.append(line)
        if line.strip() or len(opening) > 1000:
            break
    first = opening[-1] if opening else ""
    if "\0" in first and "\x1b" not in first:
        raise WikibrainError(f"{name} holds NUL bytes, as UTF-16 does; save it as UTF-8")
    yield from _read_text(chain(opening, lines), name)


def _read_text(lines: Iterable[str], name: str) -> Iterator[Turn]:
    buffered, size, is_terminal = list[str](), 0, False
    for number, line in enumerate(lines, 1):
        is_terminal = is_terminal or "\x1b" in line
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            # A capture may cut a character in two.
            if not is_terminal:
                raise WikibrainError(f"{name}:{number}: the file is not UTF-8; save it as UTF-8")
            line = line.encode(errors="replace").decode()
        buffered.append(line := _render_terminal_line(line.rstrip("\n")))
        size += len(line) + 1
        # Each turn is redacted alone, so none should end inside a private key.
        if size > _TURN_CHARACTERS and size > _TURN_CHARACTERS * (
            4 if _PART_OF_A_KEY.fullmatch(line) else 1 + bool(line)
        ):
            yield Turn("notes", "\n".join(buffered))
            buffered, size = [], 0
    if text := "\n".join(buffered).strip("\n"):
        yield Turn("notes", text)


def without_escapes(text: str) -> str:
    return _ESCAPE.sub("", _CURSOR_RIGHT.sub(" ", text)) if "\x1b" in text else text


def _render_terminal_line(line: str) -> str:
    line = without_escapes(line)
    if "\b" in line:
        kept: list[str] = []
        for character in line:
            kept[-1:] = [] if character == "\b" else [*kept[-1:], character]
        line = "".join(kept)
    line = _CONTROL.sub("", line).rstrip()
    return line if line.isascii() else _FRAME.sub(lambda found: found[1] or "", line.replace("\xa0", " ")).rstrip()


def _read_messages(messages: Iterable[Message]) -> Iterator[Turn]:
    trackers = defaultdict[str, FailureTracker](FailureTracker)
    for message in messages:
        message = replace(message, text=_clean(message.text))
        failures = trackers[message.subagent].follow(message) if message.kind == "result" else ()
        for role, text in _read_message(message):
            if text.strip() or failures:
                yield Turn(role, text, _clean(message.session)[:200], _clean(message.uuid)[:200], failures)


def _read_message(message: Message) -> Iterator[tuple[Role, str]]:
    call = message.call
    if message.kind == "call":
        if call.tool.endswith("wiki_learn"):
            own = mapping_of(call.arguments).get("session_id")
            yield "reported", str(own) if type(own) is int else _clean(all_text(own))
        yield "call", _truncate(_describe(call))
    elif message.kind == "result":
        result = _LINE_NUMBER.sub("", message.text)
        # What a subagent reports is its own finding, whatever it was told to read.
        is_page = call.tool not in _DELEGATES and _READS_THE_WIKI.search(_describe(call)[:_TOOL_CHARACTERS])
        if is_page or ("Source: " in result and CITATION.search(result)):
            yield "given", result
        else:
            yield "tool", _truncate(result)
    elif message.kind != "compact":
        yield message.kind, message.text


def _describe(call: Call) -> str:
    return _clean(f"{call.tool} {all_text(call.arguments)}")


def _clean(text: str) -> str:
    """Escape codes are removed before redaction, since one may split a secret."""
    return normalise_line_ends(without_escapes(text.encode(errors="replace").decode()))


def _truncate(text: str) -> str:
    """Cut the middle out of a long text. It is redacted first, since half a secret is not recognised."""
    if len(text) <= _TOOL_CHARACTERS:
        return text
    text = redact_secrets(text)[0]
    return f"{text[: _TOOL_CHARACTERS // 2]}\n…\n{text[-_TOOL_CHARACTERS // 2 :]}"
