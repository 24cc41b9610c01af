"""Confidence, retention, quality and usage, and where they show."""

import datetime
import json

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from mkdocs_wikibrain.wiki.metrics.confidence import confidence, retention, retention_verdict
from mkdocs_wikibrain.wiki.metrics.quality import missing_qualities, quality, quality_verdict
from mkdocs_wikibrain.wiki.metrics.usage import measure_usage
from tests import support


def ago(days):
    return datetime.date.fromisoformat(support.TODAY) - datetime.timedelta(days)


def page(*metadata, sources=0, days=0, body="# Pool\n"):
    cited = f"sources: {[f'talk {number}' for number in range(sources)]}"
    return "\n".join(["---", cited, f"last_updated: {ago(days)}", *metadata, "---", body])


def load(root):
    return Loader(find_project(root)).load()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (page(sources=2, days=7), 0.48),
        (page(sources=4), 0.90),
        (page(sources=1, days=90), 0.10),
        (page("contradicts: other.md", sources=3, days=14), 0.40),
        (page(sources=9), 0.95),
        (page("superseded_by: other.md", sources=4), 0.05),
        (page(f"last_confirmed: {ago(7)}", sources=2, days=300), 0.48),
        (page(f"last_confirmed: {ago(70)}", sources=4, days=1), 0.70),
        (page(f"last_confirmed: {ago(-400)}", sources=2, days=7), 0.48),
        (page("confidence: 0.6", sources=4, days=7), 0.58),
        (page("confidence: 0.6", "corroborations: 2"), 0.80),
        (page("confidence: high", "corroborations: 5"), 0.95),
        (page("confidence: 0", days=70), 0),
        (page(days=400), None),
    ],
)
def test_confidence(make_wiki, text, expected):
    assert confidence(load(make_wiki({"a.md": text, "other.md": ""})), "a.md") == expected


def test_the_words_for_confidence_are_in_order(make_wiki):
    words = ["high", "medium", "low", "uncertain"]
    wiki = load(make_wiki({f"{word}.md": page(f"confidence: {word}") for word in words}))
    assert [confidence(wiki, f"{word}.md") for word in words] == [0.9, 0.6, 0.3, 0.1]


@pytest.mark.parametrize(
    ("path", "status", "expected"),
    [
        ("b.md", "current", 0.54),
        ("b.md", "deprecated", 0.9),
        ("b.md", "draft", 0.9),
        ("clients/k/b.md", "current", 0.9),
    ],
)
def test_only_a_live_page_of_its_own_scope_casts_doubt_on_a_page(make_wiki, path, status, expected):
    pages = {"a.md": page(sources=4), path: page("contradicts: /a.md", f"status: {status}")}
    assert confidence(load(make_wiki(pages)), "a.md") == expected


def test_confidence_shows_and_moves_ranking_but_changes_no_page(make_wiki, tmp_path):
    body = "# Notes\n\nThe pool holds ten connections.\n"
    pages = {
        "doubted.md": page(sources=1, body=body),
        "silent.md": page(body=body),
        "sure.md": page(sources=4, body=body),
    }
    root = make_wiki(pages, preset="open")
    before, brain = support.snapshot(root / "docs"), Brain.open(root)
    assert [hit.path for hit in brain.search("pool connections")] == ["sure.md", "silent.md", "doubted.md"]
    assert "confidence 0.90" in brain.inject("pool connections").text
    brain.write_manifest(tmp_path / "out")
    manifest = json.loads((tmp_path / "out/injection-manifest.json").read_text())
    assert [each["confidence"] for each in manifest["pages"]] == [0.3, None, 0.9]
    assert support.snapshot(root / "docs") == before


@pytest.mark.parametrize(
    ("text", "kept", "verdict"),
    [
        (page(), 1, "active"),
        (page(days=7 * 17), 0.98**17, "active"),
        (page(days=7 * 18), 0.98**18, "review soon"),
        (page(days=7 * 46), 0.98**46, "flagged"),
        (page(days=7 * 80), 0.98**80, "deprioritised"),
        (page(days=7 * 900), 0.05, "deprioritised"),
        (page(f"last_confirmed: {ago(7)}", days=900), 0.98, "active"),
        (page("category: Debugging", days=14), 0.25, "flagged"),
    ],
)
def test_retention(make_wiki, text, kept, verdict):
    found = retention(load(make_wiki({"a.md": text}, retention_rates={"debugging": 0.5})), "a.md")
    assert (found, retention_verdict(found)) == (pytest.approx(kept), verdict)


PERFECT = (
    "---\nsummary: Each process shares one pool of connections.\ntags: [pool]\nsources: [talk]\nconfidence: high\n"
    "last_updated: 2026-12-01\n---\n# Pool\n\nIt holds 20 connections.\n\n[[b]] rel:extends\n"
)


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("", "", {}),
        ("summary:", "x:", {"a summary": 1, "a summary that stands alone": 1}),
        ("Each process", "This page", {"a summary that stands alone": 1}),
        ("tags:", "x:", {"tags": 1}),
        ("sources:", "x:", {"cited sources": 2}),
        ("last_updated:", "x:", {"a confidence with a date": 1}),
        ("20 conn", "many conn", {"a specific claim that can be checked": 1}),
        (" rel:extends", "", {"a typed link": 1}),
        ("[[b]] rel:extends", "", {"a typed link": 1, "a link to another page": 1}),
        ("# Pool", "# Other", {"a link to it": 1}),
    ],
)
def test_quality(make_wiki, old, new, lost):
    wiki = load(make_wiki({"a.md": PERFECT.replace(old, new), "b.md": "[[Pool]]\n"}))
    assert (missing_qualities(wiki, "a.md"), quality(wiki, "a.md")) == (lost, 10 - sum(lost.values()))


def test_the_verdicts_on_quality():
    assert list(map(quality_verdict, (4, 5, 7, 8))) == ["rewrite", "improve", "improve", "fine"]


def test_usage_halves_in_a_month_and_follows_a_move(make_wiki, monkeypatch):
    root = make_wiki({"a.md": "# Pool\n\nTen connections.\n", "b.md": "# Queue\n"}, preset="open")
    brain = Brain.open(root)
    monkeypatch.setenv("WIKIBRAIN_TODAY", str(ago(30)))
    brain.inject("pool connections")
    monkeypatch.setenv("WIKIBRAIN_TODAY", support.TODAY)
    brain.move("a.md", "c.md")
    brain.read("c.md")
    brain.feedback("c.md", "followed")
    usage = measure_usage(load(root))
    assert (usage["c.md"].heat, usage["c.md"].last_used) == (1.5, ago(0))
    assert usage["c.md"].counts == {"injected": 1, "read": 1, "followed": 1}
    assert (usage["b.md"].heat, usage["b.md"].last_used) == (0, None)
