import pytest

from mkdocs_wikibrain import Brain
from tests.writing import AGENTS, PAGES


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open", agents=AGENTS)


@pytest.fixture
def brain(root):
    return Brain.open(root)
