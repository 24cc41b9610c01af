"""Answers with checked citations, with a model and without."""

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests import support
from tests.learn.scripted import PRESETS, accept_all, build_strictly, refusal, scripted, started
from tests.writing import text

QUESTION = "How long are backups kept?"
PAGES = {
    "index.md": "# Home\n\n- [Backups](backups.md): How long backups are kept.\n- [Pool](pool.md)\n",
    "backups.md": "# Backups\n\nBackups are **kept** as long\nas `a|b_c` says: 30 days\\.\n\n"
    "- See the [pool](pool.md)\n",
    "pool.md": "---\nlast_updated: 2020-01-01\n---\n\n# Pool\n\nThe pool has ten connections.\n",
    "clients/acme/index.md": "# Acme\n\nAcme's backups are kept as long as seven years.\n",
}
CITED = {"text": "Backups last 30 days.", "path": "backups.md", "quote": "Backups are kept as long"}
FOR_ACME = {"text": "Seven years", "path": "clients/acme/index.md", "quote": "as long as seven years"}


@pytest.fixture
def server():
    with scripted() as server:
        yield server


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def test_with_no_model_the_best_passages_in_each_form(root):
    brain, words = Brain.open(root), "Backups are kept as long as `a|b_c` says: 30 days. See the pool"
    assert brain.ask(QUESTION).text.endswith("- See the [pool](pool.md)\n\n(backups.md)")
    assert brain.ask(QUESTION, "summary").text == f"{words} (backups.md)"
    row = f"| {words.replace('|', '&#124;')} | backups.md |\n"
    assert support.wikibrain(root, "ask", QUESTION, "--as", "table").stdout == f"| Answer | Source |\n|---|---|\n{row}"
    assert brain.ask("How many connections has the pool?").text.endswith("(pool.md, stale)")


@pytest.mark.parametrize("question", ["Who won the cup?", "Which colour should the pool table's cloth be?", "?"])
def test_it_says_when_the_wiki_does_not_know(root, question):
    answer = Brain.open(root).ask(question, save=True)
    assert (answer.known, answer.text, answer.saved) == (False, "The wiki does not know.", None)


def test_a_models_statement_must_quote_the_page_that_it_names(root, server):
    support.configure(root, model=server.model())
    wrong = [
        CITED | {"path": "gone.md"},
        CITED | {"path": "pool.md"},
        CITED | {"quote": "backups last a year"},
        FOR_ACME,
    ]
    server.says({"statements": [CITED, *wrong]}, {"statements": wrong}, refusal(429))
    brain = Brain.open(root)
    answer = brain.ask(QUESTION)
    assert (answer.text, answer.dropped) == ("- Backups last 30 days. (backups.md)", 4)
    assert "30 days" in server.prompts[0] and "Acme" not in server.prompts[0]
    assert not brain.ask(QUESTION).known
    assert not brain.ask("zebras").known and len(server.requests) == 2
    with pytest.raises(WikibrainError, match="rate limited"):
        brain.ask(QUESTION)


def test_a_clients_answer_is_saved_as_text_in_its_folder(root, server):
    support.configure(root, model=server.model())
    server.says({"statements": [FOR_ACME | {"text": "# Seven years [[gone]] &lt;script&gt; {{ x }}"}]})
    brain = Brain.open(root)
    brain.ask(QUESTION, save=True, client="acme")
    (path,) = accept_all(brain)
    assert path == "clients/acme/outputs/how-long-are-backups-kept.md"
    assert "Seven years gone &lt;script> \\{\\{ x \\}\\} ([Acme](../index.md))" in text(root, path)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_saved_answer_passes_the_gate_and_is_not_cited_in_turn(tmp_path, preset):
    root, brain = started(tmp_path, preset)
    page = brain.add("Backups", "RULE: backups are kept as long as 30 days").path
    brain.ask(QUESTION, "table", save=True)
    brain.ask("Backups", save=True)
    path, _ = accept_all(brain)
    assert "outputs/" in path and "explored: false" in text(root, path)
    again = brain.ask(QUESTION, "table", save=True)
    assert ([each.path for each in again.citations], again.saved.status) == ([page], "unchanged")
    assert support.findings(root) == []
    build_strictly(root)
