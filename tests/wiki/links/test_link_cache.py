"""Whatever changes in a wiki, a lint with the caches gives what one without them does."""

import random

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.wiki.links import link_cache
from mkdocs_wikibrain.wiki.text import phrases
from tests import support

FOLDERS = ["", "a/", "b/", "a/b/", "clients/x/", "archive/", "raw/"]
STEMS = ["a", "b", "index", "README", "c-d", "C D", "é", "e\u0301"]
TITLES = ["A", "b", "C D", "C# style", "a/b", "Other thing", "?"]
SPELLINGS = ["[x]({}.md)", "[x](<{}.md#one>)", "[x]({})", "[x]({}/)", "[x](/{}.md)", "[x]({}.html)", "[[{}]]"]
SPELLINGS += ["[[{}#One]]", "[x](..)", "[x](./)", "[x](/)", "[x]({}/..)", "[x][r]\n\n[r]: {}.md", "![x]({}.png)"]
SPELLINGS += ["Some {} here", "[[{}]] rel:depends-on"]


def random_page(rng):
    def name():
        return rng.choice(["", "", "../", *FOLDERS]) + rng.choice(STEMS + TITLES)

    keys = [f'title: "{rng.choice(TITLES)}"', f'aliases: ["{rng.choice(TITLES)}"]', "status: deprecated"]
    keys = [each for each in keys if rng.random() < 0.3] + [f'redirect: "{name()}"'] * (rng.random() < 0.1)
    body = [rng.choice(SPELLINGS).format(name()) for _ in range(rng.randrange(3))] + ["## One"] * rng.randrange(2)
    return "\n".join(["---", *keys, "---", "", "\n\n".join(body), ""])


@pytest.mark.parametrize("seed", range(8))
def test_cached_findings_are_those_of_an_uncached_run(seed, make_wiki, monkeypatch, tmp_path):
    rng, paths = random.Random(seed), [f"{folder}{stem}.md" for folder in FOLDERS for stem in STEMS]
    for module in (link_cache, phrases):
        monkeypatch.setattr(module, "_WORTH_SAVING", 1 + 3 * (seed % 2))
    root = make_wiki({path: random_page(rng) for path in rng.sample(paths, 35)}, preset="compiled")

    def seen(cache):
        monkeypatch.setenv("WIKIBRAIN_CACHE", str(tmp_path / cache))
        brain = Brain.open(root)
        return brain.lint().findings, {path: each.to for path, each in brain._wiki.graph.summaries.items()}

    for step in range(12):
        assert seen("kept") == seen(f"new-{step}")
        for path in rng.sample(paths, 2):
            if rng.random() < 0.3:
                (root / "docs" / path).unlink(missing_ok=True)
            else:
                support.write_files(root / "docs", {path: random_page(rng)})
