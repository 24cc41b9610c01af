"""`wikibrain export`, built by the real generators with no plugin of ours."""

import hashlib
import sys
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests import support
from tests.built import Html, manifest_of, read, traces

HOME = {"index.md": "# Home\n\n[[a]]\n", "a.md": "# A\n"}


def generate(generator, folder):
    done = support.run([sys.executable, "-m", generator, "build", "--strict"], folder)
    assert done.returncode == 0, done.stdout + done.stderr


def dead_links(site):
    dead = []
    for page in site.rglob("index.html"):
        for address in Html(page.read_text(encoding="utf-8")).addresses:
            url = urlsplit(urljoin(f"/{page.relative_to(site).as_posix()}", address))
            file = site / unquote(url.path).lstrip("/")
            if not url.scheme and not (file.is_file() or (file / "index.html").is_file()):
                dead.append((page.relative_to(site).as_posix(), address))
    return dead


@pytest.mark.parametrize("generator", ["zensical", "mkdocs"])
def test_a_generator_builds_the_sample(sample, tmp_path_factory, generator):
    out = tmp_path_factory.mktemp("export")
    support.wikibrain(sample, "export", "--out", str(out))
    assert "wikibrain:" not in (out / "mkdocs.yml").read_text()
    generate(generator, out)
    assert traces("globex", out) == []
    assert dead_links(out / "site") == []
    assert not any("[[" in Html(page.read_text(encoding="utf-8")).text for page in (out / "site").rglob("index.html"))
    for folder in (".", "clients/acme"):
        for page in manifest_of(out, folder)["pages"]:
            assert hashlib.sha256((out / "site" / folder / page["markdown"]).read_bytes()).hexdigest() == page["sha256"]
            assert (out / "site" / folder / page["url"] / "index.html").is_file()


def test_banners_fields_drafts_and_includes(make_wiki, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TOKEN", "walrus")
    pages = {
        "Home.md": '# Home\n\n[[old]] [plan](plan.md) [health](wikibrain/health.md)\n\n--8<-- "docs/x.txt"\n',
        "x.txt": "Prime the pump.",
        "deep/old.md": '---\nsuperseded_by: new.md\ntemplate: gone.html\n---\n# Old\n\n<a href="new.md">new</a>\n',
        "deep/new.md": "RULE: run <command>\nWHY: ==it works==\n",
        "plan.md": "---\nstatus: draft\n---\n# Walrus\n",
    }
    config = "markdown_extensions: [pymdownx.snippets]\n"
    root, out = make_wiki(pages, config=config, preset="open"), tmp_path_factory.mktemp("export")
    with (root / "mkdocs.yml").open("a") as file:
        file.write("extra: {token: !ENV TOKEN}\n")
    assert Brain.open(root).export(out)
    assert traces("walrus", out) == []
    generate("zensical", out)
    assert dead_links(out / "site") == []
    assert "Prime the pump." in read(out, "index.html")
    assert "Superseded. Replaced by" in Html(read(out, "deep/old/index.html")).text
    assert "RULE: run &lt;command&gt;<br" in read(out, "deep/new/index.html")
    assert "<mark>it works</mark>" in read(out, "deep/new/index.html")


def test_only_an_earlier_export_is_replaced(make_wiki, tmp_path_factory):
    root = make_wiki({**HOME, "clients/zebra/index.md": "# Zebra\n"}, preset="open", publish_clients=["zebra"])
    out = tmp_path_factory.mktemp("export")
    support.write_files(out, {"mine.txt": "mine"})
    for folder in (out, out / "mine.txt", root, root / "docs/out"):
        with pytest.raises(WikibrainError, match="name a"):
            Brain.open(root).export(folder)
    assert support.snapshot(out) == {"mine.txt": b"mine"}
    Brain.open(root).export(out := out / "own")
    support.write_files(out, {"docs/b.md": "mine"})
    support.configure(root, publish_clients=[])
    Brain.open(root).export(out)
    assert traces("zebra", out) == [] and not (out / "docs/clients").exists()
    support.write_files(root, {"docs/b.md": "# B\n"})
    with pytest.raises(WikibrainError, match=r"b\.md was not written by an export"):
        Brain.open(root).export(out)
    assert (out / "docs/b.md").read_text() == "mine"


def test_a_failed_gate_or_a_leak_writes_nothing(make_wiki, tmp_path_factory):
    root = make_wiki({"index.md": "# Home\n\n[[gone]]\n", "clients/zebra/index.md": "# Zebra\n"}, preset="open")
    out = tmp_path_factory.mktemp("export") / "out"
    assert "broken-link" in support.wikibrain(root, "export", "--out", str(out), status=1).stdout
    support.write_files(root / "docs", HOME)
    support.write_files(root, {"docs/clients/zebra/deal.csv": "forty million", "theme/deal.csv": "forty million"})
    with (root / "mkdocs.yml").open("a") as file:
        file.write("theme: {name: material, custom_dir: theme}\n")
    assert "copy of clients/zebra/deal.csv" in support.wikibrain(root, "export", "--out", str(out), status=2).stderr
    assert not out.exists()


def test_other_plugins_keep_their_files_but_not_a_withheld_client(make_wiki, tmp_path_factory):
    pages = {**HOME, "clients/zebra/index.md": "# Zebra\n", ".nav.yml": "nav: [a.md, {Zebra: [clients/zebra/*]}]"}
    root, out = make_wiki(pages, preset="open"), tmp_path_factory.mktemp("export")
    plugins = "plugins:\n- awesome-nav\n- redirects: {redirect_maps: {z.md: clients/zebra/index.md}}\n"
    (root / "mkdocs.yml").write_text((root / "mkdocs.yml").read_text().replace("plugins:\n", plugins))
    Brain.open(root).export(out)
    assert traces("zebra", out) == []
    assert "a.md" in (out / "docs/.nav.yml").read_text() and "awesome-nav" in (out / "mkdocs.yml").read_text()


def test_the_manifest_leads_to_a_blog_post(make_wiki, tmp_path_factory):
    pages = {**HOME, "blog/index.md": "# Blog\n", "blog/posts/a.md": "---\ndate: 2026-01-05\n---\n# Launch day\n"}
    root, out = make_wiki(pages, preset="open"), tmp_path_factory.mktemp("export")
    (root / "mkdocs.yml").write_text((root / "mkdocs.yml").read_text().replace("plugins:\n", "plugins:\n- blog\n"))
    Brain.open(root).export(out)
    generate("zensical", out)
    (post,) = [page for page in manifest_of(out)["pages"] if page["path"] == "blog/posts/a.md"]
    assert "Launch day" in read(out, post["markdown"]) and "Launch day" in read(out, f"{post['url']}index.html")
