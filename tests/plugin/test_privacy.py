"""No trace of a withheld client in a built site. Everything of that client's holds the word "zebra"."""

import pytest

from tests import support
from tests.built import MATERIAL, build, manifest_of, paths_in, read, traces

PAGES = {
    "index.md": "# Home\n\n[[clients/index]]\n",
    "shared.md": "# Shared\n",
    "clients/index.md": "---\nsummary: Zebra too\n---\n# Zebra and others\n\n- [[acme/index]]\n- [[zebra/index]]\n",
    "clients/pipeline.md": "# Pipeline\n\nZebra renews in May.\n",
    "clients/acme/index.md": "# Acme\n",
    "clients/zebra/index.md": "---\ntags: [zebra-tag]\ndomain: zebra-domain\n---\n# Zebra Inc\n\n[[zebra-plan]]\n",
    "clients/zebra/zebra-plan.md": "# Zebra plan\n\n![chart](zebra.png) of the zebra merger, after [[shared]]\n",
    "clients/zebra/archive/old.md": "# Zebra history\n",
    "clients/zebra/zebra.png": b"zebra",
    "clients/zebra/zebra.css": "/* zebra */",
}
NAV = """nav:
  - index.md
  - Clients:
      - clients/index.md
      - Pipeline: clients/pipeline.md
      - Acme: clients/acme/index.md
      - Zebra Inc:
          - clients/zebra/index.md
          - The merger: clients/zebra/zebra-plan.md
          - Their tracker: https://tracker.example.com/zebra
          - shared.md
      - Chart: /clients/zebra/zebra.png
      - Folder: clients/zebra/
extra_css: [clients/zebra/zebra.css]
"""
SITE = "site_url: https://example.com/wiki/\n"
AGENTS = {"backend": {"clients": ["acme", "zebra"]}}


@pytest.mark.parametrize("config", ["", NAV + MATERIAL], ids=["plain", "nav"])
def test_nothing_of_a_withheld_client_is_built(make_wiki, config):
    root = make_wiki(PAGES, config=SITE + config, preset="open", rules={"orphan": "off"}, agents=AGENTS)
    support.configure(root, publish_clients=["acme"])
    assert build(root, "--strict").count("withheld 1 client: zebra") == 1
    assert traces("zebra", root / "site") == []
    assert "Acme" in read(root, "clients/index.md")
    assert 'href="shared/"' in read(root, "index.html")
    assert paths_in(manifest_of(root)) == ["index.md", "shared.md"]
    assert paths_in(manifest_of(root, "clients/acme")) == ["clients/acme/index.md"]


def test_a_withheld_client_is_still_linted(make_wiki):
    root = make_wiki({**PAGES, "clients/zebra/index.md": "# Zebra\n\n[[gone]]\n"}, preset="open")
    assert "clients/zebra/index.md:3: error broken-link" in build(root, status=1)


def test_dirty_removes_what_was_once_published(make_wiki):
    root = make_wiki(PAGES, config=SITE, preset="open", publish_clients="all")
    build(root)
    assert "sitemap.xml.gz" in traces("zebra", root / "site")
    support.configure(root, publish_clients=["acme"])
    build(root, "--dirty")
    assert traces("zebra", root / "site") == []

    support.write_files(root / "docs", {"contract.pdf": b"zebra"})
    build(root, "--dirty")
    (root / "docs/contract.pdf").rename(root / "docs/clients/zebra/contract.pdf")
    build(root, "--dirty")
    assert traces("zebra", root / "site") == []


LEAKS = """---
related: [clients/zebra/zebra-plan.md]
superseded_by: "[[clients/zebra/index]]"
---
# Shared with [Zebra](clients/zebra/index.md)

[Zebra plan](clients/zebra/zebra-plan.md), [[Zebra plan]], [[zebra-plan|the zebra]], ![[zebra.png]],
![zebra](/clients/zebra/zebra.png), <a href="clients/zebra/">Zebra</a>, [Zebra][z], [zebra](clients/zebra/gone.md)

[z]: clients/zebra/index.md

--8<-- "docs/clients/zebra/zebra-plan.md"
"""
ACME = "# Acme after [[zebra-plan]]\n\nSUMMARY: see [[zebra-plan]]\n\nLike [Zebra](../zebra/index.md).\n"


def test_a_leaking_link_that_the_gate_lets_through_is_concealed(make_wiki):
    pages = {**PAGES, "shared.md": LEAKS, "clients/acme/index.md": ACME}
    config = "markdown_extensions: [pymdownx.snippets]\n"
    root = make_wiki(pages, config=config, preset="open", fail_on="never", publish_clients=["acme"])
    (root / "docs/shortcut.md").symlink_to("clients/zebra/zebra-plan.md")
    (root / "docs/folder").symlink_to("clients/zebra")
    assert "error client-leak" in build(root)
    assert traces("zebra", root / "site") == []
    assert "Like (withheld)." in read(root, "clients/acme/index.html")
    support.wikibrain(root, "manifest", "--out", "out")
    assert traces("zebra", root / "out") == []


def test_a_mistyped_client_is_named(make_wiki):
    assert 'there is no client "acne"' in build(make_wiki(PAGES, preset="open", publish_clients=["acne"]))
