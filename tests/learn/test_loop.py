"""From one agent's pitfall to the next agent's context, with no model, through each entry point."""

import anyio
import mcp
import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.settings.presets import PRESETS
from tests import built, entry_points, support
from tests.sessions import HOSTILE, WORDINGS, accept_all, report, transcript
from tests.writing import AGENTS, PAGES

TASK = "Cache the product list in Redis"


def test_three_transcripts_of_one_pitfall_reach_the_next_task(tmp_path):
    support.wikibrain(tmp_path, "init", root := tmp_path / "wiki")
    files = [transcript(tmp_path, f"session-{number}", each) for number, each in enumerate(WORDINGS)]
    support.wikibrain(root, "learn", *files[:2], "--agent", "backend")
    assert support.wikibrain(root, "synthesize").stdout.startswith("1 lesson, 1 waiting\n")
    support.wikibrain(root, "learn", files[2], "--agent", "backend")
    (proposal,) = support.wikibrain_json(root, "synthesize")["proposals"]
    assert proposal["path"] == "development/pitfalls/backend.md"
    assert not any(each in Brain.open(root).inject(TASK, "backend").text for each in WORDINGS)
    support.wikibrain(root, "review", "accept", proposal["id"])
    bundle = support.wikibrain_json(root, "inject", TASK, "--agent", "backend")
    assert sum(each in bundle["text"] for each in WORDINGS) == 1
    assert ("development/agents/backend/LEARNINGS.md", "role") in [(e["path"], e["tier"]) for e in bundle["included"]]
    assert support.findings(root) == []


def test_three_pitfalls_of_one_domain_are_not_merged(sample, tmp_path):
    others = [
        "PITFALL: running KEYS on a large Redis database\nIMPACT: every client is blocked\nFIX: iterate with SCAN",
        "PITFALL: caching in Redis with no expiry\nIMPACT: memory fills up\nFIX: give each key a TTL",
    ]
    brain = Brain.open(sample)
    brain.learn([transcript(tmp_path, str(n), each) for n, each in enumerate([WORDINGS[0], *others])], agent="backend")
    result = brain.synthesize()
    assert ([each.sessions for each in result.lessons], result.proposals) == ([1, 1, 1], [])


@pytest.mark.parametrize("preset", PRESETS)
def test_all_that_is_learned_passes_a_strict_build_as_text(tmp_path, preset):
    support.wikibrain(tmp_path, "init", "wiki", "--preset", preset)
    root, index = tmp_path / "wiki", PRESETS[preset].index_name
    if preset != "agentic":
        support.write_files(root / "docs", {f"clients/example/{index}": "# Example\n"})
    brain = Brain.open(root)
    lessons = [
        {"type": "pitfall", "domain": "../backend", "summary": f"Uploads break {HOSTILE}", "fix": HOSTILE},
        {"type": "fact", "entity": "Stripe <script>alert(2)</script>", "summary": "It retries for three days"},
        {"type": "procedure", "summary": "# Rotate the signing key", "details": "1. Add one 2. Deploy"},
        {"type": "rule", "summary": "不要提交生成的文件"},
        {"type": "decision", "summary": "Jobs are queued in Postgres", "details": "one service less"},
    ]
    said = {"learnings": [each | {"confidence": 1} for each in lessons]}
    said["contradictions"] = [{"page": index, "summary": HOSTILE}]
    for client in ("example", None):
        for session in "abc":
            assert brain.add_learnings(said | {"session_id": session}, agent="backend", client=client).proposals
        # A client's copy of a shared page would rightly be a duplicate.
        findings = [f"{client} tried {queue} for a week" for queue in ("Redis", "Kafka")] if client else []
        crystal = {"decision": HOSTILE, "entities": [HOSTILE], "findings": findings}
        brain.crystal("Queue choice", crystal, client=client)
    result = brain.synthesize()
    assert (len(result.proposals), result.warnings) == (12, [])
    accept_all(brain)
    built.build(root, "--strict")
    disputes = [each.message for each in brain.lint().findings if each.rule == "contradiction"]
    assert [each.split(";")[0] for each in disputes] == [f"this contradicts {index}"] * 2
    assert [path for path in built.traces("<script>alert", root / "site") if path.endswith(".html")] == []


def test_over_mcp(make_wiki):
    root = make_wiki(PAGES, preset="open", agents=AGENTS)
    learning = {"type": "pitfall", "domain": "shop", "summary": "Wet pans rust", "fix": "dry them", "confidence": 0.9}
    claim = {"claim": "Iron pans rust", "quote": "iron pans rust in damp", "subject": "Pans"}
    tools, answers = entry_points.mcp_session(
        # Its right to write does not cover what it learns.
        entry_points.mcp_on_stdio(root, "--agent", "trusted", "--client", "acme"),
        *(("wiki_learn", {"session_id": n, "agent": "judge", "learnings": [learning]}) for n in (1, 2, 3)),
        ("wiki_learn", {"learnings": [learning | {"confidence": 9}]}),
        ("wiki_crystal", {"topic": "Oiling", "findings": ["Flax oil lasts"], "dry_run": True}),
        ("wiki_crystal", {"topic": "Oiling", "findings": ["Flax oil lasts"]}),
        ("wiki_source", {"text": "We found that iron pans rust in damp air.", "title": "Damp", "claims": [claim]}),
    )
    starts = [*["1 learning from 1 input"] * 3, "ERROR the report: confidence", "--- ", "proposed", "proposed"]
    assert [said[: len(start)] for said, start in zip(answers, starts, strict=True)] == starts
    assert all(each.input_schema["properties"].keys() >= {*each.input_schema.get("required", ())} for each in tools)
    brain = Brain.open(root)
    brain.synthesize()
    accept_all(brain)
    assert "FIX: dry them" in brain.inject("Store the wet pans", "trusted", "acme").text
    assert (root / "docs/clients/acme/agents/trusted/LEARNINGS.md").exists()


def test_each_prompt_holds_its_argument_and_names_real_tools(make_wiki):
    async def talk(root):
        async with mcp.Client(entry_points.mcp_on_stdio(root)) as client:
            tools, texts = {each.name for each in (await client.list_tools()).tools}, {}
            for prompt in (await client.list_prompts()).prompts:
                answer = await client.get_prompt(prompt.name, {prompt.arguments[0].name: "{tapirs}"})
                texts[prompt.name] = answer.messages[0].content.text
            return tools, texts

    tools, texts = anyio.run(talk, make_wiki(PAGES, preset="open"))
    assert texts.keys() == {"ingest", "query", "convert", "crystal"}
    for text in texts.values():
        assert "{tapirs}" in text
        assert set() < {word.strip(".,") for word in text.split() if word.startswith("wiki_")} <= tools


def test_over_http_the_token_fixes_the_agent_and_the_client(make_wiki):
    root = make_wiki(PAGES, preset="open", agents=AGENTS)
    add = ("token", "add", "--agent", "careful", "--client", "acme")
    writer, reader = (
        entry_points.bearer(support.wikibrain(root, *add, flag).stdout.strip()) for flag in ("--write", "--read")
    )
    report(Brain.open(root), ["one"], "Wet pans rust", agent=None, client="globex")
    body = {"session_id": "one", "learnings": [{"type": "pitfall", "summary": "Wet pans rust"}]}
    with entry_points.served(root) as http:
        (learning,) = http.post("/api/learn", json=body, headers=writer).json()["learnings"]
        assert (learning["agent"], learning["client"]) == ("careful", "acme")
        refused = [({"client": "globex"}, writer), ({"agent": "judge"}, writer), ({}, reader)]
        codes = [http.post("/api/learn", json=body | more, headers=token).status_code for more, token in refused]
        assert codes == [404, 403, 403]
        crystal = http.post("/api/crystal", json={"topic": "Oiling", "decision": "Use flax"}, headers=writer).json()
        assert (crystal["status"], crystal["path"]) == ("proposed", "clients/acme/oiling.md")
