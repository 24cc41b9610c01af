"""Short prompts to a small wiki, where one common word can decide."""

import pytest

from mkdocs_wikibrain import Brain

PAGES = {
    "testing.md": "# Testing\n\nUse factories. Never mock the database.\n",
    "logging.md": "# Logging\n\nUse structlog. Never log a password.\n",
    "errors.md": "# Error handling\n\nRaise domain errors, and map them at the edge.\n",
    "next.md": "# Next steps\n\nRead the guide.\n",
    "index.md": "# Home\n\n- [Tapirs](tapirs.md): Tapirs eat figs at night.\n",
    "tapirs.md": "# Tapirs\n\nTapirs eat figs at night.\n",
    "history.md": "# History\n\n" + "The servers stood here. " * 30,
    "channels.md": "# Платёжные каналы\n\nПлатёжный канал открывают одной транзакцией.\n",
    "clients/example/index.md": "# Example\n\nIt sells pans.\n",
}


@pytest.fixture
def brain(tmp_path):
    for path, text in PAGES.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    return Brain.open(tmp_path)


@pytest.mark.parametrize(
    ("prompt", "paths"),
    [
        ("how do I write tests here?", ["testing.md"]),
        ("run the tests here", []),
        ("add logging to the worker", ["logging.md"]),
        ("add error handling to the importer", ["errors.md"]),
        ("do tapirs eat figs?", ["tapirs.md"]),
        ("check the logs", []),
        ("I am testing it now", []),
        ("I'm logging off", []),
        ("go on to the next step", []),
        ("что делать с платёжными каналами?", ["channels.md"]),
    ],
)
def test_a_prompt_gets_only_the_page_that_it_is_about(brain, prompt, paths):
    assert [each.path for each in brain.converse("one", prompt).included] == paths


@pytest.mark.parametrize(
    ("task", "is_named"),
    [
        ("give me an example", False),
        ("Example: a list", False),
        ("a report for Example", True),
        ("client example", True),
    ],
)
def test_a_client_whose_name_is_an_everyday_word_must_be_written_as_a_name(brain, task, is_named):
    assert any("names the client" in each for each in brain.inject(task).warnings) == is_named
