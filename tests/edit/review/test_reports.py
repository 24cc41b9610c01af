"""`feedback wrong`, from the report to the label and its removal."""

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import ForbiddenError
from mkdocs_wikibrain.server.caller import Caller
from mkdocs_wikibrain.server.upkeep import Feedback
from tests.support import mkdocs, wikibrain, write_wiki

PAGES = {
    "index.md": "# Home\n\n[[pool]]\n",
    "pool.md": "---\nlast_updated: 2026-12-01\n---\n# Pool\n\nKeep ten connections.\n",
    "clients/acme/index.md": "# Acme\n",
    "clients/globex/index.md": "# Globex\n",
}
AGENTS = {
    name: {"write": ["development"], "review": ["development"], "clients": ["acme", "globex"]}
    for name in ("api", "web")
}


@pytest.fixture
def root(tmp_path):
    return write_wiki(tmp_path, PAGES, preset="open", agents=AGENTS)


def label(root):
    return Brain.open(root)._wiki.files["pool.md"].meta.reported_wrong


def test_many_reports_are_one_entry_with_their_notes(root):
    wikibrain(root, "feedback", "pool", "wrong", "--note", "it is 20 now", "--agent", "api")
    brain = Brain.open(root)
    for note in ("it is 20 now", "", "see the incident"):
        Feedback("pool", "wrong", note).run(brain, Caller("web"))
    Feedback("index", "wrong", "from a token that only reads").run(brain, Caller("web", may_write=False))
    brain.feedback("index", "overridden")
    (entry,) = brain.proposals()
    assert entry.context == "reported as wrong: it is 20 now | agent:web: see the incident"
    assert not label(root)
    with pytest.raises(ForbiddenError, match="own evidence"):
        brain.accept(entry.id, agent="web")
    brain.accept(entry.id)
    assert label(root) == "2026-12-25: it is 20 now"
    assert "last_updated: 2026-12-01" in (root / "docs/pool.md").read_text()
    brain.feedback("pool", "wrong", "it is 20 now")
    assert brain.proposals() == []


def test_a_rejected_report_comes_back_only_with_a_new_note(root):
    brain = Brain.open(root)
    brain.feedback("pool", "wrong", "too few")
    brain.reject(brain.proposals()[0].id, "it holds")
    brain.feedback("pool", "wrong", "too few", agent="api")
    assert brain.proposals() == []
    brain.feedback("pool", "wrong", "it timed out", agent="api")
    assert len(brain.proposals()) == 1


def test_a_note_from_a_clients_work_stays_in_its_scope(root):
    brain = Brain.open(root)
    brain.feedback("pool", "wrong", "zebra needs 50", agent="api", client="acme")
    assert brain.proposals(agent="web", client="globex") == brain.proposals(agent="web") == []
    (entry,) = brain.proposals(agent="web", client="acme")
    assert "zebra" in entry.context
    brain.accept(entry.id)
    assert label(root) == "2026-12-25"
    assert not any("zebra" in file.read_text() for file in (root / "docs").glob("*.md"))


@pytest.mark.parametrize("answer", [Brain.confirm, lambda *page, **who: Brain.update(*page, "Keep twenty.", **who)])
def test_only_a_person_removes_the_label(root, answer):
    brain = Brain.open(root)
    brain.feedback("pool", "wrong", "too few")
    brain.accept(brain.proposals()[0].id)
    proposed = answer(brain, "pool", agent="api")
    with pytest.raises(ForbiddenError):
        brain.accept(proposed.proposal, agent="web")
    assert label(root)
    answer(brain, "pool")
    assert "reported_wrong" not in (root / "docs/pool.md").read_text()


@pytest.mark.parametrize(("day", "expected"), [("2026-12-10", "2026-12-10: no"), ("2026-12-11", "")])
def test_a_later_date_by_hand_answers_the_report(root, day, expected):
    (root / "docs/pool.md").write_text(f'---\nreported_wrong: "2026-12-10: no"\nlast_confirmed: {day}\n---\n# Pool\n')
    assert label(root) == expected


def test_the_label_reaches_agents_and_the_site(root):
    brain = Brain.open(root)
    brain.feedback("pool", "wrong", "it is <b>20")
    brain.accept(brain.proposals()[0].id)
    assert mkdocs(root, "build").returncode == 0
    built = [(root / "site" / name).read_text() for name in ("pool/index.html", "injection-manifest.json")]
    for text in (
        brain.inject("pool connections").text,
        wikibrain(root, "read", "pool", "--format", "json").stdout,
        *built,
    ):
        assert "2026-12-25: it is" in text
    assert "<b>20" not in built[0]
