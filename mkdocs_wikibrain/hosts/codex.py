"""Codex's hook events and transcripts. Its events and answers have Claude Code's shape, but its tools are its own."""

from __future__ import annotations

import json
import re

from ..triggers.turn import Turn
from . import claude_code, events
from .events import mapping_of, message_text, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .events import Event

MAX_LENGTH = 10_000
format_answer = claude_code.format_answer

_SHELLS = ("Bash", "shell", "shell_command", "exec_command")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
# What the host itself writes into a transcript in the user's name.
_NOT_A_PROMPT = r"# AGENTS\.md instructions|<[a-z]+_[a-z_]+>"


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

        text = shlex.join(map(str, words))
    # A patch also comes as a here-document of the shell.
    patch = events.all_text(arguments) if tool == "apply_patch" or "apply_patch" in text else ""
    edits = [each.strip() for each in re.findall(_PATCHED_FILE, patch)] if patch else []
    return events.call_turn(
        event, edits=edits, command=text if tool in _SHELLS else "", folder=text_at(arguments, "workdir")
    )


def wrote(entry: Event) -> bool:
    """Whether a transcript's line is in this host's format."""
    return entry.get("type") in ("session_meta", "response_item", "turn_context")


def read_transcript(entries: Iterable[Event]) -> Iterator[Event]:
    """The events that the host would have sent."""
    calls: dict[str, Event] = {}
    cwd = ""
    for entry in entries:
        item = mapping_of(entry.get("payload"))
        cwd = text_at(item, "cwd") or cwd
        if entry.get("type") == "compacted":
            yield {"hook_event_name": "SessionStart", "source": "compact"}
        elif entry.get("type") == "response_item" and (event := _read_item(item, calls)):
            yield {**event, "cwd": cwd}


def _read_item(item: Event, calls: dict[str, Event]) -> Event | None:
    kind, call_id = text_at(item, "type"), text_at(item, "call_id")
    if item.get("role") == "user":
        prompt = message_text(item.get("content")).strip()
        return None if re.match(_NOT_A_PROMPT, prompt) else {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
    if kind in ("function_call", "custom_tool_call"):
        try:
            arguments = json.loads(text_at(item, "arguments"))
        except (ValueError, RecursionError):
            arguments = {"command": item.get("input")}
        name = f"{text_at(item, 'namespace')}.{text_at(item, 'name')}".lstrip(".")
        calls[call_id] = {"tool_name": name, "tool_input": arguments}
        return {**calls[call_id], "hook_event_name": "PreToolUse"}
    if kind.endswith("_call_output"):
        return {**calls.pop(call_id, {}), "hook_event_name": "PostToolUse", "tool_response": item.get("output")}
    return None
