"""A transcript file as turns: Claude Code's JSON Lines, a terminal capture, or plain notes. It is streamed."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...errors import WikibrainError
from ...pages.secrets import redact_secrets

MAX_BYTES = 200 * 1024 * 1024
# A longer line of JSON holds an image or a file, not speech.
_LONGEST_LINE = 4 * 1024 * 1024
_TURN_CHARACTERS = 50_000
_TOOL_CHARACTERS = 600

_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|[\]P^_][^\x07\x1b\n]{0,4000}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])"
)
_CURSOR_RIGHT = re.compile(r"\x1b\[\d{0,4}[CG]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_FRAME = re.compile(r"^([ \t]*)[⏺●•⎿│┃❯][ \t]?|[ \t]*[│┃]$")
_HOSTS_OWN = re.compile(r"<(system-reminder|[a-z-]{1,40}-hook)>(.{0,200000}?)(?:</\1>|\Z)", re.S)


class Turn(Struct, frozen=True, omit_defaults=True):
    # Only a user, an assistant or notes can state something. "given" is what hooks and the wiki put in.
    role: Literal["user", "assistant", "notes", "tool", "given"]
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
        yield from turns_of(iter(lambda: stream.readline(_LONGEST_LINE), ""), str(file))


def turns_of(lines: Iterator[str], name: str) -> Iterator[Turn]:
    opening: list[str] = []
    for line in lines:
        opening.append(line)
        if line.strip() or len(opening) > 1000:
            break
    first = opening[-1] if opening else ""
    if "\0" in first and "\x1b" not in first:
        raise WikibrainError(f"{name} holds NUL bytes, as UTF-16 does; save it as UTF-8")
    if re.match(r'\s*\{\s*"', first):
        yield from _of_json_lines(chain(opening, lines), name)
    else:
        yield from _of_text(chain(opening, lines), name)


def _of_text(lines: Iterable[str], name: str) -> Iterator[Turn]:
    held, size, is_terminal = list[str](), 0, False
    for number, line in enumerate(lines, 1):
        is_terminal = is_terminal or "\x1b" in line
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            # A capture may cut a character in two.
            if not is_terminal:
                raise WikibrainError(f"{name}:{number}: the file is not UTF-8; save it as UTF-8")
            line = line.encode(errors="replace").decode()
        held.append(line := _as_shown(line.rstrip("\n")))
        if (size := size + len(line) + 1) > _TURN_CHARACTERS * (1 if not line else 2):
            yield Turn("notes", "\n".join(held))
            held, size = [], 0
    if text := "\n".join(held).strip("\n"):
        yield Turn("notes", text)


def _as_shown(line: str) -> str:
    if "\x1b" in line:
        line = _ESCAPE.sub("", _CURSOR_RIGHT.sub(" ", line))
    if "\b" in line:
        kept: list[str] = []
        for character in line:
            kept[-1:] = [] if character == "\b" else [*kept[-1:], character]
        line = "".join(kept)
    line = _CONTROL.sub("", line).rstrip()
    return line if line.isascii() else _FRAME.sub(lambda found: found[1] or "", line.replace("\xa0", " "))


def _of_json_lines(lines: Iterable[str], name: str) -> Iterator[Turn]:
    """The format is not stable, so whatever is not known is passed over."""
    wiki_calls: set[str] = set()
    is_readable = False
    for line in lines:
        with contextlib.suppress(msgspec.DecodeError, RecursionError):
            if isinstance(entry := msgspec.json.decode(line.encode(errors="replace")), dict):
                is_readable = True
                session, uuid = (
                    each if isinstance(each := entry.get(key), str) else "" for key in ("sessionId", "uuid")
                )
                for role, text in _of_entry(entry, wiki_calls):
                    yield from [Turn(role, text, session[:200], uuid[:200])] if text.strip() else []
    if not is_readable:
        raise WikibrainError(f"{name} starts as JSON does, but no line of it is valid JSON")


def _of_entry(entry: dict[str, Any], wiki_calls: set[str]) -> Iterator[tuple[Any, str]]:
    message = found if isinstance(found := entry.get("message"), dict) else entry
    role = entry.get("type") if entry.get("type") in ("user", "assistant") else message.get("role")
    # A summary made at compaction repeats what the wiki gave, in the user's name.
    if role not in ("user", "assistant") or entry.get("isMeta") or entry.get("isCompactSummary"):
        yield "given", _strings(entry.get("attachment") or message.get("content"))
        return
    content = message.get("content")
    for block in content if isinstance(content, list) else [content]:
        block = block if isinstance(block, dict) else {"type": "text", "text": block}
        if block.get("type") == "text" and isinstance(text := block.get("text"), str):
            yield from (("given", found[2]) for found in _HOSTS_OWN.finditer(text))
            yield role, _HOSTS_OWN.sub("", text)
        elif block.get("type") == "tool_use":
            call = f"{_strings(block.get('name'))} {_strings(block.get('input'))}"
            if re.search(r"wiki_[a-z]+|wikibrain", call[:_TOOL_CHARACTERS]):
                wiki_calls.add(str(block.get("id")))
            yield "tool", _shortened(call)
        elif block.get("type") == "tool_result":
            result = _strings(block.get("content"))
            if str(block.get("tool_use_id")) in wiki_calls or re.search(r"(?m)^Source: .*\nUpdated: ", result):
                yield "given", result
            else:
                yield "tool", _shortened(result)


def _strings(value: Any) -> str:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in ("type", "source")]
    return "\n".join(map(_strings, value)) if isinstance(value, list) else value if isinstance(value, str) else ""


def _shortened(text: str) -> str:
    """Redacted first: a secret that is cut in two is no longer known for one."""
    if len(text) <= _TOOL_CHARACTERS:
        return text
    text = redact_secrets(text)[0]
    return f"{text[: _TOOL_CHARACTERS // 2]}\n…\n{text[-_TOOL_CHARACTERS // 2 :]}"
