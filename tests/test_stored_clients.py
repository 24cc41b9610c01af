"""What a released version stored for clients and hosts, and the kinds of proposal that test_stored.py lacks."""

import json
from pathlib import Path

import pytest
import yaml

from mkdocs_wikibrain import Brain
from tests import entry_points, support, writing


@pytest.fixture
def root(tmp_path):
    files = yaml.safe_load((Path(__file__).parent / "stored" / "format-1-clients.yaml").read_text(encoding="utf-8"))
    support.write_files(tmp_path / "wiki", files)
    return tmp_path / "wiki"


def test_each_kind_of_proposal_is_accepted(root):
    brain = Brain.open(root)
    assert brain.lint().summary.errors == 0
    pending = brain.proposals()
    kinds = {each.operations[0] for each in pending}
    assert kinds == {"add", "ingest", "update", "supersede", "deprecate", "delete", "extend"}
    assert {brain.accept(each.id).status for each in pending} == {"written"}
    assert "euros" in writing.text(root, "clients/acme/reference/invoices.md")
    assert "Misses are logged." in writing.text(root, "development/cache.md")
    assert "Faxes are scanned." in writing.text(root, "archive/development/fax.md")


def test_a_clients_lesson_and_transcript_stay_its_own(root):
    brain = Brain.open(root)
    assert [(each.status, each.client) for each in brain.synthesize().lessons] == [("accepted", "acme")]
    assert [(each.says.summary, each.client) for each in brain.learn().learnings] == [
        ("weigh every anvil twice", "acme")
    ]


def test_the_whole_journal_is_undone(root):
    brain = Brain.open(root)
    for _ in range(8):
        brain.undo()
    assert writing.text(root, "development/queue.md") == "# Queue\n\nThree retries.\n"
    assert writing.text(root, "clients/acme/index.md") == "# Acme\n\nAcme ships anvils on Fridays.\n"


def test_a_clients_mirror(root):
    with entry_points.static_host(root / "site") as host:
        brain = Brain.open(host.url)
        assert "Share one pool." in brain.inject("a Redis client for every request", client="acme").text
        assert brain.search("anvils") == []


def test_connect_replaces_the_old_hooks(root):
    support.wikibrain(root, "connect", "claude-code", "--agent", "worker", "--client", "acme")
    events = json.loads((root / ".claude/settings.json").read_text(encoding="utf-8"))["hooks"]
    assert "PreToolUse" in events
    for groups in events.values():
        (command,) = [hook["command"] for group in groups for hook in group["hooks"]]
        assert command.endswith("--agent worker --client acme")
