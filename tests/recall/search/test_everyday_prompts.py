"""Short prompts to a small wiki, where one common word can decide."""

import pytest

from mkdocs_wikibrain import Brain

PAGES = {
    "testing.md": "# Testing\n\nUse factories. Never mock the database.\n",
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
