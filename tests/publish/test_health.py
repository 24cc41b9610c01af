"""`wikibrain health`, and the feedback that it counts."""

import datetime

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests import support
from tests.writing import SECRET, holders

PAGES = {
    "index.md": "# Home\n\n[[pool]] [[queue]]\n",
    "pool.md": "---\nconfidence: 0.8\ncreated: 2026-12-24\nlast_updated: 2026-12-25\n---\n# Pool\n\nTen connections.\n",
    "queue.md": "---\nconfidence: 0.6\ncreated: 2026-12-05\nlast_updated: 2026-12-25\n---\n# Queue\n",
    "lost.md": "---\nlast_updated: 2025-01-01\n---\n# Lost\n",
    "old.md": "---\nstatus: deprecated\n---\n# Old\n",
    "clients/acme/index.md": "# Acme\n\nSells pans.\n",
}


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open", agents={"api": {"clients": ["acme"]}})


def test_the_figures(root):
    brain = Brain.open(root)
    brain.update("pool", "Twenty.", append=True, agent="api")
    health = brain.health()
    assert (health.pages, health.growth.last_7_days, health.growth.last_30_days) == (5, 1, 2)
    assert (health.stale, health.stale_ratio, health.orphans, health.mean_confidence) == (1, 0.2, 1, 0.7)
    assert (health.mean_quality, health.quality) == (1.0, {"rewrite": 5})
    assert health.retention == {"active": 2, "deprioritised": 1}
    assert (health.proposals, health.oldest_proposal) == (1, datetime.date(2026, 12, 25))
    assert health.score == 7.2
    # With no use on record, no page is called cold.
    assert health.most_injected == health.least_injected == health.cold == []
    brain.add("Locks", "By id.")
    assert brain.health().growth.last_7_days == 2


def test_an_empty_wiki(make_wiki):
    assert "Pages       0" in support.wikibrain(make_wiki({}, preset="open"), "health").stdout


def test_use_and_feedback_show_in_health_and_nowhere_else(root):
    brain, before = Brain.open(root), support.snapshot(root / "docs")
    first = brain.inject("ten connections").text
    brain.feedback("queue", "overridden")
    brain.feedback("pool", "wrong")
    said = support.wikibrain(root, "feedback", "Pool", "overridden", "--note", f"used {SECRET} instead").stdout
    assert said == "recorded: docs/pool.md overridden\n"
    assert holders("instead", root) and not holders(SECRET, root)
    assert Brain.open(root).inject("ten connections").text == first
    assert support.snapshot(root / "docs") == before
    health = support.wikibrain_json(root, "health")
    assert [(each["path"], each["injected"]) for each in health["most_injected"]] == [("pool.md", 2)]
    assert health["least_injected"][-1]["path"] == "pool.md"
    # queue.md is as unused as these, but only 20 days old.
    assert [each["path"] for each in health["cold"]] == ["clients/acme/index.md", "index.md", "lost.md"]
    shown = support.wikibrain(root, "health").stdout
    assert "\nStale       20% (1; target under 10%)\n" in shown
    assert "\nOrphans     1 (target 0)\n" in shown
    assert "often overridden\n  docs/pool.md  (injected 2, overridden 1, wrong 1)\n\n" in shown


def test_a_reader_is_told_nothing_of_another_client(root):
    brain = Brain.open(root)
    shared = brain.health(scoped=True)
    brain.inject("ten connections and pans", client="acme")
    for _ in range(2):
        brain.feedback("pool", "wrong", client="acme")
    brain.update("clients/acme/index.md", "And pots.", append=True, agent="api", client="acme")
    assert brain.health(scoped=True) == shared
    own = brain.health(client="acme")
    assert (own.pages - shared.pages, own.proposals, own.often_overridden[0].path) == (1, 2, "pool.md")


@pytest.mark.parametrize(
    ("page", "verdict", "who", "message"),
    [
        ("pool", "folowed", {}, 'did you mean "followed"'),
        ("nowhere", "wrong", {}, "nowhere"),
        ("clients/acme/index.md", "wrong", {"scoped": True}, "clients/acme/index.md"),
        ("pool", "wrong", {"agent": "nobody"}, "nobody"),
    ],
)
def test_bad_feedback_is_refused(root, page, verdict, who, message):
    with pytest.raises(WikibrainError, match=message):
        Brain.open(root).feedback(page, verdict, **who)
    assert not list(root.glob(".wikibrain/usage/*"))


def test_feedback_that_cannot_be_recorded_says_so(root):
    support.write_files(root, {".wikibrain/usage": "a file where the folder should be"})
    with pytest.raises(WikibrainError, match="not recorded"):
        Brain.open(root).feedback("pool", "wrong")
