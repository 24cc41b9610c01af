"""A page that another tool's mark puts out of force reaches no agent, by any route."""

import gzip

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.state.mirror import MIRROR_NAME
from tests import support
from tests.built import traces

CONFIG = "markdown_extensions: [pymdownx.snippets]\n"
HOST = '# Pools\n\nSize the pool.\n\n![[plan]]\n\n--8<-- "docs/plan.md"\n'


def given(root):
    brain = Brain.open(root)
    return repr((brain.inject("size the pool"), brain.search("pool walrus"))).lower()


@pytest.mark.parametrize("mark", ["draft: true", "publish: false", "status: rejected"])
def test_a_marked_page_reaches_no_agent(make_wiki, tmp_path, mark):
    plan = f"---\n{mark}\nwhen: {{always: true}}\n---\n# Plan\n\nSize the pool for one penguin.\n\n![](chart.png)\n"
    pages = {"index.md": "# Home\n\n[[pools]]\n", "pools.md": HOST, "plan.md": plan, "chart.png": "penguin"}
    root = make_wiki(pages, config=f"{CONFIG}nav: [index.md, pools.md, Penguin: plan.md]\n", preset="open")
    assert "size the pool" in given(root) and "penguin" not in given(root)
    support.wikibrain(root, "export", "--out", str(tmp_path / "out"))
    docs = tmp_path / "out/docs"
    agents = [(docs / name).read_bytes() for name in ("injection-manifest.json", "llms.txt", "pools.md.txt")]
    assert (b"penguin" in gzip.decompress((docs / MIRROR_NAME).read_bytes())) == (mark == "status: rejected")
    assert b"penguin" not in b"".join(agents)
    # A rejected page stays on the site, under its banner.
    assert bool(traces("penguin", tmp_path / "out")) == (mark == "status: rejected")


def test_an_included_page_is_dropped_once_another_supersedes_it(make_wiki):
    root = make_wiki(
        {"pools.md": HOST.replace("![[plan]]", ""), "plan.md": "One penguin.\n"}, config=CONFIG, preset="open"
    )
    assert "penguin" in given(root)
    support.write_files(root, {"docs/new.md": "---\nsupersedes: plan.md\n---\n# New\n"})
    assert "penguin" not in given(root)


def test_an_export_has_no_draft_docs_and_nothing_from_outside(make_wiki, tmp_path):
    pages = {"index.md": '# Home\n\n![[far]]\n\n--8<-- "docs/plan.md"\n', "plan.md": "One penguin.\n"}
    root = make_wiki(pages, config=f"{CONFIG}draft_docs: plan.md\nnav: [index.md, Penguin: plan.md]\n", preset="open")
    support.write_files(tmp_path, {"far.md": "# Far\n\nA penguin.\n", "far.txt": "penguin"})
    for name in ("far.md", "far.txt"):
        (root / "docs" / name).symlink_to(tmp_path / name)
    for name in ("far.md", "far.txt"):
        refused = support.wikibrain(root, "export", "--out", str(tmp_path / "out"), status=2)
        assert f"{name} leads outside the project" in refused.stderr and not (tmp_path / "out").exists()
        (root / "docs" / name).unlink()
        (root / "docs" / name).write_text("# Near\n")
    support.wikibrain(root, "export", "--out", str(tmp_path / "out"))
    assert traces("penguin", tmp_path / "out") == []


def test_an_index_stops_describing_a_page_that_becomes_a_draft(make_wiki, tmp_path):
    entries = "- [Walrus](plan.md): Size the pool for one penguin.\n- [Pools](pools.md): Size the pool.\n"
    index = f"# Home\n\n<!-- wikibrain:pages -->\n\n{entries}\n<!-- /wikibrain:pages -->\n"
    root = make_wiki({"index.md": index, "plan.md": "# Walrus\n", "pools.md": "# Pools\n"}, preset="open")
    assert "penguin" in given(root)
    support.write_files(root, {"docs/plan.md": "---\npublish: false\n---\n# Walrus\n"})
    assert "penguin" not in given(root)
    support.wikibrain(root, "manifest", "--out", str(tmp_path / "agents"))
    support.wikibrain(root, "export", "--out", str(tmp_path / "out"))
    assert traces("penguin", tmp_path / "agents") == traces("walrus", tmp_path / "out") == []
    assert "[Pools](pools.md): Size the pool." in (tmp_path / "out/docs/index.md").read_text()
