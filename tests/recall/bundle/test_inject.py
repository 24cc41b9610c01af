import json

import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from mkdocs_wikibrain.pages.tokenizer import count_tokens
from tests import entry_points, support

TIERS = ["identity", "role", "pitfalls", "task", "general"]
TASK = "Rotate the webhook secret"


def page(title, body="", **meta):
    return f"---\n{json.dumps({'updated': '2026-12-01'} | meta)}\n---\n# {title}\n\n{body}\n"


def filler(word, lines=12):
    return "\n".join(f"RULE: {word} item {number} is kept in order" for number in range(lines))


PAGES = {
    "company/rules/constitution.md": page("Constitution", filler("honesty")),
    "company/brand/index.md": page("House brand", banned_words=["synergy"]),
    "company/agents/backend.md": page("Backend agent", filler("duty")),
    "company/holidays.md": page("Holidays", filler("leave"), tags=["people"]),
    "development/agents/backend/LEARNINGS.md": page("Learnings", filler("lesson")),
    "development/pitfalls/api/a.md": page("Paging", filler("cursor")),
    "development/pitfalls/api/b.md": page("Replays", "PITFALL: an old webhook secret\nIMPACT: replays\nFIX: expire it"),
    "development/pitfalls/ui.md": page("Focus", filler("focus")),
    "development/vault.md": page("Vault", filler("safe")),
    "development/oncall.md": page("On call", filler("pager"), relevance={"agents": ["backend"]}),
    "domains/api/index.md": page("Interfaces", filler("route")),
    "domains/api/webhooks.md": page("Webhook secret", "Rotate it yearly.\n\nDEPENDS_ON: [[vault]]"),
    "domains/api/quotas.md": page("Quotas", filler("quota")),
    "domains/api/draft.md": page("Webhook secret draft", status="draft"),
    "domains/api/dropped.md": page("Webhook secret by mail", "Rotate it.", status="deprecated"),
    "domains/ui/index.md": page("Screens", filler("screen")),
    "domains/ui/colours.md": page("Colours", filler("colour")),
    "domains/ui/flash.md": page("Flash banners", "Use Flash.", superseded_by="colours.md"),
    "archive/secret.md": page("Webhook secret of old", "Rotate it."),
    "clients/acme/brand.md": page("Acme brand", voice_rules=["Be brief."]),
    "clients/acme/shop.md": page("Shop", filler("basket")),
    "clients/globex/brand.md": page("Globex brand", voice_rules=[], banned_words=[]),
}
SETTINGS = {
    "agents": {
        "backend": {"role": "API engineer", "team": "platform", "domains": ["api"], "clients": ["acme"]},
        "sales": {"layers": ["company"]},
    },
    "work_types": {"ui-bug": "ui"},
}


@pytest.fixture(scope="module")
def brain(tmp_path_factory):
    root = support.write_wiki(tmp_path_factory.mktemp("inject"), PAGES, **SETTINGS)
    with entry_points.environment(root / "cache"):
        yield Brain.open(root)


def tiers(bundle):
    return {each.path: each.tier for each in bundle.included}


def test_each_tier_in_order_and_nothing_else(brain):
    bundle = brain.inject(TASK, "backend", "acme")
    assert list(tiers(bundle).items()) == [
        ("company/rules/constitution.md", "identity"),
        ("clients/acme/brand.md", "identity"),
        ("company/agents/backend.md", "role"),
        ("domains/api/index.md", "role"),
        ("development/agents/backend/LEARNINGS.md", "role"),
        ("development/pitfalls/api/b.md", "pitfalls"),
        ("development/pitfalls/api/a.md", "pitfalls"),
        ("domains/api/webhooks.md", "task"),
        ("development/vault.md", "task"),
        ("development/oncall.md", "task"),
        ("clients/acme/shop.md", "task"),
        ("domains/api/quotas.md", "general"),
    ]
    assert (bundle.budget, bundle.omitted, bundle.warnings) == (15_000, [], [])
    assert bundle.text.startswith("Agent: backend\nRole: API engineer\nTeam: platform\nClient: acme\n")
    assert all(f"Source: {each.path}\nUpdated: 2026-12-01" in each.text for each in bundle.included)
    assert set(bundle.included[7].reason.removeprefix("matches the task: ").split(", ")) == {
        "Rotate",
        "webhook",
        "secret",
    }


def test_at_every_budget_the_task_has_room_and_the_lowest_priority_goes_first(brain):
    full = brain.inject(TASK, "backend", "acme")
    for budget in range(100, full.tokens, 37):
        bundle = brain.inject(TASK, "backend", "acme", budget)
        assert "Rotate it yearly." in bundle.text
        assert {each.path for each in bundle.omitted} == tiers(full).keys() - tiers(bundle).keys()
        assert all(each.reason for each in bundle.omitted)
        lost = [TIERS.index(tiers(full)[each.path]) for each in bundle.omitted if "over budget" in each.reason]
        assert bundle.warnings or not lost
        unmatched = [each for each in bundle.included if "webhook" not in each.text.lower()]
        # What is left when a page does not fit may hold a smaller one that the task calls for.
        assert all(TIERS.index(each.tier) <= min(lost, default=4) for each in unmatched if each.tokens > 60), budget


def test_a_task_that_the_wiki_knows_nothing_of_gets_identity_alone(brain):
    assert set(tiers(brain.inject("Bake a banana loaf for the party and keep it warm")).values()) == {"identity"}


def test_work_type_and_tags(brain):
    assert list(tiers(brain.inject("", work_type="ui-bug", tags=["people"])).items())[2:] == [
        ("development/pitfalls/ui.md", "pitfalls"),
        ("company/holidays.md", "task"),
        ("domains/ui/index.md", "task"),
        ("domains/ui/colours.md", "general"),
    ]
    with pytest.raises(WikibrainError, match='did you mean "ui-bug"'):
        brain.inject("", work_type="uibug")


def test_a_superseded_page_brings_its_replacement(brain):
    bundle = brain.inject("Flash banners")
    assert tiers(bundle)["domains/ui/colours.md"] == "task"
    assert "Use Flash" not in bundle.text
    assert [(each.path, each.reason) for each in bundle.omitted] == [
        ("domains/ui/flash.md", "superseded by domains/ui/colours.md")
    ]


def test_who_may_ask_for_what(brain):
    assert all(path.startswith("company/") for path in tiers(brain.inject(TASK, "sales", work_type="ui-bug")))
    for client in ("globex", "nobody"):
        with pytest.raises(WikibrainError, match=f'not assigned to client "{client}"'):
            brain.inject(TASK, "backend", client)
    with pytest.raises(WikibrainError, match='did you mean "backend"'):
        brain.inject(TASK, "backnd")
    with pytest.raises(WikibrainError, match="budget must be 1 or more"):
        brain.inject(TASK, budget=0)


def test_the_brand_is_the_clients_or_the_companys_and_an_empty_one_adds_nothing(brain):
    assert "BANNED_WORDS:\n- synergy" in brain.inject(TASK).text
    assert "VOICE_RULES:\n- Be brief." in brain.inject(TASK, client="acme").text
    assert "brand" not in brain.inject(TASK, client="globex").text


def test_stale_pages_and_priority(make_wiki):
    metas = {"a": {"updated": "2020-01-01"}, "b": {"priority": "low"}, "c": {}, "d": {"priority": "high"}}
    root = make_wiki({f"{name}.md": page("Notes", "On tapirs.", **meta) for name, meta in metas.items()})
    bundle = Brain.open(root).inject("tapirs")
    assert [(each.path, "stale" in each.text) for each in bundle.included] == [
        *((path, False) for path in ("d.md", "c.md", "b.md")),
        ("a.md", True),
    ]
    support.configure(root, stale_pages="skip")
    bundle = Brain.open(root).inject("tapirs")
    assert "a.md" not in tiers(bundle)
    assert [(each.path, each.reason[:5]) for each in bundle.omitted] == [("a.md", "stale")]


def test_a_page_that_does_not_fit_gives_its_best_passages_in_order(make_wiki):
    sections = [f"## Part {number}\n\n{filler('plain')}" for number in range(30)]
    sections[7] = "## Zoo\n\n### Feeding\n\nA tapir eats."
    sections[20] = "## Night\n\nA tapir sleeps, as a tapir must."
    (part,) = Brain.open(make_wiki({"a.md": page("Long", "\n\n".join(sections))})).inject("tapir", budget=500).included
    assert part.text.partition("2026-12-01\n\n")[2] == f"[…]\n\n{sections[7]}\n\n[…]\n\n{sections[20]}\n\n[…]\n\n"


@pytest.mark.parametrize(
    ("sentence", "answer", "task"),
    [
        ("Nothing much happens here. ", "A tapir eats figs.", "tapir"),
        ("这里没有发生什么事情。", "貘喜欢吃无花果。", "无花果"),
    ],
)
def test_a_budget_smaller_than_a_passage_gets_the_sentence(make_wiki, sentence, answer, task):
    root = make_wiki({"a.md": page("Long", f"{sentence * 15}{answer} {sentence * 60}")})
    bundle = Brain.open(root).inject(task, budget=80)
    assert answer in bundle.text
    assert bundle.tokens == count_tokens(bundle.text) <= 80


def test_room_goes_to_the_tier_that_needs_it(make_wiki):
    pages = {
        "company/rules/constitution.md": page("Constitution", filler("honesty", 400)),
        "company/brand/index.md": PAGES["company/brand/index.md"],
        **{f"{number}.md": page("Tapirs", filler("tapir", 90)) for number in range(20)},
    }
    brain = Brain.open(make_wiki(pages))
    assert brain.inject("tapirs").included[0].reason == "the constitution"
    assert sum(each.tokens for each in brain.inject("tapirs", budget=30_000).included if each.tier == "task") > 19_000
    assert list(tiers(brain.inject("tapirs", budget=1000)).values())[:3] == ["identity", "identity", "task"]


def test_a_page_of_headings_alone_is_given(make_wiki):
    assert "## Tapirs" in Brain.open(make_wiki({"a.md": page("Zoo", "## Tapirs")})).inject("tapirs").text


def test_an_injection_is_recorded_without_its_task(make_wiki):
    root = make_wiki(PAGES, **SETTINGS)
    bundle = Brain.open(root).inject(f"{TASK} for Mallory", "backend")
    (record,) = [file.read_text() for file in (root / ".wikibrain/usage").iterdir()]
    use = json.loads(record)
    assert (use["pages"], use["agent"], use["time"][:10]) == (list(tiers(bundle)), "backend", support.TODAY)
    assert "Mallory" not in record
    assert Brain.open(root).inject(f"{TASK} for Mallory", "backend") == bundle


def test_the_manifests_reading_list_is_the_bundle_of_no_task(sample):
    brain = Brain.open(sample)
    listed = json.loads(brain.published_file("injection-manifest.json"))["agents"]["frontend"]["pages"]
    assert listed == list(tiers(brain.inject("", "frontend")))
