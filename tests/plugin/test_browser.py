"""The views in a real browser. A console error, a dialog or a request to another host fails any test here."""

import contextlib
import functools
import re
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from mkdocs_wikibrain import Brain
from tests.built import MATERIAL, build, serve

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH, so the browser tests cannot run")
expect.set_options(timeout=30_000)

MARKUP = "</script><img src=x onerror=alert(1)>"
# By default the stock theme fetches its highlighter from another host.
STOCK = "theme: {name: mkdocs, highlightjs: false}\n"


@pytest.fixture
def page():
    faults = []

    def only_this_machine(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            return route.continue_()
        faults.append(f"request to {route.request.url}")
        return route.abort()

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.route("**/*", only_this_machine)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append("a dialog"), dialog.dismiss()))
        yield page
    assert faults == []


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def hosted(root):
    """The built site as a static host would serve it, below the root of its domain."""
    build(root)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=root)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/site/"
        finally:
            server.shutdown()


@contextlib.contextmanager
def previewed(root, page):
    with serve(root) as (http, _):
        yield str(http.base_url.join("/"))
        # Its live reload would report the server's end as an error.
        page.goto("about:blank")


def follow(page, link, title):
    link.click()
    expect(page.locator("h1")).to_contain_text(title)


def click_through(page, site):
    page.goto(f"{site}wikibrain/health/")
    expect(page.locator(".wikibrain-score")).to_contain_text("/10")
    follow(page, page.locator(".wikibrain-table").get_by_role("link", name="Who we are"), "Who we are")
    expect(page.locator(".wikibrain-strip")).to_contain_text("101 days old")

    page.goto(f"{site}wikibrain/graph/")
    page.get_by_label("Find a page").fill("job queue")
    page.keyboard.press("Enter")
    follow(page, page.locator(".wikibrain-graph-page a"), "Job queue")
    neighbour = page.locator(".wikibrain-out .wikibrain-node", has_text="Idempotent charges")
    follow(page, neighbour.locator("span"), "Idempotent charges")

    page.goto(f"{site}wikibrain/context/")
    page.locator("summary", has_text="API engineer").click()
    follow(page, page.locator("details[open]").get_by_role("link", name="Constitution"), "Constitution")


@pytest.mark.parametrize("theme", ["material", "stock"])
def test_clicking_through_the_sample_site(page, sample, monkeypatch, theme):
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2027-02-25")
    if theme == "stock":
        config = sample / "mkdocs.yml"
        config.write_text(re.sub(r"theme:\n(?: .*\n)+", STOCK, config.read_text()))
    with hosted(sample) as site:
        click_through(page, site)
        page.set_viewport_size({"width": 375, "height": 700})
        page.emulate_media(color_scheme="dark")
        for path in ("wikibrain/health/", "wikibrain/context/", "domains/backend/job-queue/", "wikibrain/graph/"):
            page.goto(site + path)
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, path


def test_a_preview_with_instant_navigation(page, sample):
    config = sample / "mkdocs.yml"
    config.write_text(config.read_text().replace("navigation.prune", "navigation.instant"))
    with previewed(sample, page) as site:
        page.goto(f"{site}wikibrain/health/")
        nav = page.locator(".md-nav--primary")
        follow(page, nav.get_by_role("link", name="Context"), "Context")
        page.locator("[name=task]").fill("Fix the double charge on checkout")
        page.locator("[name=agent]").select_option("backend")
        page.locator("[name=client]").select_option("acme")
        page.get_by_label("Budget").fill("1500")
        page.get_by_role("button", name="Show the bundle").click()
        result = page.locator("#wikibrain-bundle")
        expect(result).to_contain_text("Left out")
        brain = Brain.open(sample)
        bundle = brain.inject("Fix the double charge on checkout", agent="backend", client="acme", budget=1500)
        assert result.locator("pre").last.text_content() == bundle.text
        assert result.locator("td").all_text_contents() == [x for o in bundle.omitted for x in (o.path, o.reason)]

        page.locator("[name=agent]").select_option("frontend")
        page.locator("[name=client]").select_option("globex")
        page.get_by_role("button", name="Show the bundle").click()
        expect(result).to_contain_text('not assigned to client "globex"')

        brain.update("job-queue", f"RULE: never write `{MARKUP}`", append=True, agent="backend", context=MARKUP)
        follow(page, nav.get_by_role("link", name="Proposals"), "Proposals")
        expect(page.locator(".wikibrain-added").last).to_contain_text(MARKUP)

        follow(page, nav.get_by_role("link", name="Graph"), "Graph")
        page.get_by_label("Find a page").fill("booking")
        page.keyboard.press("Enter")
        follow(page, page.locator(".wikibrain-graph-page a"), "booking")
        follow(page, page.locator(".wikibrain-out span", has_text="Job queue"), "Job queue")


@pytest.mark.parametrize("theme", [MATERIAL, STOCK], ids=["material", "stock"])
def test_markup_in_titles_tags_and_findings_is_text(page, make_wiki, theme):
    keys = "".join(f'{key}: "{MARKUP}"\n' for key in ("title", "owner", "domain", "summary"))
    history = f'confidence: 0.5\nconfidence_history: [{{date: "{MARKUP}", base: 0.4}}]\n'
    pages = {
        "index.md": "# Home\n\n[a](a.md) [b](b.md)\n",
        "a.md": f'---\n{keys}{history}tags: ["{MARKUP}"]\nlast_updated: 2020-01-01\nstatus: "{MARKUP}"\n---\nzebra\n',
        "b.md": f"# {MARKUP}\n\nzebra\n",
    }
    root = make_wiki(pages, config=theme, preset="open", agents={MARKUP: {"role": MARKUP, "domains": [MARKUP]}})
    if theme == MATERIAL:
        config = root / "mkdocs.yml"
        config.write_text(config.read_text().replace("- search\n", "- search\n- tags\n"))
    with previewed(root, page) as site:
        for path, place in {
            "": ".wikibrain-neighbours",
            "a/": ".wikibrain-findings",
            "b/": "h1",
            "wikibrain/health/": ".wikibrain-table",
            "wikibrain/graph/": ".wikibrain-view",
            "wikibrain/context/": ".wikibrain-view",
        }.items():
            page.goto(site + path)
            expect(page.locator(place).first).to_contain_text(MARKUP)
            assert page.locator("[onerror]").count() == 0, path
        if theme == STOCK:
            page.get_by_role("link", name="Search").click()
        page.locator("[name=query], #mkdocs-search-query").press_sequentially("zebra", delay=50)
        expect(page.locator(".md-search-result__list, #mkdocs-search-results")).to_contain_text(MARKUP)
        assert page.locator("[onerror]").count() == 0
