"""Two branches that each write to the wiki, merged by the real git."""

import subprocess
from functools import partial

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.edit import log
from mkdocs_wikibrain.learn.upkeep.last_run import read_last_run, save_last_run
from mkdocs_wikibrain.scaffold.init import init_wiki
from tests import support
from tests.writing import text

INDEX = "development/reference/index.md"
TEXTS = {"Alpha": "Locks are taken in order.", "Beta": "Queues drain at night.", "Gamma": "Caches expire hourly."}


def git(root, *arguments, check=True):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.returncode


def commit(root):
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "-m", "change")


def start(folder, preset="agentic", is_old=False):
    init_wiki(root := folder / "wiki", preset)
    if is_old:
        (root / "docs/.gitattributes").unlink()
    git(root, "init", "-b", "main")
    return root


def add(root, title, **how):
    return Brain.open(root).add(title, TEXTS[title], **how).path


def merge(root, ours, theirs, *options, in_clone=False):
    """Whether it is clean."""
    commit(root)
    git(root, "checkout", "-b", "theirs")
    theirs()
    commit(root)
    git(root, "checkout", "main")
    ours()
    commit(root)
    if in_clone:
        git(root, "clone", source := root, root := root.with_name("clone"))
        git(root, "fetch", source, "theirs:theirs")
    return git(root, *options, "merge", "--no-edit", "theirs", check=False) == 0


def marked(root):
    found = support.snapshot(root).items()
    return [path for path, data in found if b"<<<<<<<" in data and not path.startswith((".git/", ".wikibrain/journal"))]


def work(root, monkeypatch, title, day, client=None):
    def run():
        monkeypatch.setenv("WIKIBRAIN_TODAY", day)
        add(root, title, client=client)
        Brain.open(root).maintain()
        memory = read_last_run(project := Brain.open(root)._wiki.project)
        memory.told[""] = [title]
        save_last_run(project, memory)

    return run


def check_merged(root, client=None):
    brain = Brain.open(root)
    assert marked(root) == []
    assert [each for each in brain.lint().findings if each.severity == "error" or each.rule == "orphan"] == []
    assert sum(each.operation == "add" for each in brain.log(100, client=client)) >= 2
    assert read_last_run(brain._wiki.project).told[""] == ["Alpha", "Beta"]
    for title in ("Alpha", "Beta"):
        assert len(brain._wiki.graph.inbound[brain.read(title, client=client).path]) == 1


@pytest.mark.parametrize(("preset", "client"), [("agentic", "example"), ("compiled", None), ("fractal", None)])
def test_a_new_wiki_merges_cleanly(tmp_path, monkeypatch, preset, client):
    root = start(tmp_path, preset)
    ours, theirs = (
        work(root, monkeypatch, *each, client) for each in (("Alpha", "2026-12-26"), ("Beta", "2026-12-27"))
    )
    assert merge(root, ours, theirs)
    check_merged(root, client)


def test_an_old_wiki_merges_cleanly_after_a_fix(tmp_path, monkeypatch):
    add(root := start(tmp_path, is_old=True), "Gamma")
    (root / "docs/.gitattributes").write_text("*.png binary\n")
    Brain.open(root).fix()
    assert merge(root, work(root, monkeypatch, "Alpha", "2026-12-26"), work(root, monkeypatch, "Beta", "2026-12-27"))
    check_merged(root)
    assert text(root, ".gitattributes").endswith("\n*.png binary\n")


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_fix_resolves_what_a_git_host_leaves(tmp_path, monkeypatch, style):
    root = start(tmp_path)
    support.write_files(root, {".git/info/attributes": "* merge=text\n"})
    ours, theirs = work(root, monkeypatch, "Alpha", "2026-12-26"), work(root, monkeypatch, "Beta", "2026-12-27")
    assert not merge(root, ours, theirs, "-c", f"merge.conflictStyle={style}")
    assert {f"docs/{INDEX}", "docs/log.md", ".wikibrain/upkeep.json"} <= set(marked(root))
    Brain.open(root).fix()
    check_merged(root)
    assert "last_updated: 2026-12-27\n" in text(root, INDEX)


@pytest.mark.parametrize("old", ["title: Reference", "# Reference", "Caches expire hourly."])
def test_peoples_conflicts_in_an_index_stay(tmp_path, old):
    add(root := start(tmp_path), "Gamma", summary="Caches expire hourly.")

    def edit(title):
        add(root, title)
        (root / "docs" / INDEX).write_text(text(root, INDEX).replace(old, f"{old} by {title}"))

    assert not merge(root, lambda: edit("Alpha"), lambda: edit("Beta"))
    Brain.open(root).fix()
    assert marked(root) == [f"docs/{INDEX}"]
    assert all(f"{old} by {title}" in text(root, INDEX) for title in ("Alpha", "Beta"))


def test_a_line_that_one_side_took_out_stays_out(tmp_path):
    add(root := start(tmp_path), "Gamma")
    assert merge(root, lambda: add(root, "Alpha"), lambda: Brain.open(root).deprecate("Gamma", "outdated"))
    assert ("gamma.md" in text(root, INDEX), "alpha.md" in text(root, INDEX)) == (False, True)


@pytest.mark.parametrize("both", [True, False])
def test_a_log_that_a_branch_has_rotated(tmp_path, monkeypatch, both):
    add(root := start(tmp_path), "Gamma")
    Brain.open(root).confirm("Gamma")

    def rotate(title, is_full):
        monkeypatch.setattr(log, "_FULL_BYTES", 10 if is_full else 10_000)
        add(root, title)

    assert merge(root, lambda: rotate("Alpha", both), lambda: rotate("Beta", True))
    assert sorted(each.operation for each in Brain.open(root).log()) == ["add", "add", "add", "confirm"]


def test_the_same_proposal_on_both_branches(tmp_path, monkeypatch):
    root = start(tmp_path)
    add(root, "Gamma")

    def propose(day):
        monkeypatch.setenv("WIKIBRAIN_TODAY", day)
        add(root, "Alpha", agent="backend")

    assert merge(root, lambda: propose("2026-12-26"), lambda: propose("2026-12-27"))
    assert len(Brain.open(root).proposals()) == 1


@pytest.mark.parametrize("preset", ["agentic", "compiled", "fractal", "open"])
def test_a_fresh_clone_merges_cleanly(tmp_path, monkeypatch, preset):
    root = start(tmp_path, preset)
    ours, theirs = work(root, monkeypatch, "Alpha", "2026-12-26"), work(root, monkeypatch, "Beta", "2026-12-27")
    assert merge(root, ours, theirs, in_clone=True)
    check_merged(tmp_path / "clone")


def test_a_fresh_clone_merges_new_folders(tmp_path):
    root = start(tmp_path)
    ours, theirs = (
        lambda: add(root, "Alpha", path="development/a b/"),
        lambda: add(root, "Beta", category="pattern"),
    )
    assert merge(root, ours, theirs, in_clone=True)
    assert support.findings(tmp_path / "clone", "orphan") == []


def test_rules_in_an_index_conflict_in_a_fresh_clone(tmp_path):
    add(root := start(tmp_path), "Gamma")
    Brain.open(root).update(INDEX, "RULE: wait 1 s", append=True)
    ours, theirs = (partial(Brain.open(root).update, INDEX, new, replace="1 s") for new in ("2 s", "3 s"))
    assert not merge(root, ours, theirs, in_clone=True)


def test_a_line_that_a_fresh_clone_keeps_twice_is_reported(tmp_path):
    add(root := start(tmp_path), "Gamma")
    assert merge(root, lambda: add(root, "Alpha"), lambda: Brain.open(root).update("Gamma", "Daily."), in_clone=True)
    assert len(support.findings(tmp_path / "clone", "outdated-summary")) == 1
