import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from tests import support
from tests.sessions import accept_all, report
from tests.writing import PAGES, holders, text

NOTES = """---
author: ada
---
# Cache study

## Question
Which eviction policy suits the catalogue?

## Background
The catalogue has a long tail.

## Key findings
- LFU keeps the hit rate
  above 90%
- LRU thrashes during a crawl

**Entities:** Pool, Memcached
Lessons: replay real traffic
CONTRADICTIONS: we had thought LRU enough

## Open questions
1. What does it cost?
"""


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def test_research_is_proposed_filed_indexed_and_logged(root):
    result = support.wikibrain_json(root, "crystal", "Cache study", stdin=NOTES)
    assert (result["status"], result["path"]) == ("proposed", "cache-study.md")
    brain = Brain.open(root)
    assert brain.crystal("Cache study", NOTES).status == "unchanged"
    accept_all(brain)
    assert [line for line in text(root, "cache-study.md").split("# Cache study")[1].split("\n") if line] == [
        *("## Question", "QUESTION: Which eviction policy suits the catalogue?", "## Findings"),
        *("- The catalogue has a long tail.", "- LFU keeps the hit rate above 90%", "- LRU thrashes during a crawl"),
        *("## Entities", "- [Pool](development/pool.md)", "- Memcached", "## Lessons", "- replay real traffic"),
        *("## Contradictions", "- we had thought LRU enough", "## Open questions", "- What does it cost?"),
    ]
    assert "(cache-study.md)" in text(root, "index.md")
    assert [each.operation for each in brain.log()] == ["add"]


def test_more_on_a_topic_joins_its_page_and_nothing_is_cut(root):
    brain, long = Brain.open(root), "LFU wins " + "again " * 400 + "in the end"
    for finding in (long, "LFU wins"):
        brain.crystal("Cache study", {"findings": [finding], "lessons": ["measure"]})
        accept_all(brain)
    assert f"- {long}\n- LFU wins\n\n## Lessons\n\n- measure\n" in text(root, "cache-study.md")


def test_a_decision_is_a_precedent_for_later_tasks(sample):
    brain = Brain.open(sample)
    notes = "QUESTION: which format do exports use?\nDECISION: exports are written as Parquet"
    assert brain.crystal("Export format", notes).path == "development/decisions/export-format.md"
    assert "Parquet" not in brain.inject("Add an export of orders", "backend").text
    accept_all(brain)
    assert "DECISION: exports are written as Parquet" in brain.inject("Add an export of orders", "backend").text


def test_with_no_notes_it_files_the_scopes_learnings(root):
    brain = Brain.open(root)
    report(brain, "a", "Cache eviction drops sessions", client="acme")
    report(brain, "b", "Cache eviction is random", client="acme", confidence=0.2)
    report(brain, "c", "Cache eviction drops bookings", client="globex")
    diff = brain.crystal("Cache eviction", client="acme", dry_run=True).diff
    assert [word in diff for word in ("clients/acme/cache-eviction.md", "sessions", "random", "bookings")] == [
        1,
        1,
        0,
        0,
    ]
    with pytest.raises(WikibrainError, match="nothing to file"):
        brain.crystal("Cache eviction")


def test_a_secret_is_redacted_before_it_is_escaped_or_names_a_file(root):
    secret = "sk-ant-api03-_a1b2c3d4e5f6g7h8i9j0_-k1l2"
    brain = Brain.open(root)
    result = brain.crystal(f"Key {secret}", {"findings": [f"It is {secret}"]})
    accept_all(brain)
    assert (result.path, set(result.redacted), holders("a1b2c3d4", root)) == ("key-redacted.md", {"API key"}, [])


@pytest.mark.parametrize(
    ("topic", "notes", "message"),
    [(" ", "x", "needs a topic"), ("T", {"finding": []}, "unknown field"), ("T", {"findings": [" "]}, "nothing to")],
)
def test_a_bad_request(root, topic, notes, message):
    with pytest.raises(WikibrainError, match=message):
        Brain.open(root).crystal(topic, notes)
