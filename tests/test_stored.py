"""What a released version stored must open, whole, in every later one."""

from pathlib import Path

import pytest
import yaml

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.learn.model.spending import spent_this_month
from mkdocs_wikibrain.learn.upkeep.last_run import read_last_run
from mkdocs_wikibrain.settings.project import find_project
from tests import entry_points, support, writing


@pytest.fixture
def root(tmp_path):
    files = yaml.safe_load((Path(__file__).parent / "stored" / "format-1.yaml").read_text(encoding="utf-8"))
    support.write_files(tmp_path / "wiki", files)
    return tmp_path / "wiki"


def test_the_baseline_log_journal_usage_and_tokens(root):
    brain = Brain.open(root)
    assert (brain.lint().summary.errors, brain.lint().summary.baselined) == (0, 1)
    assert [(each.operation, each.actor) for each in brain.log()] == [("update", "ada"), ("reject", "ada")]
    assert ["Ten connections." in each.text for each in brain.history("pool")] == [True]
    assert [(each.read, each.wrong) for each in brain.health().least_injected if each.path == "pool.md"] == [(1, 1)]
    assert [(each.name, each.kind) for each in brain.tokens.all()] == [("worker", "agent")]
    brain.undo()
    assert "Cache" in brain.proposal("989ce92829").diff


def test_proposals(root):
    brain = Brain.open(root)
    pending = brain.proposals()
    assert sorted(each.operations[0] for each in pending) == ["confirm", "keep", "move", "update"]
    for proposal in pending:
        brain.accept(proposal.id)
    assert "Five retries." in writing.text(root, "queue.md")
    assert "Twenty connections." in writing.text(root, "db/pool.md")
    assert "Tides" in [hit.title for hit in brain.search("harbour")]


def test_learnings_the_queue_and_upkeep(root):
    brain, project = Brain.open(root), find_project(root)
    assert [(each.status, each.sessions) for each in brain.synthesize().lessons] == [("proposed", 3)]
    assert [each.says.summary for each in brain.learn().learnings] == ["bill in whole cents"]
    assert (spent_this_month(project, None).dollars, read_last_run(project).turn) == (0.01, 3)


def test_a_published_site(root):
    with entry_points.static_host(root / "site") as host:
        assert "Twenty connections." in Brain.open(host.url).inject("pool connections").text
