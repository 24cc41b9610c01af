"""Maths that looks like a link stays maths on a site that lists no extension for it."""

import markdown
import pytest

from mkdocs_wikibrain.render.obsidian import extensions_for


@pytest.mark.parametrize("text", ["Take $[u * v](t)$ here.", r"Take \([u * v](t)\) here.", "$$\n[u * v](t)\n$$"])
def test_it_is_no_link(text):
    needed = extensions_for(text)
    html = markdown.markdown(text, extensions=list(needed), extension_configs=needed)
    assert "[u * v](t)" in html and "href" not in html


@pytest.mark.parametrize("text", ["$x^2$ and [a](a.md)", "From $5, see [plans](plans.md), to $9.", "`$[u](t)$`"])
def test_other_pages_are_left_alone(text):
    assert extensions_for(text) == {}
