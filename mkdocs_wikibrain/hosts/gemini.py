"""Gemini CLI's hook events and transcripts."""

from __future__ import annotations

import posixpath
import re

from ..triggers.globs import MAX_PATH
from ..triggers.turn import Turn, utf16_length
from . import events
from .events import list_of, mapping_of, message_text, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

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


def wrote(entry: Event) -> bool:
    """Whether a transcript's line is in this host's format."""
    return (
        "projectHash" in entry or entry.get("type") == "gemini" or (entry.get("type") == "user" and "content" in entry)
    )


def read_transcript(entries: Iterable[Event]) -> Iterator[Event]:
    """The events that the host would have sent."""
    # A message is written again each time it grows. Older versions wrote one document with all of them.
    listed = (each for entry in entries for each in (entry, *list_of(entry.get("messages"))))
    messages = {text_at(each, "id") or number: mapping_of(each) for number, each in enumerate(listed)}
    root = _find_root(list(messages.values()))
    for message in messages.values():
        if message.get("type") == "user" and (prompt := _read_prompt(message_text(message.get("content")))):
            yield {"hook_event_name": "BeforeAgent", "prompt": prompt}
        for each in map(mapping_of, list_of(message.get("toolCalls"))):
            call = {"tool_name": each.get("name"), "tool_input": each.get("args"), "cwd": root}
            yield {**call, "hook_event_name": "BeforeTool"}
            yield {**call, "hook_event_name": "AfterTool", "tool_response": {"llmContent": each.get("result")}}


def _find_root(messages: list[Event]) -> str:
    """A transcript has only a hash of the project's folder, so that is looked for above the files that it names."""
    from hashlib import sha256

    hashes = {text_at(each, "projectHash") for each in messages}
    for call in (each for message in messages for each in list_of(message.get("toolCalls"))):
        path = text_at(mapping_of(call).get("args"), "file_path", "absolute_path")[:MAX_PATH]
        while path != (path := posixpath.dirname(path)):
            if sha256(path.encode(errors="replace")).hexdigest() in hashes:
                return path
    return ""
