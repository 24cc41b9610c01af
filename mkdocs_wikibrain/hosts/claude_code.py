"""Claude Code's hook events and transcripts."""

from __future__ import annotations

import re

from ..triggers.turn import Turn, utf16_length
from . import events
from .events import list_of, mapping_of, message_text, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from .events import Event

MAX_LENGTH = 10_000
length_of = utf16_length

_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# What the host itself writes into a transcript in the user's name.
_NOT_A_PROMPT = ("<local-command-", "<command-", "<bash-", "<task-notification", "[Request interrupted")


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
            return events.after_turn(call, events.output_of(event, call, event.get("tool_response")))
        case "PostToolUseFailure":
            # `rm x && make test` has removed the file, though it failed.
            output = events.all_text([event.get("error"), event.get("tool_response")])
            return events.after_turn(read_call(event), output)
        case "SessionEnd":
            return Turn("end")
    return None


def format_answer(event: Event, text: str, is_refusal: bool) -> Event:
    if not is_refusal:
        return events.context_answer(event, text)
    refusal = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": text}
    return {"hookSpecificOutput": refusal}


def read_transcript(entries: Iterable[Event]) -> Iterator[Event]:
    """The events that the host would have sent."""
    calls: dict[str, Event] = {}
    for entry in entries:
        subagent = (text_at(entry, "agentId") or "subagent") if entry.get("isSidechain") else ""
        common = {"cwd": entry.get("cwd"), "agent_id": subagent}
        content = mapping_of(entry.get("message")).get("content")
        if entry.get("isCompactSummary"):
            yield {**common, "hook_event_name": "SessionStart", "source": "compact"}
        elif entry.get("type") in ("user", "assistant") and not entry.get("isMeta"):
            if entry["type"] == "user" and not subagent and (prompt := _read_prompt(message_text(content))):
                yield {**common, "hook_event_name": "UserPromptSubmit", "prompt": prompt}
            yield from ({**common, **each} for each in _read_blocks(map(mapping_of, list_of(content)), calls))


def _read_prompt(text: str) -> str:
    prompt = re.sub(r"(?s)<system-reminder>.*?(?:</system-reminder>|\Z)", "", text).strip()
    return "" if prompt.startswith(_NOT_A_PROMPT) else prompt


def _read_blocks(blocks: Iterable[Event], calls: dict[str, Event]) -> Iterator[Event]:
    for block in blocks:
        if block.get("type") == "tool_use":
            call = calls[text_at(block, "id")] = {"tool_name": block.get("name"), "tool_input": block.get("input")}
            yield {**call, "hook_event_name": "PreToolUse"}
        elif block.get("type") == "tool_result":
            name = "PostToolUseFailure" if block.get("is_error") else "PostToolUse"
            call = calls.pop(text_at(block, "tool_use_id"), {})
            yield {**call, "hook_event_name": name, "tool_response": message_text(block.get("content"))}
