"""add, ingest, update, confirm, and what every write promises."""

import os

import pytest
import yaml

from mkdocs_wikibrain import Brain, ConflictError, ForbiddenError, NotFoundError, RefusedError, WikibrainError
from mkdocs_wikibrain.settings.presets import CATEGORIES
from tests import support
from tests.writing import POOL, files, text

LONG = "Workers claim one row at a time with skip locked, hold it for five minutes, and then retry it with a growing delay until the fifth attempt fails."  # noqa: E501


def meta(root, path):
    return yaml.safe_load(text(root, path).split("---\n")[1])


def test_titles_get_distinct_readable_names(brain):
    names = {
        "C++ style": "cpp-style.md",
        "C# style": "c-sharp-style.md",
        "C style": "c-style.md",
        "API 认证": "api-认证.md",
        "API 限流": "api-限流.md",
        "日本語": "日本語.md",
        "Index": "index-page.md",
        "???": "page.md",
        "!!!": "page-2.md",
    }
    assert {title: brain.add(title, "Text.").path for title in names} == names


@pytest.mark.parametrize("title", ["Two\nlines", "Key: value", "../../up", "CON", "no", "[[x]] <b> #1", '"a" \\'])
def test_an_awkward_title(brain, root, title):
    path = brain.add(title, "Text.").path
    assert "/" not in path
    assert path != "con.md"
    assert meta(root, path)["title"] == title.replace("\n", " ")
    assert support.findings(root) == []


@pytest.mark.parametrize(
    "path", ["../out.md", "/tmp/out.md", "a/../../out.md", "..\\out.md", ".wikibrain/x.md", "nul.md", "../", "log.md"]
)
def test_an_unsafe_path(brain, root, path):
    before = files(root)
    for write in (lambda: brain.add("New", "Text.", path=path), lambda: brain.move("pool", path)):
        with pytest.raises(WikibrainError, match=r"not a safe path|record"):
            write()
    assert files(root) == before


def test_nothing_is_written_through_a_symbolic_link(root, tmp_path):
    support.write_files(tmp_path / "outside", {"a.md": "# Outside\n"})
    os.symlink(tmp_path / "outside", root / "docs/folder")
    os.symlink(tmp_path / "outside/a.md", root / "docs/file.md")
    brain = Brain.open(root)
    for write in (
        lambda: brain.add("New", "Text.", path="folder/new.md"),
        lambda: brain.update("file.md", "Text."),
        lambda: brain.move("pool", "folder/pool.md"),
        lambda: brain.delete("folder/a.md", purge=True),
    ):
        with pytest.raises(ForbiddenError, match="symbolic link"):
            write()
    assert support.snapshot(tmp_path / "outside") == {"a.md": b"# Outside\n"}


def test_content_with_its_own_frontmatter(brain, root):
    brain.add("New", "---\ntitle: Other\ntags: [a]\nzip: 01234\n---\n\nText.", tags=["b"], sources=["a talk"])
    brain.update("new", "---\nowner: me\n---\nLater.")
    page = text(root, "new.md")
    assert (page.count("---\n"), "zip: 01234\n" in page, page.endswith("# New\n\nLater.\n")) == (2, True, True)
    assert [meta(root, "new.md")[key] for key in ("title", "tags", "owner")] == ["New", ["a", "b"], "me"]


@pytest.mark.parametrize("content", ["", "---\na: [\n---\nText.", "---\nredirect: ./queue.md\n---\n", "x" * 3_000_000])
def test_unfit_content(brain, content):
    with pytest.raises(WikibrainError, match=r"empty|not valid YAML|redirect|2 MB"):
        brain.update("pool", content)


def test_a_page_with_invalid_frontmatter_is_left_alone(make_wiki):
    root = make_wiki({"a.md": "---\ntitle: a: b\n---\n# A\n", "b.md": b"caf\xe9"}, preset="open")
    before = files(root)
    for path in before:
        with pytest.raises(WikibrainError, match="Fix that by hand"):
            Brain.open(root).update(path, "More.", append=True)
    assert files(root) == before


def test_a_new_page_is_listed_in_a_marked_block(brain, root):
    old = text(root, "development/index.md")
    brain.add("Locks", "Take them in order. Always.", path="development/")
    brain.add("Cache", "Keys expire.", path="development/fast/cache")
    brain.update("locks", "---\nsummary: Order matters.\n---\n")
    entries = "- [Locks](locks.md): Order matters.\n- [Fast](fast/index.md)\n"
    block = f"\n<!-- wikibrain:pages -->\n\n{entries}\n<!-- /wikibrain:pages -->\n"
    assert text(root, "development/index.md") == old + block
    assert "- [Cache](cache.md): Keys expire.\n" in text(root, "development/fast/index.md")
    brain.update("development/index.md", "[[pool]] and [[queue]]")
    assert text(root, "development/index.md").endswith(block)


def test_a_duplicate_is_refused_by_name(brain):
    brain.add("Claiming jobs", LONG)
    for title, content in (("claiming-jobs", "Other."), ("Jobs: claiming", "Other."), ("Leases", f"{LONG} More.")):
        with pytest.raises(ConflictError, match=r"claiming-jobs\.md already covers this; update"):
            brain.add(title, content)


@pytest.mark.parametrize("preset", ["agentic", "compiled", "fractal", "open"])
def test_each_category_has_a_home(make_wiki, preset):
    root = make_wiki(support.LAYERS | {"clients/acme/index.md": "# Acme\n"}, preset=preset)
    brain, before = Brain.open(root), support.findings(root)
    for name in CATEGORIES:
        assert not brain.add(f"Our {name}", f"RULE: share a {name}", category=name).path.startswith("clients/")
        assert brain.add(f"Its {name}", f"RULE: {name} of theirs", category=name, client="acme").path.startswith(
            "clients/acme/"
        )
    assert support.findings(root) == before
    with pytest.raises(WikibrainError, match='did you mean "decision"'):
        brain.add("X", "Text.", category="decisions")


def test_ingest_creates_or_merges_all_or_none(brain, root):
    pages = [{"title": "Pool", "content": "See [[Locks]].", "tags": ["db"]}, {"title": "Locks", "content": "In order."}]
    before = files(root)
    with pytest.raises(RefusedError):
        brain.add_or_merge([*pages, {"title": "Bad", "content": "[[nowhere]]"}])
    assert files(root) == before
    assert brain.add_or_merge(pages).changed == ["development/pool.md", "index.md", "locks.md"]
    assert text(root, "development/pool.md").endswith(f"{POOL}\nSee [[Locks]].\n")
    assert brain.add_or_merge(pages).status == "unchanged"
    brain.undo()
    assert files(root) == before
    with pytest.raises(WikibrainError, match="unknown field `tag`"):
        brain.add_or_merge([{"title": "A", "content": "B", "tag": "c"}])


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("New.", {}, "# Pool\n\nNew.\n"),
        ("# Pool\n\nNew.", {"append": True}, f"{POOL}\nNew.\n"),
        ("## Size\n\nSix.", {"section": "size"}, POOL.replace("Ten.", "Six.")),
        ("Six.", {"section": "Size", "append": True}, POOL.replace("Ten.", "Ten.\n\nSix.")),
        ("Rare.", {"section": "Faults", "append": True}, f"{POOL}\n## Faults\n\nRare.\n"),
    ],
)
def test_update(brain, root, content, options, expected):
    brain.update("pool", content, **options)
    assert text(root, "development/pool.md") == f"---\nlast_updated: {support.TODAY}\n---\n\n{expected}"


def test_a_missing_section_is_not_guessed(brain):
    with pytest.raises(NotFoundError, match="its sections: Pool, Size, Timeout"):
        brain.update("pool", "New.", section="Sise")


def test_an_empty_section_name_is_not_the_whole_page(brain):
    with pytest.raises(WikibrainError, match="section's name is empty"):
        brain.update("pool", "Six.", section="")


def test_an_expected_hash_turns_a_lost_update_into_a_conflict(brain, root):
    seen = brain.read("pool").sha256
    newer = Brain.open(root).update("pool", "Theirs.", append=True, expected_hash=seen).sha256
    with pytest.raises(ConflictError, match="has changed since"):
        brain.update("pool", "Ours.", expected_hash=seen)
    assert brain.update("pool", "Ours.", append=True, expected_hash=newer).status == "written"


def test_only_new_errors_refuse_a_write(make_wiki):
    root = make_wiki({"index.md": "# Home\n\n[old](gone.md)\n"}, preset="open")
    brain = Brain.open(root)
    with pytest.raises(RefusedError) as refusal:
        brain.update("index.md", "[new](gone.md)", append=True)
    assert [each.rule for each in refusal.value.findings] == ["broken-link"]
    assert [each.rule for each in brain.update("index.md", "[a](#no)", append=True).findings] == ["broken-anchor"]
    support.configure(root, fail_on="warning")
    with pytest.raises(RefusedError, match="broken-anchor"):
        brain.update("index.md", "[a](#nor)", append=True)


def test_a_dry_run_shows_the_diff_and_writes_nothing(brain, root):
    before = support.snapshot(root)
    assert "\n-Ten.\n+Six.\n" in brain.update("pool", "Six.", section="Size", dry_run=True).diff
    assert "--- /dev/null\n+++ b/new.md\n" in brain.add("New", "Text.", agent="careful", dry_run=True).diff
    assert support.snapshot(root) == before


def test_confirm(make_wiki):
    root = make_wiki({"index.md": "---\nconfidence: 0.5\nlast_updated: 2025-01-01\n---\n# Home\n"}, preset="open")
    for _ in range(2):
        Brain.open(root).confirm("index.md", "the incident of May")
    found = meta(root, "index.md")
    assert [str(found[key]) for key in ("last_updated", "last_confirmed")] == ["2025-01-01", support.TODAY]
    assert (found["sources"], found["corroborations"]) == (["the incident of May"], 1)
    assert [each["base"] for each in found["confidence_history"]] == [0.5, 0.6]
    assert support.findings(root, "stale") == []


def test_a_compiled_page_keeps_its_closing_sections_last(make_wiki):
    root = make_wiki({"index.md": "# Index\n", "raw/paper.md": "Text.\n"}, preset="compiled")
    brain = Brain.open(root)
    path = brain.add("Caching", "---\nexplored:\n---\nFirst.", sources=["raw/paper.md"]).path
    brain.update(path, "Second.", append=True)
    brain.update(path, "Rarely.", section="Limits", append=True)
    brain.update(path, "It goes stale.", section="Counter-arguments", append=True)
    more = [{"title": "Caching", "content": "Third.\n\n## Data gaps\n\nNo figures."}]
    assert [brain.add_or_merge(more).status for _ in range(2)] == ["written", "unchanged"]
    closing = (
        "## Counter-arguments|It goes stale.|## Data gaps|No figures.|## Sources|- [raw/paper.md](../raw/paper.md)\n"
    )
    assert text(root, path).replace("\n\n", "|").endswith(f"First.|Second.|## Limits|Rarely.|Third.|{closing}")
    brain.update(path, "Only this.")
    assert text(root, path).replace("\n\n", "|").endswith(f"# Caching|Only this.|{closing}")
    assert (meta(root, path)["explored"], support.findings(root)) == (False, [])


def test_the_log(brain, root, monkeypatch):
    monkeypatch.setenv("WIKIBRAIN_ACTOR", "Ann | <b>")
    brain.deprecate("queue", "two\nlines | [x](y.md)")
    brain.update("shop", "Pots.", agent="trusted", client="acme")
    (shared,), both = brain.log(), brain.log(client="acme")
    assert (shared.operation, shared.actor) == ("deprecate", "Ann | <b>")
    assert shared.details.endswith(": two lines | [x](y.md)")
    assert text(root, "log.md").splitlines()[-1].count(" | ") == 3
    assert [(each.actor, each.client) for each in both[1:]] == [("agent:trusted", "acme")]
    assert text(root, "clients/acme/log.md").endswith(" | update | agent:trusted | clients/acme/shop.md\n")


def test_a_full_log_goes_on_in_another_file(brain, root):
    support.write_files(root / "docs", {"log.md": "# Log\n\n" + "- 2026-01-01T00:00:00Z | add | a | b\n" * 4000})
    brain.confirm("pool")
    assert (len(text(root, "log.md").splitlines()), len(brain.log(5000))) == (3, 4001)


def test_undo_refuses_to_lose_later_work(brain, root):
    with pytest.raises(NotFoundError):
        brain.undo()
    brain.add("Locks", "In order.")
    support.write_files(root / "docs", {"company/rules.md": "# Rules\n\n[[locks]]\n"})
    with pytest.raises(RefusedError, match="broken-link"):
        brain.undo()
    support.write_files(root / "docs", {"locks.md": "# By hand\n"})
    with pytest.raises(ConflictError, match=r"locks\.md has changed since the add"):
        brain.undo()


def test_history_follows_a_move(brain):
    brain.update("pool", "Six.", section="Size")
    brain.move("pool", "db/pool.md")
    assert [each.operation for each in brain.history("pool")] == ["move", "update"]
    assert brain.history("pool")[-1].text == POOL


def test_an_oh_my_claudecode_folder_is_written_in_place(tmp_path):
    folder = tmp_path / ".omc/wiki"
    page = (
        '---\ntitle: "Auth"\ntags: ["auth"]\nupdated: 2026-03-01T10:00:00.000Z\nsources: []\nlinks: []\n---\n\n# Auth\n'
    )
    log = "# Wiki Log\n\n## [2026-03-01T10:00:00.000Z] ingest\n- **Pages:** auth.md\n"
    support.write_files(folder, {"auth.md": page, "index.md": "# Wiki Index\n\n- [Auth](auth.md)\n", "log.md": log})
    brain = Brain.open(folder)
    more = {"content": "Tokens expire.", "tags": ["jwt"], "category": "architecture", "sources": ["s1"]}
    brain.add_or_merge([{"title": "Auth", **more}, {"title": "Login flow", **more, "confidence": "high"}])
    for name in ("auth.md", "login-flow.md"):
        found = yaml.safe_load((folder / name).read_text().split("---\n")[1])
        assert (str(found["updated"].date()), found["tags"][-1], found["sources"]) == (support.TODAY, "jwt", ["s1"])
    assert (folder / "log.md").read_text().startswith(log)
    assert [each.operation for each in brain.log()] == ["ingest", "ingest"]
