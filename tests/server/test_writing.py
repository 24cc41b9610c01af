"""Writing through the real MCP client and a real `wikibrain serve`."""

import pytest

from mkdocs_wikibrain import Brain
from tests import entry_points, support
from tests.entry_points import bearer
from tests.writing import AGENTS, PAGES, files, text


def test_an_agents_session_over_mcp(make_wiki):
    root = make_wiki(PAGES, preset="open", agents=AGENTS)
    name = Brain.open(root).confirm("pool", agent="careful").proposal
    page = {"title": "Auth", "content": "Tokens expire.", "tags": ["auth"], "category": "architecture"}
    steps = [
        (("wiki_add", page), "written: auth.md (and index.md)"),
        (("wiki_add", page), "ERROR auth.md already covers this"),
        (("wiki_ingest", page | {"content": "Daily.", "sources": ["s1"], "confidence": "high"}), "written: auth.md"),
        (("wiki_ingest", {"pages": [{"title": "A", "content": "[[B]]"}, {"title": "B", "content": "b"}]}), "written"),
        (("wiki_update", {"page": "auth", "content": "[[nowhere]]"}), "ERROR nothing was written"),
        (("wiki_update", {"page": "auth", "content": "x", "expected_hash": "0"}), "ERROR auth.md has changed"),
        (("wiki_update", {"page": "rules", "content": "Be quick.", "context": "asked"}), "proposed"),
        (("wiki_confirm", {"page": "auth", "dry_run": True}), "--- a/auth.md"),
        (("wiki_move", {"page": "a", "to": "c"}), "written: c.md"),
        (("wiki_supersede", {"page": "c", "by": "b", "reason": "newer"}), "written: c.md"),
        (("wiki_deprecate", {"page": "b", "reason": "old"}), "written: archive/b.md"),
        (("wiki_undo", {}), "written"),
        (("wiki_delete", {"page": "auth.md"}), "written: archive/auth.md"),
        (("wiki_delete", {"page": "pool", "purge": True}), "ERROR"),
        (("wiki_review", {"action": "show", "id": name}), name),
        (("wiki_review", {"action": "accept", "id": name}), "ERROR this proposal needs a person"),
        (("wiki_log", {"limit": 1}), support.TODAY),
    ]
    _, answers = entry_points.mcp_session(
        entry_points.mcp_on_stdio(root, "--agent", "trusted"), *(step for step, _ in steps)
    )
    assert [said[: len(start)] for said, (_, start) in zip(answers, steps, strict=True)] == [each for _, each in steps]
    assert text(root, "archive/auth.md").endswith("Tokens expire.\n\nDaily.\n")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    root = support.write_wiki(tmp_path_factory.mktemp("writing") / "wiki", PAGES, preset="open", agents=AGENTS)
    with entry_points.environment(root / "cache"):
        holders = {
            "agent": ("agent", "careful", True),
            "person": ("person", "Ann", True),
            "reader": ("person", "Bob", False),
        }
        store = Brain.open(root).tokens
        tokens = {key: store.add(kind, name, ("acme",), writes)[1] for key, (kind, name, writes) in holders.items()}
        with entry_points.served(root) as http:
            yield root, http, tokens


def sender(served, holder):
    _, http, tokens = served
    return lambda route, method="POST", **body: http.request(
        method, f"/api/{route}", json=body, headers=bearer(tokens[holder])
    )


def test_an_agent_proposes_and_a_person_reviews(served):
    agent, person = sender(served, "agent"), sender(served, "person")
    result = agent("update", page="shop", content="Sells pots.", confidence=0.7).json()
    assert (result["status"], result["path"]) == ("proposed", "clients/acme/shop.md")
    assert agent("review", action="accept", id=result["proposal"]).status_code == 403
    edited = person("review", action="show", id=result["proposal"]).json()["text"].replace("pots", "woks")
    assert person("review", action="accept", id=result["proposal"], text=edited).json()["status"] == "written"
    assert "Sells woks." in agent("pages/shop", "GET").json()["text"]
    assert agent("log", "GET").json()["entries"][-1]["actor"] == "Ann"
    assert "Sells pans." in agent("history/shop", "GET").json()["versions"][0]["text"]


def test_refusals(served):
    agent, person, before = sender(served, "agent"), sender(served, "person"), files(served[0])
    refusal = agent("add", title="New", content="[[nowhere]]")
    assert (refusal.status_code, refusal.json()["findings"][0]["rule"]) == (422, "broken-link")
    answers = [
        sender(served, "reader")("confirm", page="pool"),
        agent("confirm", page="pool", agent="trusted"),
        agent("approve", page="queue"),
        agent("purge", page="shop"),
        person("confirm", page="clients/globex/clinic.md"),
        person("update", page="pool", content="x", expected_hash="0"),
        person("update", page="pool"),
        person("update", page="pool", content="x", confidence=7),
    ]
    assert [each.status_code for each in answers] == [403, 403, 403, 403, 404, 409, 400, 400]
    assert files(served[0]) == before


def test_only_a_person_changes_a_brand_foundation(served):
    agent, person = sender(served, "agent"), sender(served, "person")
    brand = agent("brand", "GET").json() | {"positioning": "Pans: for life."}
    assert agent("brand", "PUT", **brand).status_code == 403
    assert person("brand", "PUT", **brand).json()["path"] == "clients/acme/brand.md"
    assert agent("brand", "GET").json() == brand | {"updated_at": support.TODAY, "updated_by": "Ann"}


def test_a_model_with_a_persons_token_is_an_agent(served):
    _, http, tokens = served
    step = ("wiki_update", {"page": "rules", "content": "Be quick."})
    _, (answer,) = entry_points.mcp_session(entry_points.mcp_over_http(http, tokens["person"]), step)
    assert answer.startswith("proposed")


def test_openapi_has_the_arguments_that_a_model_is_spared(served):
    _, http, tokens = served
    move = http.get("/openapi.json", headers=bearer(tokens["agent"])).json()["paths"]["/api/move"]["post"]
    assert {"dry_run", "expected_hash"} <= set(
        move["requestBody"]["content"]["application/json"]["schema"]["properties"]
    )
