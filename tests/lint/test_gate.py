"""Severities, the baseline, and `wikibrain lint` as a user runs it."""

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests.support import findings, wikibrain, wikibrain_json, write_files

OLD = "UPDATED: 2020-01-01\n"
WARNING = "[a](#gone)\n"


@pytest.mark.parametrize(
    ("text", "options", "fails"),
    [
        ("[[gone]]\n", {}, True),
        ("[[gone]]\n", {"fail_on": "never"}, False),
        ("[[gone]]\n", {"paths": {"*.md": {"rules": {"broken-link": "warning"}}}}, False),
        (WARNING, {}, False),
        (WARNING, {"fail_on": "warning"}, True),
        (OLD, {"fail_on": "warning"}, False),
        (OLD, {"rules": {"stale": "error"}}, True),
    ],
)
def test_what_fails_the_gate(make_wiki, text, options, fails):
    assert Brain.open(make_wiki({"index.md": text}, preset="open", **options)).lint().failed is fails


def test_a_baseline_survives_moved_lines_and_reports_the_new_line(make_wiki):
    old = "An old paragraph of prose.\n\nRule: old\n\nPITFALL: old\n\nSEE: [[gone]]\n"
    root = make_wiki({"index.md": old})
    assert Brain.open(root).write_baseline() > 4
    write_files(root / "docs", {"index.md": f"# Title\n\n{old}"})
    assert findings(root) == []

    write_files(root / "docs", {"index.md": old.replace("old", "new").replace("gone", "lost") + f"\n{old}"})
    lines = {"prose": 1, "field-format": 3, "incomplete-pitfall": 5, "broken-link": 7}
    assert findings(root) == [(rule, "index.md", line) for rule, line in lines.items()]


def test_a_baseline_accepts_no_more_of_a_finding_than_it_saw(make_wiki):
    root = make_wiki({"index.md": "[[gone]]\n"}, preset="open")
    Brain.open(root).write_baseline()
    write_files(root / "docs", {"index.md": "[[gone]]\n[[gone]]\n"})
    summary = Brain.open(root).lint().summary
    assert (summary.errors, summary.baselined) == (1, 1)


def test_a_damaged_baseline_is_refused(make_wiki):
    root = make_wiki({"index.md": ""})
    write_files(root, {".wikibrain/baseline.json": "<<<<<<< HEAD"})
    with pytest.raises(WikibrainError, match=r"baseline\.json is damaged"):
        Brain.open(root).lint()


def test_some_pages_are_named_by_path_file_folder_or_title(make_wiki, monkeypatch):
    root = make_wiki({"a.md": "# First\n[[gone]]\n", "x/b.md": "[[lost]]\n"}, preset="open")
    monkeypatch.chdir(root)
    brain = Brain.open()

    def paths(*names):
        return {finding.path for finding in brain.lint(names).findings}

    assert paths("a.md") == paths("docs/a.md") == paths(str(root / "docs/a.md")) == paths("First") == {"a.md"}
    assert paths("x") == paths("docs/x/") == {"x/b.md"}
    assert paths(".") == paths("docs") == paths("docs/x/..") == {"a.md", "x/b.md"}
    assert paths("mkdocs.yml") == set()
    for name in ("gone.md", "x" * 5000, "a\0"):
        with pytest.raises(WikibrainError):
            paths(name)


def test_any_page_of_a_cycle_hears_of_it(make_wiki):
    root = make_wiki({"a.md": "DEPENDS_ON: [[b]]\n", "b.md": "DEPENDS_ON: [[a]]\n"}, preset="open")
    assert Brain.open(root).lint(["b.md"]).failed
    Brain.open(root).write_baseline()
    assert not Brain.open(root).lint(["b.md"]).failed


def test_the_command_in_each_format(make_wiki, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    pages = {f"{number}/index.md": "" for number in range(7)} | {"a,b/index.md": "\n[x](50%25.md)\n"}
    root = make_wiki(pages, preset="open")

    lines = wikibrain(root, "lint", status=1).stdout.splitlines()
    assert lines[5:] == [
        'docs/a,b/index.md:2: error broken-link: "50%25.md" does not exist',
        "... and 3 more of info undated",
        "8 pages: 1 error, 0 warnings, 8 info",
    ]
    annotation = '::error file=docs/a%2Cb/index.md,line=2,title=broken-link::"50%2525.md" does not exist'
    assert annotation in wikibrain(root, "lint", "--format", "github", status=1).stdout.splitlines()
    report = wikibrain_json(root, "lint", status=1)
    assert len(report["findings"]) == 9
    assert list(report["findings"][0]) == ["rule", "severity", "path", "line", "message"]
    assert report["summary"].items() >= {"pages": 8, "errors": 1, "warnings": 0}.items()
    assert "(1 more in the baseline)" in wikibrain(root, "lint", "--write-baseline").stdout


def test_explain_needs_no_wiki(tmp_path):
    assert "Severity: warning in `agentic`, off in `compiled`" in wikibrain(tmp_path, "explain", "prose").stdout
