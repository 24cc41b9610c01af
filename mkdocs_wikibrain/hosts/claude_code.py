"""Claude Code's hook events."""

from __future__ import annotations

from ..triggers.turn import Turn, utf16_length
from . import events
from .events import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .events import Event

MAX_LENGTH = 10_000
length_of = utf16_length

_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


def read_call(event: Event) -> Turn:
    tool, arguments = event.get("tool_name"), event.get("tool_input")
    files = [text_at(arguments, "file_path", "notebook_path")]
    return events.call_turn(
        event,
        reads=files if tool == "Read" else (),
        edits=files if tool in _EDITORS else (),
        command=text_at(arguments, "command") if tool in ("Bash", "PowerShell") else "",
    )


def read_turn(event: Event, read_call: Callable[[Event], Turn] = read_call) -> Turn | None:
    match event["hook_event_name"]:
        case "SessionStart" | "SubagentStart":
            return events.start_turn(event)
        case "UserPromptSubmit":
            return Turn("prompt", prompt=text_at(event, "prompt"))
        case "PreToolUse":
            return read_call(event)
        case "PostToolUse":
            call = read_call(event)
            response = event.get("tool_response")
            # Codex sends a command's output as bare text, whatever its status.
            has_failed = None if call.ran and isinstance(response, str) else events.status_of(call.ran, False)
            return events.after_turn(call, events.output_of(event, call, response), has_failed)
        case "PostToolUseFailure":
            # `rm x && make test` has removed the file, though it failed.
            output = events.all_text([event.get("error"), event.get("tool_response")])
            return events.after_turn(read_call(event), output, has_failed=True)
        case "SessionEnd":
            return Turn("end")
    return None


def format_answer(event: Event, text: str, is_refusal: bool) -> Event:
    if not is_refusal:
        return events.context_answer(event, text)
    refusal = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": text}
    return {"hookSpecificOutput": refusal}
