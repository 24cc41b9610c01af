import json
from hashlib import sha256

import pytest

from mkdocs_wikibrain.hosts.replay import replay_transcript
from tests import support
from tests.hosts.calls import PAGES

OPTIONS = dict.fromkeys(("wiki", "preset", "token", "agent", "client"))
CWD = "/somewhere/else"
ERROR = "QueuePool limit of size 5"


def claude(role, *blocks, **fields):
    return {"type": role, "cwd": CWD, "message": {"role": role, "content": list(blocks)}, **fields}


def codex(**item):
    return {"type": "response_item", "payload": item}


WRITE = {"type": "tool_use", "id": "1", "name": "Write", "input": {"file_path": f"{CWD}/migrations/1.sql"}}
TRANSCRIPTS = {
    "claude": [
        {"type": "api-request-blob", "message": {"role": "user", "content": ERROR}},
        claude("user", {"type": "text", "text": "ship it"}),
        claude("assistant", WRITE),
        claude("assistant", {"type": "tool_use", "id": "2", "name": "Bash", "input": {"command": "make deploy"}}),
        claude("user", {"type": "tool_result", "tool_use_id": "2", "content": ERROR, "is_error": True}),
    ],
    "codex": [
        {"type": "session_meta", "payload": {"cwd": CWD}},
        codex(role="user", content=[{"type": "input_text", "text": f"<environment_context>{ERROR}"}]),
        codex(role="user", content=[{"type": "input_text", "text": "ship it"}]),
        codex(type="custom_tool_call", call_id="1", name="apply_patch", input="*** Add File: migrations/1.sql\n"),
        codex(type="function_call", call_id="2", name="exec_command", arguments='{"cmd": "make deploy"}'),
        codex(type="function_call_output", call_id="2", output=ERROR),
    ],
    "gemini": [
        {"sessionId": "1", "projectHash": sha256(CWD.encode()).hexdigest()},
        {"id": "a", "type": "user", "content": [{"text": "ship it"}]},
        {"id": "b", "type": "gemini"},
        {
            "id": "b",
            "type": "gemini",
            "toolCalls": [
                {"name": "write_file", "args": WRITE["input"]},
                {"name": "run_shell_command", "args": {"command": "make deploy"}, "result": [{"output": ERROR}]},
            ],
        },
    ],
}


def write_transcript(file, entries):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(each) + "\n" for each in entries) + '{"cut off', encoding="utf-8")
    return file


@pytest.mark.parametrize("host", TRANSCRIPTS)
def test_a_replay_shows_what_each_turn_would_get_and_records_nothing(make_wiki, tmp_path, host):
    root = make_wiki(PAGES)
    file, before = write_transcript(tmp_path / "s.jsonl", TRANSCRIPTS[host]), support.snapshot(root)
    replay = replay_transcript(file, OPTIONS | {"wiki": str(root)})
    given = [(each.path, turn.refused) for turn in replay.turns for each in turn.included]
    assert given == [(f"{name}.md", name == "freeze") for name in ("always", "ship", "migrations", "freeze", "pool")]
    assert replay == replay_transcript(file, OPTIONS | {"wiki": str(root)})
    assert support.snapshot(root) == before


def test_the_command_gives_reasons_and_costs_with_subagents_apart(make_wiki, tmp_path):
    root, file = make_wiki(PAGES), write_transcript(tmp_path / "s.jsonl", TRANSCRIPTS["claude"])
    write_transcript(
        tmp_path / "s/subagents/agent-x.jsonl", [claude("assistant", WRITE, isSidechain=True, agentId="x")]
    )
    shown = support.wikibrain(root, "hook", "--replay", file).stdout
    assert shown.count('migrations.md: triggered: the file matches "migrations/**"') == 2
    assert "4. PreToolUse: Bash make deploy -> refused once, " in shown
    assert "7 of 7 turns" in shown
    assert "unknown format" in support.wikibrain(root, "hook", "--replay", "mkdocs.yml", status=2).stderr
