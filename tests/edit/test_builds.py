"""`mkdocs build --strict` passes after every writing command, and the commands themselves."""

import json
import sys

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.scaffold.init import init_wiki
from tests import built, support
from tests.writing import SECRET, text


@pytest.mark.parametrize("has_nav", [False, True])
@pytest.mark.parametrize("preset", ["agentic", "compiled", "fractal", "open"])
def test_every_operation_leaves_a_site_that_builds(tmp_path, preset, has_nav):
    init_wiki(root := tmp_path / "wiki", preset)
    brain = Brain.open(root)
    old, new, spare = (brain.add(name, f"RULE: keep {name}").path for name in ("Five", "Ten & <more>", "Spare"))
    config = f"site_name: Test\nplugins: [{{wikibrain: {{preset: {preset}}}}}]\n"
    nav = f"nav: {json.dumps([page.path for page in brain.pages()])}\n"
    (root / "mkdocs.yml").write_text(config + nav * has_nav)
    moved = new.replace("ten", "10")
    for write in (
        lambda: brain.add("Extra", "SEE: [[Five]], [[Spare]]", category="decision", sources=["notes.md"]),
        lambda: brain.update(old, "RULE: also [[Spare]]", section="More", append=True),
        lambda: brain.accept(brain.confirm(old, "a test", agent="backend").proposal),
        lambda: brain.approve(new),
        lambda: brain.move(new, moved),
        lambda: brain.supersede(old, moved, "too few"),
        lambda: brain.deprecate(spare, "unused"),
        lambda: brain.delete("Extra"),
        brain.undo,
        lambda: brain.set_brand({"banned_words": ["synergy"]}),
        lambda: brain.delete("Extra", purge=True),
    ):
        assert write().status == "written"
        build(load_config(str(root / "mkdocs.yml"), strict=True))

    def page(path):
        return root / "site" / path.removesuffix(".md").removesuffix("/INDEX") / "index.html"

    def follow(file):
        address = file.read_text().partition('content="0; url=')[2].partition('"')[0]
        return (file.parent / address / "index.html").resolve()

    assert follow(page(new)) == page(moved)
    assert "Deprecated" in follow(page(spare)).read_text()
    assert "keep Five" in page(old).read_text().partition("<del ")[2].partition("</del>")[0]


def test_a_day_at_the_command_line(sample, monkeypatch, tmp_path):
    def run(*arguments, **options):
        return support.wikibrain(sample, *arguments, **options)

    path = "development/decisions/lock-order.md"
    add = ("add", "--title", "Lock order", "--category", "decision", "--tag", "locks")
    proposed = run(*add, "--agent", "backend", stdin=f"RULE: lock by id\nKEY: {SECRET}").stdout
    name = proposed.split()[1]
    assert proposed == f"proposed {name} for {path}; it waits for review\nredacted: GitHub token\n"
    assert f"agent:backend  add {path}" in run("review", "list").stdout
    assert "+RULE: lock by id\n" in run("review", "show", name).stdout
    editor = tmp_path / "editor.py"
    editor.write_text("import os, sys\nopen(sys.argv[1], 'a').write('OWNER: data\\n')\nos.utime(sys.argv[1], (9, 9))")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    assert run("review", "accept", name, "--edit").stdout.startswith(f"written: {path}")
    assert text(sample, path).endswith("OWNER: data\n")
    assert f"{path} already covers this" in run(*add, stdin="RULE: x", status=2).stderr
    assert "broken-link" in run("update", path, "--append", stdin="SEE: [[nowhere]]", status=2).stderr
    assert "+RULE: x\n" in run("update", path, "--append", "--dry-run", stdin="RULE: x").stdout
    run("move", "job-queue", "domains/infrastructure/")
    run("supersede", path, "database-migrations", "--reason", "merged")
    run("deprecate", "api-errors", "--reason", "replaced by the schema")
    operations = [each["operation"] for each in support.wikibrain_json(sample, "log")["entries"]]
    assert operations == ["add", "move", "supersede", "deprecate"]
    built.build(sample, "--strict")
