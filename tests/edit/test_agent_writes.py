"""What is done for an agent that writes: its spelling is fixed, and it is told of pending proposals."""

import pytest

from mkdocs_wikibrain import Brain, RefusedError
from tests import writing

PAGES = {
    "index.md": "# Home\n\n- [Company](company/index.md)\n- [Development](development/index.md)\n",
    "company/index.md": "# Company\n",
    "development/index.md": "# Development\n\n- [Old](old.md)\n",
    "development/old.md": "# Old\n\n## Legacy heading\n\nNote: kept\n",
}
AGENTS = {"careful": {}, "trusted": {"write": ["development"]}}
CONTENT = "## Connection pooling\n\nRule: share one pool\nSEE: [above](#connection-pooling)\n\n```\n## Not this\n```\n"


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="agentic", agents=AGENTS)


def test_a_proposals_headings_and_keys_are_fixed(root):
    brain = Brain.open(root)
    result = brain.add("Redis", CONTENT, agent="careful")
    assert '"Rule:" to "RULE:"' in result.warnings[0]
    assert '"Connection pooling" to "CONNECTION_POOLING"' in result.warnings[1]
    brain.accept(result.proposal)
    assert writing.text(root, result.path).endswith(
        "## CONNECTION_POOLING\n\nRULE: share one pool\nSEE: [above](#connection_pooling)\n\n```\n## Not this\n```\n"
    )


def test_only_an_agents_new_lines_are_fixed(root):
    brain = Brain.open(root)
    with pytest.raises(RefusedError):
        brain.update("Old", "## New heading\n\nRULE: x\n", append=True)
    brain.update("Old", "## New heading\n\nRULE: x\n", append=True, agent="trusted")
    assert "## Legacy heading\n\nNote: kept\n\n## NEW_HEADING\n" in writing.text(root, "development/old.md")


def test_the_same_ingest_twice_changes_nothing(root):
    page = {"title": "Redis", "content": "## Connection pooling\n\nRule: share one pool\n"}
    statuses = [Brain.open(root).add_or_merge([page], agent="trusted").status for _ in range(2)]
    assert statuses == ["written", "unchanged"]


def test_a_writer_is_told_of_pending_proposals_in_its_scope(make_wiki):
    brain = Brain.open(make_wiki(writing.PAGES, preset="open", agents=writing.AGENTS))
    first = brain.add("Gift cards", "They never expire.", agent="careful", client="acme")
    assert first.warnings == []
    second = brain.add("Gift Cards", "They last.", path="cards.md", agent="judge", client="acme")
    assert second.warnings == [f"pending proposal {first.proposal} by agent:careful already covers {first.path}"]
    assert brain.add("Gift cards", "They last.", agent="judge").warnings == []
