"""A transcript file as turns: Claude Code's JSON Lines, a terminal capture, or plain notes. It is streamed."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from ...errors import WikibrainError
from ...pages.safety.secrets import redact_secrets
from ...pages.text import normalise_line_ends

MAX_BYTES = 200 * 1024 * 1024
# A longer line of JSON holds an image or a file, not speech.
_MAX_LINE = 4 * 1024 * 1024
_TURN_CHARACTERS = 50_000
_TOOL_CHARACTERS = 600

_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|[\]P^_][^\x07\x1b\n]{0,4000}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])"
)
_CURSOR_RIGHT = re.compile(r"\x1b\[\d{0,4}[CG]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_FRAME = re.compile(r"^([ \t]*)[⏺●•⎿│┃❯][ \t]?|[ \t]*[│┃]$")
# What the host puts into a message: reminders, and the output of hooks and of the user's own commands.
_HOST_MARKUP = re.compile(
    r"<(system-reminder|ide_[a-z_]{1,20}|[a-z-]{1,40}-(?:hook|stdout|stderr))>(.*?)(?:</\1>|\Z)", re.S
)
_LINE_NUMBER = re.compile(r"(?m)^ {0,8}\d{1,7}[→\t]")
_PART_OF_A_KEY = re.compile(r"\s*(?:[\w+/=]{16,}|.*-----BEGIN.*)")
_READS_THE_WIKI = re.compile(r"wiki_[a-z]+|wikibrain|\.md\b")
# The head of a page in a bundle, or from `wiki_read`.
CITATION = re.compile(r"(?m)^[ \t>]*Source: (.+)\n[ \t>]*(?:Updated: (\S+)|sha256: ).*")

# Only "user", "assistant" and "notes" can state something. "given" is what hooks, the wiki and Markdown files put in;
# "reported" is the id under which the session called `wiki_learn`.
Role = Literal["user", "assistant", "notes", "call", "tool", "given", "reported"]


class Turn(Struct, frozen=True, omit_defaults=True):
    role: Role
    text: str
    session: str = ""
    # Stays the same in a session that was forked from this one.
    uuid: str = ""


def check_size(file: Path) -> None:
    if not file.is_file():
        raise WikibrainError(f"{file} does not exist, or is not a file")
    if file.stat().st_size > MAX_BYTES:
        raise WikibrainError(f"{file} is past the limit of 200 MB; split it")


def read_turns(file: Path) -> Iterator[Turn]:
    check_size(file)
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        yield from turns_of(iter(lambda: stream.readline(_MAX_LINE), ""), str(file))


def turns_of(lines: Iterator[str], name: str) -> Iterator[Turn]:
    opening: list[str] = []
    for line in lines:
        opening.append(line)
        if line.strip() or len(opening) > 1000:
            break
    first = opening[-1] if opening else ""
    if "\0" in first and "\x1b" not in first:
        raise WikibrainError(f"{name} holds NUL bytes, as UTF-16 does; save it as UTF-8")
    # A file cut by `tail` starts in the middle of a line, so the suffix counts too.
    if re.match(r'\s*\{\s*"', first) or (first.strip() and name.lower().endswith(".jsonl")):
        yield from _read_json_lines(chain(opening, lines), name)
    else:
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
    return line if line.isascii() else _FRAME.sub(lambda found: found[1] or "", line.replace("\xa0", " "))


def _read_json_lines(lines: Iterable[str], name: str) -> Iterator[Turn]:
    """The format is not stable, so whatever is not known is passed over."""
    wiki_calls: set[str] = set()
    is_readable = False
    for line in lines:
        # Not msgspec: it refuses a whole line for half an emoji, which a host leaves where it cuts text short.
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(entry := json.loads(line), dict):
                is_readable = True
                session, uuid = (_strings(entry.get(key))[:200] for key in ("sessionId", "uuid"))
                yield from (
                    Turn(role, text, session, uuid) for role, text in _read_entry(entry, wiki_calls) if text.strip()
                )
    if not is_readable:
        raise WikibrainError(f"{name} looks like JSON Lines, but no line of it is valid JSON")


def _read_entry(entry: dict[str, Any], wiki_calls: set[str]) -> Iterator[tuple[Role, str]]:
    message = found if isinstance(found := entry.get("message"), dict) else entry
    role = entry.get("type") if entry.get("type") in ("user", "assistant") else message.get("role")
    attachment, content = entry.get("attachment"), message.get("content")
    if isinstance(attachment, dict) and attachment.get("type") == "queued_command":
        role, content = "user", attachment.get("prompt")
    # A summary made at compaction repeats what the wiki gave, in the user's name.
    if role not in ("user", "assistant") or entry.get("isMeta") or entry.get("isCompactSummary"):
        # What the user types ahead is noted here first, and comes again when it is sent.
        if entry.get("type") != "queue-operation":
            yield "given", _strings(attachment or content)
        return
    for block in content if isinstance(content, list) else [content]:
        block = block if isinstance(block, dict) else {"type": "text", "text": block}
        if block.get("type") == "text":
            text = _strings(block.get("text"))
            yield from (("given", found[2]) for found in _HOST_MARKUP.finditer(text))
            yield "user" if role == "user" else "assistant", _HOST_MARKUP.sub("", text)
        elif block.get("type") == "tool_use":
            tool, given = _strings(block.get("name")), block.get("input")
            call = f"{tool} {_strings(given)}"
            # What a subagent reports is its own finding, whatever it was told to read.
            if tool not in ("Task", "Agent") and _READS_THE_WIKI.search(call[:_TOOL_CHARACTERS]):
                wiki_calls.add(str(block.get("id")))
            if tool.endswith("wiki_learn") and isinstance(given, dict):
                yield "reported", str(own) if type(own := given.get("session_id")) is int else _strings(own)
            yield "call", _truncate(call)
        elif block.get("type") == "tool_result":
            result = _LINE_NUMBER.sub("", _strings(block.get("content")))
            if str(block.get("tool_use_id")) in wiki_calls or ("Source: " in result and CITATION.search(result)):
                yield "given", result
            else:
                yield "tool", _truncate(result)


def _strings(value: Any) -> str:
    """All the strings in a value. Escape codes are removed before redaction, since one may split a secret."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in ("type", "source")]
    if isinstance(value, list):
        return "\n".join(map(_strings, value))
    return (
        normalise_line_ends(without_escapes(value.encode(errors="replace").decode())) if isinstance(value, str) else ""
    )


def _truncate(text: str) -> str:
    """Cut the middle out of a long text. It is redacted first, since half a secret is not recognised."""
    if len(text) <= _TOOL_CHARACTERS:
        return text
    text = redact_secrets(text)[0]
    return f"{text[: _TOOL_CHARACTERS // 2]}\n…\n{text[-_TOOL_CHARACTERS // 2 :]}"
