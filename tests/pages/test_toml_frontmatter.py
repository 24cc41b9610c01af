"""A `+++` header is read as a YAML one is, and edits keep it TOML."""

import datetime
import tomllib

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.edit.text.frontmatter import add_to_list, merge_frontmatter, remove_key, set_key
from mkdocs_wikibrain.edit.text.links import remove_link
from mkdocs_wikibrain.pages.meta.frontmatter import read_frontmatter
from mkdocs_wikibrain.pages.parse import Document, parse_page
from mkdocs_wikibrain.pages.text import splice
from tests.support import findings, mkdocs, write_wiki

PAGE = """+++
title = "Pools # and more"  # hushed
tags = ['db',
  "sql"]
last_updated = 2026-01-02
related = ["queue.md"]

[relevance]
agents = ["backend"]
+++

# Pools

Keep twenty connections.
"""
words = st.text("ab .#=[]\"'\\\n池", max_size=6)
trees = st.recursive(
    words, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3), max_leaves=6
)


@given(st.dictionaries(words, trees, max_size=4))
def test_values_agree_with_tomllib(data):
    source = tomlkit.dumps(data)
    found = read_frontmatter(f"+++\n{source}\n+++\n")
    assert {key: value.plain() for key, value in found.values.items()} == tomllib.loads(source)


@pytest.mark.parametrize("data", [PAGE.encode(), PAGE.replace("\n", "\r\n").encode("utf-8-sig")])
def test_metadata_has_its_lines(data):
    page = parse_page("a.md", data)
    assert (page.meta.title, page.meta.tags, page.meta.agents) == ("Pools # and more", ("db", "sql"), ("backend",))
    assert (page.meta.updated, page.body.meta_lines["updated"]) == (datetime.date(2026, 1, 2), 5)


@pytest.mark.parametrize("rest", ["bad = [1,\n+++\n", "bad\n+++\n", "status = 1\n+++\n", "\nNever closed.\n"])
def test_a_draft_with_a_fault_is_still_a_draft(rest):
    page = parse_page("a.md", f'+++\nstatus = "draft"\n{rest}'.encode())
    assert page.meta.status == "draft"
    assert [(each.rule, each.line) for each in page.body.faults] == [("invalid-frontmatter", 3 if "+" in rest else 1)]


@pytest.mark.parametrize(
    "line", ["a = " + "[" * 9000, "a = " + "{a=" * 9000, "a." * 9000, "[" + "a." * 21 + "a]", "#" * 70_000], ids=len
)
def test_limits(line):
    assert "past the limit" in parse_page("a.md", f"+++\n{line}\n+++\n".encode()).body.faults[0].message


@pytest.mark.parametrize("text", ["+++\nJust words.\n+++\n", "+++ b/file\n", '{\n"a": 1\n}\n', "...\na: b\n...\n"])
def test_other_text_is_no_header(text):
    assert read_frontmatter(text) == read_frontmatter("")


def test_edits_change_only_their_key():
    assert set_key(PAGE, "title", 'A "b"') == PAGE.replace("Pools # and more", 'A \\"b\\"')
    assert set_key(PAGE, "status", "draft") == PAGE.replace('.md"]\n', '.md"]\nstatus = "draft"\n')
    assert add_to_list(PAGE, "related", ["queue.md", "b.md"]) == PAGE.replace('.md"]', '.md", "b.md"]')
    assert remove_key(PAGE, "related") == PAGE.replace('related = ["queue.md"]\n', "")


def test_keys_are_copied_between_formats():
    merged = merge_frontmatter(PAGE, "---\nversion: 1.10\nowner: 2 teams\nexplored: false\n---\n")
    assert merged == PAGE.replace('.md"]\n', '.md"]\nversion = 1.10\nowner = "2 teams"\nexplored = false\n')
    merged = merge_frontmatter("---\na: b\n---\n", '+++\nday = 2026-01-02\n"x: y" = ["no"]\n+++\n')
    assert merged == '---\na: b\nday: 2026-01-02\n"x: y": ["no"]\n---\n'


def test_a_toml_page_in_lint_reading_writing_and_the_site(tmp_path):
    write_wiki(tmp_path, {"index.md": "# Home\n\n[[pools]]\n", "pools.md": PAGE}, preset="open")
    assert findings(tmp_path, "broken-link") == [("broken-link", "pools.md", 6)]
    (tmp_path / "docs/queue.md").write_text("# Queue\n")
    brain = Brain.open(tmp_path)
    assert "hidden markup (line 2)" in brain.read("pools.md").warnings[0]
    bundle = repr(brain.inject("twenty connections", agent="backend"))
    assert "Keep twenty" in bundle
    assert "+++" not in bundle + repr(brain.search("twenty"))
    brain.update("pools.md", "Keep thirty connections.")
    brain.move("queue.md", "jobs.md")
    header = tomllib.loads((tmp_path / "docs/pools.md").read_text().split("+++\n")[1])
    assert (header["related"], header["relevance"]) == (["jobs.md"], {"agents": ["backend"]})
    mkdocs(tmp_path, "build")
    html = (tmp_path / "site/pools/index.html").read_text()
    assert "thirty" in html
    assert "+++" not in html
    assert "Pools # and more" in (tmp_path / "site/injection-manifest.json").read_text()


@pytest.mark.parametrize(("value", "left"), [('"a.md"', ""), ('["a.md", "b.md"]', ["b.md"]), ("['a.md']", [])])
def test_removing_a_link_leaves_valid_toml(value, left):
    document = Document(f"+++\nrelated = {value}\n+++\n")
    text = splice(document.text, [remove_link(document, document.links[0])])
    assert tomllib.loads(text.strip("+\n")) == {"related": left}
