"""Each host's transcript gives the same learnings. The shapes are those that the real programs write."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_wikibrain import Brain, WikibrainError
from mkdocs_wikibrain.learn.sessions.learnings import read_failures
from mkdocs_wikibrain.learn.sessions.transcript import read_turns
from mkdocs_wikibrain.learn.transcripts.files import MAX_LINE
from mkdocs_wikibrain.settings.project import find_project
from tests import support
from tests.sessions import assistant, summaries, tool, transcript, user

PROMPT, ANSWER, GIVEN = "From now on, use pnpm.", "RULE: paginate every listing", "RULE: put in by the host"
WRONG, RIGHT, ERROR = "gh pr diff 4 --stat", "gh pr diff 4 --name-only", "unknown flag: --stat"
PARENT, CHILD = (f"01a2b1de-aa15-7ab2-818e-99b137be107{last}" for last in "34")
BRIEF = "From now on, count the widgets twice."


def write(file, entries):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(each) + "\n" for each in entries), encoding="utf-8")
    return file


def claude(folder, command):
    failed = tool("Bash", f"Exit code 1\n{ERROR}", command=WRONG)
    failed[1]["message"]["content"][0]["is_error"] = True
    blob = {"type": "api-request-blob", "message": {"role": "user", "content": GIVEN}}
    file = transcript(folder, PARENT, blob, user(PROMPT), *failed, *tool("Bash", "a.go", command=RIGHT), ANSWER)
    write(folder / file.stem / "subagents/agent-1.jsonl", [user(BRIEF), *tool("Bash", "text", command=command)])
    return file


def codex(folder, command):
    def item(**payload):
        return {"type": "response_item", "payload": payload}

    def say(role, text):
        return item(type="message", role=role, content=[{"type": "input_text", "text": text}])

    def call(name, output, **arguments):
        called = item(type="function_call", name=name, call_id="1", arguments=json.dumps(arguments))
        return [called, item(type="function_call_output", call_id="1", output=output)]

    def ended(code, text):
        return f"Chunk ID: 3f\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n{text}"

    spawned = {"id": CHILD, "source": {"subagent": {"thread_spawn": {"parent_thread_id": PARENT}}}}
    child = [{"type": "session_meta", "payload": spawned}, say("user", BRIEF)]
    write(folder / f"2026/01/02/rollout-b-{CHILD}.jsonl", child + call("exec_command", ended(0, "text"), cmd=command))
    entries = [
        {"type": "session_meta", "payload": {"id": PARENT}},
        say("developer", GIVEN),
        say("user", f"<environment_context>\n{GIVEN}"),
        say("user", PROMPT),
        *call("exec_command", "Wall time: 9 seconds\nProcess running with session ID 7\nOutput:\n", cmd=WRONG),
        *call("write_stdin", ended(1, ERROR), session_id=7),
        *call("exec_command", ended(0, "a.go"), cmd=RIGHT),
        *call("spawn_agent", json.dumps({"agent_id": CHILD}), message="look"),
        say("assistant", ANSWER),
    ]
    return write(folder / f"2026/01/01/rollout-a-{PARENT}.jsonl", entries)


def gemini_messages(command):
    def run(command, output):
        result = [{"functionResponse": {"response": {"output": f"<untrusted_context>\nOutput: {output}\n"}}}]
        return {"name": "run_shell_command", "args": {"command": command}, "status": "success", "result": result}

    own = [
        {"id": "a", "type": "user", "content": [{"text": f"<hook_context>\n{GIVEN}\n</hook_context>{PROMPT}"}]},
        {"id": "b", "type": "gemini", "content": "RULE: paginate"},
        {"id": "b", "type": "gemini", "content": ANSWER, "toolCalls": [run(WRONG, f"{ERROR}\nExit Code: 1")]},
        {"id": "c", "type": "gemini", "toolCalls": [run(RIGHT, "a.go")]},
    ]
    brief = {"id": "d", "type": "user", "content": BRIEF}
    return own, [brief, {"id": "e", "type": "gemini", "toolCalls": [run(command, "text")]}]


def gemini(folder, command):
    own, child = gemini_messages(command)
    write(folder / PARENT / f"{CHILD}.jsonl", [{"sessionId": CHILD, "projectHash": "0", "kind": "subagent"}, *child])
    return write(folder / "session-1.jsonl", [{"sessionId": PARENT, "projectHash": "0"}, *own])


def gemini_document(folder, command):
    gemini(folder, command)
    document = {"sessionId": PARENT, "projectHash": "0", "messages": gemini_messages(command)[0]}
    (file := folder / "session-1.json").write_text(json.dumps(document, indent=2), encoding="utf-8")
    return file


@pytest.mark.parametrize("host", [claude, codex, gemini, gemini_document])
def test_a_session_is_read_with_its_subagents(make_wiki, tmp_path, host):
    root = make_wiki({"index.md": "# Home\n", "clients/acme/billing.md": "# Billing\n"})
    result = Brain.open(root).learn([host(tmp_path, "cat docs/clients/acme/billing.md")])
    assert summaries(result) == [PROMPT, "paginate every listing"]
    # Only the subagent opened the client's page.
    assert {(each.session, each.client) for each in result.learnings} == {(PARENT, "acme")}
    (noted,) = read_failures(find_project(root))
    assert (noted.client, noted.says.failure.phrase) == ("acme", ERROR)
    assert noted.says.failure.worked == "gh pr diff … --name-only"


def test_an_unknown_format_is_an_error(tmp_path):
    file = write(tmp_path / "s.jsonl", [{"type": "user.message", "data": {"content": ANSWER}}] * 2)
    with pytest.raises(WikibrainError, match=r"s\.jsonl is in an unknown format; name a transcript of Claude Code"):
        list(read_turns(file))


def test_a_run_that_finds_nothing_says_what_it_looked_for(sample, tmp_path):
    shown = support.wikibrain(sample, "learn", transcript(tmp_path, "a", assistant("Done."))).stdout
    assert "0 learnings" in shown
    assert all(each in shown for each in ("PITFALL:", "remember this", "failed commands"))


WRONG_VALUES = [None, True, 1.5, "", "\0", "\ud800", "发" * 100, [], [None], [[1]], {}, {"type": {}}]
WRONG_VALUES.append(json.loads("[" * 600 + "]" * 600))


def list_places(value):
    """Each list or object inside a value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from list_places(value[key])


@pytest.mark.parametrize("host", [claude, codex, gemini])
def test_a_wrong_value_at_any_key_costs_no_later_message(tmp_path, host):
    file = host(tmp_path, "ls")
    written = file.read_text(encoding="utf-8").splitlines()

    @settings(max_examples=settings.default.max_examples // 2)
    @given(st.data(), st.integers(0, len(WRONG_VALUES) - 1))
    def check(data, wrong):
        entries = list(map(json.loads, written))
        places = list(list_places(entries))
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[key] = WRONG_VALUES[wrong]
        last = json.loads(next(each for each in written if PROMPT in each).replace(PROMPT, "Done."))
        turns = read_turns(write(file, [*entries, last | {"id": "z"} if host is gemini else last]))
        assert "Done." in [each.text for each in turns if each.role == "user"]

    check()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"type": "user", "mess', "is not valid JSON"),
        ("[" * 100_000, "is not valid JSON"),
        (json.dumps(user("x" * MAX_LINE)), "is past the limit of 4 MB for a line"),
    ],
    ids=["cut", "deep", "long"],
)
def test_a_line_that_is_passed_over_is_named(make_wiki, tmp_path, line, cause):
    (file := tmp_path / "s.jsonl").write_text(f"{json.dumps(user('Hi'))}\n\n{line}\n{json.dumps(assistant(ANSWER))}")
    result = Brain.open(make_wiki({"index.md": "# Home\n"})).learn([file])
    assert summaries(result) == ["paginate every listing"]
    assert result.warnings == [f"s.jsonl:3 {cause}; it was passed over, as were any others like it"]


def test_a_document_that_is_cut_short_is_refused_at_its_end(tmp_path):
    file = gemini_document(tmp_path, "ls")
    file.write_text("\n".join(file.read_text(encoding="utf-8").split("\n")[:9]), encoding="utf-8")
    with pytest.raises(WikibrainError, match=r"session-1\.json:9 is not valid JSON"):
        list(read_turns(file))


def test_what_only_looks_like_a_subagents_file_is_passed_over(tmp_path):
    file = claude(tmp_path, "ls")
    sound, folder = list(read_turns(file)), tmp_path / file.stem / "subagents"
    (folder / "agent-2.jsonl").mkdir()
    (folder / "agent-3.jsonl").symlink_to("agent-3.jsonl")
    assert list(read_turns(file)) == sound


def test_a_long_run_of_spaces_in_notes_is_read(tmp_path):
    (file := tmp_path / "notes.txt").write_text(" " * 1_000_000 + "é\n│ RULE: a   │", encoding="utf-8")
    assert list(read_turns(file))[-1].text == "RULE: a"


@pytest.mark.parametrize("indent", [None, 2])
def test_a_session_that_is_saved_as_one_list_is_read(make_wiki, tmp_path, indent):
    entries = [{"type": "system", "subtype": "init"}, user(PROMPT), assistant(ANSWER)]
    (file := tmp_path / "session.json").write_text(json.dumps(entries, indent=indent), encoding="utf-8")
    result = Brain.open(make_wiki({"index.md": "# Home\n"})).learn([file])
    assert summaries(result) == [PROMPT, "paginate every listing"]
