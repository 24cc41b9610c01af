"""The plugin among the rest of mkdocs.yml: files, URLs, themes and other plugins."""

import sys

import pytest

from tests import support
from tests.built import MATERIAL, Html, build, manifest_of, paths_in, read, traces


def test_excluded_pages_and_drafts_are_neither_linted_nor_published(make_wiki):
    hidden = "# Zebra\n\n[gone](gone.md)\n"
    pages = {"index.md": "# Home\n", "private/a.md": hidden, "b.draft.md": hidden, ".obsidian/c.md": hidden}
    root = make_wiki(pages, config="exclude_docs: private/\ndraft_docs: '*.draft.md'\n", preset="open")
    build(root, "--strict")
    assert traces("zebra", root / "site") == []
    assert paths_in(manifest_of(root)) == ["index.md"]


LINKS = """# From

[[My File#Roll Back]] [[index]] ![[chart.png]] [a](<../my file.md>) [b](/wiki/my%20file/) [c](/my%20file.md)
[d](../my%20file) <a href="../my file.md">e</a> [f](../injection-manifest.json) [g][label]

| Page |
|---|
| [[my file\\|h]] |

[label]: <../index.md>
"""


@pytest.mark.parametrize(
    ("directory_urls", "page", "up", "file", "home"),
    [
        (True, "a/from/index.html", "../../", "my%20file/", "../.."),
        (False, "a/from.html", "../", "my%20file.html", "../index.html"),
    ],
)
def test_every_form_of_link_gets_its_url(make_wiki, directory_urls, page, up, file, home):
    pages = {"index.md": "# Home\n\n[[from]]\n", "a/from.md": LINKS, "my file.md": "# Mine\n\n## Roll Back\n"}
    config = f"site_url: https://example.com/wiki/\nuse_directory_urls: {directory_urls}\n"
    root = make_wiki({**pages, "chart.png": b""}, config=config, preset="open", views={"strip": False})
    build(root, "--strict")
    content = read(root, page).partition('role="main"')[2].partition("<footer")[0]
    assert [address.rstrip("/") for address in Html(content).addresses] == [
        address.rstrip("/")
        for address in (
            f"{up}{file}#roll-back",
            home,
            f"{up}chart.png",
            *[up + file] * 5,
            f"{up}injection-manifest.json",
            home,
            up + file,
        )
    ]
    assert manifest_of(root)["pages"][-1]["url"] == file


GENERATOR = """
from mkdocs.structure.files import File

def on_files(files, config):
    files.append(File.generated(config, "api/made.md", content="# Made\\n\\nSEE: [[Home]]\\n"))
    files.append(File.generated(config, "clients/zebra/made.md", content="# Zebra\\n"))
    files.remove(files.get_file_from_path("removed.md"))
"""


def test_pages_that_another_plugin_adds_or_removes(make_wiki):
    pages = {"index.md": "# Home\n\n[a](api/made.md) [[made]]\n", "removed.md": "# Zebra\n"}
    root = make_wiki(pages, config="hooks: [generate.py]\n", preset="open", rules={"orphan": "off"})
    support.write_files(root, {"generate.py": GENERATOR})
    build(root, "--strict")
    assert '<a href="api/made/">made</a>' in read(root, "index.html")
    assert '<a href="../../">Home</a>' in read(root, "api/made/index.html")
    assert "[a](api/made/index.html) [made](api/made/index.html)" in read(root, "index.md")
    assert traces("zebra", root / "site") == []


def test_material_with_its_tags_and_blog(tmp_path):
    pages = {
        "index.md": "# Home\n\n[[post]]\n\n<!-- material/tags -->\n",
        "a.md": "---\ntags: k3s\ntemplate: runbook\nhide: 1\ntitle: <b>A</b>\n---\n[a](http://[host]/x)\n",
        "b.md": "TEMPLATE: one\nSEARCH: two\nTAGS: three\n",
        "c.md": "---\nhide: [navigation]\nlast_updated: 2026-02-30\ntitle: Kept\n...\ntext\n",
        "d.md": "---\nrelated: [[a]], [[b]]\n---\n# D\n\nthe body\n",
        "blog/index.md": "# Blog\n",
        "blog/posts/post.md": "---\ndate: 2026-12-01\n---\n# Post\n",
        "blog/posts/unfinished.md": "---\ndate: 2026-12-02\ndraft: true\n---\n# Zebra\n",
        "clients/zebra/index.md": "---\ntags: [zebra]\n---\n# Zebra\n",
    }
    support.write_files(tmp_path / "docs", pages)
    plugins = "[search, tags, blog, {wikibrain: {preset: open, fail_on: never}}]"
    (tmp_path / "mkdocs.yml").write_text(f"site_name: T\n{MATERIAL}plugins: {plugins}\n")
    build(tmp_path)
    assert "k3s" in Html(read(tmp_path, "index.html")).text
    assert 'href="blog/2026/12/01/post/"' in read(tmp_path, "index.html")
    assert "<b>A</b>" not in read(tmp_path, "a/index.html")
    assert "TEMPLATE one SEARCH two TAGS three" in Html(read(tmp_path, "b/index.html")).text
    assert "<title>Kept" in read(tmp_path, "c/index.html")
    assert "the body related: [[a]], [[b]]" in Html(read(tmp_path, "d/index.html")).text
    assert "blog/2026/12/01/post/" in [page["url"] for page in manifest_of(tmp_path)["pages"]]
    assert traces("zebra", tmp_path / "site") == []


def test_banners_and_moved_pages(make_wiki):
    pages = {
        "index.md": "# Home\n",
        "old.md": '---\nsuperseded_by: "[[new]]"\n---\n# Old\n\nwas true\n',
        "new.md": "# New <x>\n",
        "archive/gone.md": "no title\n",
        "draft.md": "---\nstatus: draft\n---\n# Draft\n",
        "moved.md": "---\nredirect: new.md\n---\n",
    }
    root = make_wiki(pages, preset="open", views={"strip": False})
    build(root)
    assert (
        "Old Superseded. Replaced by New <x>. Agents are not given this page. was true"
        in Html(read(root, "old/index.html")).text
    )
    assert "Deprecated. Agents are not given this page. no title" in Html(read(root, "archive/gone/index.html")).text
    assert '<del class="wikibrain-superseded"><p>was true</p></del>' in read(root, "old/index.html").replace("\n", "")
    assert "wikibrain-draft" in read(root, "draft/index.html")
    assert "wikibrain-banner" not in read(root, "new/index.html")
    assert 'content="0; url=../new/"' in read(root, "moved/index.html")


def test_properdocs_gates_and_builds(make_wiki):
    root = make_wiki(
        {"index.md": "# Home\n\nRULE: see [[a]] and [b](b.md)\n", "a.md": "# A\n"}, config=MATERIAL, preset="open"
    )
    properdocs = [sys.executable, "-m", "properdocs", "build", "-f", "mkdocs.yml"]
    failed = support.run(properdocs, root)
    assert failed.returncode == 1 and "the gate failed" in failed.stderr
    support.configure(root, fail_on="never")
    done = support.run(properdocs, root)
    assert done.returncode == 0 and done.stderr.count("broken-link") == 1 and "Doc file" not in done.stderr
    assert '<dd>see <a href="a/">a</a>' in read(root, "index.html")
    assert paths_in(manifest_of(root)) == ["a.md", "index.md"]


@pytest.mark.parametrize(("plugins", "status"), [("[wikibrain]", 1), ("{wikibrain: {enabled: false}}", 0)])
def test_the_bare_entry_is_a_whole_set_up(tmp_path, plugins, status):
    support.write_files(tmp_path, {"mkdocs.yml": f"site_name: T\nplugins: {plugins}\n", "docs/stray.md": "# Stray\n"})
    assert ("error layout" in build(tmp_path, status=status)) == bool(status)
