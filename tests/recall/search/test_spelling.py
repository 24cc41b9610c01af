import pytest

from mkdocs_wikibrain import Brain
from tests import entry_points, support

# A name, and a near miss that a page repeats and has as its title.
CASES = [
    ("FAST_PATH", "fast path"),
    ("SLOW_LANE", "slow_lane"),
    ("MAX_SIZE", "MAX_SIZE_BYTES"),
    ("user_id", "user_ids"),
    ("IS_ON", "is on"),
    ("not_found", "found"),
    ("app.config", "config app"),
    ("os.path.join", "join os path"),
    ("std::vec", "std vec"),
    ("--dry-run", "dry run"),
    ("--no-verify", "verify"),
    ("--force", "--force-with-lease"),
    ("-rf", "rf"),
    ("lib/cache", "cache/lib"),
    (".env", "env"),
    ("$HOME", "home"),
    ("@types/node", "node types"),
    ("__init__", "init"),
    ("4.12.7", "4.12.70"),
    ("8.9", "9.8"),
    ("billing-worker", "billing worker"),
    ("getOrders", "getOrder"),
    ("HTTPServer", "HTTP server"),
    ("HTTPS", "http"),
    ("IT", "it"),
]
FILLER = "Other matters fill most of this page. " * 20


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    pages = {"escaped.md": "# Notes\n\nSet settings.SOFT\\_LIMIT in v7.0.1.\n", "plain.md": "# Soft limit\n\n7 0 1\n"}
    for number, (name, near) in enumerate(CASES):
        pages[f"exact{number}.md"] = f"# Notes {chr(97 + number) * 3}\n\n{FILLER}\n\nWe use `{name}` here.\n"
        pages[f"near{number}.md"] = f"# `{near}`\n\n`{near}`, then `{near}`, then `{near}`.\n"
    pages |= {f"crowd{number}.md": "# Fast path\n\nThe path is fast. Fast path.\n" for number in range(60)}
    root = support.write_wiki(tmp_path_factory.mktemp("spelling"), pages, preset="open")
    with entry_points.environment(root / "cache"):
        yield Brain.open(root)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[name for name, _ in CASES])
def test_the_exact_spelling_is_first(brain, number):
    name = CASES[number][0]
    assert brain.search(name)[0].path == f"exact{number}.md"
    assert brain.search(f"what is `{name}`?")[0].path == f"exact{number}.md"


@pytest.mark.parametrize("query", ["SOFT_LIMIT", "7.0.1"])
def test_a_name_is_found_inside_a_qualified_one(brain, query):
    assert brain.search(query)[0].path == "escaped.md"


@pytest.mark.parametrize(("task", "path"), [("FAST_PATH", "exact0.md"), ("Why is IS_ON unset?", "exact4.md")])
def test_a_name_is_enough_for_a_bundle(brain, task, path):
    assert brain.inject(task).included[0].path == path


def test_plain_words_still_find_the_name_and_prefer_the_prose(brain):
    found = [hit.path for hit in brain.search("billing worker")]
    assert found[:2] == ["near20.md", "exact20.md"]
