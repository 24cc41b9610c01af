import os
import subprocess

import pytest

from mkdocs_wikibrain import Brain
from tests.support import findings, write_files


def git(root, *arguments, day="2026-12-20"):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    dates = {"GIT_AUTHOR_DATE": f"{day}T12:00:00Z", "GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}
    subprocess.run(["git", *identity, *arguments], cwd=root, env=os.environ | dates, check=True, capture_output=True)


def commit(root, files, day="2026-12-20"):
    write_files(root / "docs", files)
    git(root, "add", ".")
    git(root, "commit", "-m", "Change", day=day)


def paths(root, rule):
    return [path for _, path, _ in findings(root, rule)]


@pytest.fixture
def repository(make_wiki):
    root = make_wiki({}, preset="open")
    git(root, "init")
    commit(root, {"old.md": "", "x/备 份.md": "", "dated.md": "UPDATED: 2026-12-01\n", "new.md": ""}, "2025-01-01")
    commit(root, {"new.md": "Changed\n"})
    return root


def test_a_page_with_no_date_takes_its_last_commits(repository):
    write_files(repository / "docs", {"untracked.md": ""})
    os.utime(repository / "docs/untracked.md", (1, 1))
    assert paths(repository, "stale") == ["old.md", "x/备 份.md"]
    assert paths(repository, "undated") == ["untracked.md"]


def test_a_new_commit_is_seen(repository):
    brain = Brain.open(repository)
    write_files(repository / "docs", {"old.md": "Changed\n"})
    brain.refresh()
    assert "stale" in [each.rule for each in brain.lint(["old.md"]).findings]
    commit(repository, {})
    brain.refresh()
    assert "stale" not in [each.rule for each in brain.lint(["old.md"]).findings]


def test_a_shallow_clones_dates_do_not_count(repository, tmp_path):
    git(tmp_path, "clone", "--depth=1", repository.as_uri(), "shallow")
    assert paths(tmp_path / "shallow", "undated") == ["new.md", "old.md", "x/备 份.md"]


def test_dates_are_the_same_inside_a_git_hook(repository, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(repository / ".git"))
    assert paths(repository, "stale") == ["old.md", "x/备 份.md"]


def test_a_repository_with_no_commit_has_no_dates(make_wiki):
    root = make_wiki({"a.md": ""}, preset="open")
    git(root, "init")
    assert paths(root, "undated") == ["a.md"]
