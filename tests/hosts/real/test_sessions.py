"""What reaches the model when a real host runs in a project that `connect` set up."""

import pytest

from tests import support
from tests.hosts.real.model import Call

pytestmark = pytest.mark.hosts

ALWAYS = "Commit messages are written in the imperative."
REFUNDS = "A refund over 500 euros needs the treasurer's signature."
MIGRATIONS = "A merged migration is never edited."
SCRIPTS = "Scripts begin with set -euo pipefail."
# Codex drops the last full stop of a refusal.
FREEZE = "Releases are frozen until the audit ends"
POOL = "Return each connection in a finally block."
ACME, GLOBEX = "Acme is invoiced quarterly.", "Globex is invoiced weekly."
PAGES = {
    "development/commits.md": f"---\nwhen: {{always: true}}\n---\n# Commits\n\nRULE: {ALWAYS}\n",
    "development/refunds.md": f"# Refund approval\n\nRULE: {REFUNDS}\n",
    "development/schema.md": f"---\nwhen: {{files: [migrations/**]}}\n---\n# Schema\n\nRULE: {MIGRATIONS}\n",
    "development/scripts.md": f"---\nglobs: '*.sh'\n---\n# Scripts\n\nRULE: {SCRIPTS}\n",
    "development/freeze.md": f"---\nwhen: {{commands: [touch ship], stop: true}}\n---\n# Freeze\n\nRULE: {FREEZE}\n",
    "development/pool.md": f"---\nwhen: {{errors: [QueuePool limit of size]}}\n---\n# Pool\n\nRULE: {POOL}\n",
    "clients/acme/index.md": f"# Acme\n\nRULE: {ACME}\n",
    "clients/globex/index.md": f"---\nwhen: {{always: true}}\n---\n# Globex\n\nRULE: {GLOBEX}\n",
}
ON_DEMAND = (REFUNDS, MIGRATIONS, SCRIPTS, FREEZE, POOL)


@pytest.fixture
def project(connected):
    return connected(PAGES, "--agent", "backend", "--client", "acme")


def test_the_start_gives_what_is_owed_and_an_unrelated_turn_adds_nothing(host, project):
    session = host.run(project, "What time is it in Lisbon?", host.read(project / "src/app.py"), host.shell("true"))
    assert [session.text(0).count(each) for each in ("Agent: backend", ALWAYS, ACME)] == [1, 1, 1]
    assert session.text().count("Source: ") == session.text(0).count("Source: ")
    assert [each for each in (*ON_DEMAND, GLOBEX) if each in session.text()] == []


def test_a_prompt_gets_its_page_in_each_session(host, project):
    for prompt in ("Who approves a large refund?", "Does refund approval need a signature?"):
        session = host.run(project, prompt)
        assert [each for each in ON_DEMAND if each in session.text(0)] == [REFUNDS]


def test_reading_or_creating_a_file_gives_its_page_once(host, project):
    read = host.read(project / "migrations/001.sql")
    session = host.run(project, "Carry on", read, host.create(project / "src/new.sh"), read)
    assert [session.text(turn).count(MIGRATIONS) for turn in range(4)] == [0, 1, 1, 1]
    assert [session.text(turn).count(SCRIPTS) for turn in range(4)] == [0, 0, 1, 1]
    assert (project / "src/new.sh").exists()


def test_stop_refuses_once_and_the_retry_runs(host, project):
    release = host.shell("echo ran >> runs && touch ship")
    session = host.run(project, "Carry on", release, release)
    assert [session.text(turn).count(FREEZE) for turn in range(3)] == [0, 1, 1]
    assert (project / "runs").read_text() == "ran\n"


@pytest.mark.parametrize("status", [0, 3])
def test_an_error_in_a_commands_output_gives_its_page(host, project, status):
    support.write_files(project, {"server.log": "TimeoutError: QueuePool limit of size 5 overflow 10 reached\n"})
    session = host.run(project, "Carry on", host.shell(f"cat server.log; exit {status}"))
    assert [session.text(turn).count(POOL) for turn in range(2)] == [0, 1]


def test_a_subagent_is_a_conversation_of_its_own(host, project, model):
    read = host.read(project / "migrations/001.sql")
    subagent = model.script("Have a look around", read)
    host.run(project, "Carry on", read, *host.delegate("Have a look around"))
    # Gemini CLI has no event for a subagent's start, so that comes with its first tool result.
    assert subagent.text(1 if host.name == "gemini" else 0).count(ALWAYS) == 1
    assert [subagent.text(turn).count(MIGRATIONS) for turn in range(2)] == [0, 1]


def test_an_mcp_call_is_answered_within_the_scope(host, project):
    pages = ("development/refunds.md", "clients/globex/index.md")
    session = host.run(project, "Carry on", *(Call("wiki_read", {"page": page}) for page in pages))
    assert [REFUNDS in session.text(turn) for turn in range(2)] == [False, True]
    assert GLOBEX not in session.text()


def test_a_session_that_starts_in_a_subfolder(host, project):
    if host.name == "gemini":
        pytest.skip("Gemini CLI reads a project's settings only in the folder where it starts")
    if host.name == "claude-code":
        host.wikibrain(project, "connect", host.name)
        assert host.execute(["git", "status", "--porcelain", "--", ".claude", ".mcp.json"], project).stdout == ""
    calls = host.read(project / "migrations/001.sql"), Call("wiki_read", {"page": "development/refunds.md"})
    for folder, prompt in ((project / "src", "Carry on"), (project, "Go ahead")):
        session = host.run(folder, prompt, *calls)
        assert [session.text().count(each) for each in (ALWAYS, MIGRATIONS)] == [1, 1]
        assert REFUNDS in session.text()


def test_a_sites_token_reaches_the_hook_and_the_server(host, project):
    made = host.wikibrain(project / "wiki", "token", "add", "--agent", "backend")
    host.environment["WIKIBRAIN_TOKEN"], port = made.stdout.strip(), support.free_port()
    with support.server([*support.WIKIBRAIN, "serve", "--port", str(port)], project / "wiki", port):
        host.wikibrain(project, "connect", host.name, "--wiki", f"http://127.0.0.1:{port}/", "--agent", "backend")
        host.trust(project)
        session = host.run(project, "Carry on", Call("wiki_read", {"page": "development/refunds.md"}))
    assert ALWAYS in session.text(0)
    assert REFUNDS in session.text(1)
