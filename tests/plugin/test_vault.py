"""A vault, from `wikibrain init` to its built site."""

import pytest
import yaml

from tests import support
from tests.built import Html, build, read, traces

VAULT = {
    ".obsidian/app.json": "{}",
    "Home.md": "Welcome.[^1]\n\n![[Guide#Setup]]\n\n## Setup\n\n![[Plan]] [[Not written]]\n\n[^1]: [[Guide]]\n",
    "Notes/Guide.md": "# Guide\n\n## Setup\n\n![[a b.png|240]] ![[talk.mp3]]\n\n![[film.mp4|320]]\n\n"
    "![[paper.pdf#page=3]]\n\n## The `x_y` flag\n\n[[#The `x_y` flag]]\n",
    "Notes/Plan.md": "---\nstatus: draft\n---\nUndecided.\n",
    **dict.fromkeys(["a b.png", "Files/talk.mp3", "Files/film.mp4", "Files/paper.pdf"], ""),
    "scripts/private.py": "zebra",
}


def test_a_vault_is_built_where_it_stands(tmp_path):
    support.write_files(tmp_path, VAULT)
    support.wikibrain(tmp_path, "init", ".")
    assert support.snapshot(tmp_path).keys() - VAULT.keys() == {"mkdocs.yml"}
    build(tmp_path)
    site = tmp_path / ".site"
    for path, up in (("index.html", ""), ("Home/index.html", "../")):
        html = (site / path).read_text(encoding="utf-8")
        for expected in (
            f'<img alt="" src="{up}a%20b.png" width="240"',
            f'<audio class="wikibrain-media" src="{up}Files/talk.mp3"',
            f'<video class="wikibrain-media" src="{up}Files/film.mp4" title="film.mp4" width="320"',
            f'<iframe class="wikibrain-media" src="{up}Files/paper.pdf#page=3"',
            f'<li id="fn:1">\n<p><a href="{up}Notes/Guide/">Guide</a>',
            '<h2 id="embed-1-1">Setup',
            '<h2 id="setup">Setup',
        ):
            assert expected in html
        assert "Undecided" not in html
    assert '<a href="#the-x_y-flag">The <code>x_y</code> flag</a>' in (site / "Notes/Guide/index.html").read_text()
    assert "![](a%20b.png)" in (site / "Home.md").read_text()
    assert traces("zebra", site) == []


@pytest.mark.parametrize(
    ("files", "docs_dir"),
    [
        (["docs/index.md", "README.md", "src/notes.md"], None),
        (["wiki/a.md", "README.md"], "wiki"),
        (["a.md", "b/c.md"], "."),
        (["My notes/a.md", "My notes/.obsidian/app.json", "other.md"], "My notes"),
    ],
)
def test_init_finds_the_pages_and_writes_only_the_settings(tmp_path, files, docs_dir):
    support.write_files(tmp_path, dict.fromkeys(files, "# A\n"))
    support.wikibrain(tmp_path, "init", ".")
    config = yaml.safe_load((tmp_path / "mkdocs.yml").read_text())
    assert (config.get("docs_dir"), config["plugins"][1]["wikibrain"]["preset"]) == (docs_dir, "open")
    assert support.snapshot(tmp_path).keys() == {*files, "mkdocs.yml"}


def test_with_no_home_page_the_front_page_lists_what_is_published(make_wiki):
    root = make_wiki({"a.md": "# Apples\n", "trees/b.md": "# B\n", "clients/globex/c.md": "# C\n"}, preset="open")
    build(root)
    assert {"a/", "trees/b/"} <= set(Html(read(root, "index.html")).addresses)
    assert traces("globex", root / "site") == []


def test_a_home_page_in_a_folder_is_embedded_in_the_front_page(make_wiki):
    root = make_wiki(
        {"a/start.md": "---\ndg-home: true\n---\nWelcome to [b](b.md).\n", "a/b.md": "# B\n"}, preset="open"
    )
    build(root)
    assert 'Welcome to <a href="a/b/">b</a>' in read(root, "index.html")
