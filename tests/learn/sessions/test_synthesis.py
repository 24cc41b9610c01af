"""`synthesize`: what is proposed, where, and what is not."""

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.sessions import WORDINGS, accept_all, report, transcript
from tests.writing import PAGES, text

LESSON = "Resizing uploads in the web process starves the thumbnail workers"
STRIPE = (
    "---\nconfidence: 0.6\nlast_updated: 2026-12-25\n---\n# Stripe\n\nRULE: verify webhook signatures on raw bytes\n"
)


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES | {"development/stripe.md": STRIPE}, preset="open")


@pytest.fixture
def brain(root):
    return Brain.open(root)


def outcome(brain):
    result = brain.synthesize()
    assert result.warnings == []
    return sorted(each.status for each in result.lessons), [each.path for each in result.proposals]


@pytest.mark.parametrize(
    ("confidences", "status"),
    [((0.8, 0.8, 0.8), "proposed"), ((0.79, 1, 1), "waiting"), ((0.5,) * 4, "waiting"), ((0.49,) * 4, "tentative")],
)
def test_the_thresholds(brain, confidences, status):
    for session, confidence in enumerate(confidences):
        report(brain, [session], LESSON, confidence=confidence)
    assert outcome(brain) == ([status], ["pitfalls/backend.md"] * (status == "proposed"))
    accept_all(brain)
    assert ("thumbnail" in brain.inject(LESSON, "backend").text) == (status == "proposed")


def test_one_session_does_not_corroborate_itself(brain):
    for ending in ("", " at noon", " every day"):
        report(brain, ["one"], LESSON + ending)
    assert outcome(brain) == (["waiting"], [])


def test_a_lesson_is_proposed_once_and_after_a_rejection_only_with_new_evidence(brain):
    report(brain, "abc", LESSON)
    (proposal,) = brain.synthesize().proposals
    assert outcome(brain) == (["proposed"], [])
    brain.reject(proposal.id, "no")
    report(brain, "a", LESSON + " again")
    report(brain, "d", LESSON, confidence=0.6)
    assert outcome(brain) == (["rejected"], [])
    report(brain, "e", LESSON)
    assert outcome(brain) == (["proposed"], ["pitfalls/backend.md"])
    accept_all(brain)
    report(brain, "fgh", LESSON)
    assert outcome(brain) == (["accepted"], [])


def test_scopes_never_corroborate_one_another(brain):
    for client, sessions in {None: "ab", "acme": "cd", "globex": "ef"}.items():
        report(brain, sessions, LESSON, client=client)
    assert outcome(brain) == (["waiting"] * 3, [])
    report(brain, "g", LESSON, client="acme")
    assert [each.client for each in brain.synthesize(client="globex").lessons] == ["globex"]
    (proposal,) = brain.synthesize().proposals
    targets = ("clients/acme/pitfalls/backend.md", "clients/acme/agents/backend/LEARNINGS.md")
    assert brain.proposal(proposal.id).targets == targets


def test_a_fact_joins_its_entitys_page_unless_it_is_a_clients(root, brain):
    report(brain, "abc", "Stripe retries deliveries for three days", type="fact")
    report(brain, "def", "The account is billed in euro", type="fact", entity="Stripe", client="acme")
    assert sorted(outcome(brain)[1]) == ["clients/acme/stripe.md", "development/stripe.md"]
    accept_all(brain)
    report(brain, "ghi", "Payouts arrive on Mondays", type="fact", entity="stripe", client="acme")
    assert outcome(brain)[1] == ["clients/acme/stripe.md"]
    assert "FACT: Stripe retries deliveries for three days" in text(root, "development/stripe.md")
    assert "euro" not in text(root, "development/stripe.md")


def test_a_procedure_has_steps(root, brain):
    report(brain, "abc", "Rotate the signing key", type="workflow", details="1. Add a key 2. Deploy, then drop the old")
    (path,) = outcome(brain)[1]
    accept_all(brain)
    assert "STEP: Add a key\nSTEP: Deploy\nSTEP: drop the old\n" in text(root, path)


def test_the_review_warns_when_a_shared_lesson_names_a_client(brain):
    report(brain, "abc", f"{LESSON} at Acme")
    (proposal,) = brain.synthesize().proposals
    assert "names the client acme" in brain.proposal(proposal.id).warnings[0]


def test_what_a_page_says_is_not_proposed_and_its_opposite_flags_it(root, brain):
    report(brain, "abc", "Verify webhook signatures on raw bytes", type="rule")
    assert outcome(brain) == (["known"], [])
    assert "already in development/stripe.md: Verify webhook" in support.wikibrain(root, "synthesize").stdout
    report(brain, "d", "Never verify webhook signatures on raw bytes", type="rule")
    assert brain.synthesize().flagged == ["development/stripe.md"]
    assert outcome(brain) == (["at odds", "known"], [])
    accept_all(brain)
    assert text(root, "development/stripe.md") == STRIPE
    assert "contradicted by another page" in brain.inject("Stripe webhook signatures").text


def test_a_pitfall_that_a_page_has_in_other_words_is_not_added_beside_it(root, brain, tmp_path):
    support.write_files(root / "docs", {"pitfalls/redis.md": f"# Redis\n\n{WORDINGS[0]}\n"})
    brain.learn([transcript(tmp_path, session, WORDINGS[1]) for session in "abc"])
    assert outcome(brain) == (["known"], [])


def test_a_clients_remarks_on_a_shared_page_do_not_reach_other_readers(brain):
    before = brain.inject("Stripe webhook signatures").text
    remarks = {"contradictions": [{"page": "Stripe", "summary": "They are unsigned"}], "confirmations": ["Stripe"]}
    brain.add_learnings(remarks, client="acme")
    assert outcome(brain)[1] == ["clients/acme/evolution/pending/dispute-of-stripe-acme.md"]
    accept_all(brain)
    assert brain.inject("Stripe webhook signatures").text == before
    assert "contradicted" in brain.inject("Stripe webhook signatures", client="acme").text


def test_each_sessions_confirmation_raises_confidence_once(brain):
    for session, wording, expected in [("a", "it held", "0.70"), ("a", "it did", "0.70"), ("b", "it held", "0.80")]:
        brain.add_learnings({"session_id": session, "confirmations": [{"page": "Stripe", "summary": wording}]})
        brain.synthesize()
        accept_all(brain)
        assert f"confidence {expected}" in brain.inject("Stripe webhook signatures").text


def test_an_agents_learnings_are_kept_short_and_come_with_its_role(root, brain):
    path = "development/agents/backend/LEARNINGS.md"
    old = "".join(f"- 2026-01-01: rule: number {number}. ([Pool](../../pool.md))\n" for number in range(20))
    support.write_files(root / "docs", {path: f"# Learnings\n\n- written by hand\n{old}"})
    report(brain, "abc", LESSON, fix="queue it")
    outcome(brain)
    accept_all(brain)
    (role,) = [each.text for each in brain.inject("Bake a loaf", "backend").included if each.tier == "role"]
    assert [part in role for part in ("by hand", "number 0.", "number 1.", "workers → queue it")] == [1, 0, 1, 1]
