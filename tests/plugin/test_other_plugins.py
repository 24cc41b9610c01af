"""A withheld client stays withheld under other plugins and generators. Everything of that client's holds "zebra"."""

import sys

import pytest
import yaml

from mkdocs_wikibrain import Brain
from tests import support
from tests.built import MATERIAL, build, manifest_of, paths_in, read, traces

SECRET = "The zebra merger closes in May, at **forty million**."
PAGES = {
    "index.md": "# Home\n",
    "clients/acme/index.md": "# Acme\n\nAcme ships on Tuesdays.\n",
    "clients/zebra/index.md": f"# Zebra Inc\n\n{SECRET}\n",
}
GUARD = "exclude_docs: |\n  **/clients/**\n"


def with_plugins(root, *plugins, first=False):
    config = yaml.safe_load((root / "mkdocs.yml").read_text())
    config["plugins"] = [*plugins, *config["plugins"]] if first else [*config["plugins"], *plugins]
    (root / "mkdocs.yml").write_text(yaml.safe_dump(config))
    return root


@pytest.mark.parametrize(
    ("line", "snippets"),
    [
        ('{% include-markdown "./c*/*/index.md" %}', "{}"),
        ('--8<-- "zebra/index.md"', "{base_path: [docs/clients]}"),
        ('--8<-- "outside.md"', "{}"),
    ],
    ids=["glob", "base-path", "nested"],
)
def test_an_include_fails_the_build_and_leaves_nothing(make_wiki, line, snippets):
    config = f"markdown_extensions: [pymdownx.snippets: {snippets}]\n"
    root = make_wiki({**PAGES, "all.md": f"# All\n\n{line}\n"}, config=config, preset="open", fail_on="never")
    (root / "outside.md").write_text('--8<-- "docs/clients/zebra/index.md"\n')
    log = build(with_plugins(root, "include-markdown"), "--quiet", status=1)
    assert "site/all/index.html holds text of clients/zebra/index.md" in log
    assert support.snapshot(root / "site") == {}


def test_entries_of_awesome_nav_and_redirects_are_dropped(make_wiki):
    nav = "nav:\n- index.md\n- Deal: clients/zebra/index.md\n- Zebra Inc:\n  - clients/zebra/*\n- clients/acme\n"
    root = make_wiki({**PAGES, ".nav.yml": nav}, config=MATERIAL + GUARD, preset="open", publish_clients=["acme"])
    moves = {"clients/zebra/old.md": "index.md", "zebra.md": "clients/zebra/index.md", "old.md": "index.md"}
    build(with_plugins(root, "awesome-nav", {"redirects": {"redirect_maps": moves}}, first=True))
    assert traces("zebra", root / "site") == []
    assert "Redirecting" in read(root, "old/index.html")
    assert 'href="clients/acme/"' in read(root, "index.html")


@pytest.mark.parametrize("first", [True, False])
def test_a_client_under_a_language_folder_is_that_client_everywhere(make_wiki, first):
    pages = {f"{language}/{path}": text for language in ("en", "fr") for path, text in PAGES.items()}
    root = make_wiki(pages, config=MATERIAL + GUARD, preset="open", publish_clients=["acme"])
    languages = [{"locale": "en", "name": "English", "default": True}, {"locale": "fr", "name": "Français"}]
    with_plugins(root, {"i18n": {"docs_structure": "folder", "languages": languages}}, first=first)
    build(root, *["--dirty"] * first)
    assert traces("zebra", root / "site") == []
    assert "Tuesdays" in read(root, "clients/acme/index.html")
    assert "Tuesdays" in read(root, "fr/clients/acme/index.html")
    assert paths_in(manifest_of(root)) == ["en/index.md", "fr/index.md"]
    assert paths_in(manifest_of(root, "clients/acme")) == ["en/clients/acme/index.md", "fr/clients/acme/index.md"]
    assert [page["url"] for page in manifest_of(root)["pages"]][1] == "fr/" != manifest_of(root)["pages"][0]["url"]
    brain = Brain.open(root)
    for client in (None, "acme", "zebra"):
        assert bool(brain.search("merger", client=client)) == (client == "zebra")
        assert ("forty million" in brain.inject("zebra merger", client=client).text) == (client == "zebra")


def zensical(root):
    done = support.run([sys.executable, "-m", "zensical", "build"], root)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_sample_fails_closed_under_zensical(sample):
    zensical(sample)
    assert traces("globex", sample / "site") == []
    assert (sample / "site/company/index.html").is_file()


def test_a_starter_fails_closed_under_zensical_and_keeps_its_clients(tmp_path):
    support.wikibrain(tmp_path, "init", "wiki")
    root, files = tmp_path / "wiki", {"clients/zebra/plan.md": SECRET, "clients/zebra/deal.csv": "zebra"}
    support.write_files(root / "docs", {**files, "archive/clients/zebra/old.md": SECRET})
    zensical(root)
    assert traces("zebra", root / "site") == []
    assert Brain.open(root).search("merger", client="zebra")
    support.configure(root, publish_clients=["zebra"], fail_on="never")
    build(root)
    assert "forty million" in read(root, "clients/zebra/plan/index.html")
    assert not (root / "site/clients/example").exists()
