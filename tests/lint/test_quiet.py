"""The heuristic rules do not bury the others, and remember nothing that has changed."""

from collections import Counter

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.errors import WikibrainError
from tests import support

HEURISTIC = {"contradiction", "low-confidence", "low-retention", "low-quality", "unlinked-mention", "missing-page"}


def test_what_holds_for_most_pages_is_said_once_for_each_scope(make_wiki):
    pages = {f"{folder}{number}.md": "" for folder, size in (("", 20), ("clients/k/", 2)) for number in range(size)}
    root = make_wiki(pages | {"index.md": ""}, preset="compiled")

    def found(*asked):
        return {
            each.path: each.message for each in Brain.open(root).lint(*asked).findings if each.rule == "low-quality"
        }

    assert list(found()) == ["clients/k/0.md", "clients/k/1.md", "index.md"]
    assert found()["index.md"].startswith("20 of 21 pages have a quality under 5")
    assert list(found(["7.md"])) == ["7.md"]
    support.configure(root, rules={"low-quality": "info"})
    assert len(found()) == 22


@pytest.mark.parametrize("name", ["21ideas", "fastapi", "material"])
def test_real_wikis(name, tmp_path):
    report = Brain.open(support.unpack(name, tmp_path) / "docs", "compiled").lint()
    counts = Counter(each.rule for each in report.findings if each.rule in HEURISTIC)
    assert 0 < max(counts.values()) < report.summary.pages / 3


def test_cached_phrases_follow_the_pages_and_the_settings(make_wiki):
    root = make_wiki({"a.md": "cheap\nfast\n", "b.md": "fast\n"}, preset="open", banned_phrases=["cheap"])
    assert support.findings(root, "banned-phrase") == [("banned-phrase", "a.md", 1)]
    support.configure(root, banned_phrases=["fast"])
    support.write_files(root / "docs", {"b.md": "slow\n"})
    assert support.findings(root, "banned-phrase") == [("banned-phrase", "a.md", 2)]


@pytest.mark.parametrize("content", ["{", "[]", '{"dependencies": 1}'])
def test_a_bad_file_of_versions_is_named(make_wiki, content):
    root = make_wiki({}, versions_from=["package.json"])
    support.write_files(root, {"package.json": content})
    with pytest.raises(WikibrainError, match=r"versions_from: .*package\.json"):
        Brain.open(root).lint()
