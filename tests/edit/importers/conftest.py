import pytest

from mkdocs_wikibrain import Brain
from tests.support import write_files, write_wiki

PAGES = {
    "index.md": "# Home\n\n- [Company](company/index.md)\n- [Development](development/index.md)\n",
    "company/index.md": "# Company\n",
    "development/index.md": "# Development\n",
    "clients/acme/index.md": "# Acme\n",
}


class Site:
    """An agentic wiki, and a source beside it."""

    def __init__(self, folder):
        self.root, self.source = write_wiki(folder / "wiki", PAGES), folder / "shop"
        self.brain = Brain.open(self.root)

    def run(self, files=(), **how):
        write_files(self.source, dict(files))
        result = self.brain.import_paths(self.source, **how)
        failing = [each for each in self.brain.lint().findings if each.severity != "info" and each.rule != "stale"]
        assert failing == []
        return result

    def page(self, path):
        return self.root / "docs" / path

    def text(self, path):
        return self.page(path).read_text(encoding="utf-8")


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)
