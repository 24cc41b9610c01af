"""`learn`: what is taken from a session, for whom, and how often."""

import json

import pytest

from mkdocs_wikibrain import Brain, ForbiddenError, WikibrainError
from tests import entry_points, support
from tests.sessions import WORDINGS, accept_all, summaries, tool, transcript, user
from tests.writing import PAGES, SECRET, holders, text

KNOWN = "PITFALL: shrinking the pool below the worker count\nIMPACT: workers wait\nFIX: keep it larger"
OWN = "RULE: paginate every listing"


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES | {"development/pool.md": f"# Pool\n\n## Size\n\n{KNOWN}\n"}, preset="open")


def queued(root, folder="queue"):
    return len(list((root / ".wikibrain/transcripts" / folder).glob("*.json")))


def end(root, file, *flags):
    return entry_points.hook(root, "SessionEnd", *flags, transcript_path=str(file))


def test_the_hook_queues_and_learn_files_an_episode_and_archives(root, tmp_path):
    edit = tool("Edit", "done", file_path=str(root / "docs/development/queue.md"))
    file = transcript(tmp_path, "one", *edit, WORDINGS[0], "DECISION: cache the facets\nWHY: they rarely change")
    assert end(root, file, "--agent", "backend") == ""
    file.unlink()
    assert queued(root) == 1
    result = support.wikibrain_json(root, "learn")
    assert [(each["says"]["kind"], each["session"], each["agent"]) for each in result["learnings"]] == [
        ("pitfall", "one", "backend"),
        ("decision", "one", "backend"),
    ]
    assert (queued(root), queued(root, "archive")) == (0, 1)
    accept_all(brain := Brain.open(root))
    episode = text(root, result["proposals"][0]["path"])
    for part in ("TASK: Fix the slow search page", "- Decision: cache the facets", "- Pitfall: creating", "/queue.md)"):
        assert part in episode
    # Neither the page nor its line in the index, for all that search finds it.
    assert brain.search("Redis client")
    assert "Redis" not in brain.inject("Home: a new Redis client for every request in a session").text


def test_capture_can_be_turned_off(root, tmp_path):
    support.configure(root, capture=False)
    end(root, transcript(tmp_path, "one", OWN))
    assert not (root / ".wikibrain").exists()


def test_a_large_transcript_is_read_where_it_lies_and_one_past_the_limit_is_refused(root, tmp_path):
    file = transcript(tmp_path, "one", user([{"type": "image", "source": {"data": "A" * 5_000_000}}]), OWN)
    end(root, file)
    assert list(root.rglob("*.jsonl")) == []
    assert summaries((brain := Brain.open(root)).learn()) == ["paginate every listing"]
    end(root, file)
    with file.open("ab") as stream:
        stream.truncate(200 * 1024**2 + 1)
    assert brain.learn().errors == [f"{file.name}: {file} is past the limit of 200 MB; split it"]
    assert queued(root) == 0
    file.unlink()


def test_a_session_with_no_findings_gives_no_episode(root, tmp_path):
    result = Brain.open(root).learn(transcript(tmp_path, "one", "Done.", f"{OWN}\nCONFIDENCE: 0.3"))
    assert (result.inputs, len(result.learnings), result.proposals) == (1, 1, [])


def test_the_same_input_counts_once(root, tmp_path):
    brain, file = Brain.open(root), transcript(tmp_path, "one", OWN)
    end(root, file, "--agent", "backend")
    assert [each.agent for each in brain.learn([file, file]).learnings] == ["backend"]
    assert (brain.learn(file).repeated, brain.learn().inputs) == (1, 0)
    (fork := tmp_path / "fork.jsonl").write_text(file.read_text().replace('"one"', '"fork"'))
    assert summaries(brain.learn(fork)) == []
    accept_all(brain)
    resumed = brain.learn(transcript(tmp_path, "one", OWN, "DECISION: drop the old index"))
    assert summaries(resumed) == ["drop the old index"]
    accept_all(brain)
    assert text(root, resumed.proposals[0].path).count("- Rule: paginate") == 1


def test_notes_that_grow_or_are_copied_count_once(root, tmp_path):
    brain, found = Brain.open(root), []
    for name, notes in [("a", OWN), ("b", f"{OWN}\r\n"), ("a", f"{OWN}\n\nRULE: name every thread")]:
        (tmp_path / name).write_bytes(notes.encode())
        found += summaries(brain.learn(tmp_path / name))
    assert found == ["paginate every listing", "name every thread"]


def test_a_session_that_also_reported_itself_is_one_session(root, tmp_path):
    file = transcript(tmp_path, "host-id", *tool("mcp__wikibrain__wiki_learn", "ok", session_id="own-id"), OWN)
    assert [each.session for each in Brain.open(root).learn(file).learnings] == ["own-id"]


@pytest.mark.parametrize("way", ["hook", "tool", "file", "pasted", "notes"])
@pytest.mark.parametrize("is_changed", [False, True])
def test_what_the_wiki_gave_is_not_learned(root, tmp_path, way, is_changed):
    bundle = Brain.open(root).inject("shrinking the pool").text
    assert KNOWN in bundle
    numbered = "\n".join(f"{number:6}→{line}" for number, line in enumerate(KNOWN.split("\n"), 1))
    entries = {
        "hook": [{"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [bundle]}}],
        "tool": tool("mcp__wikibrain__wiki_context", [{"type": "text", "text": bundle}], task="pool"),
        "file": tool("Read", numbered, file_path=str(root / "docs/development/pool.md")),
        "pasted": [user(f"Mind this:\n{bundle}")],
    }
    file = transcript(tmp_path, "one", *entries.get(way, ()), f"As the wiki says:\n{KNOWN}", OWN)
    if way == "notes":
        (file := tmp_path / "notes").write_text(f"$ wikibrain inject pool\n{bundle}$ claude\n{KNOWN}\n{OWN}\n")
    if is_changed:
        support.write_files(root / "docs", {"development/pool.md": "---\nlast_updated: 2026-12-24\n---\n# Pool\n"})
    assert summaries(Brain.open(root).learn(file)) == ["paginate every listing"]


def test_what_a_subagent_found_or_the_user_typed_ahead_is_learned(root, tmp_path):
    ahead = {"type": "queue-operation", "operation": "enqueue", "content": "RULE: name every thread"}
    entries = [*tool("Task", OWN, prompt="Read NOTES.md"), OWN, ahead, user(ahead["content"])]
    assert len(Brain.open(root).learn(transcript(tmp_path, "one", *entries)).learnings) == 2


@pytest.mark.parametrize("way", ["bundle", "greeting", "read", "query", "file", "earlier"])
def test_a_session_that_saw_a_clients_pages_is_that_clients(root, tmp_path, way):
    brain = Brain.open(root)
    entries = {
        "bundle": [user(brain.inject("pans in the shop", client="acme").text)],
        "greeting": [user("Client: acme\n\n# Pool\nSource: development/pool.md\nUpdated: unknown\n")],
        "read": tool("wiki_read", "Source: clients/acme/shop.md\nsha256: 0\n\nSells pans.", page="Shop"),
        "query": tool("wiki_query", "clients/acme/shop.md: Shop\n  Sells pans.", query="pans"),
        "file": tool("Read", "Sells pans.", file_path=str(root / "docs/clients/acme/shop.md")),
        "earlier": [],
    }[way]
    if way == "earlier":
        brain.learn(transcript(tmp_path, "one", "RULE: name every thread"), client="acme")
    listing = tool("Bash", "docs/clients/globex/clinic.md", command="git status")
    result = brain.learn(transcript(tmp_path, "one", *entries, *listing, OWN))
    assert [each.client for each in result.learnings] == ["acme"]
    assert [each.path.rpartition("/")[0] for each in result.proposals] == ["clients/acme"]


def test_a_session_of_two_clients_teaches_neither(root, tmp_path):
    brain = Brain.open(root)
    file = transcript(tmp_path, "one", user(brain.inject("clinic booking", client="globex").text), OWN)
    result = brain.learn(file, client="acme")
    assert (result.learnings, queued(root)) == ([], 0)
    assert "more than one client" in result.errors[0]
    with pytest.raises(ForbiddenError):
        brain.add_learnings({"client": "globex", "learnings": [{"summary": "x"}]}, client="acme")


def test_no_secret_or_contact_is_stored(root, tmp_path):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
    key = f"-----BEGIN PRIVATE KEY-----\n{body}\n{body}\n-----END PRIVATE KEY-----"
    numbered = "".join(f"     {number}→{line}\n" for number, line in enumerate(key.split("\n")))
    entries = [
        *tool("Read", numbered, file_path="id"),
        *tool("Bash", f"\x1b[31mghp_\x1b[0m{SECRET[4:]}", command="x" * 280 + f" {SECRET} " + "x" * 600),
        f"RULE: never paste {SECRET} to ada@example.org",
    ]
    (notes := tmp_path / f"{SECRET}.txt").write_text("some words\n" * 9_090 + key)
    brain = Brain.open(root)
    assert len(brain.learn([transcript(tmp_path, SECRET, *entries), notes]).proposals) == 1
    learning = {"type": "pitfall", "summary": SECRET, "details": key, "domain": SECRET, "entity": SECRET}
    brain.add_learnings({"session_id": SECRET, "agent": SECRET, "learnings": [learning]})
    assert [holders(word, root) for word in (SECRET[4:16], body[:20], "ada@")] == [[], [], []]


def test_learnings_as_json(root, tmp_path):
    pitfall = {
        "type": "Gotcha",
        "summary": "\x1b[1mNo index",
        "details": "Scans are slow. Add one.",
        "confidence": "85%",
    }
    reports = [
        {"session_id": 1, "agent": "Backend", "learnings": [pitfall], "contradictions": [], "confirmations": None},
        {"session_id": 2, "client": "acme", "confirmations": ["Shop", {"page": "clinic"}]},
    ]
    support.configure(root, agents={"backend": {}})
    support.write_files(tmp_path, {"a.txt": f"```json\n{json.dumps(reports[0], indent=2)}\n```\n"})
    support.write_files(tmp_path, {"a.json": json.dumps(reports), "b.jsonl": "\n".join(map(json.dumps, reports))})
    brain = Brain.open(root)
    first, second = (result := brain.learn(tmp_path / "b.jsonl")).learnings
    assert (first.says.impact, first.says.fix, first.says.confidence) == ("Scans are slow.", "Add one.", 0.85)
    assert (second.client, second.says.subject, result.dropped) == ("acme", "clients/acme/shop.md", 1)
    assert (first.agent, first.says.summary) == ("backend", "No index")
    assert brain.learn([tmp_path / "a.json", tmp_path / "a.txt"]).repeated == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"learnings": [', "not valid JSON"),
        ('{"lessons": []}', 'has no "learnings"'),
        ('{"learnings": [{"summary": " "}]}', r"summary is empty - at `\$.learnings\[0\]"),
        ('{"learnings": [{"summary": "x", "confidence": 85}]}', "confidence 85.0 is not"),
        (json.dumps({"learnings": [{"summary": "x"}] * 201}), "at most 200"),
    ],
)
def test_a_bad_report_is_refused_before_anything_is_learned(root, tmp_path, content, message):
    support.write_files(tmp_path, {"good.json": '{"learnings": [{"summary": "x"}]}', "bad.json": content})
    with pytest.raises(WikibrainError, match=message):
        Brain.open(root).learn([tmp_path / "good.json", tmp_path / "bad.json"])
    assert not (root / ".wikibrain/learnings").exists()


def test_an_agent_cannot_accept_its_own_episode(root):
    support.configure(root, agents={"judge": {"review": ["development"]}})
    brain = Brain.open(root)
    (episode,) = brain.add_learnings({"learnings": [{"summary": "Pans rust"}]}, agent="judge").proposals
    with pytest.raises(ForbiddenError, match="its own proposal"):
        brain.accept(episode.id, agent="judge")
