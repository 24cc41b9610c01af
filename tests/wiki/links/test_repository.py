"""Links from a page to the repository around the docs folder."""

import subprocess

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.links.repository import Repository
from tests.support import findings, mkdocs, write_files, write_wiki

CODE = {"src/app.py": "x = 1\n", "src/a b.png": "", "CONTRIBUTING.md": "# C\n", "clients/python/sdk.py": ""}


def git(root, *arguments):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments], cwd=root, check=True)


def repository(root, pages, config=""):
    write_wiki(root, {"index.md": "# Home\n", **pages}, config=config, preset="open", rules={"orphan": "off"})
    write_files(root, CODE)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(root, *command)
    return root


@pytest.mark.parametrize("repo_url", ["https://github.com/o/r", ""])
def test_a_strict_build_links_to_the_repository(tmp_path, repo_url):
    page = (
        "# A\n\n[a](../src/app.py#L1-L3) [b](../src/) [c][d] ![e](<../src/a b.png>) [[../CONTRIBUTING.md]]\n"
        '<a href="../clients/python/sdk.py">f</a>\n\n[d]: ../CONTRIBUTING.md#c\n'
    )
    root = repository(tmp_path, {"a.md": page}, f"repo_url: {repo_url}\n" * bool(repo_url))
    done = mkdocs(root, "build", "--strict")
    assert done.returncode == 0, done.stderr
    html, served = ((root / "site" / name).read_text() for name in ("a/index.html", "a.md"))
    routes = ["blob/HEAD/src/app.py#L1-L3", "tree/HEAD/src", "blob/HEAD/CONTRIBUTING.md#c", "raw/HEAD/src/a%20b.png"]
    for route in [*routes, "blob/HEAD/clients/python/sdk.py"] if repo_url else ():
        assert f'"{repo_url}/{route}"' in html
        assert f"{repo_url}/{route}" in served
    assert "../src" not in html
    assert ("(../src/app.py#L1-L3)" in served) == (not repo_url)


@pytest.mark.parametrize(
    ("config", "address"),
    [
        ("repo_url: https://gitlab.example.com/g/r.git", "https://gitlab.example.com/g/r/-/blob/HEAD/src/app.py#L1-3"),
        ("repo_url: https://u:p@bitbucket.org/o/r/", "https://bitbucket.org/o/r/src/HEAD/src/app.py#lines-1:3"),
        ("repo_url: https://x.org/r\nedit_uri: edit/v/2/docs/", "https://x.org/r/blob/v/2/src/app.py#L1-L3"),
    ],
)
def test_each_host_has_its_routes(tmp_path, config, address):
    project = find_project(write_wiki(tmp_path, {}, config=config))
    assert Repository(project).web_address("../src/app.py", "L1-L3") == address


def test_only_a_way_to_another_client_is_a_leak(tmp_path):
    targets = ["src/app.py", "clients/python/sdk.py", "docs/clients/acme/index.md", "docs/clients/globex/index.md"]
    targets += ["alias/index.md", "site/clients/globex/", "src/App.py", "src/never.py", ".git/config", "../.."]
    pages = {"clients/acme/index.md": "".join(f"[x](../../../{each})\n" for each in targets)}
    root = repository(tmp_path, {**pages, "clients/globex/index.md": "# Globex\n"})
    (root / "alias").symlink_to("docs/clients/globex")
    assert [line for _, _, line in findings(root, "client-leak")] == [4, 5, 6]
    assert [line for _, _, line in findings(root, "broken-link")] == [7, 8, 9, 10]


def test_a_file_that_has_gone_is_no_broken_link(tmp_path):
    root = repository(tmp_path / "a", {"a.md": "[a](../src/app.py) [b](../src/)\n[c](../src/never.py)\n"})
    for command in (["rm", "-rq", "src"], ["commit", "-qm", "Remove"]):
        git(root, *command)
        assert findings(root, "broken-link") == [("broken-link", "a.md", 2)]
    git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    assert findings(tmp_path / "shallow", "broken-link") == []


def test_move_and_fix_keep_the_links(tmp_path):
    root = repository(tmp_path, {"a.md": "# A\n\n[a](../src/app.py#L1) [b](../src/) [[../CONTRIBUTING.md]]\n"})
    brain = Brain.open(root)
    brain.move("a.md", "x/b.md")
    brain.fix(unsafe=True)
    assert "[a](../../src/app.py#L1) [b](../../src/) [[../../CONTRIBUTING.md]]" in (root / "docs/x/b.md").read_text()


def test_a_missing_versions_file_is_one_info_line(tmp_path):
    options = {"versions_from": ["../app/package.json"], "rules": {"outdated-version": "error"}}
    root = write_wiki(tmp_path, {"index.md": "# Home\n\n[a](a.md)\n", "a.md": "# A\n"}, preset="open", **options)
    report = Brain.open(root).lint()
    assert [each.severity for each in report.findings if "package.json" in each.message] == ["info"]
    assert not report.failed


def test_a_link_to_a_removed_file_is_missing_code_and_fails_no_build(tmp_path):
    root = repository(tmp_path, {"a.md": "# A\n\n[a](../src/app.py#L1)\n"}, "repo_url: https://github.com/o/r\n")
    git(root, "rm", "-q", "src/app.py")
    git(root, "commit", "-qm", "Remove")
    assert findings(root, "missing-code") == [("missing-code", "a.md", 3)]
    done = mkdocs(root, "build", "--strict")
    assert done.returncode == 0, done.stderr
