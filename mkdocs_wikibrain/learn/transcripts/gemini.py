"""Gemini CLI's transcripts. Subagents' are in a folder that is named after the session."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from ...triggers.globs import MAX_PATH
from .messages import Call, Entry, Message, all_text, list_of, mapping_of, split_speech, text_at

# What the host puts into a message: hooks' answers, its own context, and the files that the user names with `@`.
_MARKUP = re.compile(
    r"(?:<(hook_context|session_context|loaded_context|state_snapshot)>|--- Content from referenced files ---)"
    r"(.*?)(?:</\1>|\Z)",
    re.S,
)
_WRAPPING = re.compile(r"(?m)</?untrusted_context>\n?|^(?:Output: |Process Group PGID: .*|Error: \(none\))")
_EXIT_CODE = re.compile(r"(?m)^Exit Code: -?[1-9]")


def wrote(entry: Entry) -> bool:
    is_prompt = entry.get("type") == "user" and {"id", "content"} <= entry.keys()
    return is_prompt or "projectHash" in entry or entry.get("type") == "gemini" or _is_document(entry)


def _is_document(entry: Entry) -> bool:
    return any(mapping_of(each).get("type") == "gemini" for each in list_of(entry.get("messages")))


def find_subagents(file: Path, names: Iterable[str]) -> list[Path]:
    folders = (file.parent / name for name in names if re.fullmatch(r"[\w-]{1,100}", name, re.A))
    return sorted(found for folder in folders for found in folder.rglob("*.json*"))


def read_messages(entries: Iterable[Entry], names: set[str]) -> Iterator[Message]:
    # A message is written again each time it grows. Older versions wrote one document with all of them.
    listed = (
        mapping_of(each)
        for entry in entries
        for each in (entry, *list_of((mapping_of(entry.get("$set")) or entry).get("messages")))
    )
    records = list({text_at(each, "id") or number: each for number, each in enumerate(listed)}.values())
    head = next((each for each in records if "sessionId" in each), {})
    session, root = text_at(head, "sessionId"), _find_root(records, text_at(head, "projectHash"))
    subagent = session if head.get("kind") == "subagent" else ""
    names.add(session)
    for record in records:
        for message in _read_record(record):
            yield replace(message, session=session, uuid=text_at(record, "id"), subagent=subagent, cwd=root)


def _read_record(record: Entry) -> Iterator[Message]:
    content = record.get("content")
    text = content if isinstance(content, str) else "\n".join(text_at(each, "text") for each in list_of(content))
    if record.get("type") in ("user", "gemini"):
        yield from split_speech(record["type"], text, _MARKUP)
    for each in map(mapping_of, list_of(record.get("toolCalls"))):
        tool, arguments, status = text_at(each, "name"), each.get("args"), each.get("status")
        call = Call(tool, arguments, text_at(arguments, "command") if tool == "run_shell_command" else "")
        parts = [mapping_of(part) for part in list_of(each.get("result"))]
        responses = [mapping_of(part.get("functionResponse")).get("response", part) for part in parts]
        output = _WRAPPING.sub("", all_text(responses or each.get("result")))
        has_failed = status == "error" or bool(call.command and _EXIT_CODE.search(output))
        yield Message("call", call=call)
        yield Message("result", output, call, has_failed if status in ("success", "error", None) else None)


def _find_root(records: list[Entry], project_hash: str) -> str:
    """A transcript has only a hash of the project's folder, so that is looked for above the files that it names."""
    for call in (each for record in records for each in list_of(record.get("toolCalls"))):
        path = text_at(mapping_of(call).get("args"), "file_path", "absolute_path")[:MAX_PATH]
        while path != (path := posixpath.dirname(path)):
            if sha256(path.encode(errors="replace")).hexdigest() == project_hash:
                return path
    return ""
