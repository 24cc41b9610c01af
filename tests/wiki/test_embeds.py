import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from mkdocs_wikibrain.wiki.text import embeds
from tests import support

NOTE = """---
owner: someone
---
# Note

Opening words. ^first

Cited.[^1] ^cited

## Setup

See [the top](#note), [[Other]], ![chart](img/c.png), ![[c.png|20]] and [the site][ref].[^1]

### Steps

- one
- two ^item
  - under two
- three

| a |
|---|
| b |

^table

## Usage

Shown %%commented%% <!-- noted --> <span hidden>unseen</span> end.

### Steps

Second steps.

[ref]: https://example.org/ "Title"
[^1]: From [[Other]].
"""
PAGES = {"notes/Note.md": NOTE, "notes/Other.md": "# Other\n", "notes/img/c.png": ""}


def expand(root, pages, path="host.md"):
    support.write_wiki(root, pages, preset="open")
    return embeds.expand_embeds(Loader(find_project(root)).load(), path, pages[path]).text


@pytest.mark.parametrize(
    ("host", "present", "absent"),
    [
        ("![[Note]]", ["From [Note](notes/Note.md):", "Opening words.", "Second steps"], ["owner", "^first", "# Note"]),
        ("![](notes/Note.md#usage)", ["Shown", "end."], ["Opening", "commented", "noted", "unseen"]),
        ("![[Note#Usage#Steps]]", ["## Steps", "Second steps"], ["one", "Usage"]),
        ("## A\n\n![[Note#Usage]]", ["\n### Usage", "\n#### Steps"], ["Setup"]),
        ("A ![[Note#^cited]] b.", ["A Cited.[^embed-1-1] b.\n\n[^embed-1-1]: From"], []),
        ("![[Note#^item]]", ["- two", "  - under two"], ["one", "three"]),
        ("![[Note#^table]]", ["| b |"], ["three"]),
        ("> [!tip]\n> ![[Note#^table]]", ["\n> | a |\n> |---|\n> | b |"], []),
        ("1. ![[Note#^table]]", ["\n    | a |\n    |---|"], []),
        ("| h |\n|---|\n| ![[Note#^first]] |\n| ![[Note]] |", ["| Opening words. |\n| ![[Note]] |"], []),
        ("`![[Note]]` ![[Note#Nowhere]] ![[Nothing]]", ["`![[Note]]` ![[Note#Nowhere]] ![[Nothing]]"], []),
        (
            "![[Note#Setup]]",
            [
                "[the top](notes/Note.md#note), [Other](notes/Other.md), ![chart](notes/img/c.png)",
                '![[/notes/img/c.png|20]] and [the site](https://example.org/ "Title").[^embed-1-1]',
                "[^embed-1-1]: From [Other](notes/Other.md).",
            ],
            ["Usage"],
        ),
    ],
)
def test_an_embed_brings_the_part_that_it_names(tmp_path, host, present, absent):
    text = expand(tmp_path, {**PAGES, "host.md": host})
    assert ([each for each in present if each not in text], [each for each in absent if each in text]) == ([], [])


def test_a_cycle_ends_in_a_link(tmp_path):
    text = expand(tmp_path, {"host.md": "Mine.\n\n![[b]]\n\n![[host]]\n", "b.md": "Theirs.\n\n![[host]]\n"})
    assert (text.count("Mine."), text.count("Theirs."), text.count("[host](host.md)")) == (1, 1, 1)


def test_embeds_that_multiply_stop_at_the_limits(tmp_path):
    pages = {f"p{n}.md": "word " * 1000 + f"\n\n![[p{n + 1}]]" * 10 for n in range(12)}
    text = expand(tmp_path, pages, "p0.md")
    assert embeds.MAX_EMBEDDED / 2 < len(text) < embeds.MAX_EMBEDDED * 1.2


@pytest.mark.parametrize(
    ("path", "top"),
    [("clients/globex/x.md", ""), ("x.md", "---\nstatus: draft\n---\n"), ("x.md", "---\nstatus: deprecated\n---\n")],
)
def test_only_a_page_in_force_and_in_scope_is_embedded(tmp_path, path, top):
    assert "zebra" not in expand(tmp_path, {"host.md": "![[b]]\n\n![[x]]", "b.md": "![[x]]", path: f"{top}zebra\n"})


def test_search_finds_embedded_text_at_the_line_that_embeds_it_and_follows_its_changes(make_wiki):
    root = make_wiki(
        {"host.md": "# Host\n\n![[b]]\n\nwalrus\n", "b.md": "![[c]]\n", "c.md": "a\n\nzebra\n"}, preset="open"
    )

    def lines(query):
        return [each.line for hit in Brain.open(root).search(query) if hit.path == "host.md" for each in hit.lines]

    assert (lines("zebra"), lines("walrus")) == ([3], [5])
    support.write_files(root / "docs", {"c.md": "---\nstatus: draft\n---\nzebra\n"})
    assert (lines("zebra"), lines("walrus")) == ([], [5])


@pytest.mark.parametrize(("layers", "is_given"), [(["company"], False), (["company", "development"], True)])
def test_an_embed_gives_no_agent_a_layer_that_it_may_not_read(make_wiki, layers, is_given):
    pages = {"company/a.md": "# Walrus\n\nWalrus care.\n\n![[b]]\n", "development/b.md": "# B\n\nzebra\n"}
    root = make_wiki(pages, preset="open", agents={"writer": {"layers": layers}})
    text = Brain.open(root).inject("walrus care", agent="writer").text
    assert ("Walrus care." in text, "zebra" in text) == (True, is_given)


def test_read_gives_the_page_as_written_and_what_it_embeds_apart(make_wiki):
    root = make_wiki({"host.md": "# Host\n\n![[b]]\n", "b.md": "zebra\n"}, preset="open")
    page = Brain.open(root).read("host.md")
    assert (page.text, page.embedded) == ("# Host\n\n![[b]]\n", ("From [B](b.md):\n\nzebra",))
    done = support.wikibrain(root, "read", "host.md")
    assert (done.stdout, "zebra" in done.stderr) == (page.text, True)


def test_a_trigger_below_an_embed_gives_its_own_section(make_wiki):
    host = "# Host\n\n## One\n\n![[b]]\n\n## Two\n\nWHEN_FILE: db/*.sql\n\nKeep the walrus.\n"
    root = make_wiki({"host.md": host, "b.md": "zebra\n\n" * 20}, preset="open")
    text = Brain.open(root).inject("", file="db/a.sql").text
    assert ("walrus" in text, "zebra" in text) == (True, False)
