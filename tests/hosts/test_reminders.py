"""Telling an agent how to report a lesson, and reminding it."""

import os
import re
from pathlib import Path

import pytest

from mkdocs_wikibrain.learn.sessions.synthesis import FIRM
from tests import support
from tests.hosts.calls import PAGES, context, tool

REQUEST = "Never drop the enum, always write ALTER TYPE. Remember this"
WRONG, RIGHT, ERROR = "gh pr diff 12 --stat", "gh pr diff 12 --name-only", "unknown flag: --stat"


def claude_code(root, command, error="", **fields):
    call = tool("Bash", command=command) | fields
    if error:
        return context(root, "PostToolUseFailure", **call, error=f"Exit code 1\n{error}")
    return context(root, "PostToolUse", **call, tool_response={"stdout": "a.py"})


def codex(root, command, error=""):
    return context(root, "PostToolUse", **tool("Bash", command=command), turn_id="1", tool_response=error or "a.py")


def gemini(root, command, error=""):
    response = {"llmContent": f"Output: {error}\nExit Code: 1" if error else "Output: a.py"}
    return context(root, "AfterTool", **tool("run_shell_command", command=command), tool_response=response)


def piped(root, command, error=""):
    call = tool("Bash", command=f"{command} 2>&1 | head")
    return context(root, "PostToolUse", **call, tool_response={"stdout": error or "a.py"})


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES)


def test_the_start_says_once_how_to_report(root):
    assert context(root, "SessionStart").count("wiki_learn") == 1
    assert context(root, "UserPromptSubmit", prompt="Ah, I remember now") == ""


def test_the_suggested_confidence_is_enough_to_corroborate(root):
    for told in (context(root, "SessionStart"), context(root, "UserPromptSubmit", prompt=REQUEST)):
        assert float(re.search(r"confidence.*?(0\.\d+)", told)[1]) >= FIRM


def test_only_an_agent_that_can_write_the_handoff_is_told_so(make_wiki):
    root = make_wiki(PAGES, agents={"ops": {"write": ["development"], "clients": ["acme"]}, "qa": {}})
    readers = [{"agent": "ops"}, {"agent": "ops", "client": "acme"}, {"agent": "qa"}]
    assert ["handoff.md" in context(root, "SessionStart", each) for each in readers] == [True, False, False]


@pytest.mark.parametrize("run", [claude_code, codex, gemini, piped])
def test_a_corrected_command_gets_one_reminder(root, run):
    assert [run(root, "ls"), run(root, WRONG, ERROR), run(root, "gh pr view 12")] == ["", "", ""]
    assert "wiki_learn" in run(root, RIGHT)
    assert run(root, RIGHT) == ""


@pytest.mark.parametrize(
    ("failed", "error", "then"),
    [
        (WRONG, ERROR, [WRONG, RIGHT]),
        ("pytest tests/a.py", "FAILED tests/a.py::test_a - assert 1 == 2\n1 failed", ["pytest tests/a.py -x"]),
        ("make lint", "a.go:3:1: Error return value is not checked (errcheck)", ["make fmt && make lint"]),
        ("go test ./...", "--- FAIL: TestA\nMessages: failed to write the diagram", ["go test ./... -run TestB"]),
        ("git fetch && git rebase main", "error: Unable to create lock", ["git stash && git fetch && git rebase main"]),
        ("grep -r tapir src", " ", ["grep -ri tapir src"]),
    ],
)
def test_ordinary_work_gets_none(root, failed, error, then):
    assert not any([claude_code(root, failed, error), *(claude_code(root, each) for each in then)])


@pytest.mark.parametrize(
    ("failed", "error", "then"),
    [
        ("python x.py", "bash: python: command not found", "python3 x.py"),
        ("pytest -q", "bash: pytest: command not found", "source .venv/bin/activate && pytest -q"),
        ("pytest -q", "E   ModuleNotFoundError: No module named 'app'", "uv run pytest -q"),
        ("npm run tests", 'npm error Missing script: "tests"', "npm run test"),
        ("sort -V x", "sort: illegal option -- V", "sort -n x"),
    ],
)
def test_other_kinds_of_correction(root, failed, error, then):
    assert [bool(each) for each in (claude_code(root, failed, error), claude_code(root, then))] == [False, True]


def test_a_session_gets_two_even_with_subagents_and_compaction(root):
    assert 'session_id: "one"' in context(root, "UserPromptSubmit", prompt=REQUEST)
    claude_code(root, WRONG, ERROR, agent_id="sub")
    assert claude_code(root, RIGHT) == ""
    assert "another form" in claude_code(root, RIGHT, agent_id="sub")
    context(root, "SessionStart", source="compact")
    assert context(root, "UserPromptSubmit", prompt=REQUEST) == ""
    assert "remembered" in context(root, "UserPromptSubmit", prompt=REQUEST, session_id="two")


def test_nothing_is_said_where_capture_is_off(make_wiki):
    root = make_wiki(PAGES, capture=False)
    said = [context(root, "SessionStart"), context(root, "UserPromptSubmit", prompt=REQUEST)]
    assert "wiki_learn" not in "".join([*said, claude_code(root, WRONG, ERROR), claude_code(root, RIGHT)])


def test_neither_output_nor_a_key_is_stored(root):
    claude_code(root, f"GH_TOKEN=tapir4okapi7zebra {WRONG}", f"{ERROR} (see the aardvark)")
    stored = b"".join(filter(None, support.snapshot(Path(os.environ["WIKIBRAIN_CACHE"])).values()))
    assert b"--stat" in stored
    assert b"aardvark" not in stored and b"okapi" not in stored
