"""A marker is planted all over one client's pages. No entry point may show it to a reader with another scope."""

import gzip
import shutil

import pytest

from mkdocs_wikibrain import Brain
from tests import built, entry_points, support
from tests.built import MANIFEST

MARKER = "zanzibar"
TASK = "Plan the volcano booking"
SECRET = f"clients/globex/{MARKER}-volcano.md"
PLANTED = {
    SECRET: f"""---
title: Volcano {MARKER} booking
summary: {MARKER}
tags: [volcano, {MARKER}]
aliases: [volcano plan]
domain: backend
relevance: {{agents: [backend]}}
supersedes: ../../domains/backend/job-queue.md
---
{TASK} in {MARKER}, with [[{MARKER}-broken]] and [[constitution]] rel:contradicts.
""",
    f"clients/globex/{MARKER}.txt": MARKER,
    "clients/globex/brand.md": f"---\nbanned_words: [{MARKER}]\n---\n# Brand\n",
    "clients/globex/pitfalls/backend.md": f"# Volcano\n\nPITFALL: {MARKER}\n",
    "clients/globex/agents/backend/LEARNINGS.md": f"# Learnings\n\n{MARKER}\n",
    f"clients/globex/domains/{MARKER}/index.md": f"# {MARKER}\n",
    "clients/globex/log.md": f"# Log\n\n{MARKER}\n",
    "clients/index.md": f"# Clients\n\n- [{MARKER}](globex/index.md)\n",
    # Faults that the gate would report: shared pages that point into the client's folder.
    "domains/backend/volcano.md": f"""# Volcano booking, after [[{MARKER}-volcano]]

SUMMARY: plan it like [{MARKER}](../../{SECRET})
DEPENDS_ON: [[{MARKER}-volcano]]
""",
    "domains/backend/volcano-named.md": f"# Volcano by name\n\nSEE: [[{MARKER}-volcano]]\n",
    "domains/backend/volcano-defined.md": f"# Volcano defined\n\nSEE: [x][z]\n\n[z]: ../../{SECRET}\n[z]: index.md\n",
    "domains/backend/volcano-old.md": f"---\nsuperseded_by: ../../{SECRET}\n---\n# Old volcano booking plan\n",
}
NAMES = ["volcano plan", "zanziba-volcano", "clients/globex/log.md", "clients/index.md", "volcano", "volcano-old"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = support.copy_sample(tmp_path_factory.mktemp("scope") / "wiki")
    support.write_files(root / "docs", PLANTED)
    support.configure(root, fail_on="never")
    with entry_points.environment(root / "cache"):
        brain = Brain.open(root)
        assert MARKER in brain.inject(TASK, "backend", "globex").text
        # What work for that client leaves behind, in its own pages and in shared ones.
        work = {"agent": "backend", "client": "globex"}
        brain.add(f"Crater {MARKER}", f"RULE: {MARKER}", client="globex")
        brain.feedback("job-queue", "wrong", MARKER, **work)
        for page in (SECRET, "job-queue"):
            brain.reject(brain.confirm(page, MARKER, **work).proposal, MARKER)
            brain.update(page, f"RULE: {MARKER}", append=True, context=MARKER, **work)
        # What it learned: once accepted, and once still waiting.
        lesson = {
            "type": "pitfall",
            "domain": "backend",
            "summary": f"Lava closes {MARKER} volcano roads",
            "confidence": 1,
        }
        remarks = [{"page": "deployments", "summary": MARKER}]
        for session in "abcd":
            said = {"learnings": [lesson], "contradictions": remarks, "confirmations": remarks}
            (episode,) = brain.add_learnings(said | {"session_id": MARKER + session}, **work).proposals
        made = [each.id for each in (episode, *brain.synthesize().proposals)]
        for name in (*made, brain.crystal("Job queue", f"DECISION: {TASK} in {MARKER}", **work).proposal):
            brain.accept(name)
        assert len(made) == 3
        brain.confirm("volcano-named")
        brain.update("domains/backend/volcano.md", "RULE: book early", append=True, agent="backend")
        yield root


def assert_no_trace(answers):
    assert any("olcano" in each for each in answers)
    assert [line for each in answers for line in each.splitlines() if MARKER in line.lower()] == []


def engine_answers(brain, client):
    def attempt(method, *arguments, **options):
        try:
            return repr(method(*arguments, agent="backend", client=client, **options))
        except Exception as error:
            assert type(error).__module__ == "mkdocs_wikibrain.errors"
            return str(error)

    return [
        *(attempt(brain.inject, TASK, budget=budget, tags=["volcano"]) for budget in (100, 1000, 15_000)),
        *(attempt(brain.inject, TASK, work_type=name) for name in ("api-bug", "zanziba")),
        *(attempt(brain.search, query, 100) for query in (TASK, MARKER)),
        *(attempt(brain.read, name) for name in NAMES),
        attempt(brain.pages, include_retired=True),
        attempt(brain.brand),
    ]


TOOL_CALLS = [
    ("wiki_context", {"task": TASK}),
    ("wiki_query", {"query": f"{TASK} {MARKER}", "limit": 100}),
    ("wiki_list", {}),
    ("wiki_lint", {"pages": ["clients"]}),
    ("wiki_lint", {}),
    ("wiki_log", {}),
    ("wiki_review", {"action": "list"}),
    *(("wiki_read", {"page": name}) for name in NAMES),
    ("wiki_read", {"page": "volcano", "section": "absent"}),
]


@pytest.mark.parametrize("client", [None, "acme"])
def test_python_and_a_static_site(root, tmp_path, client):
    Brain.open(root).write_manifest(tmp_path)
    with entry_points.static_host(tmp_path) as host:
        assert_no_trace(engine_answers(Brain.open(root), client) + engine_answers(Brain.open(host.url), client))


def test_the_command_line_and_the_hook(root):
    commands = [("inject", TASK, "--format", "json"), ("search", TASK), ("list", "--all"), ("read", "zanziba-volcano")]
    done = [support.wikibrain(root, *command, "--client", "acme", status=None) for command in commands]
    # One conversation that changes client.
    entry_points.hook(root, "UserPromptSubmit", "--client", "globex", prompt=TASK + " for the queue")
    events = [
        entry_points.hook(root, event, "--client", "acme", prompt=TASK)
        for event in ("SessionStart", "UserPromptSubmit")
    ]
    assert_no_trace([*(each.stdout + each.stderr for each in done), *events])


def test_lint(root):
    """It is behind `wiki_lint` and `GET /api/lint`."""
    found = Brain.open(root).lint(agent="backend", client="acme").findings
    assert_no_trace(list(map(repr, found)))
    assert {each.rule for each in found if each.path.endswith("volcano-named.md")} >= {"client-leak"}
    assert [each for each in found if each.path == "index.md"] == []


@pytest.mark.parametrize("client", [None, "acme"])
def test_log_review_health_and_graph(root, client):
    brain, who = Brain.open(root), {"agent": "backend", "client": client}

    def answers(**who):
        graph = brain.graph(**who)
        reviews = [brain.proposal(each.id, **who) for each in brain.proposals(**who)]
        return [brain.log(**who), reviews, brain.health(**who), graph, graph.as_graphml(), graph.as_mermaid()]

    assert all(MARKER in repr(each) for each in answers(agent="backend", client="globex"))
    seen = [*answers(**who), brain.history("volcano-named", **who)]
    assert all(seen)
    assert_no_trace(list(map(repr, seen)))
    assert brain.health(**who).proposals == 1


@pytest.mark.parametrize("client", [None, "acme"])
def test_learn_synthesize_and_crystal(root, tmp_path, client):
    brain, who = Brain.open(shutil.copytree(root, tmp_path / "wiki")), {"agent": "backend", "client": client}
    lesson = {"type": "pitfall", "domain": "backend", "summary": f"{TASK} late", "confidence": 1}
    said = {"learnings": [lesson], "contradictions": [{"page": name, "summary": TASK} for name in NAMES]}
    (notes := tmp_path / "notes.txt").write_text(f"RULE: {TASK} early\n")
    answers = [
        *(brain.add_learnings(said | {"session_id": session}, **who) for session in "abc"),
        brain.learn(notes, **who),
        brain.synthesize(client="acme"),
        brain.crystal("Volcano booking", **who),
        brain.crystal("Craters", {"findings": [TASK], "entities": NAMES}, **who),
    ]
    brain.synthesize()
    answers += [brain.proposal(each.id, **who) for each in brain.proposals(**who)]
    assert_no_trace(list(map(repr, answers)))


def test_a_definition_that_nothing_uses_is_not_published(make_wiki):
    to = f"clients/{MARKER}/index.md"
    pages = {
        "index.md": f"# Home\n\n[x][z]\n\n[z]: {to}\n[z]: index.md\n",
        "listed.md": f"# Listed\n\n- [a]: {to}\n\n1. > [b]: {to}\n\n[c]:\t{to}\t\n\n> [d]:\n> {to}\n",
        to: "# Client\n",
    }
    root = make_wiki(pages, preset="open", fail_on="never")
    assert [line for _, _, line in support.findings(root, "client-leak")] == [5, 3, 5, 7, 9]
    built.build(root)
    assert built.traces(MARKER, root / "site") == []


def test_mcp_on_stdio(root):
    assert_no_trace(entry_points.mcp_session(entry_points.mcp_on_stdio(root, "--client", "acme"), *TOOL_CALLS)[1])


def test_the_server(root):
    token = support.wikibrain(root, "token", "add", "--agent", "backend", "--client", "acme").stdout.strip()
    published = [MANIFEST, "injection-mirror.json.gz", "llms.txt", "index.md"]
    paths = [
        *(f"/{folder}{name}" for folder in ("", "clients/", "clients/acme/", "clients/globex/") for name in published),
        *(f"/{path}" for path in PLANTED),
        *(f"/api/pages/{name}{query}" for name in NAMES for query in ("", "?client=", "?client=globex")),
        *(f"/api/{name}{query}" for name in ("lint", "log", "health") for query in ("", "?client=globex")),
        *("/api/pages", f"/api/search?q={TASK}", f"/api/search?q={TASK}&client=globex"),
    ]
    with entry_points.served(root) as http:
        http.headers.update(entry_points.bearer(token))
        responses = [http.get(path) for path in paths]
        responses += [http.post("/api/inject", json={"task": TASK, "client": each}) for each in (None, "", "globex")]
        assert all(each.status_code < 500 for each in responses)
        bodies = [
            gzip.decompress(each.content) if each.content[:2] == b"\x1f\x8b" else each.content for each in responses
        ]
        assert_no_trace(
            [body.decode().replace("\\n", "\n").replace('","', "\n") for body in bodies]
            + entry_points.mcp_session(entry_points.mcp_over_http(http, token), *TOOL_CALLS)[1]
            + engine_answers(Brain.open(str(http.base_url), token=token), "acme")
        )
