"""Counting whether a delivered pitfall's error came back, and the pages that an agent opens itself."""

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.hosts.calls import context, tool

PATH = "development/pitfalls.md"
TEXT = """# Pitfalls

PITFALL: The pool runs dry
FIX: Close each session.
WHEN_ERROR: QueuePool limit

PITFALL: The port is taken
FIX: Stop the old server.
WHEN_ERROR: address already in use
WHEN_COMMAND: make serve
"""
POOL, PORT = "QueuePool limit", "address already in use"


@pytest.fixture
def root(make_wiki):
    return make_wiki(
        support.LAYERS | {PATH: TEXT, "clients/acme/index.md": "# Acme\n", "clients/zeta/index.md": "# Z\n"}
    )


def fail(root, error, session="one", client=None):
    fields = tool("Bash", command="make test") | {"error": f"aardvark: {error}", "session_id": session}
    return context(root, "PostToolUseFailure", {"client": client}, **fields)


def counts(root, **reader):
    found = Brain.open(root).health(**reader).pitfalls
    return {each.error: (each.delivered, each.came_back, each.in_same_session) for each in found}


def reviews(root):
    return [each for each in Brain.open(root).maintain().proposals if "does not work" in each.reason]


def test_each_pitfall_counts_only_what_follows_its_own_delivery(root):
    assert "Close each" in fail(root, POOL)
    assert counts(root) == {POOL: (1, 0, 0)}
    assert fail(root, POOL) == ""
    fail(root, POOL, "two")
    fail(root, PORT)
    assert counts(root) == {POOL: (2, 2, 1), PORT: (1, 0, 0)}
    assert '"QueuePool limit" (delivered 2, came back 2)' in support.wikibrain(root, "health").stdout
    assert not any(b"aardvark" in each for each in support.snapshot(root / ".wikibrain").values())


def test_a_delivery_before_the_error_counts_however_it_was_made(root):
    context(root, "PreToolUse", **tool("Bash", command="make serve"))
    Brain.open(root).inject("", error=POOL)
    fail(root, f"{PORT}\n{POOL}")
    assert counts(root) == {POOL: (2, 1, 0), PORT: (1, 1, 1)}


@pytest.mark.parametrize("command", ["cat old.log", "grep -r QueuePool . | head", "git log -3"])
def test_a_quoted_error_has_not_come_back(root, command):
    fail(root, POOL)
    context(root, "PostToolUse", **tool("Bash", command=command), tool_response={"stdout": POOL})
    assert counts(root) == {POOL: (1, 0, 0)}


def test_one_that_does_not_work_is_queued_once_and_starts_again_when_rewritten(root):
    for _ in range(3):
        fail(root, POOL)
    assert reviews(root) == []
    fail(root, POOL)
    assert [each.reason.partition(" ")[0] for each in reviews(root)] == [f"{PATH}:3"]
    fail(root, POOL)
    assert reviews(root) == []
    support.write_files(root / "docs", {PATH: TEXT.replace("Close each session", "Use a context manager")})
    fail(root, POOL)
    assert counts(root) == {POOL: (1, 0, 0)}


def test_a_clients_counts_stay_in_its_scope(root):
    for _ in range(4):
        fail(root, POOL, client="acme")
    assert counts(root, client="acme") == {POOL: (1, 3, 3)}
    assert counts(root, client="zeta") == counts(root, scoped=True) == {}
    assert [each.client for each in reviews(root)] == ["acme"]


def test_a_page_that_the_agent_opens_counts_as_read(root):
    file = str(root / "docs" / PATH)
    calls = [tool("Read", file_path=file), tool("Bash", command=f"cd docs && head {PATH}")]
    for call in (
        *calls,
        tool("Read", file_path=str(root / "docs/clients/zeta/index.md")),
        tool("Edit", file_path=file),
    ):
        assert context(root, "PreToolUse", **call) + context(root, "PostToolUse", **call, tool_response={}) == ""
    context(root, "PostToolUse", **tool("Bash", command="grep tapir docs/development/*.md"), tool_response={})
    context(root, "PostToolUseFailure", **calls[0], error="too large")
    context(root, "AfterTool", **tool("read_file", file_path=file))
    assert {each.path: each.read for each in Brain.open(root).health().least_injected if each.read} == {PATH: 3}
