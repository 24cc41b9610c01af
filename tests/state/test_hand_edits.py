"""A write is in the page or is reported as not made, whatever an editor or git does meanwhile."""

import errno
import os
import random

import pytest

from mkdocs_wikibrain import Brain, ConflictError
from mkdocs_wikibrain.state.entry import Entry, FileChange, sha256_of
from mkdocs_wikibrain.state.files import write_record
from mkdocs_wikibrain.state.folder import now
from mkdocs_wikibrain.state.journal import Journal
from tests import support
from tests.edit.git.test_branches import commit, git
from tests.writing import PAGES, POOL, files, holders, text

PAGE = "development/pool.md"


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def append(file):
    with file.open("a") as opened:
        opened.write("\nBy hand.\n")


def rename(file):
    file.with_name(".saved").write_text(file.read_text() + "\nBy hand.\n")
    file.with_name(".saved").rename(file)


def at_call(patch, name, matches, action, is_after=False):
    """Run `action` once, around the first call of `os.NAME` whose target matches."""
    real, waiting = getattr(os, name), [action]

    def hooked(source, target):
        is_due = waiting and matches(str(target))
        if is_due and not is_after:
            waiting.pop()()
        real(source, target)
        if is_due and is_after:
            waiting.pop()()

    patch.setattr(os, name, hooked)


def crash():
    raise KeyboardInterrupt


MOMENTS = {
    "staged": ("rename", lambda target: target.endswith("pending"), append),
    "replaced as it is linked": ("link", lambda target: target.endswith(".old"), rename),
    "appended as it is replaced": ("replace", lambda target: target.endswith("pool.md"), append),
    "saved from an older text": (
        "replace",
        lambda target: target.endswith("log.md"),
        lambda file: file.write_text(POOL + "\nBy hand.\n"),
    ),
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_an_append_is_planned_again(root, monkeypatch, moment):
    name, matches, save = MOMENTS[moment]
    at_call(monkeypatch, name, matches, lambda: save(root / "docs" / PAGE))
    assert (brain := Brain.open(root)).update("pool", "Ours.", append=True).status == "written"
    assert (text(root, PAGE).count("Ours."), text(root, PAGE).count("By hand."), len(brain.log())) == (1, 1, 1)


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_replacement_is_a_conflict(root, monkeypatch, moment):
    name, matches, save = MOMENTS[moment]
    at_call(monkeypatch, name, matches, lambda: save(root / "docs" / PAGE))
    with pytest.raises(ConflictError, match="nothing was written"):
        Brain.open(root).update("pool", "Ours.")
    assert (text(root, PAGE), Brain.open(root).log()) == (POOL + "\nBy hand.\n", [])


@pytest.mark.parametrize("moment", MOMENTS)
def test_accepted_means_in_the_page(root, monkeypatch, moment):
    name, matches, save = MOMENTS[moment]
    proposal = (brain := Brain.open(root)).update("pool", "Ours.", section="Size", agent="a").proposal
    at_call(monkeypatch, name, matches, lambda: save(root / "docs" / PAGE))
    try:
        brain.accept(proposal)
    except ConflictError:
        assert (Brain.open(root).log(), "Ours." in text(root, PAGE)) == ([], False)
        brain.accept(proposal)
    assert (text(root, PAGE).count("Ours."), text(root, PAGE).count("By hand."), brain.proposals()) == (1, 1, [])


def test_recovery_says_what_it_set_aside(root, monkeypatch):
    proposal = Brain.open(root).update("pool", "Ours.", append=True, agent="a").proposal
    at_call(monkeypatch, "replace", lambda target: target.endswith("pool.md"), crash)
    with pytest.raises(KeyboardInterrupt):
        Brain.open(root).accept(proposal)
    append(root / "docs" / PAGE)
    said = support.wikibrain(root, "log")
    assert (said.stdout, PAGE in said.stderr, said.stderr.count("set aside")) == ("", True, 1)
    assert (len(Brain.open(root).proposals()), text(root, PAGE)) == (1, POOL + "\nBy hand.\n")
    Brain.open(root).delete("pool", purge=True)
    assert holders("Ours.", root) == []


@pytest.mark.parametrize("stash", [["stash", "-u"], ["stash"]])
def test_half_a_move_is_stashed(root, monkeypatch, stash):
    support.write_files(root / "docs", {f"development/n{n}.md": f"# N{n}\n\n[Pool](pool.md)\n" for n in range(6)})
    Brain.open(root).confirm("pool")
    git(root, "init")
    commit(root)
    before = files(root)
    at_call(monkeypatch, "replace", lambda target: target.endswith("n3.md"), crash)
    with pytest.raises(KeyboardInterrupt):
        Brain.open(root).move("pool", "development/db/pool.md")
    git(root, *stash)
    assert "set aside" in Brain.open(root).notices[0]
    assert files(root) == before
    git(root, "stash", "pop")
    assert Brain.open(root).log()[-1].operation == "move"
    assert all("db/pool.md" in text(root, f"development/n{n}.md") for n in range(6))
    assert support.findings(root, "broken-link") == []
    Brain.open(root).undo()
    assert files(root) == before


def test_a_half_finished_change_of_the_first_release(root):
    old = {path: PAGES[path].encode() for path in (PAGE, "company/rules.md")}
    changes = tuple(FileChange(path, sha256_of(data), sha256_of(b"# New\n")) for path, data in old.items())
    write_record(root / ".wikibrain/journal/pending/entry.json", Entry(1, now(), "fix", "me", None, "", changes))
    support.write_files(root / ".wikibrain/journal/pending", dict(zip("01", old.values(), strict=True)))
    support.write_files(root / "docs", {PAGE: "# New\n", "company/.1.wikibrain-partial": "# New\n"})
    brain = Brain.open(root)
    assert [text(root, path) for path in old] == ["# New\n"] * 2
    brain.undo()
    assert files(root) == {path: page.encode() for path, page in PAGES.items()}


def test_docs_on_another_file_system(root, monkeypatch):
    def across(real):
        def call(source, target):
            if ("/docs/" in str(source)) != ("/docs/" in str(target)):
                raise OSError(errno.EXDEV, "Invalid cross-device link")
            real(source, target)

        return call

    before = files(root)
    for name in ("link", "replace"):
        monkeypatch.setattr(os, name, across(getattr(os, name)))
    (brain := Brain.open(root)).move("pool", "development/db/pool.md")
    assert "Ten." in text(root, "development/db/pool.md")
    brain.undo()
    assert files(root) == before


def noise(rng, lines):
    return "".join(f"{' '.join(map(str, rng.sample(range(999), 9)))}\n\n" for _ in range(lines))


def stored(root):
    return sum(map(len, support.snapshot(root / ".wikibrain/journal").values()))


def test_versions_are_small_and_exact(root):
    rng, texts = random.Random(1), []
    (brain := Brain.open(root)).update("pool", f"## Long\n\n{noise(rng, 300)}## Short\n\nOne.\n")
    for _ in range(12):
        texts.append(text(root, PAGE))
        brain.update("pool", noise(rng, 2), section="Short", append=rng.random() < 0.5)
    assert [each.text for each in brain.history("pool")] == [*reversed(texts), POOL]
    assert stored(root) < 2 * len(texts[0])
    for earlier in reversed(texts[-3:]):
        brain.undo()
        assert text(root, PAGE) == earlier


def test_the_oldest_versions_go(root):
    support.configure(root, history_megabytes=1)
    rng, journal, versions = random.Random(1), Journal(Brain.open(root)._wiki.project), [None]
    for _ in range(12):
        versions.append(rng.randbytes(200_000))
        change = FileChange("raw/data.bin", *map(sha256_of, versions[-2:]))
        with journal.locked():
            journal.commit(Entry(1, now(), "keep", "me", None, "", (change,)), {change.path: versions[-1]})
    assert stored(root) < 1_000_000
    assert [journal.prior_version(number, 0) for number, _ in journal.entries()] == versions[-2:-6:-1]
