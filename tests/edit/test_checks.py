"""The write check looks only at what a change can reach, and finds what a lint of the whole wiki would."""

import random
from collections import Counter

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.edit.actor import actor_of
from mkdocs_wikibrain.edit.changeset import Changeset
from mkdocs_wikibrain.edit.checks import find_new_findings
from mkdocs_wikibrain.edit.operations.duplicates import find_titled
from mkdocs_wikibrain.lint.run import run_rules
from mkdocs_wikibrain.wiki.links import link_cache
from tests import support
from tests.wiki.links.test_link_cache import FOLDERS, STEMS, random_page

PATHS = [f"{folder}{stem}.md" for folder in [*FOLDERS, "company/", "clients/y/"] for stem in STEMS]
SETTINGS = [
    {"preset": "compiled"},
    {"preset": "agentic"},
    {"preset": "open", "rules": {"ambiguous-link": "error", "duplicate-page": "warning"}},
    {"preset": "open", "rules": dict.fromkeys(["orphan", "broken-anchor", "retired-link", "duplicate-page"], "error")},
]
LONG = " ".join(f"word{number}" for number in range(40))
EXTRAS = ["SUPERSEDES: [[a]]", "DEPENDS_ON: [[b]]", LONG, f"{LONG} more", '--8<-- "docs/clients/y/a.md"', *[""] * 9]


def make_page(rng):
    return f"{random_page(rng)}\n{rng.choice(EXTRAS)}\n"


def lint_whole(root, monkeypatch, cache):
    with monkeypatch.context() as patch:
        patch.setenv("WIKIBRAIN_CACHE", str(cache))
        return run_rules(Brain.open(root)._wiki, levels=("error", "warning"))


@pytest.mark.parametrize("seed", range(8))
def test_the_new_findings_are_those_of_two_whole_lints(seed, make_wiki, monkeypatch, tmp_path):
    rng = random.Random(seed)
    monkeypatch.setattr(link_cache, "_WORTH_SAVING", 1 + 5 * (seed // 4 % 2))
    root = make_wiki({path: make_page(rng) for path in rng.sample(PATHS[:-8], 25)}, **SETTINGS[seed % 4])
    old = lint_whole(root, monkeypatch, tmp_path / "first")
    for step in range(10):
        wiki = Brain.open(root)._wiki
        changes = Changeset(wiki, actor_of(wiki), lambda text, client: [])
        for path in rng.sample(rng.choice([PATHS, list(wiki.files)]), rng.choice([1, 1, 2])):
            changes.put_data(path, None if path in wiki.files and rng.random() < 0.3 else make_page(rng).encode())
        found = find_new_findings(changes, changes.actor)
        for path, data in changes.files.items():
            (root / "docs" / path).unlink() if data is None else support.write_files(root / "docs", {path: data})
        new, expected = lint_whole(root, monkeypatch, tmp_path / f"step-{step}"), []
        known = Counter((each.path, each.rule, about) for each, about in old)
        for each, about in sorted(new, key=lambda pair: pair[0].severity):
            known[each.path, each.rule, about] -= 1
            if known[each.path, each.rule, about] < 0 and (each.severity == "error" or each.path in changes.files):
                expected.append(each)
        assert found == expected
        old = new


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("Dying pools", "Pool dies"),
        ("C++ style", "style, C++"),
        ("Cafe menu", "MENU: café"),
        ("a b", "A_B"),
        ("?", "?"),
    ],
)
def test_a_title_is_found_in_any_spelling_and_order(make_wiki, title, other):
    pages = {"a.md": f"# {other}\n", "b.md": f'---\naliases: ["{other}"]\n---\n', "c.md": "# Pool style menu\n"}
    assert find_titled(Brain.open(make_wiki(pages))._wiki, title) == ["a.md", "b.md"]
