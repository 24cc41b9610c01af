"""One thing that a transcript records, in the same terms for every host."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

Entry = dict[str, Any]

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# No host nests its text nearly so deep.
_MAX_DEPTH = 50


class Call(Struct, frozen=True):
    tool: str = ""
    arguments: Any = None
    # What a shell tool ran.
    command: str = ""


class Message(Struct, frozen=True):
    """The kind "given" is what the host, a hook or a parent agent put in. It is nobody's speech.

    The kind "unread" tells of lines that were passed over.
    """

    kind: Literal["user", "assistant", "given", "call", "result", "compact", "unread"]
    text: str = ""
    # Of a call, and of its result.
    call: Call = Call()
    # None if a result does not tell, as when the command is still running.
    has_failed: bool | None = None
    session: str = ""
    # Stays the same in a session that was forked from this one.
    uuid: str = ""
    subagent: str = ""
    cwd: str = ""


def mapping_of(value: Any) -> Entry:
    return value if isinstance(value, dict) else {}


def list_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text_at(record: Any, *keys: str) -> str:
    """The first of these fields that holds text. Formats move, so any other value counts as absent."""
    return next((value for value in map(mapping_of(record).get, keys) if value and isinstance(value, str)), "")


def all_text(value: Any, depth: int = 0) -> str:
    """All the strings in a value, but for the types of blocks and the data of images."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in ("type", "source", "image_url", "inlineData")]
    if isinstance(value, list) and depth < _MAX_DEPTH:
        return "\n".join([all_text(each, depth + 1) for each in value])
    return value if isinstance(value, str) else ""


def split_speech(role: str, text: str, markup: re.Pattern[str]) -> Iterator[Message]:
    """`markup` matches what the host adds to a message, with the content in its second group."""
    yield from (Message("given", found[2]) for found in markup.finditer(text))
    yield Message("user" if role == "user" else "assistant", markup.sub("", text))
