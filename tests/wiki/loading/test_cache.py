import os
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages import parse
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading import loader as load
from tests.support import configure, write_files, write_wiki

paths = st.sampled_from(["index.md", "company/a.md", "development/a.md", "development/b.md", "clients/acme/b.md"])
# Several are of one length, so that a file's size does not give a change away.
texts = st.sampled_from([None, "[[a]]", "[[b]]", "# One", "## Up", "[[One#Up]]", "SUPERSEDES: [[a]]", "word " * 30])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(paths, texts, min_size=1), min_size=2, max_size=4))
def test_a_cached_lint_equals_an_uncached_one(tmp_path_factory, monkeypatch, rounds):
    root = write_wiki(tmp_path_factory.mktemp("wiki"), {}, max_page_tokens=20)
    running = Brain.open(root)
    for changes in rounds:
        for path, text in changes.items():
            if text is None:
                (root / "docs" / path).unlink(missing_ok=True)
            else:
                write_files(root / "docs", {path: text})
                os.utime(root / "docs" / path, (1, 1))
        cached = Brain.open(root).lint()
        running.refresh()
        assert running.lint() == cached
        with monkeypatch.context() as patch:
            patch.setenv("WIKIBRAIN_CACHE", str(root / "empty"))
            assert Brain.open(root).lint() == cached
            shutil.rmtree(root / "empty", ignore_errors=True)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"gone", b"gona")]
)
def test_a_damaged_cache_is_rebuilt(make_wiki, monkeypatch, damage):
    root = make_wiki({"index.md": "[[gone]]\n"})
    expected = Brain.open(root).lint()
    cache_file = find_project(root).cache_dir / "pages"
    cache_file.write_bytes(damage(cache_file.read_bytes()))
    assert Brain.open(root).lint() == expected

    monkeypatch.setattr(parse, "parse_pages", lambda files: [pytest.fail("the cache was not rebuilt") for _ in files])
    assert Brain.open(root).lint() == expected


def test_new_settings_apply_to_cached_pages(make_wiki):
    root = make_wiki({"index.md": "Rule: x\n"})
    assert Brain.open(root).lint().failed
    configure(root, preset="open")
    assert not Brain.open(root).lint().failed


def test_lost_bodies_are_cached_again(make_wiki, monkeypatch):
    root = make_wiki({"index.md": "[[gone]]\n"})
    # As if the page had been saved long ago, so that its stamp is trusted.
    monkeypatch.setattr(load, "is_recent", lambda stamp, now: False)
    expected = Brain.open(root).lint()
    for file in find_project(root).cache_dir.glob("bodies-*"):
        file.write_bytes(b"")
    assert [Brain.open(root).lint() for _ in range(2)] == [expected, expected]

    monkeypatch.setattr(parse, "parse_pages", lambda files: [pytest.fail("the cache was not rebuilt") for _ in files])
    assert Brain.open(root).lint() == expected


def test_a_failure_to_read_a_page_is_not_remembered(make_wiki, monkeypatch):
    def locked(*_, **__):
        raise PermissionError(13, "Used by another process")

    root = make_wiki({"index.md": "# Home\n"})
    monkeypatch.setattr(load, "is_recent", lambda stamp, now: False)
    with monkeypatch.context() as patch:
        patch.setattr(load, "open", locked, raising=False)
        loader = load.Loader(find_project(root))
        wiki = loader.load()
        assert not wiki.files["index.md"].readable
        assert loader.load() is wiki
    assert Brain.open(root).read("index.md")
    assert loader.load().files["index.md"].readable
