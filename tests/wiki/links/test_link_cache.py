"""Whatever changes in a wiki, a lint with the caches gives what one without them does."""

import random

import pytest
import yaml

from mkdocs_wikibrain import Brain, RefusedError
from mkdocs_wikibrain.wiki.links import link_cache
from mkdocs_wikibrain.wiki.text import phrases
from tests import support

FOLDERS = ["", "a/", "b/", "a/b/", "clients/x/", "archive/", "raw/"]
STEMS = ["a", "b", "index", "README", "c-d", "C D", "é", "e\u0301"]
TITLES = ["A", "b", "C D", "C# style", "a/b", "Other thing", "?", "a.md", "A html"]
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


I18N = {"i18n": {"languages": [{"locale": "en", "default": True, "name": "E"}, {"locale": "fr", "name": "F"}]}}
POST = "---\ndate: {}-01-02\n---\n# Hello\n"
BLOG = {"index.md": "[p](blog/2020/01/02/hello/)\n", "blog/index.md": "", "blog/posts/p.md": POST.format(2020)}


def write_site(root, pages, plugin):
    support.write_files(root / "docs", pages)
    config = {"site_name": "Test", "plugins": [plugin, {"wikibrain": {"preset": "open"}}]}
    (root / "mkdocs.yml").write_text(yaml.safe_dump(config))


@pytest.mark.parametrize(
    ("plugin", "pages", "change", "rule"),
    [
        ("search", {"index.md": "[[claude-md]]\n", "a.md": "# CLAUDE.md"}, {"b.md": "# CLAUDE.md"}, "ambiguous-link"),
        ("search", {"index.md": "[[base.html]]\n", "a.md": "# Base HTML"}, {"b.md": "# Base HTML"}, "ambiguous-link"),
        (I18N, {"index.fr.md": "[b](b.md#setup)\n", "b.md": "## Setup"}, {"b.fr.md": "## Pose"}, "broken-anchor"),
        ("blog", BLOG, {"blog/posts/p.md": POST.format(2021)}, "broken-link"),
    ],
)
def test_a_change_to_another_page_breaks_a_cached_link(plugin, pages, change, rule, tmp_path, monkeypatch):
    monkeypatch.setattr(link_cache, "_WORTH_SAVING", 1)
    write_site(tmp_path, pages, plugin)
    assert not support.findings(tmp_path, rule)
    support.write_files(tmp_path / "docs", change)
    assert support.findings(tmp_path, rule) == [(rule, next(iter(pages)), 1)]


def test_a_write_that_changes_a_linked_posts_address_is_refused(tmp_path):
    write_site(tmp_path, BLOG, "blog")
    with pytest.raises(RefusedError, match="blog/2020/01/02/hello"):
        Brain.open(tmp_path).update("blog/posts/p.md", POST.format(2021))
