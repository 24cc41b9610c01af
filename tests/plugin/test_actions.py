"""Reviewing, confirming and trying the hook in a real browser, on one server."""

import json
import re
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from mkdocs_wikibrain import Brain
from tests import support
from tests.built import MATERIAL, build, serve
from tests.plugin.test_browser import CHROMIUM, MARKUP

NAMES = ("pool", "cache", "queue", "locks")
PAGES = {
    "index.md": "# Home\n\n" + " ".join(f"[{name}]({name}.md)" for name in NAMES) + "\n",
    **{f"{name}.md": f"---\nlast_updated: 2020-01-01\n---\n# {name}\n\n## Size\n\nKeep ten.\n" for name in NAMES},
    "deploy.md": '---\nwhen: {commands: ["make deploy"], stop: true}\n---\n# Deploy\n\nNever on a Friday.\n',
}


def check_guards(http, brain, name):
    token = re.search('data-token="(.+?)"', http.get("/").text)[1]
    signed, form = {"X-Wikibrain-Token": token}, {"action": "accept", "id": name}
    before = support.snapshot(brain.config_file.parent)
    for status, method, headers, data in [
        (403, "POST", {}, form),
        (403, "POST", {"X-Wikibrain-Token": token[::-1]}, form),
        (403, "POST", signed | {"Origin": "http://other.example"}, form),
        (403, "POST", signed | {"Origin": "http://127.0.0.1:1"}, form),
        (403, "POST", signed | {"Origin": "null"}, form),
        (403, "POST", signed | {"Host": "other.example"}, form),
        (405, "GET", signed, form),
        (405, "PUT", signed, form),
        (400, "POST", signed, form | {"action": "purge"}),
        (409, "POST", signed, form | {"action": "edit"}),
        (409, "POST", signed, form | {"expected_hash": "0" * 64}),
        (409, "POST", signed, {"action": "reject"}),
        (409, "POST", signed, {"action": "confirm", "page": "../mkdocs.yml"}),
    ]:
        answer = http.request(method, "wikibrain/action", headers=headers, data=data)
        assert (answer.status_code, token in answer.text) == (status, False), (headers, data, answer.text)
    with socket.create_connection(("127.0.0.1", http.base_url.port)) as connection:
        head = f"POST /wikibrain/action HTTP/1.0\r\nX-Wikibrain-Token: {token}\r\nContent-Length: 5000000\r\n\r\n"
        connection.sendall(head.encode())
        assert b" 413 " in connection.makefile("rb").readline()
    assert support.snapshot(brain.config_file.parent) == before


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH, so the browser tests cannot run")
def test_a_keepers_day(make_wiki):
    root = make_wiki(PAGES, config=MATERIAL, preset="open")
    brain, docs, faults = Brain.open(root), root / "docs", []
    ids = {
        name: brain.update(name, f"Keep twenty. `</textarea>{MARKUP}`", section="Size", agent="a").proposal
        for name in NAMES
    }
    (docs / "cache.md").write_text(PAGES["cache.md"].replace("ten", "five"))
    (docs / "locks.md").write_text("---\nstatus: deprecated\n---\n# locks\n")
    (root / ".wikibrain/pending/broken.json").write_text("{")
    with (
        serve(root) as (http, _),
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM) as browser,
    ):
        check_guards(http, brain, ids["pool"])
        page, site = browser.new_page(viewport={"width": 375, "height": 700}), str(http.base_url.join("/"))
        page.on("pageerror", lambda error: faults.append(str(error)))

        def press(name, label):
            card = page.locator(".wikibrain-proposal", has=page.locator(f"[value='{ids[name]}']"))
            card.get_by_role("button", name=label, exact=True).click()
            return card

        page.goto(f"{site}wikibrain/proposals/")
        expect(page.locator(".wikibrain-banner").first).to_contain_text("broken.json is damaged")
        expect(page.locator(".wikibrain-proposed")).to_contain_text([MARKUP, MARKUP])
        offered = [card.get_by_role("button").all_inner_texts() for card in page.locator(".wikibrain-proposal").all()]
        assert offered == [["Accept", "Edit", "Reject"], ["Edit", "Reject"], ["Accept", "Edit", "Reject"], ["Reject"]]
        assert page.locator("[onerror]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

        press("cache", "Edit")
        card, mine = press("cache", "Accept my edit"), "# cache\n\nKeep twelve, naïvely.\n"
        expect(card.locator("output")).to_contain_text("marks of a conflict")
        card.locator("[name=text]").fill(mine)
        press("queue", "Edit").locator("[name=text]").fill("Half an edit")
        with page.expect_navigation():
            (docs / "cache.md").write_text(PAGES["cache.md"].replace("ten", "six"))
            brain.reject(ids["queue"])
        expect(card.locator("[name=text]")).to_have_value(mine)
        expect(page.locator(".wikibrain-leftover textarea")).to_have_value("Half an edit")
        expect(card.locator(".wikibrain-outdated")).to_contain_text("Keep six.")
        expect(card.get_by_role("button", name="Accept my edit")).to_be_disabled()
        press("cache", "Go on with my text")
        press("locks", "Reject").locator("[name=reason]").fill("Too late")
        for name, label in (("cache", "Accept my edit"), ("pool", "Accept"), ("locks", "Reject the proposal")):
            with page.expect_navigation():
                press(name, label)
            expect(page.locator(".wikibrain-done")).to_contain_text(f"{name}.md")
        assert (docs / "cache.md").read_text().endswith(mine)
        assert "Keep twenty." in (docs / "pool.md").read_text()
        rejected = json.loads((root / f".wikibrain/rejected/{ids['locks']}.json").read_text())
        assert (rejected["rejected_because"], brain.proposals()) == ("Too late", [])

        page.goto(f"{site}wikibrain/context/")
        page.locator("[name=text]").fill("make deploy")
        page.locator("[name=call]").select_option("command")
        page.get_by_role("button", name="Ask the hook").click()
        expect(page.locator("#wikibrain-trial")).to_contain_text(re.compile("stops this call once.*Friday", re.S))

        page.goto(f"{site}queue/")
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator(".wikibrain-confirm")).to_have_text("Confirmed")
        assert "last_confirmed" in (docs / "queue.md").read_text()
        brain.undo()
        assert (docs / "queue.md").read_text() == PAGES["queue.md"]
    assert faults == []


def test_a_built_site_has_none_of_it(make_wiki):
    root = make_wiki(PAGES, preset="open")
    Brain.open(root).update("pool", "More.", append=True, agent="a")
    build(root)
    for path, data in support.snapshot(root / "site").items():
        assert not re.search(rb"wikibrain.action|data-token", path.encode() + data), path
