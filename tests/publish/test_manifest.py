"""What an agent with nothing but HTTP and JSON gets from the sample site."""

import functools
import hashlib
import http.server
import json
import threading

import httpx
import jsonschema
import markdown
import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.tokenizer import count_each
from tests import support
from tests.built import MANIFEST, Html, build, paths_in, traces


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = support.copy_sample(tmp_path_factory.mktemp("sample"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WIKIBRAIN_TODAY", support.TODAY)
        patch.setenv("WIKIBRAIN_CACHE", str(root / "cache"))
        build(root, "--strict")
    return root


@pytest.fixture(scope="module")
def web(built):
    """A static host that has the site under a path."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=built)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with httpx.Client(base_url=f"http://127.0.0.1:{server.server_port}/site/", trust_env=False) as client:
            yield client
        server.shutdown()


def follow(web, response, address):
    return web.get(response.url.join(address)).raise_for_status()


def links_in(text):
    return [each for each in Html(markdown.markdown(text, extensions=["extra"])).addresses if "://" not in each]


@pytest.mark.parametrize("folder", ["", "clients/acme/"])
def test_the_manifest_fits_its_schema_and_describes_what_is_served(web, folder):
    response = web.get(folder + MANIFEST)
    manifest = response.json()
    jsonschema.validate(manifest, follow(web, response, manifest["schema"]).json())
    assert (manifest["format"], manifest["generated"]) == (1, support.TODAY)
    assert manifest["pages"]
    for page in manifest["pages"]:
        assert page["path"].startswith("clients/") == bool(folder)
        served = follow(web, response, page["markdown"])
        assert hashlib.sha256(served.content).hexdigest() == page["sha256"]
        assert count_each([served.content.decode()]) == [page["tokens"]]
        assert "<article" in follow(web, response, page["url"]).text
        body = served.content.decode().partition("\n---\n")[2]
        assert "[[" not in body
        for address in links_in(body):
            follow(web, served, address)
    tokens = {page["path"]: page["tokens"] for page in manifest["pages"]}
    for reading in (*manifest["agents"].values(), *manifest["domains"].values()):
        assert reading["tokens"] == sum(tokens[path] for path in reading["pages"]) <= manifest["budget"]

    llms = web.get(f"{folder}llms.txt")
    assert llms.text.startswith("# Fernhollow Software wiki\n\n> ")
    assert sorted(links_in(llms.text)) == sorted([MANIFEST, *(page["markdown"] for page in manifest["pages"])])


def test_a_reading_list_is_in_order_of_priority(web):
    assert web.get(MANIFEST).json()["agents"]["frontend"]["pages"][:5] == [
        "company/rules/constitution.md",
        "company/brand/index.md",
        "company/agents/frontend.md",
        "domains/frontend/index.md",
        "development/pitfalls/frontend.md",
    ]


def test_a_retired_page_leads_to_its_replacement(web):
    manifest = web.get(MANIFEST).json()
    (retired,) = manifest["retired"]
    assert retired["superseded_by"] == "domains/backend/job-queue.md"
    assert retired["path"] not in paths_in(manifest)
    assert "not in force: its status is superseded. It is replaced by [Job queue" in web.get(retired["path"]).text


def test_the_samples_withheld_client_is_absent(built):
    assert traces("globex", built / "site") == []


def test_the_command_writes_the_builds_files_and_the_same_bytes_each_time(built, sample):
    site = support.snapshot(built / "site")
    support.wikibrain(sample, "manifest", "--out", "cold")
    support.wikibrain(sample, "manifest", "--out", "cached")
    written = support.snapshot(sample / "cold")
    assert written == support.snapshot(sample / "cached")
    assert written == {path: site[path] for path in written}
    assert {path for path in site if path.endswith((".md", "llms.txt", MANIFEST))} <= written.keys()


def test_a_small_budget_bounds_each_list(sample):
    support.configure(sample, budget=700)
    Brain.open(sample).write_manifest(sample / "out")
    agents = json.loads((sample / "out" / MANIFEST).read_bytes())["agents"]
    assert all(0 < agent["tokens"] <= 700 for agent in agents.values()) and len(agents) == 3


def test_a_failed_gate_writes_nothing(make_wiki):
    root = make_wiki({"index.md": "# Home\n\n[[gone]]\n"}, preset="open")
    assert "broken-link" in support.wikibrain(root, "manifest", "--out", "out", status=1).stdout
    assert not (root / "out").exists()


def test_drafts_and_records_are_served_only_where_linked_and_never_listed(make_wiki):
    draft = "---\nstatus: draft\n---\n# Draft\n"
    pages = {
        "index.md": "# Home\n\n[[a]] ![[x.png]]\n",
        "a.md": draft,
        "b.md": draft,
        "log.md": "# Log\n",
        "x.png": b"x",
    }
    root = make_wiki(pages, preset="open")
    written = Brain.open(root).write_manifest(root / "out")
    assert sorted(path for path in written if path.endswith((".md", ".png"))) == ["a.md", "index.md", "x.png"]
    assert paths_in(json.loads((root / "out" / MANIFEST).read_bytes())) == ["index.md"]


def test_a_title_and_summary_stay_text_in_llms_txt(make_wiki):
    page = '---\ntitle: "a](b) <i>"\nsummary: "one\\n## two [c](d.md)"\n---\n'
    root = make_wiki({"x (1).md": page}, preset="open")
    Brain.open(root).write_manifest(root / "out")
    html = Html(markdown.markdown((root / "out/llms.txt").read_text()))
    assert html.addresses == [MANIFEST, "x%20%281%29.md"]
    assert html.text.endswith("a](b) <i>: one ## two [c](d.md)")


def test_the_authors_own_llms_txt_is_kept(make_wiki):
    root = make_wiki({"index.md": "# Home\n", "llms.txt": "# Ours\n"}, preset="open")
    build(root)
    assert (root / "site/llms.txt").read_text() == "# Ours\n"
