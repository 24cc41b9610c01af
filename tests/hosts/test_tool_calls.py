import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir

import pytest

from mkdocs_wikibrain.triggers.cache import TriggerCache
from mkdocs_wikibrain.triggers.turn import Turn
from tests import support
from tests.entry_points import hook
from tests.hosts.calls import PAGES, context, page, send, tool

READ = tool("Read", file_path="migrations/1.sql")
DEPLOY = tool("Bash", command="make test && ENV=prod make deploy")
ERROR = "sqlalchemy.exc.TimeoutError: QueuePool limit of size 5 overflow 10 reached"
PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: migrations/2.py\n+x\n*** End Patch"


@pytest.fixture
def root(make_wiki):
    root = make_wiki(PAGES)
    support.write_files(root, {".git/HEAD": "", "migrations/1.sql": "", "src/a.py": ""})
    return root


@pytest.mark.parametrize(
    ("event", "call"),
    [
        ("PreToolUse", READ),
        ("PreToolUse", tool("Write", file_path="migrations/new/2.sql")),
        ("PreToolUse", tool("NotebookEdit", notebook_path="src/../migrations/a.ipynb")),
        ("PreToolUse", tool("Bash", command="cd migrations && sed -n 1,9p 1.sql")),
        ("PreToolUse", tool("apply_patch", command=PATCH)),
        ("PreToolUse", tool("Bash", command=f"apply_patch <<'END'\n{PATCH}\nEND") | {"turn_id": "1"}),
        ("AfterTool", tool("replace", file_path="migrations/1.sql")),
        ("AfterTool", tool("read_many_files", include=["migrations/*.sql"])),
    ],
)
def test_a_file_brings_its_page_once(root, event, call):
    told = context(root, event, **call)
    assert "Never rename" in told
    assert "Acme" not in told
    assert context(root, event, **call) == ""


def test_files_are_matched_from_the_root_of_the_repository(root):
    inside = {"cwd": str(root / "src")}
    assert context(root, "PreToolUse", **READ, **inside) == ""
    assert context(root, "PreToolUse", **tool("Read", file_path=str(root.parent / "migrations/1.sql"))) == ""
    call = tool("Read", file_path=str(root / "migrations/1.sql"))
    assert "Never rename" in context(root / "src", "PreToolUse", {"wiki": "mkdocs.yml"}, **call)


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("PostToolUseFailure", {"error": f"Exit code 1\n{ERROR}"}),
        ("PostToolUse", {"tool_response": {"stdout": "ok\n" * 9000 + ERROR, "stderr": ""}}),
        ("PostToolUse", {"tool_response": ERROR, "transcript_path": None}),
        ("AfterTool", {"tool_response": {"llmContent": [{"text": ERROR}]}}),
        ("UserPromptSubmit", {"prompt": f"why? {ERROR}"}),
    ],
)
def test_an_error_brings_its_page(root, event, fields):
    assert "Close each session" in context(root, event, **tool("Bash", command="pytest"), **fields)


def test_an_error_that_the_agent_wrote_itself_is_no_error(root):
    assert context(root, "PostToolUse", **tool("Write", file_path="a.py"), tool_response={"content": ERROR}) == ""


def test_stop_refuses_the_first_edit_or_command_and_never_a_read(root):
    assert "until March" in context(root, "PreToolUse", **tool("Read", file_path="prod.env"))
    refusal = send(root, "PreToolUse", **DEPLOY)["hookSpecificOutput"]
    assert refusal["permissionDecision"] == "deny"
    assert "until March" in refusal["permissionDecisionReason"]
    assert send(root, "PreToolUse", **DEPLOY) == {}
    assert "deny" in str(send(root, "PreToolUse", **tool("Edit", file_path="prod.env"), agent_id="sub"))


def test_a_refusal_that_cannot_be_remembered_is_not_made(root, monkeypatch):
    assert "until March" in context(root, "PreToolUse", **DEPLOY, session_id="")
    monkeypatch.setenv("WIKIBRAIN_CACHE", str(root / "mkdocs.yml"))
    assert "until March" in context(root, "PreToolUse", **DEPLOY)


def test_gemini_is_refused_before_a_call_and_told_after_it(root):
    deploy, write = tool("run_shell_command", command="make deploy"), tool("write_file", file_path="migrations/2.sql")
    refusal = send(root, "BeforeTool", **deploy)
    assert (refusal["decision"], "until March" in refusal["reason"]) == ("deny", True)
    assert send(root, "BeforeTool", **deploy) == send(root, "AfterTool", **deploy) == {}
    assert send(root, "BeforeTool", **write) == {}
    assert "Never rename" in context(root, "AfterTool", **write)


def test_parallel_hooks_give_a_passage_once(root):
    assert context(root, "PreToolUse", **tool("Bash", command="ls")) == ""
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: hook(root, "PreToolUse", **READ), range(4)))
    assert sum("Never rename" in each for each in answers) == 1


def test_a_changed_trigger_counts_from_the_next_call(root):
    call = tool("Bash", command="terraform apply")
    assert context(root, "PreToolUse", **call) == ""
    support.write_files(root / "docs", {"new/a.md": page("{commands: [terraform plan]}", "Lock the state.")})
    assert context(root, "PreToolUse", **call) == ""
    support.write_files(root / "docs", {"new/a.md": page("{commands: [terraform apply]}", "Lock the state.")})
    assert "Lock the state" in context(root, "PreToolUse", **call)
    support.write_files(root / "docs", {"b.md": "---\nsupersedes: new/a.md\n---\n# B\n"})
    assert context(root, "PreToolUse", **call, session_id="two") == ""


def test_a_trigger_that_has_been_answered_loads_no_wiki_until_its_page_changes(root):
    def is_ruled_out():
        context(root, "PreToolUse", **READ)
        with chdir(root):
            cache = TriggerCache(dict.fromkeys(("wiki", "preset", "token", "agent", "client")))
        return cache.rules_out(Turn("before", reads=["migrations/2.sql"]), "one")

    # A file that has only just been saved is not trusted to be unchanged.
    support.eventually(is_ruled_out)
    support.write_files(root / "docs", {"migrations.md": page("{files: ['migrations/**']}", "Add an index.")})
    assert "Add an index" in context(root, "PreToolUse", **READ)
    context(root, "SessionStart", source="compact")
    assert "Add an index" in context(root, "PreToolUse", **READ)


def test_each_reader_has_its_own_triggers(root):
    edit = tool("Edit", file_path="migrations/1.sql")
    assert "Oracle" not in context(root, "PreToolUse", **edit)
    assert "Oracle" in str(send(root, "PreToolUse", {"client": "acme"}, **edit, session_id="two"))


@pytest.mark.parametrize("value", [None, 7, "text", [], {"command": 7, "file_path": ["a"]}, {"file_path": "\0\ud83d"}])
@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse", "AfterTool"])
def test_a_field_of_another_shape_counts_as_absent(root, capsys, event, value):
    for name in ("Read", "Bash", "apply_patch", "run_shell_command"):
        assert send(root, event, tool_name=name, tool_input=value, tool_response=value) == {}
    assert capsys.readouterr().err == ""


def test_the_command_takes_its_options_in_either_spelling(root):
    event = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(root), **READ})
    for options in ((f"--wiki={root}", "--client", "acme"), ("--client=acme", "--format", "json")):
        assert "Oracle" in support.wikibrain(root, "hook", *options, stdin=event).stdout


@pytest.mark.parametrize("odd", ["\0", "\ud83d"], ids=["NUL", "half an emoji"])
def test_an_odd_character_costs_no_answer(root, odd):
    assert "Tag the commit first." in context(root, "UserPromptSubmit", prompt=f"Ship it {odd} once the tests pass")
    call = tool("Bash", command=f"rm a{odd}b")
    assert "Close each session." in context(root, "PostToolUseFailure", error=f"{ERROR} {odd}", **call)
