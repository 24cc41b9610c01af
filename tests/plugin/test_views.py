"""What the strip and the health, graph, context and proposals pages say, and to whom."""

import re

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.built import MANIFEST, Html, build, manifest_of, paths_in, read, serve, traces

VIEWS = ("health", "graph", "context")
HISTORY = "confidence_history: [{date: 2026-11-01, base: 0.4}, junk, {date: 2026-12-01, base: 7}]"
SHARED = {
    "index.md": "---\nlast_updated: 2026-12-25\n---\n# Home\n\n[[pool]] [[top]] [[deep]] [[deeper]]\n",
    "top.md": "---\nlast_updated: 2026-09-01\n---\n# Top\n",
    "db/pool.md": f"---\nlast_updated: 2026-12-18\nconfidence: 0.8\n{HISTORY}\ndepends_on: queue\n---\n# Pool\nTen.\n",
    "db/queue.md": "---\nlast_updated: 2026-12-18\ndepends_on: pool\n---\n# Queue\n\n[gone](gone.md)\n",
    "db/old/deep.md": "---\nlast_updated: 2025-01-01\n---\n# Deep\n",
    "db/old/er/deeper.md": "---\nlast_updated: 2025-01-01\n---\n# Deeper\n\nwalrus\n",
    "lost.md": "# Lost\n",
}
ACME = {"clients/acme/index.md": "# Acme\n\n[[pool]]\n"}
ZEBRA = {
    "clients/zebra/index.md": "---\nlast_updated: 2020-01-01\nextends: pool\n---\n# Zebra\n\n[[top]] [x](gone.md)\n",
    "clients/zebra/lost.md": "---\ncontradicts: pool\ndepends_on: lost\ndomain: stripes\n---\n# Pool\n",
}
OPTIONS = {"preset": "open", "fail_on": "never", "publish_clients": ["acme"]}


def drawn(html):
    """What the views add to a page."""
    parts = (
        r'<div class="wikibrain-view">.*?(?=<script)',
        r'<div class="wikibrain-strip".*?</div>',
        r'<section class="wikibrain-connections".*?</section>',
    )
    return "\n".join(re.findall("|".join(parts), html, re.S))


def words(html):
    return Html(drawn(html).replace("><", "> <")).text


def queue_in(html):
    return re.findall(r'<tr><td><a href="[^"]*" title="([^"]*)"', html)


def test_the_figures_of_a_built_site(make_wiki):
    root = make_wiki(SHARED, agents={"dev": {"role": "Developer"}}, **OPTIONS)
    build(root)
    tokens = {page["path"]: page["tokens"] for page in manifest_of(root)["pages"]}
    pool = words(read(root, "db/pool/index.html"))
    assert "current 7 days old confidence 0.78" in pool and "0.40 on 2026-11-01, 0.78 today" in pool
    assert f"/10 {tokens['db/pool.md']} tokens" in pool
    assert "Depends on Queue cycle Needed by Queue cycle Backlinks Queue cycle · Home" in pool
    assert "wikibrain-findings" not in read(root, "db/queue/index.html")

    health = read(root, "wikibrain/health/index.html")
    score = Brain.open(root).health().score
    assert f"{score:g}/10 7 live pages Stale 42.8% 3 of 7; target under 10% Orphans 1 target 0" in words(health)
    assert queue_in(health)[:5] == ["db/pool.md", "db/queue.md", "top.md", "db/old/deep.md", "db/old/er/deeper.md"]
    assert "0 to 15 days: 3, 0 stale" in words(health) and "271 or more days: 2, 2 stale" in words(health)
    assert f"db/ {sum(count for path, count in tokens.items() if path.startswith('db/'))}" in words(health)
    assert re.search(r"broken-link error 1 finding [^.]*\. db/queue.md:7 .gone.md. does not exist", words(health))

    graph = words(read(root, "wikibrain/graph/index.html"))
    assert "7 pages and 6 links. 2 in a cycle 2 with errors 1 orphan 3 stale" in graph
    assert "Dependency cycles Pool → Queue → Pool" in graph
    reading = manifest_of(root)["agents"]["dev"]["tokens"]
    assert f"dev Developer {reading} of 15,000" in words(read(root, "wikibrain/context/index.html"))


def test_a_long_list_on_the_health_page_is_cut_and_says_so(make_wiki):
    root = make_wiki({"index.md": "# Home\n\n" + "".join(f"[x](gone{n}.md)\n\n" for n in range(250))}, **OPTIONS)
    build(root)
    health = words(read(root, "wikibrain/health/index.html"))
    assert "250 findings" in health and "Only the first 200 of 250 are listed" in health
    assert "gone199.md" in health and "gone200.md" not in health


def test_with_no_dates_the_share_of_stale_pages_is_unknown(make_wiki):
    root = make_wiki({"index.md": "# Home\n"}, **OPTIONS)
    build(root)
    assert "Stale unknown no page has a date" in words(read(root, "wikibrain/health/index.html"))


def test_an_empty_wiki_has_views(make_wiki):
    root = make_wiki({}, preset="open")
    build(root, "--strict")
    assert "0 pages and 0 links" in words(read(root, "wikibrain/graph/index.html"))


def test_a_withheld_client_changes_no_view_count_or_backlink(tmp_path):
    sites = []
    for name, pages in {"with": SHARED | ACME | ZEBRA, "without": SHARED | ACME}.items():
        root = support.write_wiki(tmp_path / name, pages, **OPTIONS)
        build(root)
        files = support.snapshot(root / "site")
        sites.append({path: drawn(data.decode()) for path, data in files.items() if path.endswith(".html")})
    assert sites[0] == sites[1]
    assert traces("zebra", tmp_path / "with/site") == []
    assert "Acme" in sites[0]["wikibrain/graph/index.html"]
    assert "Pool" in sites[0]["clients/acme/index.html"]
    assert "acme" not in sites[0]["db/pool/index.html"].lower()


def test_views_are_in_the_nav_and_no_part_of_the_wiki(make_wiki):
    pages = {
        "index.md": "# Home\n\nSee our health: [how we do](wikibrain/health.md) [[a]]\n",
        "a.md": "# A\n",
        "lost.md": "# Lost\n",
    }
    root = make_wiki(pages, config="nav: [index.md]\n", preset="open")
    log = build(root)
    assert "3 pages: 0 errors, 1 warning" in log and "lost.md:1: warning orphan" in log
    assert {f"wikibrain/{name}/" for name in VIEWS} <= set(Html(read(root, "index.html")).addresses)
    assert paths_in(manifest_of(root)) == sorted(pages)
    assert "3 pages and 1 link." in words(read(root, "wikibrain/graph/index.html"))
    assert "Linked from (1)" in words(read(root, "a/index.html"))
    assert "Backlinks" not in read(root, "search/search_index.json")
    assert "wikibrain/" not in read(root, "llms.txt")
    assert [each.path for each in Brain.open(root).inject("health").included] == ["index.md"]
    assert sorted(support.snapshot(root / "docs")) == sorted(pages)
    assert not (root / "site/wikibrain/proposals").exists()
    assert "<form" not in drawn(read(root, "wikibrain/context/index.html"))


def test_each_view_can_be_turned_off(make_wiki):
    root = make_wiki({"index.md": "# Home\n"}, preset="open")
    names = {*VIEWS, "proposals", "strip"}

    def shown():
        home = http.get("").text
        found = {name for name in names if http.get(f"wikibrain/{name}/").is_success}
        found |= {name for name in names if f"wikibrain/{name}/" in home or f'"wikibrain-{name}"' in home}
        return found | ({"context"} if http.post("wikibrain/inject", data={"task": "x"}).is_success else set())

    with serve(root) as (http, log):
        support.eventually(lambda: "Serving on" in log.read_text())
        assert shown() == names
        for off in sorted(names):
            support.configure(root, views={off: False})
            support.eventually(lambda off=off: shown() == names - {off})


@pytest.mark.parametrize("config", ["", "use_directory_urls: false\nsite_url: https://example.com/team/\n"])
def test_a_preview_on_loopback(make_wiki, config):
    root = make_wiki(SHARED | ZEBRA, config=config, **OPTIONS)
    base, end = ("team/", ".html") if config else ("", "/")
    brain = Brain.open(root)
    for _ in range(8):
        brain.inject("walrus")
    usage = support.snapshot(root / ".wikibrain")
    with serve(root) as (http, log):

        def get(path):
            return http.get(base + path + end).raise_for_status().text

        def bundle(**form):
            return Html(http.post(f"{base}wikibrain/inject", data=form).text).text

        assert 'line 7 broken-link "gone.md" does not exist' in Html(get("db/queue")).text
        assert "Extended by Zebra" in words(get("db/pool"))
        queue = queue_in(get("wikibrain/health"))
        assert queue.index("db/old/er/deeper.md") < queue.index("db/old/deep.md")

        assert "db/pool.md" in bundle(task="pool") and "zebra" not in bundle(task="zebra pool").lower()
        assert "clients/zebra/index.md" in bundle(task="zebra", client="zebra")
        assert "must be a whole number" in bundle(task="pool", budget="-1")
        assert "100 KB" in bundle(task="x" * 200_000)
        assert support.snapshot(root / ".wikibrain") == usage

        assert "Nothing waits" in get("wikibrain/proposals")
        proposal = brain.update("top", "Ten at most.", append=True, agent="dev").proposal
        assert "+Ten at most." in get("wikibrain/proposals")
        brain.reject(proposal, "not measured")
        assert "Nothing waits" in get("wikibrain/proposals")

        for headers in ({"Host": "wiki.example"}, {"Origin": "https://wiki.example"}):
            assert http.post(f"{base}wikibrain/inject", data={"task": "pool"}, headers=headers).status_code == 403
            assert http.get(base + MANIFEST, headers=headers).status_code == 403
    assert "Traceback" not in log.read_text()


def test_any_other_address_has_no_try_out_proposals_or_client_backlinks(make_wiki):
    leak = {"leak.md": "# Leak\n\n[a](clients/zebra/index.md) [[zebra/lots]]\n"}
    root = make_wiki(SHARED | ACME | ZEBRA | leak, **OPTIONS)
    assert Brain.open(root).update("top", "Ten at most.", append=True, agent="dev").proposal
    with serve(root, host="0.0.0.0") as (http, _):
        assert http.get("wikibrain/proposals/").status_code == 404
        assert http.post("wikibrain/inject", data={"task": "pool"}).status_code == 404
        assert "<form" not in drawn(http.get("wikibrain/context/").text)
        assert "Acme" not in drawn(http.get("db/pool/").text)
        assert "client-leak see the build's log" in Html(http.get("leak/").text).text
        for path in ("db/pool", *(f"wikibrain/{name}" for name in VIEWS)):
            assert "zebra" not in http.get(f"{path}/").raise_for_status().text.lower()
