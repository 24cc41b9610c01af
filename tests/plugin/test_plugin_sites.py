"""Sites that use other plugins, built with the real ones. `wikibrain lint` and the build must agree."""

import json
import re

import yaml

from mkdocs_wikibrain import Brain
from tests import support
from tests.built import MATERIAL, Html, build, manifest_of, paths_in, read, traces

LANGUAGES = [{"locale": "en", "name": "English", "default": True}, {"locale": "fr", "name": "Français"}]


def site(make_wiki, pages, *plugins, config=""):
    root = make_wiki(pages, config=MATERIAL + config, preset="open", fail_on="never")
    settings = yaml.safe_load((root / "mkdocs.yml").read_text())
    settings["plugins"] += plugins
    (root / "mkdocs.yml").write_text(yaml.safe_dump(settings))
    return root


def faults(root):
    """The findings about links, which the build must report too, each once."""
    rules = ("broken-link", "broken-anchor", "orphan")
    found = sorted((each.path, each.rule) for each in Brain.open(root).lint().findings if each.rule in rules)
    logged = re.findall(r"docs/(\S+?):\d+: \w+ ([\w-]+):", log := build(root))
    assert sorted(each for each in logged if each[1] in rules) == found, log
    return found


def test_translations_with_suffixes(make_wiki):
    pages = {
        "index.en.md": "# Home\n\n[b](b.md#hello) [c](c.md) [in French](b.fr.md) [gone](gone.md) [](/sitemap.xml)\n",
        "index.fr.md": "# Accueil\n\n[b](b.md#bonjour) [c](c.md) [en anglais](b.en.md) ![](logo.png)\n",
        "b.en.md": "# B\n\n## Hello\n",
        "b.fr.md": "# B\n\n## Bonjour\n",
        "c.md": "# C\n\n[b](b.md)\n",
        "lost.md": "# Lost\n",
        "lost.fr.md": "# Perdu\n",
        "logo.fr.png": "png",
    }
    root = site(make_wiki, pages, {"i18n": {"languages": LANGUAGES}})
    assert faults(root) == [("index.en.md", "broken-link"), ("lost.md", "orphan")]
    assert {"b/#hello", "c/", "fr/b/", "/sitemap.xml"} <= set(Html(read(root, "index.html")).addresses)
    assert {"b/#bonjour", "c/", "../b/", "logo.png"} <= set(Html(read(root, "fr/index.html")).addresses)
    assert '<a href="../b/">b</a>' in read(root, "fr/c/index.html")
    urls = {page["path"]: page["url"] for page in manifest_of(root)["pages"]}
    assert urls.keys() == pages.keys() - {"logo.fr.png"}
    assert (urls["b.en.md"], urls["b.fr.md"], urls["c.md"], urls["index.fr.md"]) == ("b/", "fr/b/", "c/", "fr/")


def test_translations_in_folders(make_wiki):
    pages = {
        "en/index.md": "# Home\n\n[b](b.md) [c](c.md)\n",
        "fr/index.md": "# Accueil\n\n[b](b.md#hello) [gone](gone.md) ![](logo.png)\n",
        "en/b.md": "# B\n\n## Hello\n",
        "en/c.md": "# C\n",
        "fr/c.md": "# C\n",
        "en/logo.png": "png",
    }
    root = site(make_wiki, pages, {"i18n": {"docs_structure": "folder", "languages": LANGUAGES}})
    assert faults(root) == [("fr/index.md", "broken-link")]
    assert '<a href="b/#hello">b</a>' in read(root, "fr/index.html")
    urls = {page["path"]: page["url"] for page in manifest_of(root)["pages"]}
    assert (urls["en/b.md"], urls["en/c.md"], urls["fr/c.md"]) == ("b/", "c/", "fr/c/")


def test_blog_tags_meta_and_redirects(make_wiki):
    good = ["blog/category/big-news.md", "blog/archive/2026/", "blog/2026/01/05/launch-day/", "blog/page/2/"]
    good += ["tags.md#tag:red-fox", "tags.md#tag:ops", "old.md", "older/", "away.md", "tags.md"]
    post = "---\ndate: 2026-01-05\ncategories: [Big News]\ntags: [Red Fox]\n---\n# {}\n\nText.\n"
    pages = {
        "index.md": "# Home\n\n" + "".join(f"- [link]({each})\n" for each in good),
        "bad/index.md": "# Bad\n\n[a](../blog/category/other.md) [b](../tags.md#tag:none)\n",
        "tags.md": "# Tags\n\n<!-- material/tags -->\n",
        "blog/index.md": "# Blog\n",
        "blog/posts/a.md": post.format("Launch day"),
        "blog/posts/b.md": post.format("Second"),
        "ops/.meta.yml": "tags: [ops]\n",
        "ops/new.md": "# New\n\nRestart the pump.\n",
    }
    moves = {"old.md": "ops/new.md", "older.md": "ops/new.md", "away.md": "https://example.com/away"}
    plugins = ["meta", {"blog": {"pagination_per_page": 1}}, "tags", {"redirects": {"redirect_maps": moves}}]
    root = site(make_wiki, pages, *plugins)
    assert faults(root) == [("bad/index.md", "broken-anchor"), ("bad/index.md", "broken-link")]
    addresses = re.findall(r'<a href="([^"]+)">link</a>', read(root, "index.html"))
    assert "https://example.com/away" in addresses and len(addresses) == len(good)
    assert all(
        (root / "site" / each.partition("#")[0] / "index.html").is_file() for each in addresses if "//" not in each
    )
    assert [page["tags"] for page in manifest_of(root)["pages"] if page["path"] == "ops/new.md"] == [["ops"]]
    brain = Brain.open(root)
    assert not brain.search("plumbing")
    (root / "docs/ops/.meta.yml").write_text("tags: [plumbing]\n")
    brain.refresh()
    assert [hit.path for hit in brain.search("plumbing")] == ["ops/new.md"]


def test_awesome_nav_lists_pages(make_wiki):
    names = ["index", "a", "left-out", "guide/b", "guide/c.hidden", "notes/x-1", "notes/y", "guide/hidden/d"]
    pages = {f"{name}.md": f"# {name}\n" for name in names} | {
        ".nav.yml": "nav:\n- index.md\n- Part:\n  - Title: a.md\n- guide\n- notes/x-*.md\n",
        "guide/.nav.yml": "ignore: '*.hidden.md'\n",
        "guide/hidden/.nav.yml": "hide: true\n",
    }
    root = site(make_wiki, pages, "awesome-nav")
    orphans = {path for path, _ in faults(root)}
    in_nav = Html(read(root, "index.html")).addresses
    assert orphans == {f"{name}.md" for name in names[1:] if f"{name}/" not in in_nav}
    assert len(orphans) == 4


def test_a_withheld_blog_and_llmstxt(make_wiki):
    pages = {
        "index.md": "# Home\n",
        "clients/zebra/index.md": "# Zebra\n",
        "clients/zebra/blog/index.md": "# Blog\n",
        "clients/zebra/blog/posts/a.md": "---\ndate: 2026-01-05\n---\n# Merger\n",
    }
    llms = {"llmstxt": {"sections": {"Theirs": ["index.md", "clients/zebra/index.md"], "Zebra": ["clients/zebra/*"]}}}
    blog = {"blog": {"blog_dir": "clients/zebra/blog"}}
    root = site(make_wiki, pages, blog, llms, config="site_url: https://example.com/\n")
    build(root)
    assert traces("zebra", root / "site") == []
    assert "## Theirs" in read(root, "llms.txt")
    assert paths_in(manifest_of(root)) == ["index.md"]


def test_settings_are_found_in_a_zensical_toml(tmp_path):
    config = """
        [project]
        docs_dir = "wiki"
        nav = [{"A" = "a.md"}]
        [project.plugins.wikibrain]
        preset = "open"
        fail_on = "warning"
        [project.markdown_extensions.pymdownx.snippets]
        [project.markdown_extensions.toc.slugify]
        object = "pymdownx.slugs.slugify"
    """
    pages = {"wiki/a.md": '# A\n\n## Été\n\n[x](#Été)\n\n--8<-- "pump.txt"\n', "pump.txt": "Prime the pump."}
    support.write_files(tmp_path, {"zensical.toml": config, **pages})
    assert json.loads(support.wikibrain(tmp_path / "wiki", "lint", "--format", "json").stdout)["summary"]["pages"] == 1
    brain = Brain.open(tmp_path)
    assert brain.settings.fail_on == "warning" and brain.search("prime")
    (tmp_path / "zensical.toml").write_text("[project\n")
    assert "zensical.toml: not valid TOML" in support.wikibrain(tmp_path, "lint", status=2).stderr
