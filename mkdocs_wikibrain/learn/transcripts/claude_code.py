"""Claude Code's transcripts. Lines with only a `role` and a `content` are read the same way."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from .messages import Call, Entry, Message, all_text, mapping_of, split_speech, text_at

# What the host puts into a message: reminders, and the output of hooks and of the user's own commands.
_MARKUP = re.compile(
    r"<(system-reminder|task-notification|ide_[a-z_]{1,20}|[a-z-]{1,40}-(?:hook|stdout|stderr))>(.*?)(?:</\1>|\Z)", re.S
)
_SPEAKERS = ("user", "assistant")
# What the user types ahead comes again when it is sent, and a request's copy repeats the whole conversation.
_COPIES = ("queue-operation", "api-request-blob")


def wrote(entry: Entry) -> bool:
    is_known = entry.get("type") in (*_SPEAKERS, *_COPIES, "summary", "file-history-snapshot", "attachment")
    return is_known or {"sessionId", "type"} <= entry.keys() or bool(_read_role(entry))


def find_subagents(file: Path, names: Iterable[str] = ()) -> list[Path]:
    return sorted((file.parent / file.stem / "subagents").rglob("agent-*.jsonl"))


def read_messages(entries: Iterable[Entry], names: set[str]) -> Iterator[Message]:
    calls: dict[str, Call] = {}
    for entry in entries:
        session, cwd = text_at(entry, "sessionId"), text_at(entry, "cwd")
        subagent = (text_at(entry, "agentId") or "subagent") if entry.get("isSidechain") else ""
        # Older versions report a subagent's messages as the progress of the call that started it.
        if (data := mapping_of(entry.get("data"))).get("type") == "agent_progress":
            entry, subagent = mapping_of(data.get("message")), text_at(data, "agentId") or "subagent"
        if entry.get("type") not in _COPIES:
            for message in _read_entry(entry, calls):
                yield replace(message, session=session, uuid=text_at(entry, "uuid"), subagent=subagent, cwd=cwd)


def _read_role(entry: Entry) -> str:
    kind = entry.get("type")
    role = text_at(entry.get("message"), "role") or text_at(entry, "role") if kind in (None, "message") else kind
    return role if role in _SPEAKERS and ("message" in entry or "content" in entry) else ""


def _read_entry(entry: Entry, calls: dict[str, Call]) -> Iterator[Message]:
    role, attachment = _read_role(entry), mapping_of(entry.get("attachment"))
    content = (mapping_of(entry.get("message")) or entry).get("content")
    if attachment.get("type") == "queued_command":
        role, content = "user", attachment.get("prompt")
    if entry.get("isCompactSummary"):
        yield Message("compact")
    # A summary made at compaction repeats what the wiki gave, in the user's name.
    if not role or entry.get("isMeta") or entry.get("isCompactSummary"):
        yield Message("given", all_text(attachment or content))
        return
    for block in content if isinstance(content, list) else [content]:
        block = block if isinstance(block, dict) else {"type": "text", "text": block}
        if block.get("type") == "text":
            yield from split_speech(role, all_text(block.get("text")), _MARKUP)
        elif block.get("type") == "tool_use":
            tool, arguments = text_at(block, "name"), block.get("input")
            command = text_at(arguments, "command") if tool in ("Bash", "PowerShell") else ""
            call = calls[str(block.get("id"))] = Call(tool, arguments, command)
            yield Message("call", call=call)
        elif block.get("type") == "tool_result":
            call = calls.pop(str(block.get("tool_use_id")), Call())
            is_running = mapping_of(call.arguments).get("run_in_background")
            has_failed = True if block.get("is_error") else None if is_running else False
            yield Message("result", all_text(block.get("content")), call, has_failed)
