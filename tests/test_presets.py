"""The compiled and fractal layouts, from `init` on. tests/edit/test_builds.py builds them after each write."""

import shutil

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from mkdocs_wikibrain.scaffold.init import init_wiki
from tests import support
from tests.writing import text

CLIPPING = "---\ntags: [Bad_Tag\n---\nOn zebras: [gone](gone.md), [[nowhere]], ![a](chart.png) and [b](#nothing).\n"


def started(tmp_path, preset):
    init_wiki(tmp_path / "wiki", preset)
    return tmp_path / "wiki"


def build_strictly(root):
    build(load_config(str(root / "mkdocs.yml"), strict=True))


@pytest.mark.parametrize("preset", ["compiled", "fractal"])
def test_a_new_wiki_has_no_finding_and_builds(tmp_path, preset):
    support.wikibrain(tmp_path, "init", "wiki", "--preset", preset)
    report = Brain.open(root := tmp_path / "wiki").fix(unsafe=True)
    assert (report.fixed, report.findings, report.health) == ([], [], 10)
    done = support.mkdocs(root, "build", "--strict")
    assert done.returncode == 0, done.stderr
    assert (root / "site/index.html").is_file()


@pytest.mark.parametrize("beside", [False, True])
def test_raw_is_cited_but_never_linted_injected_or_changed(tmp_path, beside):
    root = started(tmp_path, "compiled")
    raw = root / "raw" if beside else root / "docs/raw"
    if beside:
        shutil.move(root / "docs/raw", raw)
        assert Brain.open(root).fix().findings == []
    support.write_files(raw, {"clippings/zebras.md": CLIPPING})
    before, brain = support.snapshot(raw), Brain.open(root)
    path = brain.add("Stripes", "Each has 26.", category="concept", sources=["raw/clippings/zebras.md"]).path
    assert f"]({'../' * (1 + beside)}raw/clippings/zebras.md)" in text(root, path)
    assert "(concepts/stripes.md): Each has 26.\n" in text(root, "index.md")
    assert [each for each in brain.fix(unsafe=True).findings if each.severity != "info"] == []
    assert "On zebras" not in brain.inject("On zebras").text
    with pytest.raises(WikibrainError):
        brain.update("raw/clippings/zebras.md", "More.", append=True)
    assert support.snapshot(raw) == before
    build_strictly(root)
    assert "raw/" not in "".join(each.path for each in brain.pages())


def test_help_and_a_refusal_name_the_categories_of_a_compiled_wiki(tmp_path):
    root = started(tmp_path, "compiled")
    assert "synthesis" in support.wikibrain(root, "add", "--help").stdout
    with pytest.raises(WikibrainError, match=r"choose from .*synthesis"):
        Brain.open(root).add("Zebras", "Each has 26 stripes.", category="zzz")


def test_the_manual_shows_a_generated_page_that_passes(make_wiki):
    example = (support.ROOT / "docs/presets.md").read_text().partition("```markdown\n")[2].partition("```")[0]
    pages = {"index.md": "[[concepts/caching]]\n", "concepts/caching.md": example, "raw/papers/caching.md": ""}
    assert support.findings(make_wiki(pages, preset="compiled")) == []


def test_a_node_is_a_folder_whose_records_only_grow_and_are_never_injected(tmp_path):
    brain = Brain.open(root := started(tmp_path, "fractal"))
    path = brain.add("Zebras", "Each has 26 stripes.").path
    assert path == "reference/zebras/INDEX.md"
    first = text(root, "reference/zebras/SOURCES.md")
    brain.update(path, "Foals are brown.", append=True)
    assert text(root, "reference/zebras/SOURCES.md").removeprefix(first).split(" | ")[1] == "update"
    support.write_files(root / "docs", {"reference/zebras/METADATA.md": "# Zebras\n\n- stripes read\n"})
    brain.refresh()
    assert all(each.path.endswith("INDEX.md") for each in brain.inject("zebras stripes update").included)
    build_strictly(root)
    assert "Foals are brown" in (root / "site/reference/zebras/index.html").read_text()


@pytest.mark.parametrize(
    ("preset", "task", "first"),
    [
        ("fractal", "backups restore", "storage/INDEX.md"),
        ("open", "backups restore", "storage/backups/INDEX.md"),
        ("fractal", "backups restore with pgbackrest delta", "storage/backups/INDEX.md"),
    ],
)
def test_a_frame_that_answers_the_task_comes_before_its_leaves(make_wiki, preset, task, first):
    pages = {
        "storage/INDEX.md": "# Storage\n\nOrders are in SQL. Backups run nightly, and a restore takes an hour.\n",
        "storage/backups/INDEX.md": "# Backups\n\nTo restore backups, run pgbackrest restore with delta.\n",
        **{f"{name}/INDEX.md": f"# {name}\n" for name in ("billing", "people", "sales")},
    }
    assert Brain.open(make_wiki(pages, preset=preset)).inject(task).included[0].path == first


def test_a_nodes_record_says_why_and_keeps_a_clients_reason_to_that_client(tmp_path):
    root = started(tmp_path, "fractal")
    support.write_files(root / "docs", {"clients/acme/INDEX.md": "# Acme\n"})
    brain = Brain.open(root)
    path = brain.add("Zebras", "Each has 26.", sources=["a census"], context="for [[the zoo]]").path
    for said, client in (("seen on safari", None), ("Acme breeds them", "acme")):
        brain.accept(
            brain.update(path, f"{len(said)} foals.", append=True, agent="a", client=client, context=said).proposal
        )
    lines = text(root, "reference/zebras/SOURCES.md").splitlines()[2:]
    assert [line.split(" | ")[4:] for line in lines] == [
        ["from a census", r"for \[\[the zoo\]\]"],
        ["seen on safari"],
        [],
    ]


def test_records_that_are_kept_off_the_site_go_on_growing(tmp_path):
    root = started(tmp_path, "fractal")
    with (root / "mkdocs.yml").open("a") as config:
        config.write("exclude_docs: |\n  log.md\n  log.*.md\n  lint-report.md\n  SOURCES.md\n  METADATA.md\n")
    brain = Brain.open(root)
    brain.add("Zebras", "Each has 26 stripes.")
    brain.update("Zebras", "Foals are brown.", append=True)
    for _ in range(2):
        brain.read("Zebras")
        assert brain.maintain().errors == []
    assert brain.maintain().written == []
    brain.move("Zebras", "systems/")
    assert [each.operation for each in brain.log()] == ["add", "update", "maintain", "maintain", "move"]
    assert [text(root, f"systems/zebras/{name}.md").count("\n- ") for name in ("SOURCES", "METADATA")] == [3, 2]
    build_strictly(root)
    assert {"log", "lint-report", "SOURCES", "METADATA"}.isdisjoint(file.stem for file in (root / "site").rglob("*"))
