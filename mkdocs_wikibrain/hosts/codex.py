"""Codex's hook events. Its events and answers have Claude Code's shape, but its tools are its own."""

from __future__ import annotations

import re

from ..triggers.turn import Turn
from . import claude_code, events
from .events import mapping_of, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .events import Event

MAX_LENGTH = 10_000
format_answer = claude_code.format_answer

_SHELLS = ("Bash", "shell", "shell_command", "exec_command")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"


def length_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def is_sender(event: Event) -> bool:
    transcript = event.get("transcript_path", "")
    is_rollout = transcript is None or "rollout-" in str(transcript)
    return is_rollout or "turn_id" in event or event.get("tool_name") == "apply_patch"


def read_turn(event: Event) -> Turn | None:
    return claude_code.read_turn(event, _read_call)


def _read_call(event: Event) -> Turn:
    tool, arguments = event.get("tool_name"), event.get("tool_input")
    if tool != "apply_patch" and tool not in _SHELLS:
        return claude_code.read_call(event)
    text = text_at(arguments, "command", "cmd")
    if words := events.list_of(mapping_of(arguments).get("command")):
        import shlex

        text = events.repair_text(shlex.join(map(str, words)))
    # A patch also comes as a here-document of the shell.
    patch = events.repair_text(events.all_text(arguments)) if tool == "apply_patch" or "apply_patch" in text else ""
    edits = [each.strip() for each in re.findall(_PATCHED_FILE, patch)] if patch else []
    return events.call_turn(
        event, edits=edits, command=text if tool in _SHELLS else "", folder=text_at(arguments, "workdir")
    )
