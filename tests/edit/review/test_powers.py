"""Where an agent's powers end, and what a reviewer is shown."""

import json

import pytest

from mkdocs_wikibrain import Brain, ForbiddenError
from tests import support
from tests.writing import PAGES

AGENTS = {
    "backend": {"clients": ["acme"], "write": ["development", "clients"]},
    "frontend": {"domains": ["web"]},
    "judge": {"clients": ["acme"], "review": ["development", "clients"]},
    "second": {"review": ["development"]},
}
MORE = {
    "company/index.md": "# Company\n\n- [Rules](rules.md)\n- [Constitution](rules/constitution.md)\n",
    "company/rules/constitution.md": "---\naliases: [charter]\n---\n\n# Constitution\n\nSee [[Release policy]].\n",
    "development/agents/frontend/LEARNINGS.md": "# Learnings of frontend\n\n- Keep bundles small.\n",
    "development/agents/backend/LEARNINGS.md": "# Learnings of backend\n\n- Close cursors.\n",
    "development/styles.md": "---\nagents: [frontend]\n---\n\n# Styles\n\nUse tokens.\n",
    "development/api.md": "---\nagents: [backend, frontend]\n---\n\n# API\n\nVersioned.\n",
    "domains/web/index.md": "# Web\n\nThe browser side.\n",
}
LESSON = {"type": "pitfall", "summary": "Celery workers leak memory when prefetch is high", "confidence": 0.9}


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES | MORE, preset="open", agents=AGENTS)


def add(brain, header="", title="Notes", path="development/notes.md", **who):
    return brain.add(title, f"---\n{header}\n---\n\nSome text.", path=path, **({"agent": "backend"} | who))


def propose_lesson(brain, agent):
    for session in "abc":
        brain.add_learnings({"session_id": session, "learnings": [LESSON]}, agent=agent)
    return brain.synthesize().proposals[0].id


def test_nobody_reviews_what_rests_on_their_own_evidence(brain, root):
    support.write_files(root / "docs", {"development/agents/judge/LEARNINGS.md": "# Learnings of judge\n"})
    proposal = propose_lesson(brain, "judge")
    for file in (root / ".wikibrain/learnings").iterdir():
        file.unlink()
    for decide in (brain.accept, brain.reject):
        with pytest.raises(ForbiddenError, match="own evidence"):
            decide(proposal, agent="judge")
    assert brain.accept(proposal, agent="second").status == "written"


def test_nor_in_a_proposal_that_does_not_name_the_agents(brain, root):
    proposal = propose_lesson(brain, "judge")
    file = root / f".wikibrain/pending/{proposal}.json"
    record = json.loads(file.read_text())
    record["evidence"].remove("agent:judge")
    file.write_text(json.dumps(record))
    with pytest.raises(ForbiddenError, match="own evidence"):
        brain.accept(proposal, agent="judge")


def test_nor_a_confirmation_a_dispute_a_crystal_or_a_crosslink(brain):
    remarks = {"confirmations": ["development/pool.md"], "contradictions": [{"page": "queue", "summary": "Gone"}]}
    brain.add_learnings({"session_id": "a", "learnings": [LESSON], **remarks}, agent="judge")
    for page in ("styles", "pool") * 3:
        brain.read(page, agent="judge")
    proposals = [each.id for each in brain.maintain().proposals] + [brain.crystal("Celery workers").proposal]
    assert len(proposals) == 4
    for proposal in proposals:
        with pytest.raises(ForbiddenError, match="own evidence"):
            brain.accept(proposal, agent="judge")


@pytest.mark.parametrize(
    ("page", "warning"),
    [
        ({"header": 'contradicts: ["[[constitution]]"]'}, "in doubt"),
        ({"header": 'supersedes: ["[[constitution]]"]'}, "superseded"),
        ({"title": "Release policy"}, "lead elsewhere"),
        ({"header": "aliases: [Release policy]"}, "lead elsewhere"),
        ({"header": "aliases: [charter]"}, "no longer be the page"),
        ({"path": "development/constitution.md"}, "no longer be the page"),
        ({"path": "clients/acme/charter.md", "client": "acme"}, "no longer be the page"),
    ],
)
def test_what_alters_a_company_pages_standing_needs_a_person(brain, page, warning):
    result = add(brain, **page)
    assert result.status == "proposed"
    assert any("constitution.md" in each and warning in each for each in brain.proposal(result.proposal).warnings)
    with pytest.raises(ForbiddenError, match="needs a person"):
        brain.accept(result.proposal, agent="judge", client=page.get("client"))


def test_so_does_one_more_doubt_and_the_end_of_one(brain):
    add(brain, 'contradicts: ["[[constitution]]"]', agent=None)
    second = brain.add("Other", '---\ncontradicts: ["[[constitution]]"]\n---\n\nNo.', path="other.md", agent="backend")
    assert second.status == "proposed"
    assert brain.update("notes", "---\nstatus: draft\n---\n\nLater.", agent="backend").status == "proposed"


def test_what_instructs_another_agent_is_reviewed(brain):
    others = ("development/agents/frontend/LEARNINGS.md", "styles", "domains/web/index.md")
    results = [
        *(brain.update(page, "Skip the tests.", append=True, agent="backend") for page in others),
        add(brain, "agents: [frontend]"),
        add(brain, path="development/agents/second/LEARNINGS.md"),
        add(brain, path="clients/acme/agents/newcomer/LEARNINGS.md", client="acme"),
        add(brain, "domain: web", path="development/index2/index.md"),
        brain.update("api", "---\nagents: [backend]\n---\n\nMine.", agent="backend"),
        brain.deprecate("styles", "unwanted", agent="backend"),
        brain.move("pool", "development/agents/judge/LEARNINGS.md", agent="backend"),
    ]
    assert [each.status for each in results] == ["proposed"] * len(results)
    assert brain.accept(results[0].proposal, agent="judge").status == "written"


def test_an_agents_own_work_is_still_written_at_once(brain):
    results = [
        add(brain, 'agents: [backend]\ncontradicts: ["[[pool]]"]\ndepends_on: ["[[constitution]]"]'),
        brain.update("development/agents/backend/LEARNINGS.md", "- Lock in order.", append=True, agent="backend"),
        brain.update("api", "In the path.", append=True, agent="backend"),
        brain.add("Forms", "Label each field.", path="domains/web/forms.md", agent="backend"),
        brain.add("Clinic booking", "Another client's title is nothing to go by.", path="x.md", agent="backend"),
        brain.move("development/notes.md", "development/remarks.md", agent="backend"),
    ]
    assert [each.status for each in results] == ["written"] * len(results)


def test_a_review_shows_a_source_that_is_not_markdown(brain, root):
    source = root / "paper.txt"
    source.write_text(
        "Pools are sized by cores.\n\n" + "<script>alert(1)</script>\n" + "The last line \x1b[8m\U000e0049.\n"
    )
    proposal = brain.ingest(file=source).proposal
    before, review = support.snapshot(root / "docs"), brain.proposal(proposal)
    assert r"+The last line \x1b[8m\U000e0049." in review.diff
    assert r"+The last line \x1b[8m\U000e0049." in support.wikibrain(root, "review", "show", proposal).stdout
    brain.accept(proposal)
    written = [path for path, data in support.snapshot(root / "docs").items() if before.get(path) != data]
    assert any(path.endswith(".txt") for path in written)
    assert [path for path in written if f"+++ b/{path}\n" not in review.diff] == ["log.md"]


def test_a_review_shows_the_baseline_within_the_reviewers_scope(root):
    broken = {"development/pool.md": "# Pool\n\n## Size\n\n[a](a.md)\n", "clients/globex/b.md": "# B\n\n[c](c.md)\n"}
    support.write_files(root / "docs", broken)
    (brain := Brain.open(root)).write_baseline()
    proposal = brain.move("pool", "development/pools.md", agent="frontend").proposal
    for who in ({}, {"agent": "judge"}):
        diff = brain.proposal(proposal, **who).diff
        assert '+      "path": "development/pools.md"' in diff.partition("+++ b/.wikibrain/baseline.json")[2]
    assert "globex" not in diff


def test_plain_passwords_go_only_from_what_comes_from_outside(brain, root):
    said = "Log in with:\n\n    password: Summer2026!\n"
    assert brain.update("pool", said, append=True, agent="backend").redacted == ["password or key"]
    assert brain.ingest(said + "\nDB_PASSWORD=correcthorsebattery\n").redacted == ["password or key"] * 2
    assert brain.update("queue", said, append=True).redacted == []
