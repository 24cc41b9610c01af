"""Agents and search get what an include shows a reader of the site, and no more."""

import gzip
import re

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.state.mirror import MIRROR_NAME
from tests import support
from tests.built import Html, build, read

SNIPPETS = "markdown_extensions: [admonition, pymdownx.snippets: {base_path: [., docs], restrict_base_path: false}]\n"
FILES = {
    "conf.toml": "w1\n# --8<-- [start:pool]\nw2\n# --8<-- [end:pool]\nw3\n",
    "nested.txt": 'w4\n--8<-- "lines.txt:1:1"\n',
    "lines.txt": "w5\nw6\nw7\n",
    "parts/a.md": "w8\n<!--from-->\n# w9\n\n[w10](../docs/other.md)\n<!--to-->\nw11\n",
    "parts/b.md": 'w12 {% include "./c.txt" %}\n',
    "parts/c.txt": "w13",
}
FORMS = [
    '```toml\n--8<-- "conf.toml"\n```',
    "-8<- 'conf.toml:pool'",
    '!!! note\n    --8<-- "lines.txt:2:3"',
    '--8<-- "lines.txt:1:1,3:3"',
    "--8<--\nnested.txt\n\n; lines.txt\nconf.toml:pool\n--8<--",
    '--8<-- "missing.txt"',
    '{% include-markdown "../parts/a.md" start="<!--from-->" end="<!--to-->" heading-offset=1 %}',
    '{%\n  include-markdown "../parts/*.md"\n  order="-alpha-path"\n%}',
    'Inline {% include "../parts/c.txt" %}.',
]


@pytest.fixture
def wiki_with(make_wiki):
    def make(pages):
        root = make_wiki({"other.md": "# Other\n", **pages}, config=SNIPPETS, preset="open", fail_on="never")
        support.write_files(root, FILES)
        config = root / "mkdocs.yml"
        config.write_text(config.read_text().replace("plugins:\n", "plugins:\n- include-markdown\n"))
        return root

    return make


def test_every_form_gives_the_words_that_the_site_shows(wiki_with):
    root = wiki_with({f"p{number}.md": f"# Page\n\n{form}\n" for number, form in enumerate(FORMS)})
    build(root)
    for number, form in enumerate(FORMS):
        served, shown = read(root, f"p{number}.md"), Html(read(root, f"p{number}/index.html")).text
        assert re.findall(r"\bw\d+", served) == re.findall(r"\bw\d+", shown.rpartition("Page")[2]), form
        assert "8<-" not in served and "{%" not in served
    assert "## w9\n\n[w10](other.md)" in read(root, "p6.md")
    assert "w2" in gzip.decompress((root / "site" / MIRROR_NAME).read_bytes()).decode()
    assert "w9" in Brain.open(root).read("p6.md").embedded[0]


def test_an_edit_of_the_included_file_reaches_search(wiki_with):
    root = wiki_with({"index.md": '# Pumps\n\n--8<-- "late.txt"\n\n{% include "../more/*.txt" %}\n'})
    brain = Brain.open(root)
    for file, word in (
        ("late.txt", "impeller"),
        ("late.txt", "gasket"),
        ("more/a.txt", "flange"),
        ("more/b.txt", "valve"),
    ):
        assert not brain.search(word)
        support.write_files(root, {file: f"Replace the {word} monthly."})
        brain.refresh()
        assert [hit.path for hit in brain.search(word)] == ["index.md"]
    assert not brain.search("impeller")
    assert "Replace the gasket" in Brain.open(root).inject("replace the pump's gasket").text


def test_nothing_secret_withheld_or_outside_the_project_is_pasted(wiki_with, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "notes.txt"
    outside.write_text("walrus")
    names = [outside, "link.txt", "via.txt", "alias.txt", ".wikibrain/x.txt", "db.txt"]
    lines = [*(f'--8<-- "{name}"' for name in names), f'{{% include "{outside}" %}}', '{% include "c*/*/*.md" %}']
    pages = {"index.md": "# Home\n\n" + "\n\n".join(lines), "clients/zebra/plan.md": "# Plan\n\nwalrus\n"}
    root = wiki_with({**pages, "clients/zebra/index.md": '# Z\n\n--8<-- "via.txt"\n'})
    database = "Use postgres://app:t7Qm2xV9@db.example.com/app <!-- walrus -->"
    files = {"via.txt": '--8<-- "clients/zebra/plan.md"', "db.txt": database, ".wikibrain/x.txt": "walrus"}
    support.write_files(root, files)
    (root / "link.txt").symlink_to(outside)
    (root / "alias.txt").symlink_to(root / "docs/clients/zebra/plan.md")
    brain = Brain.open(root)
    served = brain.published_file("index.md").decode()
    assert "db.example.com" in served and not re.search("walrus|t7Qm2xV9|zebra", served)
    assert not brain.search("walrus")
    assert "walrus" in brain.published_file("clients/zebra/index.md", client="zebra").decode()
    found = {(each.line, each.rule) for each in brain.lint(["index.md"]).findings if each.severity == "error"}
    assert found == {(7, "client-leak"), (9, "client-leak"), (13, "secret"), (17, "client-leak")}


def test_an_include_stays_text_on_a_site_that_has_no_such_plugin(make_wiki):
    text = '# Home\n\n--8<-- "mkdocs.yml"\n\n{% include "../mkdocs.yml" %}\n'
    assert Brain.open(make_wiki({"index.md": text}, preset="open")).published_file("index.md").decode() == text
