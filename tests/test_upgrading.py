"""A wiki that passed an older version's strict build still passes, and an older reader can read a new site."""

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.safety.conflicts import find_conflicts
from mkdocs_wikibrain.state.mirror import MIRROR_NAME, unpack_mirror


def severities(make_wiki, frontmatter, body="", **options):
    root = make_wiki({"index.md": f"---\n{frontmatter}\n---\n# Home\n\n{body}"}, preset="open", **options)
    rules = ("invalid-trigger", "always-on-too-large")
    return {each.severity for each in Brain.open(root).lint().findings if each.rule in rules}


@pytest.mark.parametrize(
    ("frontmatter", "severity"),
    [
        ("when: after every deploy", "info"),
        ("when: [spring, autumn]", "info"),
        ("when: {start: 2026-01-01, end: 2026-02-01}", "info"),
        ("paths: [../shared/a.md, ~/.config/app]", "info"),
        ("apply_to: [{team: sales}]", "info"),
        ("always_apply: sometimes", "info"),
        ("when: always", "warning"),
        ("when: migrations/**", "warning"),
        ("when: {file: a.sql}", "warning"),
        ("when: {files: [../a]}", "warning"),
        ("globs: '*.{ts'", "warning"),
    ],
)
def test_only_what_is_meant_as_a_trigger_warns(make_wiki, frontmatter, severity):
    assert severities(make_wiki, frontmatter) == {severity}


def test_a_field_warns_whatever_the_frontmatter_means(make_wiki):
    assert severities(make_wiki, "when: Tuesday", "WHEN_FILE: ../a\n") == {"info", "warning"}


def test_a_severity_in_the_settings_holds_for_doubtful_findings(make_wiki):
    assert severities(make_wiki, "when: Tuesday", rules={"invalid-trigger": "error"}) == {"error"}


@pytest.mark.parametrize(
    ("frontmatter", "severity"), [("alwaysApply: true", "info"), ("when: {always: on}", "warning")]
)
def test_another_tools_large_rule_file_does_not_warn(make_wiki, frontmatter, severity):
    assert severities(make_wiki, frontmatter, "Be brief. " * 10, budget=10) == {severity}


def test_a_guide_may_show_the_conflict_markers_one_by_one():
    markers = ("<<<<<<< HEAD", "=======", ">>>>>>> main")
    assert find_conflicts("".join(f"Then comes:\n\n```\n{marker}\n```\n\n" for marker in markers)) == []


def test_a_guide_may_show_a_whole_conflict_in_html():
    conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"
    assert find_conflicts(f"<pre>\n{conflict}</pre>\n") == []
    assert len(find_conflicts(f"<pre>\na\n</pre>\n\n{conflict}\n<pre>\nb\n</pre>\n")) == 1


def test_a_mirror_has_no_path_setting_that_an_older_reader_refuses(make_wiki, tmp_path):
    root = make_wiki({"index.md": "# Home\n"}, preset="open", paths={"*.md": {"stale_after_days": 7}})
    Brain.open(root).write_manifest(tmp_path / "out")
    mirror = unpack_mirror((tmp_path / "out" / MIRROR_NAME).read_bytes())
    assert mirror.settings["paths"] == {"*.md": {"stale_after_days": 7}}
