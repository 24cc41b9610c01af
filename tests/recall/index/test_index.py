import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.recall.index import passages
from tests import support

PAGES = {"a.md": "# A\n\nAardvark.\n", "b.md": "# B\n\nBadger.\n", "c.md": "# C\n\nCoyote.\n"}


def found(brain, query):
    return [hit.path for hit in brain.search(query)]


def test_it_follows_the_files_and_indexes_only_what_changed(make_wiki, monkeypatch):
    root = make_wiki(PAGES, preset="open")
    brain = Brain.open(root)
    assert found(brain, "badger") == ["b.md"]
    indexed, original = [], passages.indexed_page
    monkeypatch.setattr(
        passages, "indexed_page", lambda page, *rest: indexed.append(page.path) or original(page, *rest)
    )
    support.write_files(root / "docs", {"b.md": "# B\n\nBeaver.\n", "d.md": "# D\n\nDingo.\n"})
    (root / "docs/c.md").unlink()
    assert found(Brain.open(root), "aardvark badger coyote dingo") == ["a.md", "d.md"]
    assert found(brain, "badger") == ["b.md"]
    brain.refresh()
    assert found(brain, "beaver coyote") == ["b.md"]
    assert indexed == ["b.md", "d.md"]


def test_a_page_saved_between_opening_and_indexing(make_wiki):
    root = make_wiki(PAGES, preset="open")
    brain = Brain.open(root)
    support.write_files(root / "docs", {"b.md": "# B\n\nBeaver.\n"})
    assert found(brain, "beaver") == ["b.md"]


def test_many_processes_at_once(make_wiki):
    root = make_wiki(PAGES, preset="open")
    processes = []
    for number in range(8):
        support.write_files(root / "docs", {f"{number}.md": f"# Page\n\nword{number}\n"})
        command = [*support.WIKIBRAIN, "search", f"word{number}", "--format", "json"]
        processes.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE))
    results = [json.loads(each.communicate()[0])["results"] for each in processes]
    assert [[hit["path"] for hit in hits] for hits in results] == [[f"{number}.md"] for number in range(8)]


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda file: file.write_bytes(b""), lambda file: file.write_bytes(file.read_bytes()[::-1])]
)
def test_damage_to_any_file_of_the_cache_is_repaired(make_wiki, damage):
    root = make_wiki(PAGES, preset="open")
    expected = Brain.open(root).inject("badger")
    for number in range(len(cache_files())):
        damage((cache_files() * 2)[number])
        assert Brain.open(root).inject("badger") == expected


def cache_files():
    return sorted(file for file in Path(os.environ["WIKIBRAIN_CACHE"]).rglob("*") if file.is_file())


def test_it_answers_where_nothing_can_be_written(make_wiki, tmp_path, monkeypatch):
    # A file in each folder's place stops root too, which permissions do not.
    root = make_wiki(PAGES, preset="open")
    support.write_files(tmp_path, {"cache": "", "wiki/.wikibrain": ""})
    monkeypatch.setenv("WIKIBRAIN_CACHE", str(tmp_path / "cache"))
    brain = Brain.open(root)
    assert "Badger." in brain.inject("badger").text
    support.write_files(root / "docs", {"b.md": "# B\n\nBeaver.\n"})
    brain.refresh()
    assert "Beaver." in brain.converse("one", "beaver").text


def test_answers_depend_on_neither_its_history_nor_other_clients(make_wiki, tmp_path):
    chance, words = random.Random(1), [f"w{number}" for number in range(30)]

    def pages(folder, count, most):
        bodies = (" ".join(chance.choices(words, k=chance.randint(3, most))) for _ in range(count))
        return {f"{folder}/{number}.md": f"# Page\n\n{body}\n" for number, body in enumerate(bodies)}

    def answers(root):
        brain = Brain.open(root)
        return [(brain.search(query, 50), brain.inject(query)) for query in ("w1", "w2 w3 w4", "twin", "page")]

    shared = pages("notes", 150, 60) | {f"twins/{number}.md": "# Twin\n" for number in range(200)}
    expected = answers(make_wiki(shared, preset="open"))
    grown = support.write_wiki(tmp_path / "grown", pages("gone", 50, 2000), preset="open")
    for start in (2, 1, 0):
        support.write_files(grown / "docs", dict(list(shared.items())[start::3]) | pages("clients/acme", 40, 3000))
        Brain.open(grown).build_index()
    shutil.rmtree(grown / "docs/gone")
    assert answers(grown) == expected


def test_a_link_is_withheld_once_it_turns_out_to_lead_to_a_client(make_wiki):
    root = make_wiki({"a.md": "# A\n\nAardvark, as in [[volcano-plan]].\n"}, preset="open")
    assert "volcano" in Brain.open(root).inject("aardvark").text
    support.write_files(root / "docs", {"clients/globex/volcano-plan.md": "# Plan\n"})
    assert "Aardvark, as in (withheld)." in Brain.open(root).inject("aardvark").text


@pytest.mark.parametrize("status", ["current", "draft"])
@pytest.mark.parametrize("remainder", [None, "# Another title\n"])
def test_a_link_is_withheld_once_its_page_has_gone_to_a_client(make_wiki, status, remainder):
    plan = f"---\nstatus: {status}\n---\n# Volcano plan\n"
    root = make_wiki({"a.md": "# A\n\nAardvark, as in [[Volcano plan]].\n", "b.md": plan}, preset="open")
    assert "Volcano" in Brain.open(root).inject("aardvark").text
    (root / "docs/b.md").unlink()
    support.write_files(root / "docs", {"clients/globex/b.md": "# Volcano plan\n"})
    support.write_files(root / "docs", {"b.md": remainder} if remainder else {})
    assert "Aardvark, as in (withheld)." in Brain.open(root).inject("aardvark").text


@pytest.mark.parametrize("name", ["volcano.md", "volcano.pdf"])
def test_a_clients_draft_or_attachment_decides_what_is_withheld(make_wiki, name):
    root = make_wiki(
        {"a.md": f"# A\n\nAardvark, as in [[{name}]].\n", name: "---\nstatus: draft\n---\n"}, preset="open"
    )
    shared, private = root / "docs" / name, root / "docs/clients/globex" / name
    private.parent.mkdir(parents=True)
    assert "volcano" in Brain.open(root).inject("aardvark").text
    shared.rename(private)
    assert "volcano" not in Brain.open(root).inject("aardvark").text
    private.unlink()
    assert "volcano" in Brain.open(root).inject("aardvark").text
