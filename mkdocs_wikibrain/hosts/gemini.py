"""Gemini CLI's hook events."""

from __future__ import annotations

import re

from ..triggers.turn import Turn, utf16_length
from . import events
from .events import mapping_of, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .events import Event

# The host states no limit. This is the other hosts'.
MAX_LENGTH = 10_000
length_of = utf16_length

_SUBAGENT_TOOL = "invoke_agent"


def is_sender(event: Event) -> bool:
    """Its events at a session's start and end are like Claude Code's, and are answered alike."""
    return event["hook_event_name"] in ("BeforeAgent", "BeforeTool", "AfterTool", "PreCompress")


def read_turn(event: Event) -> Turn | None:
    is_subagent = event.get("tool_name") == _SUBAGENT_TOOL
    match event["hook_event_name"]:
        case "SessionStart":
            return events.start_turn(event)
        case "BeforeAgent":
            return Turn("prompt", prompt=_read_prompt(text_at(event, "prompt")))
        case "BeforeTool" if is_subagent:
            return Turn("delegate")
        case "BeforeTool":
            call = _read_call(event)
            return Turn("before", edits=call.edits, command=call.command, only_refusal=True)
        case "AfterTool" if is_subagent:
            return Turn("return")
        case "AfterTool":
            # The host takes context only now, so this is also when the call's files and command are answered.
            call, response = _read_call(event), mapping_of(event.get("tool_response"))
            printed = events.output_of(event, call, response.get("llmContent"))
            call.kind, call.output = "after", events.all_text([printed, response.get("error")])
            has_exit_code = bool(call.ran and re.search(r"(?m)^Exit Code: [1-9]", printed))
            call.has_failed = events.status_of(call.ran, has_exit_code or bool(response.get("error")))
            return call
        # With "auto" it comes before every request, whether or not anything is then compressed.
        case "PreCompress" if event.get("trigger") == "manual":
            return Turn("compact")
    return None


def _read_prompt(text: str) -> str:
    """Without a terminal, the host puts our own answer to the session's start in front of the prompt."""
    return re.sub(r"(?s)<(hook_context|session_context)>.*?(?:</\1>|\Z)", "", text).strip()


def _read_call(event: Event) -> Turn:
    tool, arguments = event.get("tool_name"), mapping_of(event.get("tool_input"))
    files = [text_at(arguments, "file_path", "absolute_path")]
    if tool == "run_shell_command":
        return events.call_turn(event, command=text_at(arguments, "command"), folder=text_at(arguments, "dir_path"))
    if tool == "read_many_files":
        return events.call_turn(event, reads=events.all_text(arguments.get("include")).splitlines())
    return events.call_turn(
        event, reads=files if tool == "read_file" else (), edits=files if tool in ("write_file", "replace") else ()
    )


def format_answer(event: Event, text: str, is_refusal: bool) -> Event:
    return {"decision": "deny", "reason": text} if is_refusal else events.context_answer(event, text)
