"""A reader's view of the wiki, and what it says of pages that depend on others outside it."""

import pytest

from mkdocs_wikibrain import Brain, NotFoundError
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from mkdocs_wikibrain.wiki.scope import Scope
from mkdocs_wikibrain.wiki.wiki import ScopedWiki
from tests.support import LAYERS, wikibrain

PAGES = {
    **LAYERS,
    "development/queue.md": "# Queue\n",
    "clients/acme/index.md": "# Acme\n",
    "clients/globex/index.md": "# Globex\n\n- [Queue](../../development/queue.md)\n",
}


def test_nothing_derived_from_a_view_has_another_clients_page(make_wiki):
    view = Loader(find_project(make_wiki(PAGES))).load().scoped(Scope.of("acme"))
    changed = view.with_changes({"clients/globex/new.md": b"# New\n"}, frozenset(["clients/globex/a.png"]))
    for each in (view, changed, view.isolated(), view.scoped(Scope.of("globex"))):
        assert isinstance(each, ScopedWiki)
        assert "globex" not in repr([each.files, each.attachments, each.clients, each.graph.inbound]).lower()
        for path in ("clients/globex/index.md", "development/../clients/globex/index.md"):
            with pytest.raises(NotFoundError):
                each.store.data(path)


def test_lint_and_health_agree_on_a_page_that_only_a_client_links_to(make_wiki):
    brain = Brain.open(make_wiki({**PAGES, "development/lost.md": "# Lost\n"}, agents={"backend": {}}))
    # A reader is not told that a page outside its scope links to queue.md.
    for who, orphans in (({}, ["lost"]), ({"agent": "backend"}, ["lost", "queue"])):
        found = [each.path for each in brain.lint(**who).findings if each.rule == "orphan"]
        assert found == [f"development/{name}.md" for name in orphans]
        assert brain.health(**who).orphans == len(orphans)


def test_the_lint_command_takes_a_scope(make_wiki):
    root = make_wiki({**PAGES, "clients/globex/bad.md": "# Bad\n\n[[nothing]]\n"}, agents={"backend": {}})
    shown = wikibrain(root, "lint", "--agent", "backend").stdout
    assert ("queue.md:1: warning orphan" in shown, "globex" in shown) == (True, False)
    assert "globex/bad.md" in wikibrain(root, "lint", "--client", "globex", status=1).stdout
    assert "whole wiki" in wikibrain(root, "lint", "--fix", "--client", "globex", status=2).stderr


def test_a_link_to_a_client_that_is_typed_after_opening_is_withheld(make_wiki):
    brain = Brain.open(root := make_wiki(PAGES))
    (root / "docs/development/queue.md").write_text("# Queue\n\nSEE: [Globex](../clients/globex/index.md)\n")
    assert brain.read("queue", client="acme").text == "# Queue\n\nSEE: (withheld)\n"


@pytest.mark.parametrize(
    "path", ["development/Pitfalls/backend.md", "Development/PITFALLS/Backend.md", "Domains/Backend/Pitfalls.md"]
)
def test_the_case_of_a_folder_does_not_cost_an_agent_its_pitfalls(make_wiki, path):
    pages = {path: "# Traps\n\nPITFALL: a lock\nIMPACT: a hang\nFIX: a timeout\n"}
    brain = Brain.open(make_wiki(pages, agents={"backend": {"domains": ["backend"]}}))
    assert [(each.path, each.tier) for each in brain.inject("hello", "backend").included] == [(path, "pitfalls")]
