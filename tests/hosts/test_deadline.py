"""The hook answers from what it has, whatever it would otherwise wait for."""

import shutil
import subprocess
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from unittest import mock

import pytest
from filelock import FileLock

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.brain import indexer, sessions, source
from mkdocs_wikibrain.hosts import deadline
from mkdocs_wikibrain.recall.index import store, triage
from mkdocs_wikibrain.recall.index.store import SearchIndex
from mkdocs_wikibrain.settings.project import find_project
from tests import support
from tests.hosts.calls import PAGES, context, tool

TAPIRS = {"prompt": "what do tapirs eat"}


def fillers(word):
    return {f"notes/{number}.md": f"# Note\n\n{word}{number}\n" for number in range(30)}


@pytest.fixture
def root(make_wiki, monkeypatch):
    """A wiki that counts as large."""
    for module in (triage, store):
        monkeypatch.setattr(module, "MAX_BACKLOG", 10)
    monkeypatch.setattr(triage, "_PAGES_FOR_PROMPT", 5)
    return make_wiki(PAGES | fillers("word") | {"tapirs.md": "# Tapirs\n\nTapirs eat figs.\n"})


@pytest.fixture
def spawned(monkeypatch):
    monkeypatch.setattr(indexer, "index_in_background", spy := mock.Mock(return_value="started"))
    return spy


def test_a_cold_cache_answers_at_once(root, spawned, capsys):
    assert "Never rename" in context(root, "PreToolUse", **tool("Read", file_path="migrations/1.sql"))
    assert "Be honest" in context(root, "SessionStart")
    assert "figs" in context(root, "UserPromptSubmit", **TAPIRS)
    assert "pages were not searched; started" in capsys.readouterr().err
    assert len(Brain.open(root).pages()) == 36


def test_the_background_process_builds_the_index(root):
    context(root, "SessionStart")
    support.eventually(lambda: SearchIndex(find_project(root)).is_built)
    assert "word17" in Brain.open(root).inject("word17").text


@pytest.mark.parametrize("is_parsed", [False, True])
@pytest.mark.parametrize("change", ["deprecate", "supersede", "move", "delete", "edit"])
def test_after_a_large_checkout_nothing_outdated_is_given(root, spawned, change, is_parsed):
    Brain.open(root).build_index()
    changes = {
        "deprecate": {"tapirs.md": "---\nstatus: deprecated\n---\n# Tapirs\n\nTapirs eat figs.\n"},
        "supersede": {"zoo.md": "---\nsupersedes: tapirs.md\n---\n# Zoo\n\nAsk the keeper.\n"},
        "move": {"clients/acme/tapirs.md": "# Tapirs\n\nTapirs eat figs.\n"},
        "edit": {"tapirs.md": "# Tapirs\n\nTapirs eat leaves.\n"},
    }
    if change in ("move", "delete"):
        (root / "docs/tapirs.md").unlink()
    support.write_files(root / "docs", fillers("other") | changes.get(change, {}))
    if is_parsed:
        Brain.open(root)
    told = context(root, "UserPromptSubmit", **TAPIRS)
    assert "figs" not in told
    assert {"edit": "leaves", "supersede": "keeper"}.get(change, "") in told
    assert spawned.called


def test_a_suspended_indexer_is_not_waited_for(root, monkeypatch):
    Brain.open(root).build_index()
    support.write_files(root / "docs", {"tapirs.md": "# Tapirs\n\nTapirs eat leaves.\n"})
    project = find_project(root)
    with FileLock(SearchIndex(project).lock_file), indexer.indexer_lock(project.cache_dir):
        assert "leaves" in context(root, "UserPromptSubmit", **TAPIRS)
        assert "word17" in context(root, "UserPromptSubmit", prompt="word17")
        monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a second build was started"))
        assert "being built" in indexer.index_in_background(project.cache_dir, str(root), None, None, None)


def test_an_index_that_cannot_be_built_is_reported_as_such(root, capsys, monkeypatch):
    Brain.open(root).build_index()
    project = find_project(root)
    shutil.rmtree(folder := SearchIndex(project).lock_file.with_suffix(""))
    folder.touch()
    with mock.patch("gc.disable"):
        indexer._run(project.cache_dir, str(root), "", "")
    assert "figs" in context(root, "UserPromptSubmit", **TAPIRS)
    assert "cannot be built: it cannot be saved" in capsys.readouterr().err
    monkeypatch.setenv("WIKIBRAIN_CACHE", str(root / "mkdocs.yml"))
    assert "figs" in context(root, "UserPromptSubmit", **TAPIRS)
    assert "cannot be written" in capsys.readouterr().err


def test_past_the_deadline_the_start_comes_with_the_next_event(root, spawned, monkeypatch, capsys):
    with monkeypatch.context() as stuck:
        stuck.setattr(deadline, "SECONDS", 0)
        stuck.setattr(sessions, "OpenWiki", lambda *_: time.sleep(600))
        assert context(root, "SessionStart") == ""
    assert "gave no answer" in capsys.readouterr().err
    assert "Be honest" in context(root, "PreToolUse", **tool("Bash", command="ls"))


def test_a_silent_site_is_answered_from_its_mirror(make_wiki, monkeypatch, capsys):
    root = make_wiki({"tapirs.md": "# Tapirs\n\nTapirs eat figs.\n"}, preset="open")
    support.wikibrain(root, "manifest", "--out", root / "site")
    monkeypatch.setattr(source, "_SITE_SECONDS", 0.1)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root / "site")) as server:
        options = {"wiki": f"http://127.0.0.1:{server.server_port}/"}
        (thread := Thread(target=server.serve_forever, args=(0.01,))).start()
        try:
            assert "figs" in context(root, "UserPromptSubmit", options, **TAPIRS)
        finally:
            # The socket goes on accepting connections, but nothing answers them.
            server.shutdown()
            thread.join()
        assert "figs" in context(root, "UserPromptSubmit", options, **TAPIRS, session_id="two")
    assert "answering from the local mirror" in capsys.readouterr().err
