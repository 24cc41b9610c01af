"""A proposal in conflict, and a damaged one."""

import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from mkdocs_wikibrain.edit.formatting import review_lines

PAGES = {"index.md": "# Home\n\n[Pool](pool.md)\n", "pool.md": "# Pool\n\n## Size\n\nKeep ten.\n"}


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def works(attempt):
    try:
        attempt()
    except WikibrainError:
        return False
    return True


@pytest.mark.parametrize(
    ("how", "later", "actions"),
    [
        ({"section": "Size"}, {}, ("accept", "edit", "reject")),
        ({"section": "Size"}, {"pool.md": "# Pool\n\n## Size\n\nKeep five.\n"}, ("edit", "reject")),
        ({"replace": "Keep ten."}, {"pool.md": "# Pool\n\nKeep five.\n"}, ("edit", "reject")),
        ({"section": "Size"}, {"pool.md": None}, ("reject",)),
        ({"append": True}, {"pool.md": "---\nstatus: deprecated\n---\n# Pool\n"}, ("reject",)),
        (None, {"zebra.md": "# Zebra\n\nStripes.\n"}, ("reject",)),
    ],
    ids=["sound", "clash", "text gone", "page gone", "page retired", "path taken"],
)
def test_a_review_shows_the_agents_text_and_offers_exactly_what_works(root, how, later, actions):
    brain, text = Brain.open(root), "Keep twenty."
    made = brain.update("pool", text, agent="a", **how) if how else brain.add("Zebra", text, path="zebra.md", agent="a")
    for path, content in later.items():
        file = brain.docs_dir / path
        file.unlink() if content is None else file.write_text(content)
    review = brain.proposal(made.proposal)
    assert review.actions == actions
    assert (text in review.proposed) == bool(later)
    assert text in "\n".join(review_lines(review))
    assert works(lambda: brain.accept(review.id, dry_run=True)) == ("accept" in actions)
    assert works(lambda: brain.accept(review.id, "# Mine\n\nMy text.\n", dry_run=True)) == ("edit" in actions)
    assert brain.proposal(review.id, agent="a").actions == ()
    brain.reject(review.id)
    assert brain.proposals() == []


def test_a_proposal_that_would_now_break_a_link_can_only_be_edited_or_rejected(root):
    brain = Brain.open(root)
    (brain.docs_dir / "other.md").write_text("# Other\n")
    name = brain.update("pool", "See [other](other.md).", append=True, agent="a").proposal
    (brain.docs_dir / "other.md").unlink()
    assert list(review_lines(brain.proposal(name)))[-1] == "you can: accept --edit or reject"


@pytest.mark.parametrize("data", [b"", b'{"format": 1, "id"', b"\xff\xfe", b"[]", b'{"format": 9}', None])
def test_a_damaged_proposal_hides_no_other(root, data):
    brain = Brain.open(root)
    name = brain.update("pool", "More.", append=True, agent="a").proposal
    file = root / ".wikibrain/pending/broken.json"
    file.mkdir() if data is None else file.write_bytes(data)
    assert [each.id for each in brain.proposals()] == [name]
    assert ["broken.json" in each for each in brain.damaged_proposals()] == [True]
    assert brain.damaged_proposals(agent="a") == []
    assert name in brain.update("pool", "Other.", append=True, agent="b").warnings[0]
    assert brain.health()
    with pytest.raises(WikibrainError, match=r"broken\.json"):
        brain.proposal("broken")
    assert brain.accept(name).status == "written"
    with pytest.raises(WikibrainError, match=r"nothing was purged.*broken\.json"):
        brain.delete("pool", purge=True)
