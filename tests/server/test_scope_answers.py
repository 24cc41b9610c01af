"""No answer depends on what lies outside the caller's scope."""

import re
import shutil

import pytest
from starlette.testclient import TestClient

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.server.http import http_app
from tests import support
from tests.entry_points import bearer
from tests.writing import PAGES

AGENTS = {"narrow": {"layers": ["development"], "write": ["development"], "review": ["development"]}, "other": {}}
OUTSIDE = {
    "clients/globex/clinic.md": "# Clinic booking\n\nUses [[development/lonely]] and [[nothing]].\n",
    "company/payroll.md": "# Payroll\n\nPaid from the pool. See [[development/lonely]] and [[nothing]].\n",
}
NAMES = [
    *("docs/clients/globex/../../development", "docs/clients/globex/../../development/pool.md", "docs/clients/globex"),
    *("clients/globex", "clients/globex/clinic.md", "Clinic booking", "Clinic bookin", "docs/company/payroll.md/../.."),
    *("docs/company/payroll.md", "payroll", "docs/clients/globex/up/development", "docs/clients/globex/up/index.md"),
]


def answers(root, monkeypatch):
    monkeypatch.chdir(root)
    brain = Brain.open(root)
    token = brain.tokens.add("agent", "narrow", (), write=True)[1]
    brain.refresh()
    asked = ["/api/lint", "/api/health", "/api/pages", "/api/pages/pool", "/api/search?q=pool+clinic+payroll"]
    asked += ["/api/pages?client=globex", "/llms.txt"]
    asked += [
        each + name.replace("..", "%2E%2E") for name in NAMES for each in ("/api/lint?pages=", "/api/pages/", "/")
    ]
    http = TestClient(http_app(brain), "http://localhost", headers=bearer(token))
    found = {url: http.get(url) for url in asked}
    found |= {name: http.post("/api/feedback", json={"page": name, "verdict": "wrong"}) for name in NAMES}
    found["inject"] = http.post("/api/inject", json={"task": "pool clinic payroll"})
    found["review"] = http.post("/api/review", json={"action": "list"})
    for title in ("Clinic booking", "Clinic"):
        found[f"add {title}"] = http.post("/api/add", json={"title": title, "content": f"On {title}."})
        found[f"link {title}"] = http.post("/api/update", json={"page": "pool", "content": f"## Size\n\n[[{title}s]]"})
    assert {found[url].status_code for url in (*asked[:5], "review", "add Clinic")} == {200}
    # A report that a page is wrong is a proposal, which has the time at which it was made.
    return {url: (each.status_code, re.sub(r"T[\d:]{8}Z", "", each.text)) for url, each in found.items()}


def test_two_wikis_that_differ_only_outside_the_scope_answer_alike(tmp_path, monkeypatch):
    pages = PAGES | OUTSIDE | {"development/lonely.md": "# Lonely\n\n[Gone](gone.md)\n"}
    full, bare = (support.write_wiki(tmp_path / name, pages, preset="open", agents=AGENTS) for name in ("a", "b"))
    (full / "docs/clients/globex/up").symlink_to(full / "docs", target_is_directory=True)
    Brain.open(full).update("payroll", "Monthly.", append=True, agent="other")
    shutil.rmtree(bare / "docs/clients/globex")
    (bare / "docs/company/payroll.md").unlink()
    with_more, with_less = answers(full, monkeypatch), answers(bare, monkeypatch)
    assert {url: (each, with_less[url]) for url, each in with_more.items() if each != with_less[url]} == {}


@pytest.mark.parametrize("config", ["", "exclude_docs: log.md\n"])
def test_logs_and_reports_keep_to_the_agents_layers(tmp_path, config):
    root = support.write_wiki(tmp_path / "wiki", PAGES | OUTSIDE, config=config, preset="open", agents=AGENTS)
    brain = Brain.open(root)
    brain.update("payroll", "Monthly.", append=True)
    brain.update("pool", "Twenty.", append=True)
    brain.reject(brain.update("rules", "None.", agent="other").proposal)
    brain.deprecate("payroll", "outsourced")
    brain.undo()
    brain.maintain()
    assert [each.operation for each in brain.log(agent="narrow")] == ["update", "maintain"]
    for record in ["lint-report.md"] if config else ["lint-report.md", "log.md"]:
        assert "company/" in brain.read(record, agent="other").text
        assert "company/" not in brain.read(record, agent="narrow").text
        assert b"company/" not in brain.published_file(record, agent="narrow")


def test_a_server_that_has_asked_for_tokens_never_stops(make_wiki):
    root = make_wiki(PAGES, preset="open")
    brain = Brain.open(root)
    running = TestClient(http_app(brain), "http://localhost")
    assert running.get("/api/pages").status_code == 200
    brain.tokens.add("agent", "backend", (), write=False)
    assert running.get("/api/pages").status_code == 401
    never_called = TestClient(http_app(brain), "http://localhost")
    shutil.rmtree(root / ".wikibrain")
    assert [each.get("/api/pages").status_code for each in (running, never_called)] == [401, 401]
    token = brain.tokens.add("agent", "backend", (), write=False)[1]
    assert running.get("/api/pages", headers=bearer(token)).status_code == 200
