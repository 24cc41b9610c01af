import os

from mkdocs_wikibrain import Brain
from tests.support import findings


def test_odd_entries_are_passed_over(make_wiki):
    root = make_wiki({"index.md": "", "folder.md/index.md": "", "templates/a.md": "[[gone]]"}, preset="open")
    docs = root / "docs"
    (docs / "self.md").symlink_to("self.md")
    (docs / "dangling.md").symlink_to("gone.md")
    (docs / "folder.md/again").symlink_to(".")
    os.mkfifo(docs / "pipe.md")
    assert Brain.open(root).lint().summary.pages == 2


def test_a_symbolic_link_into_a_clients_folder_is_a_leak(make_wiki):
    root = make_wiki({"index.md": "", "clients/acme/index.md": ""}, preset="open")
    (root / "docs/page.md").symlink_to("clients/acme/index.md")
    (root / "docs/folder").symlink_to("clients/acme")
    assert findings(root) == [("client-leak", "folder", 1), ("client-leak", "page.md", 1)]
