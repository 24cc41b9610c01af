import gc

import pytest
from hypothesis import settings

from tests import support

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Every full collection would otherwise walk all that the tests have imported.
    gc.freeze()


@pytest.fixture(autouse=True)
def _environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("WIKIBRAIN_TODAY", support.TODAY)
    monkeypatch.setenv("WIKIBRAIN_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "1")


@pytest.fixture
def make_wiki(tmp_path):
    """make_wiki({path: text}, preset="open", ...) writes a project and returns its folder."""

    def make(pages, *, config="", **options):
        return support.write_wiki(tmp_path / "wiki", pages, config=config, **options)

    return make


@pytest.fixture
def sample(tmp_path):
    """A copy of the sample wiki. Its pages are in `docs/`."""
    return support.copy_sample(tmp_path / "sample")
