"""A real `wikibrain serve`."""

import hashlib
import json
import os
import re
import shutil

import msgspec
import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.server.table import TOOLS
from tests import entry_points, support
from tests.built import MANIFEST
from tests.entry_points import bearer

TASK = "Fix the 500 on checkout"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = support.copy_sample(tmp_path_factory.mktemp("served") / "wiki")
    with entry_points.environment(root / "cache"):
        yield root


@pytest.fixture(scope="module")
def http(root):
    with entry_points.served(root) as client:
        yield client


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server behind a proxy, its wiki, and the token of the backend agent for Acme."""
    root = support.copy_sample(tmp_path_factory.mktemp("guarded") / "wiki")
    with entry_points.environment(root / "cache"):
        token = support.wikibrain(root, "token", "add", "--agent", "backend", "--client", "acme").stdout.strip()
        with entry_points.served(root, "--allow-host", "wiki.example") as client:
            yield client, root, token


def test_the_answers_are_the_engines(http, root):
    brain = Brain.open(root)
    asked = {"task": TASK, "agent": "backend", "client": "acme", "budget": 900}
    assert http.post("/api/inject", json=asked).content == msgspec.json.encode(brain.inject(**asked))
    hits = brain.search("job queue", 2, layer="development")
    assert http.get("/api/search?q=job+queue&limit=2&layer=development").content == msgspec.json.encode(
        {"results": hits}
    )
    assert http.get("/api/pages").content == msgspec.json.encode({"pages": brain.pages()})
    assert http.get("/api/pages/company/index.md").json()["text"] == brain.read("company/index.md").text
    assert http.get("/api/lint").content == msgspec.json.encode(brain.lint(scoped=True))
    assert http.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize("folder", ["", "clients/acme/"])
def test_manifests_and_markdown_have_etags(http, folder):
    manifest = http.get(f"/{folder}{MANIFEST}")
    for page in manifest.json()["pages"]:
        markdown = http.get(manifest.url.join(page["markdown"]))
        assert hashlib.sha256(markdown.content).hexdigest() == page["sha256"]
    for response in (manifest, markdown):
        assert http.get(response.url, headers={"If-None-Match": response.headers["etag"]}).status_code == 304


def test_a_manifest_is_the_one_that_a_site_has(http, root, tmp_path):
    Brain.open(root).write_manifest(tmp_path)
    for path in (MANIFEST, f"clients/acme/{MANIFEST}"):
        assert http.get(path).json() == json.loads((tmp_path / path).read_text())


def test_it_follows_edits(http, root):
    before = http.get(f"/{MANIFEST}").headers["etag"]
    support.write_files(root / "docs", {"company/tapirs.md": "# Tapirs\n"})
    support.eventually(lambda: http.get("/api/search?q=tapirs").json()["results"])
    assert http.get(f"/{MANIFEST}", headers={"If-None-Match": before}).status_code == 200
    (root / "docs/company/tapirs.md").unlink()
    support.eventually(lambda: http.get("/api/search?q=tapirs").json()["results"] == [])


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 400, "JSON object"),
        (b"[]", 400, "JSON object"),
        (b'{"task": "\xff"}', 400, "UTF-8"),
        (b"{}", 400, "task"),
        (b'{"task": "a", "budgte": 1}', 400, "budgte"),
        (b'{"task": "a", "budget": -1}', 400, "1 or more"),
        (b'{"task": "a", "client": []}', 400, "must be text"),
        (b'{"task": "a", "agent": "frontend", "client": "globex"}', 403, "not assigned"),
        pytest.param(b'{"task": "%s"}' % (b"a" * 200_000), 400, "100 KB", id="long task"),
        pytest.param(b" " * (4 * 1024**2 + 1), 413, "4 MB", id="long body"),
        pytest.param([b" " * 1024**2] * 5, 413, "4 MB", id="long chunked body"),
    ],
)
def test_a_bad_request_is_told_why(http, body, status, words):
    response = http.post("/api/inject", content=body)
    assert (response.status_code, words in response.json()["error"]) == (status, True)


def test_mcp_names_the_limit_of_a_body(http):
    response = http.post("/mcp", content=b" " * (4 * 1024**2 + 1))
    assert (response.status_code, "4 MB" in response.text) == (413, True)


@pytest.mark.parametrize("prefix", ["/", "/api/pages/"])
@pytest.mark.parametrize("path", ["%2e%2e/mkdocs.yml", "%2e%2e/.wikibrain/tokens.json", "a%00b", "a" * 5000])
def test_only_the_wikis_files_are_served(http, prefix, path):
    assert http.get(prefix + path).status_code == 404


def test_host_and_origin(http):
    for path in ("/api/pages", "/mcp", f"/{MANIFEST}"):
        for headers in ({"Host": "wiki.example"}, {"Origin": "http://wiki.example"}, {"Origin": "null"}):
            assert http.get(path, headers=headers).status_code == 403
    assert http.get("/api/pages", headers={"Host": "localhost:1", "Origin": "http://localhost:1"}).status_code == 200


def test_openapi_has_every_route(http):
    paths = http.get("/openapi.json").json()["paths"]
    for tool in TOOLS:
        method, path = tool.route.split()
        named = [each["name"] for each in paths[path][method.lower()]["parameters"] if each["in"] == "path"]
        assert named == re.findall(r"{(\w+)}", path)


def test_the_docs_name_every_tool_and_route():
    manual = "".join(file.read_text(encoding="utf-8") for file in (support.ROOT / "docs").glob("*.md"))
    assert [name for tool in TOOLS for name in (tool.name, tool.route) if name and f"`{name}`" not in manual] == []


@pytest.mark.parametrize("flags", [("--host", "0.0.0.0"), ("--allow-host", "wiki.example")])
def test_it_is_not_opened_to_others_without_tokens(root, flags):
    assert "no tokens" in support.wikibrain(root, "serve", "--port", 0, *flags, status=2).stderr


def test_it_does_not_start_once_its_tokens_are_lost(tmp_path):
    root = support.write_wiki(tmp_path, {"index.md": "# Home\n"})
    tokens = Brain.open(root).tokens
    tokens.add("person", "ada", (), write=False)
    shutil.rmtree(root / ".wikibrain")
    refusal = support.wikibrain(root, "serve", "--port", 0, status=2).stderr
    assert "tokens.json is gone" in refusal
    os.remove(re.search(r"delete (.+) to serve without tokens", refusal)[1])
    tokens.check_not_lost()


def test_a_port_in_use(http, root):
    assert "another --port" in support.wikibrain(root, "serve", "--port", http.base_url.port, status=2).stderr


def test_every_request_needs_a_token(guarded):
    http, root, token = guarded
    for path in ("/api/pages", "/mcp", f"/{MANIFEST}", "/index.md", "/openapi.json"):
        assert {http.get(path, headers=each).status_code for each in ({}, bearer("wrong"))} == {401}
    assert http.get("/health").status_code == 200
    assert http.get("/index.md", headers=bearer(token) | {"Host": "wiki.example"}).status_code == 200
    assert token.encode() not in b"".join(support.snapshot(root).values())


def test_the_scope_comes_from_the_token(guarded):
    http, root, token = guarded
    text = http.post("/api/inject", json={"task": TASK}, headers=bearer(token)).json()["text"]
    assert text == Brain.open(root).inject(TASK, "backend", "acme").text
    assert Brain.open(str(http.base_url), token=token).inject(TASK, "backend", "acme").text == text
    assert http.get("/api/pages?agent=reviewer", headers=bearer(token)).status_code == 403


@pytest.mark.parametrize(
    "path",
    ["/clients/{}/index.md", f"/clients/{{}}/{MANIFEST}", "/api/pages/clients/{}/index.md", "/api/pages?client={}"],
)
def test_a_forbidden_page_looks_like_a_missing_one(guarded, path):
    http, _, token = guarded
    forbidden, missing = (http.get(path.format(client), headers=bearer(token)) for client in ("globex", "globey"))
    assert forbidden.status_code == missing.status_code == 404
    assert forbidden.text.replace("globex", "globey") == missing.text


def test_a_token_works_from_when_it_is_added_until_it_is_revoked(guarded):
    http, root, _ = guarded
    made = support.wikibrain_json(root, "token", "add", "--person", "ada", "--client", "acme", "--client", "globex")
    assert http.get("/clients/globex/index.md", headers=bearer(made["token"])).status_code == 200
    listed = support.wikibrain(root, "token", "list").stdout
    assert f"{made['id']}  person ada  read  clients: acme, globex" in listed
    support.wikibrain(root, "token", "revoke", made["id"])
    assert http.get("/index.md", headers=bearer(made["token"])).status_code == 401


def test_mcp_over_http(guarded):
    http, root, token = guarded
    tools, (context,) = entry_points.mcp_session(
        entry_points.mcp_over_http(http, token), ("wiki_context", {"task": TASK, "budget": 900})
    )
    assert context == Brain.open(root).inject(TASK, "backend", "acme", 900).text
    assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["wiki_feedback"]
