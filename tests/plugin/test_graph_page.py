"""The graph page: its lists, its data, and its picture in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from mkdocs_wikibrain import Brain
from tests.built import MATERIAL, Html, build, read
from tests.plugin import test_browser
from tests.plugin.test_browser import CHROMIUM, MARKUP, follow, hosted

page = test_browser.page
GRAPH = "wikibrain/graph/index.html"
TITLE = f"Café's {MARKUP}"
PAGES = {
    "index.md": "# Home\n\n[[pool]] [[odd]] " + " ".join(f"[[note{n}]]" for n in range(8)) + "\n",
    "pool.md": "---\ndepends_on: [queue, cache]\n---\n# Pool\n",
    "queue.md": "---\ndepends_on: pool\n---\n# Queue\n",
    "cache.md": "---\ndepends_on: pool\n---\n# Cache\n",
    "odd.md": f'---\ntitle: "{TITLE}"\nlast_updated: 2020-01-01\n---\n[[pool]]\n',
    "lost.md": "# Lost\n",
    "clients/zebra/index.md": "# Zebra\n\n[[pool]]\n",
} | {f"note{n}.md": f"# Note {n}\n\n[[note{n // 2}]] [[pool]]\n" for n in range(8)}
OPTIONS = {"preset": "open", "fail_on": "never"}


def test_the_lists_and_data_match_the_command_and_are_the_same_in_every_build(make_wiki, monkeypatch):
    root = make_wiki(PAGES, **OPTIONS)
    builds = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        build(root)
        builds.append(read(root, GRAPH))
    html = builds[0]
    assert html == builds[1] and "zebra" not in html.lower()

    text = Html(html.replace("><", "> <")).text
    assert "Hubs Page Links in Links out Pool cycle 12 2 " in text
    assert "retire it. Lost orphan Dependency cycles Cache → Pool → Cache Pool → Queue → Pool To break" in text

    graph, rows = Brain.open(root).graph(), json.loads(re.search("data-drawing='(.*?)'", html)[1])["pages"]
    assert {(row[1], rows[target][1]) for row in rows for target in row[-1]} == {
        (edge.source, edge.target) for edge in graph.edges
    }
    assert {row[1]: tuple(state in row[-2] for state in ("stale", "orphan", "cycle")) for row in rows} == {
        node.path: (node.stale, node.orphan, node.in_cycle) for node in graph.nodes
    }


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH, so the browser tests cannot run")
def test_zoom_search_and_neighbourhoods_by_keyboard_and_pointer(page, make_wiki):
    with hosted(make_wiki(PAGES, config=MATERIAL, **OPTIONS)) as site:
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto(f"{site}wikibrain/graph/")
        canvas, chosen = page.locator("canvas"), page.get_by_label("The chosen page")
        canvas.press("+")
        expect(canvas).to_have_class(re.compile("zoomed"))
        canvas.press("0")
        expect(canvas).not_to_have_class(re.compile("zoomed"))

        page.get_by_role("button", name="3 in a cycle").press("Enter")
        expect(page.locator(".wikibrain-graph-matches")).to_contain_text("3 pages found")
        page.keyboard.press("Escape")
        page.get_by_label("Find a page").fill("CAFE")
        page.keyboard.press("Enter")
        expect(chosen.get_by_role("link")).to_have_text(TITLE)
        expect(chosen).to_contain_text("odd.md · stale")
        assert page.locator("[onerror]").count() == 0

        chosen.get_by_role("button", name="Pool").press("Enter")
        expect(chosen).to_contain_text("Linked from 12 pages")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.reload()
        expect(chosen.get_by_role("link")).to_have_text("Pool")
        # The chosen page is in the middle of the picture, and a click on it opens it.
        follow(page, canvas, "Pool")
