"""Codex's transcripts. A subagent has a file of its own, named after the id that its parent was given."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from .messages import UUID, Call, Entry, Message, all_text, list_of, mapping_of, text_at

_SHELLS = ("Bash", "shell", "shell_command", "exec_command")
# What the host itself writes in the user's name.
_NOT_A_PROMPT = re.compile(r"\s*(?:# AGENTS\.md instructions|<(?:[a-z]+_[a-z_]+|skill)[ >])")
_HEADER = re.compile(r"(?:(?:Chunk ID|Wall time|Process|Exit code|Original token count|Total output).*\n)+Output:\n?")
_EXIT_CODE = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d+)")
_RUNNING = re.compile(r"(?m)^Process running with session ID (\d+)")


def wrote(entry: Entry) -> bool:
    return entry.get("type") in ("session_meta", "response_item", "turn_context", "event_msg")


def find_subagents(file: Path, names: Iterable[str]) -> list[Path]:
    # Files are kept by year, month and day, and a subagent may start on a later day.
    days = "*/*/*/" if re.search(r"/\d{4}/\d\d/\d\d$", file.absolute().parent.as_posix()) else ""
    folder = file.absolute().parents[3 if days else 0]
    return sorted(
        found for name in names if UUID.fullmatch(name) for found in folder.glob(f"{days}rollout-*{name}.jsonl")
    )


def read_messages(entries: Iterable[Entry], names: set[str]) -> Iterator[Message]:
    calls: dict[str, Call] = {}
    session = subagent = cwd = ""
    for entry in entries:
        kind, item = entry.get("type"), mapping_of(entry.get("payload"))
        cwd = text_at(item, "cwd") or cwd
        if kind == "session_meta" and not session:
            spawn = mapping_of(mapping_of(item.get("source")).get("subagent")).get("thread_spawn")
            parent = text_at(spawn, "parent_thread_id")
            session, subagent = parent or text_at(item, "id", "session_id"), parent and text_at(item, "id")
        elif kind == "compacted":
            yield Message("compact", subagent=subagent)
        elif kind == "event_msg":
            names.update(map(str, list_of(mapping_of(item.get("item")).get("receiver_thread_ids"))))
        elif kind == "response_item":
            for message in _read_item(item, calls):
                if message.call.tool.endswith("spawn_agent"):
                    names.update(UUID.findall(message.text))
                origin = UUID.search(text_at(item, "id"))
                yield replace(message, session=session, uuid=origin[0] if origin else "", subagent=subagent, cwd=cwd)


def _read_item(item: Entry, calls: dict[str, Call]) -> Iterator[Message]:
    kind, role, call_id = text_at(item, "type"), text_at(item, "role"), text_at(item, "call_id")
    if role:
        content = item.get("content")
        for text in (text_at(each, "text") for each in content) if isinstance(content, list) else [all_text(content)]:
            is_prompt = role == "user" and not _NOT_A_PROMPT.match(text)
            yield Message("user" if is_prompt else "assistant" if role == "assistant" else "given", text)
    elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
        arguments = (
            mapping_of(item.get("action")) or _parse(text_at(item, "arguments")) or {"command": item.get("input")}
        )
        tool = f"{text_at(item, 'namespace')}.{text_at(item, 'name') or 'shell'}".lstrip(".")
        call = Call(tool, arguments, _read_command(arguments) if tool in _SHELLS else "")
        # The rest of a slow command's output is the result of a later call.
        calls[call_id] = calls.get(f"process {arguments.get('session_id')}", call)
        yield Message("call", call=call)
    elif kind.endswith("_call_output"):
        yield _read_result(all_text(item.get("output")), calls.pop(call_id, Call()), calls)


def _read_result(text: str, call: Call, calls: dict[str, Call]) -> Message:
    # Older versions wrap a command's output in JSON.
    if call.command and "exit_code" in (metadata := mapping_of((wrapped := _parse(text)).get("metadata"))):
        return Message("result", text_at(wrapped, "output"), call, metadata["exit_code"] != 0)
    header = found[0] if (found := _HEADER.match(text)) else ""
    if running := _RUNNING.search(header):
        calls[f"process {running[1]}"] = call
    code = _EXIT_CODE.search(header)
    return Message("result", text[len(header) :], call, code[1] != "0" if code else None)


def _read_command(arguments: Any) -> str:
    words = list(map(str, list_of(mapping_of(arguments).get("command"))))
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        return words[2]
    return shlex.join(words) or text_at(arguments, "command", "cmd")


def _parse(text: str) -> Entry:
    try:
        return mapping_of(json.loads(text))
    except (ValueError, RecursionError):
        return {}
