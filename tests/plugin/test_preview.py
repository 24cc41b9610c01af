from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.plugin import preview
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests.support import LAYERS


def test_proposals_past_those_shown_in_full_are_listed(make_wiki, monkeypatch):
    monkeypatch.setattr(preview, "_MAX_PROPOSALS", 1)
    brain = Brain.open(root := make_wiki(LAYERS))
    brain.add("Locks", "RULE: lock rows in order", agent="backend")
    newer = brain.add("Retries", "RULE: retry twice", agent="backend")
    shown, listed = preview.Preview(Loader(find_project(root)).load).proposals().split("And 1 more")
    assert "lock rows in order" in shown
    assert f"{newer.path}, by agent:backend: <code>wikibrain review show {newer.proposal}</code>" in listed
