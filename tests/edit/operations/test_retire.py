"""move, deprecate, delete, supersede and purge."""

import os
from pathlib import Path

import pytest

from mkdocs_wikibrain import Brain, ConflictError, NotFoundError, WikibrainError
from mkdocs_wikibrain.edit.formatting import result_lines
from mkdocs_wikibrain.scaffold.init import init_wiki
from tests import support
from tests.writing import files, holders, text

LINKS = """\
---
related: ["[[a]]", a.md]
---
# Home

[1](a.md#top "Title") [[a#Top|2]] [[Alpha]] [3][ref] <a href="a.md">4</a> `[[a]]` [[b]]

[ref]: a.md
"""


@pytest.fixture
def linked(make_wiki):
    pages = {"index.md": LINKS, "a.md": "# Alpha\n\n## Top\n\n[b](b.md) ![c](c.png)\n", "b.md": "# Beta\n", "c.png": ""}
    return make_wiki(pages, preset="open")


def test_move_rewrites_links_in_their_own_style(linked):
    brain = Brain.open(linked)
    brain.move("a", "deep/my page")
    assert text(linked, "index.md").startswith(
        LINKS.replace("[[a]]", "[[my page]]", 1)
        .replace("[[a#", "[[my page#")
        .replace(", a.md", ", deep/my page.md")
        .replace("a.md", "deep/my%20page.md")
    )
    assert "[b](../b.md) ![c](../c.png)" in text(linked, "deep/my page.md")
    assert (brain.read("a.md").path, support.findings(linked)) == ("deep/my page.md", [])
    brain.move("a", "a.md")
    assert (brain.read("deep/my page.md").path, support.findings(linked)) == ("a.md", [])


@pytest.mark.parametrize("to", ["a/index.md", "a/inner.md"])
def test_a_move_into_a_folder_of_the_same_name(linked, to):
    Brain.open(linked).move("a.md", to)
    assert support.findings(linked) == []


def test_a_move_overwrites_nothing(brain):
    for to in ("development/queue.md", "development/Queue.md", "development/pool.md"):
        with pytest.raises(ConflictError):
            brain.move("pool", to)
    with pytest.raises(WikibrainError, match="home page"):
        brain.move("index.md", "home.md")


def test_a_new_page_does_not_capture_links(make_wiki):
    root = make_wiki({"index.md": "# Home\n\n[[setup]]\n", "a/setup.md": "# One\n"}, preset="open")
    Brain.open(root).add("Two", "Text.", path="setup.md")
    assert "[[a/setup]]" in text(root, "index.md")


def test_accepted_findings_go_with_a_page(make_wiki):
    pages = {"index.md": "# Home\n\n[a](a.md#no)\n", "a.md": "# A\n\n[x](gone.md)\n"}
    brain = Brain.open(root := make_wiki(pages, preset="open", rules={"broken-anchor": "error"}))
    brain.write_baseline()
    for write in (lambda: brain.move("a", "deep/a.md"), lambda: brain.delete("a"), brain.undo, brain.undo):
        write()
        assert support.findings(root) == []


def test_deprecate_and_delete_archive(brain, root):
    assert brain.deprecate("pool", "no database").path == "archive/development/pool.md"
    assert "status: deprecated\n" in text(root, "archive/development/pool.md")
    assert brain.read("development/pool.md").path == "archive/development/pool.md"
    assert "pool" not in text(root, "development/index.md")
    assert "(../archive/development/pool.md#size) (retired)" in text(root, "development/queue.md")
    assert brain.delete("shop").path == "clients/acme/archive/shop.md"
    assert (brain.search("Timeout"), support.findings(root)) == ([], [])
    with pytest.raises(WikibrainError, match="give a reason"):
        brain.deprecate("queue", " ")


def test_a_name_that_the_archive_has_is_numbered(brain):
    brain.delete("pool")
    brain.add("Pool", "Again.", path="development/pool-b.md")
    brain.delete("development/pool-b.md")
    brain.add("Mine", "Text.", path="archive/development/queue.md")
    assert brain.delete("development/queue.md").path == "archive/development/queue-2.md"


def test_supersede(brain, root):
    brain.add("Old", "Use five.", path="notes/old.md")
    brain.update("rules", "See [Old](../notes/old.md).", append=True)
    brain.supersede("old", "pool", "too few")
    for line in ("status: superseded", 'superseded_by: "[[development/pool]]"', f"retired_on: {support.TODAY}"):
        assert f"\n{line}\n" in text(root, "notes/old.md")
    assert 'supersedes: ["[[notes/old]]"]' in text(root, "development/pool.md")
    assert "See [Pool](../development/pool.md)." in text(root, "company/rules.md")
    assert "five" not in text(root, "notes/index.md")
    assert (brain.search("Old")[0].path, support.findings(root)) == ("development/pool.md", [])
    for old, new in (("pool", "pool"), ("pool", "old"), ("old", "queue"), ("pool", "shop")):
        with pytest.raises(WikibrainError, match=r"itself|own status|already|may not see"):
            brain.supersede(old, new, "why")


def test_a_label_that_was_the_old_title_becomes_the_new_one(make_wiki):
    links = "[[old|Old]], [[old|the way]]\n\n| A |\n|---|\n| [[old\\|Old]] |\n"
    root = make_wiki({"index.md": "[[a]]", "a.md": links, "old.md": "# Old\n", "new.md": "# New [2]\n"}, preset="open")
    Brain.open(root).supersede("old", "new", "why")
    assert text(root, "a.md") == links.replace("[[old", "[[new").replace("Old", "New 2")


@pytest.mark.parametrize(("to", "cause"), [("", "new path is empty"), ("development/queue.md/x", "is a file, not a")])
def test_a_move_to_no_place(brain, to, cause):
    with pytest.raises(WikibrainError, match=cause):
        brain.move("pool", to, dry_run=True)


def test_the_result_names_the_page_and_what_became_of_it(brain):
    brain.move("queue", "jobs/queue")
    assert next(result_lines(brain.undo())).startswith("written: development/queue.md ")
    assert next(result_lines(brain.delete("queue", purge=True))).startswith("removed: development/queue.md ")


def test_a_withheld_link_in_a_title_is_not_copied_as_text(make_wiki):
    pages = {"index.md": "[[a]] [Old](old.md)", "a.md": "# After [[zebra]]\n", "old.md": "# Old\n"}
    root = make_wiki(pages | {"clients/acme/zebra.md": "# Plan\n"}, preset="open")
    brain = Brain.open(root)
    brain.move("a", "notes/b")
    brain.supersede("old", "notes/b", "why")
    assert sorted(holders("zebra", root / "docs")) == ["notes/b.md"]


def test_purge_leaves_no_copy(brain, root):
    cache = Path(os.environ["WIKIBRAIN_CACHE"])
    brain.add("Zebra plans", "Zebra one.", path="development/pool/plans.md")
    brain.update("plans", "Zebra two.")
    accepted, rejected, _ = (brain.update("plans", f"Zebra {n}.", agent="careful").proposal for n in "345")
    brain.add_or_merge(
        [{"title": "Kept", "content": "Yak."}, {"title": "Zebra plans", "content": "6"}], agent="careful"
    )
    brain.reject(rejected)
    brain.accept(accepted)
    brain.move("plans", "development/later.md")
    assert brain.search("Zebra")
    brain.delete("later")
    assert holders("Zebra", cache)
    brain.delete("later", purge=True)
    assert brain.search("Zebra") == []
    assert holders("ebra", root, cache) == []
    assert [each.targets for each in brain.proposals()] == [("kept.md",)]
    assert support.findings(root) == []
    with pytest.raises(ConflictError, match="cannot be undone"):
        brain.undo()


def test_purge_reaches_a_page_that_is_gone_or_only_proposed(brain, root):
    brain.add("Gone", "Zebra.")
    brain.undo()
    brain.reject(brain.add("Never", "Zebra.", agent="careful").proposal)
    for path in ("gone.md", "never.md"):
        brain.delete(path, purge=True)
    assert holders("Zebra", root) == []
    with pytest.raises(NotFoundError):
        brain.delete("other.md", purge=True)


def test_purge_takes_out_every_kind_of_link(linked):
    Brain.open(linked).delete("a", purge=True)
    assert support.findings(linked) == []
    assert "\n1 2 Alpha 3 " in text(linked, "index.md")


def test_a_page_in_the_nav_does_not_vanish(make_wiki):
    brain = Brain.open(make_wiki({"index.md": "# Home\n", "a.md": "# A\n"}, preset="open", config="nav: [a.md]\n"))
    for write in (lambda: brain.delete("a", purge=True), lambda: brain.move("a", "a/index.md")):
        with pytest.raises(ConflictError, match="`nav`"):
            write()


@pytest.fixture
def tree(tmp_path):
    init_wiki(tmp_path / "tree", "fractal")
    return tmp_path / "tree"


@pytest.mark.parametrize(
    ("write", "folder"),
    [
        (lambda brain: brain.move("practice", "systems/"), "systems/practice"),
        (lambda brain: brain.move("practice", "craft"), "craft"),
        (lambda brain: brain.deprecate("practice", "done"), "archive/practice"),
    ],
)
def test_a_node_takes_its_subtree_and_records_along(tree, write, folder):
    before, brain = files(tree), Brain.open(tree)
    write(brain)
    assert sorted(path for path in files(tree) if path.startswith("practice/")) == [
        "practice/INDEX.md",
        "practice/reviews/INDEX.md",
    ]
    assert brain.read("practice/reviews/INDEX.md").path == f"{folder}/reviews/INDEX.md"
    assert files(tree)[f"{folder}/reviews/SOURCES.md"] == before["practice/reviews/SOURCES.md"]
    assert text(tree, f"{folder}/SOURCES.md").count("\n- ") == 2
    assert support.findings(tree) == []
    brain.undo()
    after = files(tree)
    record = after.pop("practice/SOURCES.md").decode().splitlines()
    assert ([line.split(" | ")[1] for line in record[2::2]], len(record)) == (["init", "undo"], 5)
    assert after == {path: data for path, data in before.items() if path != "practice/SOURCES.md"}


def test_a_node_and_its_record_come_and_go_together(tree):
    before, brain = files(tree), Brain.open(tree)
    brain.add("Queue", "Jobs.", path="systems/")
    brain.update("queue", "Rows.")
    assert text(tree, "systems/queue/SOURCES.md").count("\n- ") == 2
    brain.undo()
    brain.undo()
    assert files(tree) == before
    for to in ("practice/reviews/inner", "flat.md"):
        with pytest.raises(WikibrainError, match="takes its folder along"):
            brain.move("practice", to)
