"""The parser's links and anchors, held against MkDocs' own rendering of two real sites."""

import logging
import re
from collections import Counter
from urllib.parse import unquote

import pytest
from markdown import Extension
from markdown.treeprocessors import Treeprocessor
from mkdocs.config import load_config
from mkdocs.structure.files import get_files
from mkdocs.structure.pages import Page

from mkdocs_wikibrain.pages.links import is_external
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests.support import unpack

EXTENSIONS = "admonition, attr_list, footnotes, md_in_html, tables, pymdownx.details, pymdownx.superfences"
# With these, MkDocs too reads the indented text of tabs and definitions as Markdown.
CONTAINERS = (
    "def_list, pymdownx.tabbed: {combine_header_slug: true, "
    "slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}"
)


class Addresses(Extension, Treeprocessor):
    """Notes each local address as written, just before MkDocs rewrites it."""

    def extendMarkdown(self, md):
        self.md = md
        md.treeprocessors.register(self, "addresses", 0.5)

    def run(self, root):
        unescape = self.md.treeprocessors["unescape"].unescape
        links = (each for each in root.iter() if not each.get("class", "").startswith("footnote"))
        addresses = (each.get({"a": "href", "img": "src"}.get(each.tag, "")) for each in links)
        self.found = Counter(unescape(each) for each in addresses if each and not is_external(each))


@pytest.mark.parametrize(
    ("site", "containers"),
    [("fastapi", ""), ("material", ""), ("material", CONTAINERS)],
    ids=["fastapi", "material", "tabs"],
)
def test_links_and_anchors_agree_with_mkdocs(site, containers, tmp_path, caplog):
    caplog.set_level(logging.CRITICAL, "mkdocs")
    root = unpack(site, tmp_path)
    (root / "mkdocs.yml").write_text(f"site_name: Test\nmarkdown_extensions: [{EXTENSIONS}, {containers}]\n")
    wiki = Loader(find_project(root)).load()
    config = load_config(str(root / "mkdocs.yml"))
    config.markdown_extensions.append(addresses := Addresses())
    files = get_files(config)

    ours, theirs = ({kind: Counter() for kind in ("links", "targets", "anchors")} for _ in range(2))
    for file in files.documentation_pages():
        page, path = Page(None, file, config), file.src_uri
        page.read_source(config)
        addresses.found = Counter()
        page.render(config, files)
        # Tabs get their ids after MkDocs has collected the others.
        tab_ids = re.findall(r'<label for="(?!__)([^"]*)"', page.content)
        theirs["links"].update((path, address) for address in addresses.found.elements())
        theirs["anchors"].update((path, anchor) for anchor in {*page.present_anchor_ids, *tab_ids})
        anchored = {(path, to.src_uri, unquote(name)) for to, names in page.links_to_anchors.items() for name in names}
        theirs["targets"].update(each for each in anchored if not each[2].startswith(("fn:", "fnref")))
        # MkDocs leaves raw HTML, frontmatter and wikilinks alone.
        links = [pair for pair in wiki.links(path) if pair[0].kind in ("markdown", "image", "reference")]
        ours["links"].update((path, link.target) for link, _ in links if not link.in_frontmatter)
        ours["anchors"].update((path, anchor) for anchor in wiki.anchors.ids(wiki.files[path]))
        ours["targets"].update({(path, to.path, to.anchor) for link, to in links if to.anchor and to.path})

    for kind in ours:
        both, missed, extra = ours[kind] & theirs[kind], theirs[kind] - ours[kind], ours[kind] - theirs[kind]
        print(f"{site}: {both.total():,} {kind} agree, {missed.total()} are missed, {extra.total()} are extra")
        assert both
        assert missed.total() <= both.total() / 100, missed
        # Links in tabs are checked even on a site that would show them as code.
        assert extra.total() <= both.total() / (50 if containers else 10), extra
