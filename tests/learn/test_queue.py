"""What a person has to review: one digest of episodes, lessons to promote, and lessons that span clients."""

import asyncio
import json

import mcp
import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from mkdocs_wikibrain.errors import ForbiddenError
from mkdocs_wikibrain.learn.formatting import maintenance_lines
from mkdocs_wikibrain.server.caller import Caller
from mkdocs_wikibrain.server.mcp import mcp_server
from tests import support
from tests.learn.scripted import scripted
from tests.sessions import accept_all, report, tool, transcript
from tests.writing import PAGES, holders, text

LESSON = "Dropping a Postgres enum breaks the migration"
TOPICS = ["Pans rust", "Kettles whistle", "Ovens warp", "Knives dull", "Spoons bend", "Plates crack"]
WRITER = {"write": ["development"], "review": ["development"], "clients": ["acme", "globex"]}


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open", agents={"backend": WRITER, "judge": WRITER})


def test_six_sessions_are_one_digest_for_each_scope(root, tmp_path):
    brain = Brain.open(root)
    result = brain.learn([transcript(tmp_path, each, f"RULE: know that {each}") for each in TOPICS])
    (digest,) = brain.proposals()
    assert ([each.id for each in result.proposals], digest.context) == ([digest.id], "the episodes of 6 sessions")
    report(brain, "a", "Trays melt", agent="judge")
    report(brain, "b", "Forks snap", client="acme")
    with pytest.raises(WikibrainError, match="no one pending"):
        brain.accept(digest.id)
    shared, acme = brain.proposals()
    assert (len(shared.targets), acme.client, holders("Kettles", root / "docs")) == (7, "acme", [])
    with pytest.raises(ForbiddenError, match="its own evidence"):
        brain.accept(shared.id, agent="judge")
    brain.accept(shared.id)
    assert all(brain.search(each) and each not in brain.inject(each).text for each in TOPICS)


def test_an_episode_that_was_overtaken_does_not_hold_up_its_digest(root, tmp_path):
    support.write_files(root / "docs", {"pans.md": "# Cast iron\n"})
    (brain := Brain.open(root)).learn([transcript(tmp_path, "a", "RULE: dry the knives")])
    (resumed,) = brain.proposals()[0].targets
    accept_all(brain)
    opened = tool("Read", "# Cast iron", file_path="docs/pans.md")
    brain.learn(
        [transcript(tmp_path, "a", "RULE: sort the spoons"), transcript(tmp_path, "b", *opened, "RULE: oil it")]
    )
    (root / "docs/pans.md").unlink()
    page = root / "docs" / resumed
    page.write_text(page.read_text().replace("---\n", "---\nstatus: deprecated\n", 1))
    (digest,) = brain.proposals()
    brain.accept(digest.id)
    assert "- Cast iron\n" in (root / "docs" / digest.targets[1]).read_text()
    assert "spoons" not in page.read_text()


def test_upkeep_that_learns_nothing_says_what_it_looked_for(root, tmp_path):
    end = {
        "hook_event_name": "SessionEnd",
        "session_id": "a",
        "transcript_path": str(transcript(tmp_path, "a", "Done")),
    }
    support.wikibrain(root, "hook", stdin=json.dumps(end))
    assert "looked for PITFALL:" in "\n".join(maintenance_lines(Brain.open(root).maintain()))


def test_a_waiting_lesson_is_listed_and_promoted(root):
    report(brain := Brain.open(root), "a", LESSON, confidence=0.7, fix="write ALTER TYPE")
    (lesson,) = brain.synthesize().lessons
    said = support.wikibrain(root, "synthesize").stdout
    assert f"{lesson.id}  pitfall, seen 1 time: {LESSON} (only a confidence of 0.8" in said
    assert brain.maintain().waiting == 1
    for name, client in (("nothing", None), (lesson.id, "acme")):
        with pytest.raises(WikibrainError, match="no one lesson"):
            brain.synthesize(promote=name, client=client)
    brain.reject(brain.synthesize(promote=lesson.id).proposals[0].id)
    (proposal,) = support.wikibrain_json(root, "synthesize", "--promote", lesson.id)["proposals"]
    assert "proposed already" in brain.synthesize(promote=lesson.id).warnings[0]
    brain.accept(proposal["id"])
    assert "ALTER TYPE" in brain.inject("Drop a Postgres enum in a migration", "backend").text


def test_several_proposals_are_reviewed_at_once(root):
    brain = Brain.open(root)
    ids = [brain.add(each, f"{each} quickly.", agent="backend", client="acme", path=f"company/{n}.md").proposal
           for n, each in enumerate(TOPICS[:4])]  # fmt: skip
    assert "one ID" in support.wikibrain(root, "review", "accept", *ids[:2], "--edit", status=2).stderr
    done = support.wikibrain(root, "review", "accept", ids[0], "gone", ids[1], status=2)
    assert done.stdout.count("written: ") == 2 and "gone: there is no one pending" in done.stderr
    assert len(support.wikibrain_json(root, "review", "reject", *ids[2:], "--reason", "no")["results"]) == 2
    assert brain.proposals() == []


def test_a_lesson_at_two_clients_is_told_only_to_the_person(root):
    with scripted() as server:
        support.configure(root, webhook=server.url)
        report(brain := Brain.open(root), "a", f"{LESSON} at the shop", client="acme")
        report(brain, "b", f"{LESSON} of bookings", client="globex")
        report(brain, "c", TOPICS[0], client="globex")
        (shared,) = brain.synthesize().across_clients
        assert (
            shared.clients == ["acme", "globex"] and "seen at 2 clients" in support.wikibrain(root, "synthesize").stdout
        )
        assert "globex" not in json.dumps(support.wikibrain_json(root, "synthesize", "--client", "acme"))
        assert "enum" not in repr(brain.maintain()) + repr(server.requests) and holders("enum", root / "docs") == []
    brain.add("Enums", f"PITFALL: {LESSON}\nIMPACT: it fails\nFIX: write ALTER TYPE", path="development/enums.md")
    assert brain.synthesize().across_clients == []


@pytest.mark.parametrize("path", ["development/enums.md", "./enums.md"])
def test_an_agent_on_client_work_can_propose_a_shared_page(root, path):
    brain = Brain.open(root)
    name = brain.add("Enums", LESSON, path=path, agent="backend", client="acme").proposal
    assert brain.proposals(agent="judge") == brain.proposals(agent="judge", client="globex") == []
    with pytest.raises(ForbiddenError, match="needs a person"):
        brain.accept(name, agent="judge", client="acme")
    assert "during work for acme" in brain.proposal(name).warnings[0]
    assert brain.accept(name).path == path.removeprefix("./")
    assert "acme" not in text(root, path) + repr(brain.log())


def test_an_agent_keeps_the_handoff_that_another_is_given(sample):
    support.configure(sample, agents={"backend": WRITER, "reviewer": {}})
    brain, path = Brain.open(sample), "development/handoff.md"
    content = "---\nagents: [reviewer]\n---\n## WORK:NEXT\n\nTODO: finish the export"
    assert brain.update(path, content, agent="backend").status == "written"
    assert brain.update(path, "## WORK:NEXT\n\nTODO: ship it", agent="backend").status == "written"
    assert brain.update(path, "## WORK:NEXT\n\nTODO: rest", agent="reviewer").status == "proposed"


def test_a_crystal_keeps_its_links_and_feeds_back(root):
    brain = Brain.open(root)
    notes = (
        "FINDINGS:\n- ![[Pool|the pool]] is <b>small</b>, unlike [[Nowhere]], [[shop]] and `[[code]]`\n"
        "ENTITIES: [[Pool#Nothing]], [[queue]]\nLESSONS: replay real traffic before tuning\n"
        "CONTRADICTIONS:\n- [[Pool]] is wrong about idle time\n- we were surprised"
    )
    brain.crystal("Study", notes, dry_run=True)
    assert brain.synthesize().lessons == []
    result = brain.crystal("Study", notes)
    assert [each.split('"')[1] for each in result.warnings] == ["Nowhere", "shop", "we were surprised"]
    accept_all(brain)
    page = text(root, result.path)
    assert "- [[Pool|the pool]] is " in page and "unlike Nowhere, shop and `[[code]]`" in page
    assert "- [[Pool]]\n- [[queue]]" in page and "<b>" not in page.split("# Study")[1]
    synthesis = brain.synthesize()
    assert [(each.status, each.kind) for each in synthesis.lessons] == [("waiting", "rule")]
    assert synthesis.flagged == ["development/pool.md"]


def test_a_crystals_lesson_can_be_a_pitfall(sample):
    (brain := Brain.open(sample)).crystal("Study", "FINDINGS: it is slow\nLESSONS:\n- PITFALL: tuning blind")
    assert [(each.kind, each.summary) for each in brain.synthesize().lessons] == [("pitfall", "tuning blind")]


def test_only_an_agent_that_can_keep_the_handoff_is_told_so(root):
    for caller, is_told in ((Caller("backend"), True), (Caller("backend", "acme"), False), (Caller(), False)):

        async def list_tools(caller=caller):
            async with mcp.Client(mcp_server(Brain.open(root), lambda _: caller, refresh=False)) as client:
                return (await client.list_tools()).tools

        assert any("development/handoff.md" in tool.description for tool in asyncio.run(list_tools())) == is_told
