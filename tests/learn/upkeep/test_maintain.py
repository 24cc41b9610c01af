"""The scheduled pass: reports, proposals, the webhook and the walk."""

import json
import sys

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests import support
from tests.learn.scripted import PRESETS, Raw, accept_all, build_strictly, refusal, scripted, started
from tests.writing import PAGES, SECRET, holders, text


@pytest.fixture
def server():
    with scripted() as server:
        yield server


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def page(title, updated="2026-09-01", more=""):
    return f"---\nlast_updated: {updated}\n{more}---\n\n# {title}\n\nAll about {title}.\n"


def reasons(result):
    return [each.reason for each in result.proposals]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_pass_leaves_a_wiki_that_builds_and_a_second_changes_nothing(tmp_path, monkeypatch, preset):
    root, _ = started(tmp_path, preset, rules={"stale": "info"})
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2026-01-01")
    stale = Brain.open(root).add("Backups", "RULE: keep backups for 30 days").path
    monkeypatch.setenv("WIKIBRAIN_TODAY", support.TODAY)
    brain = Brain.open(root)
    other = brain.add("Zebras", "RULE: count the stripes").path
    for name in [stale, other] * 2:
        brain.read(name)
    result = brain.maintain()
    assert (result.errors, result.warnings) == ([], [])
    assert f"{stale} is stale and needs research" in reasons(result)
    assert "read one after the other 3 times" in reasons(result)[0]
    before = support.snapshot(root)
    assert (brain.maintain().written, support.snapshot(root)) == ([], before)
    assert any("evolution/pending/research-for-backups" in path for path in accept_all(brain))
    assert "zebras" in text(root, stale) + text(root, other).partition("related:")[2]
    assert brain.maintain().proposals == []
    build_strictly(root)


def test_it_drains_the_queue_and_synthesizes(root):
    for number in range(3):
        said = "PITFALL: closing the pool twice\nIMPACT: a crash\nFIX: close it once"
        line = {"type": "assistant", "message": {"content": [{"type": "text", "text": f"Run {number}.\n\n{said}"}]}}
        (file := root / f"{number}.jsonl").write_text(json.dumps(line))
        event = {"hook_event_name": "SessionEnd", "session_id": f"s{number}", "transcript_path": str(file)}
        support.wikibrain(root, "hook", stdin=json.dumps(event | {"cwd": str(root)}))
    result = support.wikibrain_json(root, "maintain")
    assert result["inputs"] == 3 and any("pitfalls" in each["path"] for each in result["proposals"])


def test_each_scope_has_its_own_report_with_stale_pages_under_their_owners(root):
    pages = {
        "development/old.md": page("Old", more="owner: <b>Ann</b>\n"),
        "clients/acme/merger.md": page("Merger", more="owner: Bo\n")
        + f"[a](takeover.md)\n\n[b]({SECRET}.md) [[clinic]]",
    }
    support.write_files(root / "docs", pages)
    assert "stale, Bo: clients/acme/merger.md" in support.wikibrain(root, "maintain", status=1).stdout
    shared, acme = text(root, "lint-report.md"), text(root, "clients/acme/lint-report.md")
    assert "### &lt;b>Ann&lt;/b>\n\n- development/old.md: last updated 2026-09-01" in shared
    assert "### Bo" in acme and "takeover.md" in acme and "old.md" not in acme
    assert "acme" not in shared + text(root, "log.md") and "globex" not in shared + acme
    assert SECRET[4:] not in acme


def test_only_a_forgotten_page_that_nothing_links_to_is_archived_and_no_stays_no(root):
    old = {f"development/{name}.md": page(name, "2020-01-01") for name in ("pool", "fax", "telex")}
    support.write_files(root / "docs", old | {"development/recent.md": page("Recent")})
    brain = Brain.open(root)
    fax, telex = (each for each in brain.maintain().proposals if "retention" in each.reason)
    assert (fax.reason.split(":")[0], telex.reason.split(":")[0]) == ("development/fax.md", "development/telex.md")
    brain.accept(fax.id)
    brain.reject(telex.id)
    assert "development/fax.md" not in [each.path for each in brain.search("fax")]
    assert [each for each in reasons(brain.maintain()) if "retention" in each] == []


def test_what_is_read_for_a_client_links_no_shared_page(root):
    brain = Brain.open(root)
    for name in ["company/rules.md", "development/pool.md", "clients/acme/shop.md"] * 4:
        brain.read(name, client="acme")
    assert {each.path for each in brain.maintain().proposals} == {"clients/acme/shop.md"}


def test_a_frame_stops_listing_a_cold_child_and_use_is_noted(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2026-10-10")
    root, brain = started(tmp_path, "fractal")
    warm, cold = (brain.add(name, f"About {name}.", path="systems/").path for name in ("Backups", "Fax"))
    brain.read(cold)
    assert brain.maintain().proposals == []
    monkeypatch.setenv("WIKIBRAIN_TODAY", support.TODAY)
    brain = Brain.open(root)
    brain.read("systems/INDEX.md")
    brain.read(warm)
    assert reasons(brain.maintain()) == [f"{cold} has gone cold, and systems/INDEX.md still lists it"]
    accept_all(brain)
    assert "fax/" not in text(root, "systems/INDEX.md") and "backups/" in text(root, "systems/INDEX.md")
    assert brain.search("fax")[0].path == cold
    brain.read(warm)
    brain.maintain()
    assert [line.split(" | ")[2] for line in text(root, "systems/backups/METADATA.md").splitlines()[2:]] == [
        "read 1",
        "read 2",
    ]
    build_strictly(root)


def test_the_webhook_hears_only_news_and_only_of_its_own_scope(root, server):
    support.configure(root, webhook=f"{server.url}/shared", client_webhooks={"acme": f"{server.url}/acme"})

    def news(pages=()):
        support.write_files(root / "docs", dict(pages))
        server.requests.clear()
        assert Brain.open(root).maintain().errors == []
        return {each["path"]: each["text"] for each in server.requests}

    assert news() == {}
    told = news({f"{folder}/<!here>.md": "# A\n" for folder in ("company", "clients/acme", "clients/globex")})
    assert told == {
        "/shared": "wikibrain: Test\n*New orphans: 1*\n• company/&lt;!here&gt;.md",
        "/acme": "wikibrain: Test, acme\n*New orphans: 1*\n• clients/acme/&lt;!here&gt;.md",
    }
    links = PAGES["company/rules.md"] + "".join(f"[[old{number}]] " for number in range(6))
    assert news({"company/rules.md": links} | {f"old{number}.md": page(number) for number in range(5)}) == {}
    assert "Stale pages: 6" in news({"old5.md": page(5)})["/shared"]
    clash = "---\ncontradicts: ['[[pool]]']\n---\n" + PAGES["clients/acme/shop.md"]
    assert [
        (path, "New contradictions: 1" in said) for path, said in news({"clients/acme/shop.md": clash}).items()
    ] == [("/acme", True)]
    Brain.open(root).add_learnings({"contradictions": [{"page": "development/pool.md", "summary": "It holds forty"}]})
    assert "development/pool.md" in news()["/shared"].partition("New contradictions: 1")[2]
    accept_all(Brain.open(root))
    assert news() == {}


def test_settings_from_the_environment_may_be_absent_and_a_mistyped_client_is_named(root, server):
    support.configure(root, model="", webhook=None, client_webhooks={"acme": None, "globx": server.url})
    assert Brain.open(root).maintain().warnings == ['setting client_webhooks: there is no client "globx"']


def test_a_step_that_fails_stops_no_other_and_news_is_not_lost(root, server):
    support.configure(root, webhook=f"{server.url}/hush")
    support.write_files(root, {"docs/lost.md": "# Lost\n", ".wikibrain/learnings/a.json": "{"})
    server.says(Raw(500), Raw())
    result = Brain.open(root).maintain()
    assert "answered 500" in result.errors[-1] and "hush" not in str(result) and "lint-report.md" in result.written
    assert [Brain.open(root).maintain().posted for _ in range(2)] == [1, 0]


TREE = {
    "index.md": "# Storage\n\nStuff.\n\n## Pages\n\nAsk ann@corp.example.\n\n"
    "- [Backups](backups.md)\n- [Tapes](tapes.md)\n",
    "backups.md": "# Backups\n\nBackups are kept on tapes for 30 days.\n",
    "tapes.md": "# Tapes\n\nTapes with backups are wiped after a week.\n",
    "clients/acme/index.md": "# Acme\n\nAcme has backups on tapes for ever.\n",
}


def test_a_walk_proposes_what_the_model_can_quote(make_wiki, server):
    kept, wiped = "kept on tapes for 30 days", "are wiped after a week"
    advice = {
        "index.md": {"frame": [{"text": "Backups go to tapes.", "quote": kept}]},
        "backups.md": {
            "crosslinks": [{"page": "tapes.md", "quote": wiped}, {"page": "clients/acme/index.md", "quote": kept}],
            "contradictions": [{"page": "tapes.md", "quote": wiped, "own_quote": kept}],
        },
        "tapes.md": {"contradictions": [{"page": "backups.md", "quote": "never said so", "own_quote": wiped}]},
    }
    server.says(lambda request: advice.get(request["messages"][-1]["content"].split()[2], {}))
    brain = Brain.open(root := make_wiki(TREE, preset="open", model=server.model()))
    result = brain.maintain(walk=True)
    assert (result.errors, result.warnings, len(result.walked), len(result.proposals)) == ([], [], 4, 3)
    assert ["Acme" in each for each in server.prompts] == [False, False, False, True]
    assert "ann@" not in "".join(server.prompts)
    assert brain.maintain(walk=True).walked == []
    accept_all(brain)
    assert "# Storage\n\nBackups go to tapes.\n\n## Pages\n\nAsk ann@corp.example.\n" in text(root, "index.md")
    assert "tapes" in text(root, "backups.md").partition("related:")[2].split("\n")[0]
    assert len(support.findings(root, "contradiction")) == 1 and holders("never said", root) == []
    build_strictly(root)


def test_models_take_turns_and_one_that_is_down_stops_no_other(make_wiki, server):
    brain = Brain.open(make_wiki(TREE, preset="open", model=[server.model("a"), server.model("b")]))
    server.says({})
    assert [len(brain.maintain(walk=True).walked) for _ in range(3)] == [4, 4, 0]
    read = [
        (request["model"], prompt.split()[2]) for request, prompt in zip(server.requests, server.prompts, strict=True)
    ]
    assert [model for model, _ in read[:4]] == ["a", "b", "a", "b"] and len(set(read)) == 8
    brain = Brain.open(make_wiki(TREE, preset="open", model=[server.model("down"), server.model("c")]))
    server.says(lambda request: refusal(503) if request["model"] == "down" else {})
    result = brain.maintain(walk=True)
    assert (len(result.errors), len(result.walked)) == (1, 3)


def test_a_walk_needs_a_model_and_keeps_to_the_cap(make_wiki, server):
    with pytest.raises(WikibrainError, match="needs a model"):
        Brain.open(make_wiki(TREE, preset="open")).maintain(walk=True)
    root = make_wiki(TREE, preset="open", model=server.model(), spending={"tokens_per_month": 0})
    assert "was not called" in Brain.open(root).maintain(walk=True).errors[0]
    assert server.requests == []


def test_a_missing_extra_is_told_once(make_wiki, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    (error,) = Brain.open(make_wiki(TREE, preset="open", model=server.model())).maintain(walk=True).errors
    assert 'its "llm" extra' in error


def test_a_real_wiki(tmp_path):
    root = support.unpack("21ideas", tmp_path)
    brain = Brain.open(root / "docs", preset="open")
    result = brain.maintain()
    assert (result.errors, result.warnings, result.written) == ([], [], ["lint-report.md"])
    assert 0 < len(result.proposals) <= 20 and brain.maintain().proposals == []
