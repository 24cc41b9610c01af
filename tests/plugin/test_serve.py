"""`mkdocs serve`, over real HTTP."""

import sys

import pytest

from tests import support
from tests.built import MANIFEST, MATERIAL, paths_in, serve

BOMB = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(9))
AWKWARD = {
    "latin.md": "# Café\n".encode("latin-1"),
    "utf16.md": "# Wide\n".encode("utf-16"),
    "empty.md": "",
    "yaml.md": "---\ntitle: [unclosed\n---\n# Yaml\n",
    "date.md": "---\nlast_updated: 2026-02-30\n---\n# Date\n",
    "bomb.md": f"---\nk0: &k0 [a]\n{BOMB}---\n# Bomb\n",
    "openers.md": "[" * 20_000,
    "nested.md": ">" * 3_000 + " deep\n",
    "fields.md": "TEMPLATE: x\nSEARCH: y\nTAGS: z\n",
    "theme.md": "---\ntemplate: runbook\nhide: 1\ntags: k3s\nicon: none\nsearch: {boost: 2026-01-01}\n---\n# Theme\n",
    "keys.md": "---\n1: a\ncontent: b\nhandler: c\ntitle: [a]\n---\n# Keys\n",
    "address.md": "# Address\n\n[a](http://[host]/x) [gone](gone.md) [b](a%00.md)\n",
}
CLIENTS = {"index.md": "# Home\n", "clients/acme/index.md": "# Acme\n", "clients/globex/index.md": "# Globex\n"}


def wait_for_watcher(log):
    support.eventually(lambda: "Serving on" in log.read_text())


@pytest.mark.parametrize(
    ("config", "flags"),
    [(MATERIAL, []), ("strict: true\n", ["--clean"]), ("", ["--dirty", "--strict"])],
)
def test_it_keeps_serving_whatever_is_saved(make_wiki, config, flags):
    root = make_wiki({"index.md": "# Home\n\n[gone](gone.md)\n"}, config=config, preset="open")
    with serve(root, *flags) as (http, log):
        wait_for_watcher(log)
        assert "docs/index.md:3: error broken-link" in log.read_text()
        support.write_files(root / "docs", {**AWKWARD, "saved-last.md": "# Saved\n"})
        support.eventually(lambda: "saved-last.md" in http.get(MANIFEST).text)
        for path in AWKWARD:
            assert http.get(f"{path.removesuffix('.md')}/").status_code == 200, path
        assert "save it as UTF-8" in http.get("latin/").text
        assert "docs/latin.md:1: error unreadable-page" in log.read_text()
        assert "Traceback" not in log.read_text()
        assert "latin.md" not in paths_in(http.get(MANIFEST).json())


def test_a_mistake_in_the_settings_does_not_hang_the_server(make_wiki):
    root = make_wiki({"index.md": "# Home\n"}, preset="open")
    with serve(root) as (http, log):
        wait_for_watcher(log)
        support.configure(root, budget="plenty")
        support.eventually(lambda: "setting budget" in log.read_text())
        assert paths_in(http.get(MANIFEST).json()) == ["index.md"]
        support.configure(root, budget=900)
        support.eventually(lambda: http.get(MANIFEST).json()["budget"] == 900)


@pytest.mark.parametrize("program", ["mkdocs", "properdocs"])
def test_loopback_shows_every_client_and_draft_under_the_sites_path(make_wiki, program):
    config = "site_url: https://example.com/team/wiki/\ndraft_docs: plan.md\n" + MATERIAL
    root = make_wiki(
        {**CLIENTS, "plan.md": "OWNER: me\n\n[[index]]\n"}, config=config, preset="open", fail_on="warning"
    )
    with serve(root, program=[sys.executable, "-m", program]) as (http, _):
        response = http.get(f"team/wiki/clients/globex/{MANIFEST}")
        (page,) = response.json()["pages"]
        assert http.get(response.url.join(page["markdown"])).text == "# Globex\n"
        assert "Globex" in http.get(response.url.join(page["url"])).text
        assert "<dd>me</dd>" in http.get("team/wiki/plan/").text
        assert paths_in(http.get(f"team/wiki/{MANIFEST}").json()) == ["index.md"]


def test_any_other_address_withholds_clients(make_wiki):
    pages = {**CLIENTS, "plan.md": "# Plan\n\n[Globex deal](clients/globex/index.md)\n"}
    root = make_wiki(pages, config="draft_docs: plan.md\n", preset="open", publish_clients=["acme"])
    with serve(root, host="0.0.0.0") as (http, log):
        assert http.get("clients/acme/").status_code == 200
        for path in ("", "index.md", MANIFEST):
            assert http.get(f"clients/globex/{path}").status_code == 404
        for path in ("", "plan/", "sitemap.xml", "search/search_index.json"):
            assert "globex" not in http.get(path).raise_for_status().text.lower()
        assert "withheld 1 client: globex" in log.read_text()


def test_editing_dev_addr_does_not_open_a_running_server(make_wiki):
    port = support.free_port()
    root = make_wiki(CLIENTS, config=f"dev_addr: 0.0.0.0:{port}\n", preset="open")
    with support.server([*support.MKDOCS, "serve"], root, port) as log:
        wait_for_watcher(log)
        support.write_wiki(root, {}, config=f"dev_addr: 127.0.0.1:{port}\n", preset="open")
        support.eventually(lambda: "Reloading browsers" in log.read_text())
        assert log.read_text().count("withheld 2 clients") == log.read_text().count("Documentation built") >= 2
