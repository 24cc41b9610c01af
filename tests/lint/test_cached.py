"""Whatever changes in a wiki, in its settings or in the date, a lint with the caches gives what one without does."""

import random

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.lint.page_rule import on_each_dated_page, on_each_page
from mkdocs_wikibrain.wiki import per_page
from mkdocs_wikibrain.wiki.links import link_cache
from mkdocs_wikibrain.wiki.text import contradictions, phrases
from tests import support

FOLDERS = ["", "company/", "development/", "domains/a/", "domains/b/", "clients/acme/", "clients/globex/", "archive/"]
STEMS = ["index", "cache", "queue", "log", "brand"]
KEYS = [
    *("status: deprecated", "status: draft", "supersedes: [../development/cache.md]", "redirect: queue.md"),
    *("last_updated: 2026-10-01", "last_confirmed: 2027-01-05", "stale_after: 2027-01-01", "created: soon"),
    *("tags: [Big_Data, misc]", "summary: Product pages are cached at the edge.", "confidence: 0.35", "layer: company"),
    *("title: Edge cache", "format: prose", "when: {file: x}", "describes: [src/a.py]"),
]
LINES = [
    *("## Plain heading", "## SESSIONS\n\nSESSION_TTL: 1h", "## SESSIONS\n\nSESSION_TTL: 2h", "Rule: x", "PITFALL: x"),
    *("The refund window is 30 days.", "The refund window is 14 days.", "Uploads are never scanned for viruses."),
    *("Uploads are always scanned for viruses.", "We asked Globex about the edge cache.", "See `parse_config()`."),
    *("[[cache]]", "[x](queue.md#sessions)", "[x](../b/cache.md)", "[x](../../../../src/a.py)", "[x][nowhere]"),
    *("URL: postgres://app:t7Qm2xV9@db.example.com/app", "<!-- wikibrain-disable prose -->", "many words " * 30),
    "<!-- wikibrain:pages -->\n- [Q](queue.md)\n- [Q](queue.md)\n<!-- /wikibrain:pages -->",
    " ".join(f"word{number}" for number in range(40)),
]
SETTINGS = {
    "preset": ["agentic", "open", "compiled", "fractal"],
    "stale_after_days": [30, 90, 400],
    "max_page_tokens": [40, 100],
    "vague_tags": [["misc"], ["big-data"]],
    "folders": [{"archive": "archive"}, {"archive": "company", "company": "firm"}],
    "paths": [{}, {"domains/**": {"stale_after_days": 5, "rules": {"prose": "error"}}}],
}


def random_page(rng):
    keys = {each.partition(":")[0]: each for each in rng.sample(KEYS, rng.randrange(4))}
    return "\n".join(["---", *keys.values(), "---", "", "\n\n".join(rng.sample(LINES, rng.randrange(5))), ""])


@pytest.mark.parametrize("seed", range(4))
def test_cached_findings_are_those_of_an_uncached_run(seed, make_wiki, monkeypatch, tmp_path):
    rng, paths = random.Random(seed), [f"{folder}{stem}.md" for folder in FOLDERS for stem in STEMS]
    for module in (per_page, link_cache, phrases, contradictions):
        monkeypatch.setattr(module, "_WORTH_SAVING", 1 + 2 * (seed % 2))
    root = make_wiki({path: random_page(rng) for path in rng.sample(paths, 25)}, preset="agentic")
    docs = root / "docs"
    support.write_files(docs, {"clients/acme/kept.md": "# Kept\n"})

    def seen(cache, some, client):
        monkeypatch.setenv("WIKIBRAIN_CACHE", str(tmp_path / cache))
        brain = Brain.open(root)
        return brain.lint(some, client=client), brain.lint()

    def pick():
        return rng.choice([path for path in paths if (docs / path).exists()])

    def append():
        with (docs / pick()).open("a") as file:
            file.write(f"\n{rng.choice(LINES)}\n")

    def move():
        old = docs / pick()
        text = old.read_text()
        old.unlink()
        support.write_files(docs, {rng.choice(paths): text})

    changes = [
        append,
        append,
        move,
        lambda: (docs / pick()).unlink(),
        lambda: support.write_files(docs, {rng.choice(paths): random_page(rng)}),
        lambda: support.configure(root, **{(name := rng.choice(list(SETTINGS))): rng.choice(SETTINGS[name])}),
        lambda: monkeypatch.setenv("WIKIBRAIN_TODAY", rng.choice(["2026-12-25", "2027-01-04", "2029-01-01"])),
    ]
    for step in range(14):
        asked = rng.choice([(None, "acme"), (["domains", "clients"], None)])
        assert seen("kept", *asked) == seen(f"new-{step}", *asked)
        rng.choice(changes)()


def test_a_check_runs_again_only_on_what_it_could_tell_apart(make_wiki, monkeypatch):
    monkeypatch.setattr(per_page, "_WORTH_SAVING", 1)
    everything, ran = ["a.md", "b.md", "c.md"], {"plain": [], "dated": []}
    root = make_wiki(dict.fromkeys(everything, "# Page\n"), config="", preset="open")

    @on_each_page
    def plain(page):
        assert not hasattr(page, "today")
        return ran["plain"].append(page.path) or ()

    @on_each_dated_page
    def dated(page):
        return ran["dated"].append(page.path) or ()

    def run():
        wiki = Brain.open(root)._wiki
        assert not [*plain(wiki, list(wiki.files.values())), *dated(wiki, list(wiki.files.values()))]
        return ran.pop("plain"), ran.pop("dated"), ran.update(plain=[], dated=[])

    assert run()[:2] == (everything, everything)
    assert run()[:2] == ([], [])
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2027-01-01")
    assert run()[:2] == ([], everything)
    support.configure(root, stale_after_days=7)
    assert run()[:2] == (everything, everything)
    support.write_files(root / "docs", {"a.md": "---\nsupersedes: [b.md]\n---\n"})
    assert run()[:2] == (["a.md", "b.md"], ["a.md"])


def test_text_that_changed_after_it_was_parsed_is_not_cached(make_wiki, monkeypatch):
    monkeypatch.setattr(per_page, "_WORTH_SAVING", 1)
    pages = {"a.md": "many words " * 50, "b.md": "# B\n", "c.md": "# C\n"}
    root = make_wiki(pages, preset="open", max_page_tokens=20, rules={"oversized": "warning"})
    brain = Brain.open(root)
    support.write_files(root / "docs", {"a.md": "few"})
    assert "oversized" not in {each.rule for each in brain.lint().findings}
    support.write_files(root / "docs", pages)
    assert support.findings(root, "oversized") == [("oversized", "a.md", 1)]
