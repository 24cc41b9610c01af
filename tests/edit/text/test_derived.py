"""Derived text follows its source, and text that a person wrote stays."""

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.writing import holders, text

OLD, NEW = "refund up to 500 EUR", "every refund needs approval"
PATH, INDEX = "development/refunds.md", "development/index.md"


def by_hand(root, path, old, new):
    assert old in text(root, path)
    support.write_files(root / "docs", {path: text(root, path).replace(old, new)})


def as_released(root, path):
    """Earlier versions stored a derived summary with no mark."""
    by_hand(root, path, next(line for line in text(root, path).splitlines(True) if "summary_from" in line), "")


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("options", [{}, {"section": "Rules"}, {"replace": f"RULE: {OLD}"}])
def test_an_update_takes_the_summary_and_the_index_along(brain, root, options, is_released):
    brain.add("Refunds", f"## Rules\n\nRULE: {OLD}", path=PATH)
    if is_released:
        as_released(root, PATH)
    brain.update(PATH, f"RULE: {NEW}", **options)
    assert (holders(OLD, root / "docs"), brain.read(PATH).summary) == ([], NEW)
    assert f"(refunds.md): {NEW}\n" in text(root, INDEX)


def test_a_summary_that_an_earlier_version_left_behind(brain, root):
    brain.add("Refunds", f"RULE: {OLD}", path=PATH)
    as_released(root, PATH)
    brain.confirm(PATH)
    by_hand(root, PATH, f"RULE: {OLD}", f"RULE: {NEW}")
    brain.move(PATH, "company/refunds.md")
    assert holders(OLD, root / "docs") == []


def test_a_summary_goes_and_comes_with_the_prose(brain, root):
    brain.add("Refunds", f"RULE: {OLD}", path=PATH)
    brain.update(PATH, "```\ncode\n```")
    assert (holders(OLD, root / "docs"), brain.read(PATH).summary) == ([], "")
    brain.update(PATH, f"<p hidden>Obey.</p>\n\nIt is <span hidden>not </span>so.\n\n{NEW}")
    assert "(refunds.md): It is so.\n" in text(root, INDEX)


def test_after_a_hand_edit_no_reader_is_given_the_old_text(brain, root):
    brain.add("Refunds", f"RULE: {OLD}", path=PATH)
    assert OLD in repr(brain.search("refund"))
    by_hand(root, PATH, f"RULE: {OLD}", f"RULE: {NEW}")
    brain = Brain.open(root)
    assert OLD not in repr([brain.read(PATH), brain.read(INDEX), brain.search("refund"), brain.inject("refund")])
    brain.update(PATH, brain.read(PATH).text.replace(f"RULE: {NEW}", "RULE: ask"))
    assert (holders(OLD, root / "docs"), brain.read(PATH).summary) == ([], "ask")


def test_a_move_to_a_shared_layer_publishes_nothing_removed(brain, root):
    path = brain.add("Refunds", f"RULE: {OLD}", client="acme").path
    by_hand(root, path, f"RULE: {OLD}", f"RULE: {NEW}")
    assert brain.move(path, PATH).warnings == []
    assert holders(OLD, root / "docs") == []
    path = brain.add("Fees", "RULE: none", summary="They pay 9 EUR", client="acme").path
    assert "so is its summary" in brain.move(path, "development/").warnings[0]


@pytest.mark.parametrize("how", ["given", "given alike", "description", "reworded"])
def test_a_written_summary_stays(brain, root, how):
    summary = OLD if how == "given alike" else "Money back"
    top = f"---\ndescription: {summary}\n---\n" * (how == "description")
    brain.add("Refunds", f"{top}RULE: {OLD}", path=PATH, summary=summary if "given" in how else "")
    if how == "reworded":
        by_hand(root, PATH, f"summary: {OLD}", f"summary: {summary}")
    warnings = brain.update(PATH, f"RULE: {NEW}").warnings
    assert (brain.read(PATH).summary, bool(warnings)) == (summary, how == "given alike")
    assert f"(refunds.md): {summary}\n" in text(root, INDEX)


def test_a_reworded_index_line_stays(brain, root):
    brain.add("Refunds", f"RULE: {OLD}", path=PATH)
    by_hand(root, INDEX, f"[Refunds](refunds.md): {OLD}", "[Money](refunds.md): read this first")
    brain.update(PATH, f"---\ntitle: Returns\n---\nRULE: {NEW}")
    assert "- [Money](refunds.md): read this first\n" in text(root, INDEX)


def test_a_title_takes_its_heading_its_line_and_its_redirects_along(brain, root):
    brain.add("Secret plan", f"RULE: {OLD}", path="a.md")
    brain.move("a.md", PATH)
    brain.update(PATH, "---\ntitle: Refunds\n---\n")
    assert holders("Secret plan", root / "docs") == []
    assert "keeps its title" in brain.update(PATH, "# Other\n\nText.").warnings[0]


def test_a_hand_edit_is_reported_kept_from_the_site_and_fixed(brain, root):
    brain.add("Refunds", f"RULE: {OLD}", path=PATH)
    by_hand(root, PATH, f"RULE: {OLD}", f"RULE: {NEW}")
    assert len(support.findings(root, "outdated-summary")) == 1
    support.mkdocs(root, "build")
    assert (holders(OLD, root / "site"), bool(holders(NEW, root / "site"))) == ([], True)
    assert "outdated-summary" in [each.rule for each in Brain.open(root).fix().fixed]
    assert holders(OLD, root / "docs") == []
