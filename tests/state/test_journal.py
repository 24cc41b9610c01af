"""All or nothing: under kill -9, a full disk, and many writers."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest

from mkdocs_wikibrain import Brain, ConflictError, WikibrainError
from mkdocs_wikibrain.edit.writer import Request, Writer
from tests import support
from tests.state import killed
from tests.writing import PAGES, files, holders, text

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and kill -9")


@pytest.fixture
def root(make_wiki):
    root = make_wiki(PAGES, preset="open")
    brain = Brain.open(root)
    brain.update("pool", "Zebras.", append=True)
    brain.update("pool", "More.", append=True)
    brain.update("pool", "Zebras again.", append=True, agent="a")
    return root


def state(root):
    """What the next command finds."""
    brain = Brain.open(root)
    pages = {path: data for path, data in files(root).items() if not path.endswith(".wikibrain-partial")}
    return pages, [each.operation for each in brain.log()], len(brain.proposals())


def finished(root, operation):
    killed.OPERATIONS[operation](Brain.open(copy := shutil.copytree(root, root.with_name("finished"))))
    return state(copy)


def check_usable(root):
    Brain.open(root).confirm("company/rules.md")
    assert [path for path in support.snapshot(root / "docs") if "partial" in path] == []


@pytest.mark.parametrize("operation", ["move", "purge", "undo"])
def test_a_kill_at_each_step(root, operation):
    if operation == "undo":
        killed.OPERATIONS["move"](Brain.open(root))
    before, after = state(root), finished(root, operation)
    done = support.run([sys.executable, "-m", "tests.state.killed", str(root), operation], support.ROOT)
    assert done.returncode == 0, done.stderr
    outcomes = []
    for step in range(1, int(done.stdout) + 1):
        found = state(copy := root.with_name(f"wiki-{step}"))
        assert found in (before, after), step
        outcomes.append(found == after)
        if operation == "purge" and found == after:
            assert holders("Zebras", copy) == []
        check_usable(copy)
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(False), outcomes.count(True)) > 5


def test_a_full_disk_at_each_step(root, monkeypatch):
    before, after, messages = state(root), finished(root, "move"), set()
    for full_from in itertools.count(1):
        brain, steps = (
            Brain.open(copy := shutil.copytree(root, root.with_name(f"wiki-{full_from}"))),
            itertools.count(1),
        )

        def step(steps=steps, full_from=full_from):
            if next(steps) >= full_from:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            killed.on_each_step(patch.setattr, step)
            try:
                killed.OPERATIONS["move"](brain)
                break
            except WikibrainError as error:
                message = str(error)
            if is_recorded := "is recorded" in message:
                # While it cannot be finished, no reader is given half of it.
                with pytest.raises(WikibrainError, match="is recorded"):
                    Brain.open(copy)
        assert "No space left" in message
        assert state(copy) == (after if is_recorded else before), full_from
        messages.add(message.partition(":")[0])
        check_usable(copy)
    assert messages == {"nothing was written", "the last change is recorded, but cannot be finished"}


def test_a_hand_edit_after_a_crash_stands(root, monkeypatch):
    def crash(source, target, replace=os.replace):
        if str(target).endswith(".md"):
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", crash)
        Brain.open(root).update("pool", "Ours.")
    support.write_files(root / "docs", {"development/pool.md": "# By hand\n"})
    assert Brain.open(root).read("pool").text == "# By hand\n"
    assert [path.rpartition(".")[2] for path in holders("Ours.", root)] == ["unapplied"]


def test_a_hand_edit_during_a_write_is_not_overwritten(root):
    def stage(changes):
        changes.put("development/pool.md", "# Ours\n")
        changes.note("update", "pool", "development/pool.md")
        support.write_files(root / "docs", {"development/pool.md": "# By hand\n"})

    with pytest.raises(ConflictError, match="just now"):
        Writer(Brain.open(root)._local, Request()).edit(stage)
    assert text(root, "development/pool.md") == "# By hand\n"


def test_twenty_processes_append_to_one_page(root):
    command = [*support.WIKIBRAIN, "update", "pool", "--section", "Size", "--append"]
    writers = [subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) for _ in range(20)]
    for number, writer in enumerate(writers):
        writer.stdin.write(f"- addition {number}\n".encode())
        writer.stdin.close()
    assert [writer.wait(240) for writer in writers] == [0] * 20
    brain = Brain.open(root)
    additions = [line for line in brain.read("pool", "Size").text.splitlines() if line.startswith("- ")]
    assert sorted(additions) == sorted(f"- addition {number}" for number in range(20))
    assert len(brain.log(100)) == len(brain.history("pool")) == 22
