"""Whatever was edited, a hook with caches answers as one without."""

import os
import random

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.wiki.loading import early_scan, page_cache
from tests import support
from tests.hosts.calls import context

PATHS = ["a.md", "b.md", "notes/c.md", "archive/d.md", "clients/acme/b.md", "clients/acme/e.md"]
TOPS = ["", "", "", "status: draft", "status: deprecated", "aliases: [plan]", "supersedes: a", "title: Plan"]
LINES = ["![[a]]", "![[b]]", "![[c]]", "See [[plan]].", "See [[b]] and [[e]].", "It sleeps."]


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits(make_wiki, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(early_scan, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(page_cache, "MAX_RECENT", 3)
    chance, tops = random.Random(seed), dict.fromkeys(PATHS, "")

    def make_page(path):
        lines = f"The tapir eats {chance.choice(['figs', 'leaves'])} {chance.randrange(999)}.", *chance.sample(LINES, 2)
        return f"---\nowner: me\n{tops[path]}\n---\n" + "\n\n".join(lines) + "\n"

    def answer(session):
        return context(root, "UserPromptSubmit", prompt="what does the tapir eat, figs?", session_id=session)

    root, answers = make_wiki({path: make_page(path) for path in PATHS}, preset="open"), []
    for step in range(16):
        path, luck = chance.choice(PATHS), chance.random()
        tops[path] = chance.choice(TOPS) if luck < 0.3 else tops[path]
        support.write_files(root / "docs", {path: make_page(path)})
        if luck > 0.85:
            os.remove(root / "docs" / path)
        answers.append(answer(f"cached {step}"))
        bundle = Brain.open(root).inject("tapir figs") if step % 4 == 3 else None
        with monkeypatch.context() as patch:
            patch.setenv("WIKIBRAIN_CACHE", str(tmp_path / f"empty-{step}"))
            fresh = Brain.open(root).inject("tapir figs")
            assert (answers[-1], bundle or fresh) == (answer(f"fresh {step}"), fresh)
    assert len(set(answers)) > 2
