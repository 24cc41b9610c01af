import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.model import Brand
from mkdocs_wikibrain.recall.brand import check_draft
from tests import support

BRAND = Brand(
    banned_words=("cheap", "便宜", "C++"),
    banned_phrases=("game changer", "don't miss"),
    banned_competitors_to_mention=("A.B",),
)


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("Fine.\r\nCHEAP, so cheap!", [(2, "cheap")]),
        ("Cheapskate, dirtcheap, AxB", []),
        ("A game\n**changer**, a game-changer", [(1, "game changer"), (2, "game changer")]),
        ("Don’t miss A.B's _cheap_ C++", [(1, "cheap"), (1, "C++"), (1, "don't miss"), (1, "A.B")]),
        ("这个很便宜啊", [(1, "便宜")]),
    ],
)
def test_what_counts_as_a_mention(draft, expected):
    assert [(each.line, each.banned) for each in check_draft(BRAND, draft)] == expected


def test_the_command_reports_by_line_and_exits_1(sample):
    (sample / "draft.md").write_text("Hello.\nHurry, while stocks last!\nBetter than Whiskworth.\n")
    assert support.wikibrain(
        sample, "brand", "check", "draft.md", "--client", "acme", status=1
    ).stdout.splitlines() == [
        'draft.md:2: banned word: "hurry"',
        'draft.md:2: banned phrase: "while stocks last"',
        'draft.md:3: banned competitor: "Whiskworth"',
    ]
    assert support.wikibrain_json(sample, "brand", "check", "-", stdin="Whiskworth") == {"findings": []}
    assert "absent.md" in support.wikibrain(sample, "brand", "check", "absent.md", status=2).stderr
    assert "banned_words:\n- cheap\n" in support.wikibrain(sample, "brand", "show", "--client", "acme").stdout


def test_a_missing_foundation_blocks_nothing(sample):
    (sample / "docs/clients/acme/brand.md").unlink()
    assert Brain.open(sample).check_brand("cheap", "acme") == []
