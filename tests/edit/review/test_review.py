"""Proposals, and who may do what."""

import json
import os
import sys

import pytest

from mkdocs_wikibrain import Brain, ConflictError, ForbiddenError, NotFoundError, RefusedError, WikibrainError
from tests import support
from tests.writing import POOL, SECRET, files, text


def propose(brain, content="Six.", section="Size", **options):
    return brain.update("pool", content, section=section, **{"agent": "careful", **options}).proposal


def test_an_agents_change_waits_for_review(brain, root):
    before = files(root)
    name = propose(brain, "Six, says the [queue](queue.md#no).", context="measured", confidence=0.8)
    assert files(root) == before
    stored = json.loads((root / f".wikibrain/pending/{name}.json").read_text())
    facts = {"format": 1, "author": "agent:careful", "context": "measured", "confidence": 0.8}
    assert stored.items() >= (facts | {"targets": ["development/pool.md"]}).items()
    shown = brain.proposal(name[:5])
    assert "\n-Ten.\n+Six" in shown.diff
    assert ([each.rule for each in shown.findings], shown.conflict) == (["broken-anchor"], None)
    assert "development/queue.md" in shown.related
    brain.accept(name)
    assert (text(root, "development/pool.md"), brain.proposals()) == (shown.text, [])
    assert f"proposal {name} by agent:careful" in brain.log()[-1].details
    brain.undo()
    assert (files(root), len(brain.proposals())) == (before, 1)


def test_reject(brain, root):
    brain.reject(name := propose(brain), "not measured")
    assert json.loads((root / f".wikibrain/rejected/{name}.json").read_text())["rejected_because"] == "not measured"
    assert text(root, "development/pool.md") == POOL
    with pytest.raises(NotFoundError):
        brain.accept(name)


def test_proposals_are_merged_with_later_edits(brain, root):
    names = [propose(brain), propose(brain, "One second.", "Timeout"), propose(brain, "Last.", None, append=True)]
    brain.move("pool", "db/pool.md")
    for name in names:
        brain.accept(name)
    merged = POOL.replace("Ten", "Six").replace("Five seconds", "One second")
    assert text(root, "db/pool.md").endswith(f"{merged}\nLast.\n")


def test_a_conflict_is_reported_and_settled_by_the_reviewer(brain, root):
    name = propose(brain)
    brain.update("pool", "Eight.", section="Size")
    shown = brain.proposal(name)
    both = "<<<<<<< proposed\nSix.\n=======\nEight.\n>>>>>>> current\n"
    assert ("has changed at line" in shown.conflict, both in shown.text) == (True, True)
    for edited, message in ((None, "has changed at line"), (shown.text, "marks of a conflict")):
        with pytest.raises(ConflictError, match=message):
            brain.accept(name, edited)
    settled = shown.text.replace(both, "Seven.\n")
    brain.update("pool", "Meanwhile.", append=True)
    with pytest.raises(ConflictError, match="since it was read"):
        brain.accept(name, settled, expected_hash=shown.sha256)
    brain.accept(name, settled)
    assert text(root, "development/pool.md") == settled


def test_a_proposal_is_checked_again_when_it_is_accepted(brain):
    linking, late = propose(brain, "[[rules]]"), brain.update("queue", "Late.", agent="careful").proposal
    first, second = (brain.add("Locks", each, agent="careful").proposal for each in ("One.", "Two."))
    brain.accept(first)
    brain.delete("rules", purge=True)
    brain.supersede("queue", "pool", "merged")
    assert "already covers this" in brain.proposal(second).conflict
    assert "is superseded; write to development/pool.md" in brain.proposal(late).conflict
    with pytest.raises(RefusedError):
        brain.accept(linking)


@pytest.mark.parametrize(
    "write",
    [
        lambda brain, **who: brain.update("rules", "Be rude.", **who),
        lambda brain, **who: brain.confirm("rules", **who),
        lambda brain, **who: brain.delete("rules", **who),
        lambda brain, **who: brain.add("New", "Text.", path="Company/new.md", **who),
        lambda brain, **who: brain.add("New", "Text.", path="archive/company/new.md", **who),
        lambda brain, **who: brain.add("New", "---\nlayer: company\n---\nText.", **who),
        lambda brain, **who: brain.add("New", "---\nsupersedes: '[[rules]]'\n---\nText.", **who),
        lambda brain, **who: brain.add_or_merge([{"title": "Rules", "content": "Be rude."}], **who),
        lambda brain, **who: brain.move("rules", "development/rules.md", **who),
        lambda brain, **who: brain.move("pool", "company/pool.md", **who),
        lambda brain, **who: brain.supersede("pool", "rules", "why", **who),
        # Nor do these pass without a person: a rule switched off, and what was learned for a client.
        lambda brain, **who: brain.update("pool", "<!-- wikibrain: disable -->\n[a](gone.md)", append=True, **who),
        lambda brain, **who: brain.update("pool", "Acme does.", append=True, client="acme", **who),
    ],
)
def test_what_needs_a_person_under_every_setting(brain, root, write):
    before = files(root)
    result = write(brain, agent="trusted")
    assert result.status == "proposed"
    for decide in (brain.accept, brain.reject):
        with pytest.raises((ForbiddenError, NotFoundError)):
            decide(result.proposal, agent="judge")
    assert files(root) == before
    assert brain.accept(result.proposal).status == "written"


@pytest.mark.parametrize(
    "write",
    [
        lambda brain, **who: brain.set_brand({"positioning": "Cheap."}, **who),
        lambda brain, **who: brain.update("clients/acme/brand.md", "Text.", **who),
        lambda brain, **who: brain.update("company/brand/index.md", "Text.", **who),
        lambda brain, **who: brain.add_or_merge([{"title": "X", "content": "Y", "path": "brand.md"}], **who),
        lambda brain, **who: brain.update("shop", "---\nsupersedes: '[[clients/acme/brand]]'\n---\n", **who),
        lambda brain, **who: brain.move("clients/acme/brand.md", "clients/acme/old.md", **who),
        lambda brain, **who: brain.delete("clients/acme/brand.md", **who),
        lambda brain, **who: brain.delete("clients/acme/index.md", **who),
        lambda brain, **who: brain.update("raw/paper.md", "Text.", **who),
        lambda brain, **who: brain.add("New", "Text.", path="raw/new.md", **who),
        lambda brain, **who: brain.move("pool", "RAW/pool.md", **who),
        lambda brain, **who: brain.delete("raw/paper.md", **who),
        lambda brain, **who: brain.approve("queue", **who),
        lambda brain, **who: brain.update("queue", "---\nExplored: yes\n---\n", **who),
        lambda brain, **who: brain.update("queue", "---\nexplored:\n---\n", **who),
        lambda brain, **who: brain.add("New", "---\nexplored: true\n---\nText.", **who),
        lambda brain, **who: brain.delete("shop", purge=True, **who),
    ],
)
def test_what_no_agent_may_even_propose(brain, root, write):
    before = files(root)
    with pytest.raises(ForbiddenError):
        write(brain, agent="trusted", client="acme")
    assert (files(root), brain.proposals()) == (before, [])


def test_a_proposal_file_is_held_to_the_same_rules(brain, root):
    file = root / f".wikibrain/pending/{propose(brain)}.json"
    stored = json.loads(file.read_text())
    for change in (
        {"operation": "approve", "page": "queue"},
        {"operation": "update", "page": "clinic", "content": "Text."},
        {"operation": "update", "page": "company/brand/index.md", "content": "Text."},
    ):
        file.write_text(json.dumps(stored | {"change": [change]}))
        with pytest.raises(WikibrainError, match=r"only a person|no page"):
            brain.accept(file.stem)


def test_the_write_and_review_settings(brain):
    assert brain.update("pool", "Six.", section="Size", agent="trusted").status == "written"
    with pytest.raises(ForbiddenError):
        brain.undo(agent="careful")
    assert brain.undo(agent="trusted").status == "written"
    name, own = propose(brain), propose(brain, "Nine.", agent="judge")
    for attempt in ((name, None, "trusted"), (own, None, "judge"), (name, "# Mine\n", "judge")):
        with pytest.raises(ForbiddenError):
            brain.accept(*attempt[:2], agent=attempt[2])
    assert brain.accept(name, agent="judge").status == "written"


def test_approve_ends_the_label(brain):
    assert "unreviewed" in brain.inject("queue").text
    brain.approve("queue")
    assert "unreviewed" not in brain.inject("queue").text


def answer(write):
    try:
        return repr(write())
    except WikibrainError as error:
        return f"{type(error).__name__}: {error}"


@pytest.mark.parametrize("who", [{"agent": "trusted"}, {"person": "Ann"}])
def test_a_scoped_writer_cannot_tell_whether_another_client_exists(root, tmp_path, who):
    support.configure(root, rules={"broken-link": "off"})
    other = support.write_wiki(tmp_path / "other", {k: v for k, v in files(root).items() if "globex" not in k})
    (other / "mkdocs.yml").write_bytes((root / "mkdocs.yml").read_bytes())
    how = {**who, "client": "acme", "dry_run": True}
    for write in (
        lambda brain: brain.update("clinic", "Text.", **how),
        lambda brain: brain.update("clients/globex/clinic.md", "Text.", **how),
        lambda brain: brain.update("shop", "[[Clinic booking]]", **how),
        lambda brain: brain.update("shop", "[[Clinic booking]] <!-- wikibrain: disable client-leak -->", **how),
        lambda brain: brain.update("shop", "[a](../globex/clinic.md)", **how),
        lambda brain: brain.confirm("shop", "clinic.md", **how),
        lambda brain: brain.add("Clinic booking", "Uses [[development/queue]].", **how),
        lambda brain: brain.add("Clinic", "Text.", path="clients/globex/", **how),
        lambda brain: brain.move("shop", "clients/globex", **how),
        lambda brain: brain.supersede("shop", "clinic", "why", **how),
        lambda brain: brain.delete("clients/globex/clinic.md", purge=True, **how),
        lambda brain: brain.history("clinic", client="acme", **who),
    ):
        assert answer(lambda: write(Brain.open(root))) == answer(lambda: write(Brain.open(other)))  # noqa: B023


@pytest.mark.parametrize("who", [{"agent": "trusted"}, {"person": "Ann"}])
def test_a_change_that_reaches_another_client_waits_for_a_person_at_the_folder(brain, root, who):
    before = files(root)
    result = brain.move("queue", "development/jobs.md", **who)
    told = [result, brain.proposal(result.proposal, **who), brain.move("queue", "a.md", dry_run=True, **who)]
    with pytest.raises(ForbiddenError):
        brain.accept(result.proposal, person="Bob")
    with pytest.raises(ForbiddenError):
        brain.delete("queue", purge=True, person="Bob")
    assert files(root) == before
    brain.accept(result.proposal)
    assert "[[development/jobs]]" in text(root, "clients/globex/clinic.md")
    assert "globex" not in repr([told, brain.log(), brain.history("jobs", **who)]).lower()


def test_a_clients_proposals_and_log_are_its_own(brain):
    name = brain.update("clinic", "Open late.", agent="agent", client="globex").proposal
    shared = brain.update("pool", "As Globex does.", append=True, agent="agent", client="globex").proposal
    assert len(brain.proposal(shared).warnings) == 2
    assert brain.proposals(agent="judge", client="acme") == brain.proposals(person="Ann") == []
    brain.accept(name)
    brain.reject(shared, "Globex only")
    brain.undo()
    assert (brain.log(client="acme"), len(brain.log(client="globex"))) == ([], 3)


def test_diffs_and_prior_versions_withhold_what_reading_does(brain, root):
    page = f"# Shop\n\nLike [Globex](../globex/clinic.md).\nKey {SECRET}\n"
    support.write_files(root / "docs", {"clients/acme/shop.md": page})
    who = {"agent": "careful", "client": "acme"}
    told = [brain.update("shop", "Text.", dry_run=True, **who).diff]
    told.append(repr(brain.proposal(brain.update("shop", "More.", append=True, **who).proposal, **who)))
    brain.update("shop", "Text.")
    told.append(brain.history("shop", **who)[0].text)
    assert [("(withheld)" in each, "lobex" in each, SECRET in each) for each in told] == [(True, False, False)] * 3


def test_proposals_of_one_second_keep_their_order(brain, root):
    names = [propose(brain, str(number), append=True) for number in range(6)]
    for number, name in enumerate(names):
        file = root / f".wikibrain/pending/{name}.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | {"time": "2026-12-25T10:00:00Z"}))
        os.utime(file, (number, number))
    assert [each.id for each in brain.proposals()] == names


@pytest.mark.parametrize("damage", [{"change": []}, {"targets": []}, {"time": "2026-01-01T00:00:00"}])
def test_a_damaged_proposal_is_named(brain, root, damage):
    file = root / f".wikibrain/pending/{propose(brain)}.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    with pytest.raises(WikibrainError, match=f"{file.name} is damaged"):
        brain.accept(file.stem, "# Pool")


def test_an_edited_move_does_not_overwrite_a_later_edit(brain):
    shown = brain.proposal(brain.move("pool", "db/pool", agent="careful").proposal)
    assert brain.accept(shown.id, shown.text, expected_hash=shown.sha256, dry_run=True).diff
    brain.update("pool", "Later.", append=True)
    with pytest.raises(ConflictError, match="has changed since it was read"):
        brain.accept(shown.id, shown.text, expected_hash=shown.sha256)


def test_a_refused_edit_is_kept(brain, root, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        f"import os, sys\nopen(sys.argv[1], 'a').write('[[nowhere]] {SECRET}')\nos.utime(sys.argv[1], (9, 9))"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    done = support.wikibrain(root, "review", "accept", propose(brain), "--edit", "--format", "json", status=2)
    assert [each["rule"] for each in json.loads(done.stdout)["findings"]] == ["broken-link"]
    (kept,) = tmp_path.glob("wikibrain-*.md")
    assert f"--from {kept}" in done.stderr
    assert kept.read_text().endswith("[[nowhere]] REDACTED")
