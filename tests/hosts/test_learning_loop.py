"""The learning loop through `wikibrain hook` processes, with the events and transcripts that Claude Code makes."""

import json
import subprocess

from tests import support
from tests.hosts.calls import tool
from tests.hosts.lesson import RIGHT, WRONG, install_program


def run_session(root, name, *commands):
    """Returns what the hook added after each command."""
    transcript, given = root / f"{name}.jsonl", []
    messages = [("user", "Build the report")]

    def send(event, **fields):
        common = {"hook_event_name": event, "session_id": name, "cwd": str(root), "transcript_path": str(transcript)}
        return support.wikibrain(root, "hook", stdin=json.dumps(common | fields)).stdout

    for number, command in enumerate(commands):
        done = subprocess.run(command.split(), cwd=root, capture_output=True, text=True)
        call, key = tool("Bash", command=command), f"{name}-{number}"
        if has_failed := bool(done.returncode):
            output = f"Exit code {done.returncode}\n{done.stderr}"
            given.append(send("PostToolUseFailure", **call, error=output))
        else:
            given.append(send("PostToolUse", **call, tool_response={"stdout": (output := done.stdout)}))
        messages += [
            ("assistant", [{"type": "tool_use", "id": key, "name": "Bash", "input": call["tool_input"]}]),
            ("user", [{"type": "tool_result", "tool_use_id": key, "content": output, "is_error": has_failed}]),
        ]
    lines = ({"type": role, "sessionId": name, "message": {"role": role, "content": said}} for role, said in messages)
    transcript.write_text("".join(f"{json.dumps(line)}\n" for line in lines), "utf-8")
    send("SessionEnd")
    return given


def test_an_error_that_two_sessions_fixed_gives_a_third_the_fix(make_wiki):
    install_program(root := make_wiki(support.LAYERS))
    for name in ("one", "two"):
        assert ["wiki_learn" in each for each in run_session(root, name, WRONG, RIGHT)] == [False, True]
    (proposal,) = support.wikibrain_json(root, "maintain")["proposals"]
    assert run_session(root, "before review", WRONG) == [""]
    support.wikibrain(root, "review", "accept", proposal["id"])

    assert [RIGHT in each for each in run_session(root, "three", WRONG, WRONG)] == [True, False]
    (pitfall,) = support.wikibrain_json(root, "health")["pitfalls"]
    assert (pitfall["path"], pitfall["delivered"], pitfall["came_back"]) == (proposal["path"], 1, 1)
