"""What the hosts' events have in common."""

from __future__ import annotations

import os

from ..triggers.changes import base_of, changed_by
from ..triggers.globs import relative_path
from ..triggers.operands import files_of
from ..triggers.turn import Turn
from .location import SETTINGS_FILES, folders_upward, is_repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

Event = dict[str, "Any"]

_MAX_DEPTH = 8
_AFTER_A_CALL = ("PostToolUse", "PostToolUseFailure", "AfterTool")


def text_at(record: Any, *keys: str) -> str:
    """The first of these fields that holds text. Formats move, so any other value counts as absent."""
    values = map(mapping_of(record).get, keys)
    return repair_text(next((value for value in values if value and isinstance(value, str)), ""))


def repair_text(text: str) -> str:
    """JSON can hold a NUL or half an emoji, which neither a path nor a search can."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def mapping_of(value: Any) -> Event:
    return value if isinstance(value, dict) else {}


def list_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def all_text(value: Any) -> str:
    """Every string inside a value, one on each line."""
    return "\n".join(_strings(value, _MAX_DEPTH))


def _strings(value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif depth:
        for each in value.values() if isinstance(value, dict) else list_of(value):
            yield from _strings(each, depth - 1)


def conversation_of(event: Event) -> str:
    """Empty if the event names none. A subagent is a conversation of its own."""
    session, subagent = text_at(event, "session_id"), text_at(event, "agent_id")
    return f"{session}\0{subagent}" if subagent else session


def start_turn(event: Event) -> Turn:
    is_kept = event.get("source") == "resume" or event["hook_event_name"] == "SubagentStart"
    return Turn("resume" if is_kept else "start")


def call_turn(
    event: Event, *, reads: Sequence[str] = (), edits: Sequence[str] = (), command: str = "", folder: str = ""
) -> Turn:
    """Before a tool call. `folder` is where the call runs, if that is not the event's own."""
    cwd = text_at(event, "cwd") or os.getcwd()
    root, cwd = repository_root(cwd), os.path.join(cwd, folder)

    def inside(files: Sequence[str]) -> list[str]:
        return [path for file in files if file and (path := relative_path(file, root, cwd))]

    shown, written = files_of(command, cwd)
    call = Turn("before", reads=inside([*reads, *shown]), edits=inside([*edits, *written]), command=command)
    if event.get("hook_event_name") in _AFTER_A_CALL:
        changed = changed_by(command, cwd)
        whole = ["."] if any(os.path.realpath(each) == os.path.realpath(root) for each in changed) else []
        call.root, call.changes, call.base = root, [*call.edits, *inside(changed), *whole], base_of(command)
        # A file that is searched or copied is not opened.
        opened = shown if {"grep", "rg", "cp"}.isdisjoint(command.split()) else []
        call.ran, call.opened = command, [os.path.join(cwd, each) for each in (*reads, *opened) if each]
    return call


def after_turn(call: Turn, output: str, has_failed: bool | None) -> Turn:
    turn = Turn("after", output=output, root=call.root, changes=call.changes, base=call.base)
    turn.ran, turn.opened, turn.has_failed = call.ran, call.opened, has_failed
    return turn


def status_of(command: str, has_failed: bool) -> bool | None:
    """Whether a command failed; None if it goes on after a failure, and so reports the status of its last part."""
    return has_failed or (None if "|" in command or ";" in command else False)


def output_of(event: Event, call: Turn, response: Any) -> str:
    """What a tool that succeeded printed. An edit repeats the agent's own text, and a page only quotes an error."""
    is_page = bool(call.reads) and not call.command and all(each.endswith(".md") for each in call.reads)
    is_edit = bool(call.edits) and not call.command
    return "" if is_edit or is_page or "wikibrain" in text_at(event, "tool_name") else all_text(response)


def repository_root(cwd: str) -> str:
    """Outside git, it is the folder that holds the host's settings."""
    folders, home = folders_upward(cwd), os.path.realpath(os.path.expanduser("~"))
    for folder in folders:
        if is_repository_root(folder) and not _is_submodule(folder):
            return folder
    for folder in folders:
        if folder != home and any(os.path.exists(os.path.join(folder, name)) for name in SETTINGS_FILES):
            return folder
    project = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)
    return project if project in folders else cwd


def _is_submodule(folder: str) -> bool:
    try:
        with open(os.path.join(folder, ".git"), "rb") as file:
            return b".git/modules/" in file.read(4096)
    except OSError:
        return False


def context_answer(event: Event, text: str) -> Event:
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], "additionalContext": text}}
