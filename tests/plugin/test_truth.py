"""The site says what the commands say, and shows what is known against a page wherever a reader meets it."""

import json
import re

import pytest
from markdown import markdown

from mkdocs_wikibrain import Brain
from tests import support
from tests.built import MATERIAL, Html, build, read, serve


def page(title, body="", **meta):
    return f"---\n{json.dumps({'last_updated': '2026-12-20'} | meta)}\n---\n# {title}\n\n{body}\n"


OLD = {"last_updated": "2025-01-01"}
SOURCES = ["https://example.com/a?b=1", "[[hub]]", "<b>a call</b>", "javascript:alert(1)"]
PAGES = {
    "index.md": page("Home", "[[a]] [[hub]] [[due]] [[one]] [[wrong]] [[zz]] [[db]] [[draft]]"),
    "a.md": page("A", "[[hub]]", **OLD),
    "hub.md": page("Hub", **OLD),
    "due.md": page("Due", "[[hub]] rel:extends", stale_after="2026-12-22"),
    "one.md": page("One", contradicts="two", owner="platform", sources=SOURCES),
    "two.md": page("Two"),
    "wrong.md": page("Wrong", reported_wrong="2026-12-21: it is ten"),
    "zz.md": page("Broken", "[gone](gone.md)"),
    "db.md": page("Db", "## DATABASE:MIGRATIONS\n\nLOCK_TIMEOUT: 5s"),
    "draft.md": page("Plan", status="draft", **OLD),
    "old.md": page("Old", "## RETRIES\n\nThree.", status="deprecated", **OLD),
    "clients/index.md": page("Clients", "[Acme](acme/index.md)", **OLD),
    "clients/acme/index.md": page("Acme", contradicts="../../hub.md"),
}


@pytest.fixture(scope="module", params=[MATERIAL, ""], ids=["material", "stock"])
def site(request, tmp_path_factory):
    options = {"preset": "open", "fail_on": "never", "publish_clients": ["acme"]}
    root = support.write_wiki(tmp_path_factory.mktemp("truth"), PAGES, config=request.param, **options)
    build(root)
    return root


def text_of(root, path):
    return Html(read(root, f"{path}/index.html").replace("><", "> <")).text


def test_the_page_the_graph_and_the_commands_count_alike(site):
    health, text = support.wikibrain_json(site, "health"), text_of(site, "wikibrain/health")
    nodes = support.wikibrain_json(site, "graph", "--all-clients")["nodes"]
    assert (health["pages"], health["stale"]) == (11, 4)
    assert sum(node["status"] == "current" for node in nodes) == 11 and sum(node["stale"] for node in nodes) == 4
    assert f"{health['score']:g}/10 11 live pages" in text
    for count in ("4 of 11", "4 stale pages", "stale warning 4 findings", "Stale 4 pages"):
        assert count in text
    assert sum(map(int, re.findall(r"days: \d+, (\d+) stale", text))) == 4


def test_the_queue_is_in_order_of_harm_and_every_link_leads_somewhere(site):
    html = read(site, "wikibrain/health/index.html")
    queue = re.findall(r'<tr><td><a href="[^"]*" title="([^"]*)"', html)
    assert queue[:2] == ["zz.md", "wrong.md"]
    assert set(queue[2:5]) == {"one.md", "two.md", "clients/acme/index.md"} and queue[5] == "hub.md"
    assert 'zz.md:6 broken-link "gone.md" does not exist' in text_of(site, "wikibrain/health")
    assert all(f'id="{name}"' in html for name in re.findall(r'href="#(list-[^"]+)"', html))


def test_the_top_of_a_page_says_what_is_known_against_it(site):
    due, one = text_of(site, "due"), text_of(site, "one")
    assert "Due for review since 2026-12-22" in due and " current " not in due
    assert "hub extends" in due.lower() and "rel:" not in due
    assert "contradicted owner platform" in one and "disagrees with Two" in one
    assert "disagrees with One" in text_of(site, "two") and "disagrees" not in text_of(site, "hub")
    assert "Sources https://example.com/a?b=1 Hub <b>a call</b>javascript" in one
    links = Html(read(site, "one/index.html")).addresses
    assert SOURCES[0] in links and SOURCES[3] not in links
    assert "Stale." in text_of(site, "clients")


def test_search_and_the_nav_mark_retired_pages_and_search_finds_joined_words(site):
    entries = {each["location"]: each for each in json.loads(read(site, "search/search_index.json"))["docs"]}
    assert entries["old/"]["title"].endswith("(deprecated)") and "Deprecated." in entries["old/#retries"]["text"]
    assert {"migrations", "timeout"} <= set(
        Html(entries["db/#databasemigrations"]["text"].replace("><", "> <")).text.split()
    )
    home = Html(read(site, "index.html")).text
    assert "Old (deprecated)" in home and "Plan (draft)" in home
    assert "database migrations" not in text_of(site, "db") and text_of(site, "old").count("Deprecated.") == 1


def test_a_failing_gate_or_a_mostly_stale_wiki_has_a_low_score(make_wiki):
    root = make_wiki({"index.md": page("Home", **OLD)}, preset="open")
    assert Brain.open(root).health().score == 4
    pages = {f"p{n}/index.md": page(f"Page {n}") for n in range(30)} | {"index.md": page("Home", "[x](gone.md)")}
    support.write_files(root / "docs", pages)
    health = Brain.open(root).health()
    assert health.failing == 1 and health.score < 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n- b\nIF it is full THEN stop", "<li>b</li></ul><p>IF it is full THEN stop</p>"),
        ("STEPS:\n1. a\nfull → stop", "</dl><p>full → stop</p>"),
        ("IF it is full THEN\n- wait\nELSE go", "<ul><li>wait</li></ul><p>ELSE go</p>"),
        ("- IF it is full\nTHEN stop", "<li>IF it is fullTHEN stop</li>"),
        ("- a\n  IF it is full THEN stop", "THEN stop</li>"),
        ("- choose\nFile -> Open", "Open</li>"),
        ("PITFALL: a\nFIX: b\nRULE: c", '<dd>b</dd></dl><dl class="wikibrain-fields"><dt class="wikibrain-rule">'),
        ("PITFALL: a\nCAUSE: b\nFIX: c", "<dd>a</dd><dt>CAUSE</dt>"),
    ],
)
def test_a_statement_is_not_drawn_as_part_of_the_one_above(text, expected):
    assert expected in markdown(text, extensions=["wikibrain"]).replace("\n", "")


def test_a_preview_explains_what_is_left_out_and_a_failed_rebuild(make_wiki):
    pages = {
        "index.md": "# Home\n",
        "lost.md": "# Lost lemur\n\n[x](gone.md)\n",
        "plan.md": "---\nstatus: draft\n---\n# Plan\n\nShard the walrus table.\n",
        "old.md": "---\nstatus: deprecated\n---\n# Walrus\n",
        "other.md": "---\nstatus: draft\n---\n# Other\n",
        "clients/acme/plan.md": "---\nstatus: draft\n---\n# Walrus\n",
    }
    root = make_wiki(pages, preset="open")
    with serve(root) as (http, _):
        bundle = Html(http.post("wikibrain/inject", data={"task": "shard the walrus table"}).text).text
        assert bundle.startswith("Bundle for no client")
        assert "plan.mda draft" in bundle and "old.mddeprecated" in bundle
        assert "other.md" not in bundle and "acme" not in bundle

        assert "injected 0" in http.get("wikibrain/health/").text
        Brain.open(root).inject("lost lemur")
        health = Html(http.get("wikibrain/health/").text).text
        assert "injected 1" in health and "The gate fails" in health

        Brain.open(root).update("index.md", "More.", append=True, agent="helper")
        assert '<a href="../proposals/">Review 1 proposal</a>' in http.get("wikibrain/health/").text

        settings = (root / "mkdocs.yml").read_text()
        for typo, told in ((settings.replace("preset", "presett"), "presett"), (settings + "nav: [", "parsing")):
            (root / "mkdocs.yml").write_text(typo)
            support.eventually(lambda told=told: told in http.get("plan/").text)
            assert http.get("").status_code == 500
        (root / "mkdocs.yml").write_text(settings)
        support.eventually(lambda: http.get("plan/").is_success)
