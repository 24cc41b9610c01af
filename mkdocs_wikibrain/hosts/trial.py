"""What the hook would add to one tool call in a new session of Claude Code, or why nothing. Nothing is recorded."""

import os
from difflib import SequenceMatcher

from msgspec import Struct

from ..brain.sessions import Session
from ..brain.source import WikiSource
from ..errors import WikibrainError
from ..recall.bundle.silence import explain_silence
from ..recall.bundle.triggers import live_triggers
from ..recall.bundle.turns import Limit, Reply
from ..recall.reader import reader_of
from ..triggers.turn import Turn
from ..wiki.wiki import Wiki
from . import claude_code
from .events import Event, repository_root

# Each kind of call, and the kind of pattern that it can match.
_PATTERN_KINDS = {"edit": "files", "read": "files", "command": "commands", "error": "errors"}
_MAX_BYTES = 100 * 1024
_MAX_START_ANSWERS = 20


class Trial(Struct, frozen=True):
    # None if the hook stays silent.
    reply: Reply | None
    # Why, for each page that the call concerns and is not given.
    withheld: dict[str, str] = {}
    # With neither, the reader's patterns of this kind and their pages, the most alike first.
    patterns: list[tuple[str, str]] = []
    is_outside_repository: bool = False


def try_call(wiki: Wiki, kind: str, text: str, agent: str | None, client: str | None) -> Trial:
    if kind not in _PATTERN_KINDS:
        raise WikibrainError(f"the kind of call must be one of {', '.join(_PATTERN_KINDS)}")
    if not (text := text.strip()) or "\0" in text or len(text.encode()) > _MAX_BYTES:
        raise WikibrainError("give a file, a command or an error, as text of at most 100 KB")
    reader, project = reader_of(wiki, agent, client), wiki.project
    turn = claude_code.read_turn(_event(kind, text, str(project.root)))
    if turn is None or not (turn.files or turn.command or turn.output):
        return Trial(None, is_outside_repository=True)
    options = {"wiki": str(project.config_file or project.root), "preset": None, "token": None}
    answer = Session(WikiSource({**options, "agent": agent, "client": client})).preview()
    limit, given = Limit(claude_code.MAX_LENGTH, claude_code.length_of), set[str]()
    # What does not fit in the answer to a session's start follows with its next calls.
    for earlier in (Turn("start"), *[Turn("before")] * _MAX_START_ANSWERS):
        if not (reply := answer("", earlier, limit)) or not reply.bundle.text:
            break
        given.update(each.path for each in reply.bundle.included)
    reply = answer("", turn, limit)
    withheld = explain_silence(wiki, reader, turn, given)
    if reply and reply.bundle.text:
        if reply.is_refusal and (retry := answer("", turn, limit)):
            withheld |= {each.path: "it is given when the call is tried again" for each in retry.bundle.included}
        included = {each.path for each in reply.bundle.included}
        others = {path: reason for path, reason in withheld.items() if path not in included}
        return Trial(reply, others | {each.path: each.reason for each in reply.bundle.omitted})
    return Trial(None, withheld, [] if withheld else _patterns(reader.wiki, _PATTERN_KINDS[kind], text))


def _event(kind: str, text: str, folder: str) -> Event:
    """What the host would send. An absolute path is taken to be in the repository that holds it."""
    event: Event = {"hook_event_name": "PreToolUse", "cwd": repository_root(folder), "tool_name": "Bash"}
    if kind == "error":
        return event | {"hook_event_name": "PostToolUseFailure", "error": text}
    if kind == "command":
        return event | {"tool_input": {"command": text}}
    if os.path.isabs(text) and os.path.exists(os.path.join(root := repository_root(os.path.dirname(text)), ".git")):
        event["cwd"] = root
    return event | {"tool_name": kind.capitalize(), "tool_input": {"file_path": text}}


def _patterns(wiki: Wiki, kind: str, text: str) -> list[tuple[str, str]]:
    found = {(pattern, path) for path, each in live_triggers(wiki) for pattern in each.patterns.get(kind, ())}
    return sorted(found, key=lambda each: (-SequenceMatcher(None, each[0], text[:200]).ratio(), each))
