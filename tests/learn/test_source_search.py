import pytest

from mkdocs_wikibrain import Brain

SENTENCE = "Never roll back a migration."
TEXT = f"Releases happen on Tuesdays. They need two approvals. {SENTENCE} Write a new one.\n"


@pytest.mark.parametrize(
    ("preset", "ending", "is_beside"),
    [("open", "", False), ("compiled", "\n<!-- zebras -->\n", False), ("fractal", "", True), ("agentic", "", False)],
)
def test_every_sentence_of_an_accepted_source_is_found(make_wiki, preset, ending, is_beside):
    root = make_wiki({"index.md": "# Home\n"}, preset=preset)
    if is_beside:
        (root / "raw").mkdir()
    brain = Brain.open(root)
    result = brain.ingest(TEXT + ending, title="Release notes")
    assert brain.search("roll back migration") == []
    brain.accept(result.proposal)
    (hit,) = brain.search("rolling back migrations")
    assert "sources/" in hit.path and hit.lines[0].text == SENTENCE
    assert brain.search("zebras") == []


def test_a_clients_source_is_found_only_for_that_client(make_wiki):
    brain = Brain.open(make_wiki({"index.md": "# Home\n", "clients/acme/index.md": "# Acme\n"}, preset="open"))
    brain.accept(brain.ingest(TEXT, title="Release notes", client="acme").proposal)
    assert brain.search("migration") == []
    assert SENTENCE in brain.search("migration", client="acme")[0].snippet
