"""Answering Claude Code's hook events."""

import os
import sys
from pathlib import Path

import msgspec

from ..brain import Brain
from ..brain.sessions import queue_transcript, require_index
from ..errors import WikibrainError

MAX_CHARACTERS = 10_000
# A longer prompt is cut, not refused. At four bytes a character, this stays under the limit of 100 KB.
_MAX_PROMPT_CHARACTERS = 25_000


class Event(msgspec.Struct):
    hook_event_name: str
    session_id: str = ""
    transcript_path: str = ""
    cwd: str = ""
    prompt: str = ""
    source: str = ""


def answer(
    data: bytes, wiki: str | None, preset: str | None, token: str | None, agent: str | None, client: str | None
) -> bytes:
    """What to print for an event: nothing, if there is nothing to add."""
    try:
        event = msgspec.json.decode(data.decode("utf-8-sig"), type=Event)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise WikibrainError(f"standard input is not a hook event: {error}") from None
    if event.hook_event_name not in ("SessionStart", "UserPromptSubmit", "SessionEnd"):
        return b""
    if wiki is None and os.path.isdir(event.cwd):
        os.chdir(event.cwd)
    # An event with no session id is a conversation of its own.
    conversation = event.session_id or os.urandom(8).hex()
    if event.hook_event_name == "SessionEnd":
        # Claude Code allows this event a second and a half, so the wiki is not opened.
        if event.transcript_path:
            queue_transcript(wiki, preset, Path(event.transcript_path).expanduser(), event.session_id, agent, client)
        return b""
    require_index(wiki, preset, conversation, is_start=event.hook_event_name == "SessionStart")
    brain = Brain.open(wiki, preset, token=token)
    if event.hook_event_name == "SessionStart" and event.source != "resume":
        brain.forget(conversation, client=client)
    prompt = event.prompt[:_MAX_PROMPT_CHARACTERS] if event.hook_event_name == "UserPromptSubmit" else None
    bundle = brain.converse(conversation, prompt, agent=agent, client=client, max_characters=MAX_CHARACTERS)
    # The journal prints a folder's notices itself.
    for notice in brain.notices if brain.url else ():
        print(f"wikibrain: {notice}", file=sys.stderr)
    output = {"hookEventName": event.hook_event_name, "additionalContext": bundle.text}
    return msgspec.json.encode({"hookSpecificOutput": output}) + b"\n" if bundle.text else b""
