"""A page that shows its confidence, or keeps its history, in its body."""

import pytest

from mkdocs_wikibrain import Brain
from tests.writing import text

WHY = "confirmed by RFC 9"
HISTORIES = {
    "## Confidence history\n\n- 2026-03-01: 0.85 (two sources)": f"{{}}\n- 2026-12-25: 0.95 ({WHY})",
    "## History\n* **2026-03-01** — confidence 0.7 → 0.85": f"{{}}\n* **2026-12-25** — confidence 0.85 → 0.95 ({WHY})",
    "**Confidence history**:\n- 2026-03-01: 85%\n- 2026-01-01: 70%": f"history**:\n- 2026-12-25: 95% ({WHY})\n- 2026",
    "## Confidence log\n\n| Date | Confidence | Reason |\n|---|---|---|\n| 2026-03-01 | 0.85 | seen |": (
        f"{{}}\n| 2026-12-25 | 0.95 | {WHY} |"
    ),
    "## Confidence history": f"{{}}\n\n- 2026-12-25: 0.95 ({WHY})",
}


def confirmed(make_wiki, page):
    root = make_wiki({"index.md": "# Home\n\n[a](a.md)\n", "a.md": page}, preset="open")
    for _ in range(2):
        Brain.open(root).confirm("a.md", "RFC 9")
    return text(root, "a.md")


@pytest.mark.parametrize("history", HISTORIES)
def test_the_figure_and_the_history_are_kept_where_they_are(make_wiki, history):
    page = confirmed(
        make_wiki, f"# A\n\n**Confidence**: 0.85 (tested)\n**Sources**: 3\n\n{history}\n\n## More\n\nText.\n"
    )
    assert "**Confidence**: 0.95 (tested)\n**Sources**: 4\n" in page and HISTORIES[history].format(history) in page
    assert (page.count(WHY), "confidence_history" in page, "corroborations" in page) == (1, False, False)


def test_earlier_corroborations_join_the_figure(make_wiki):
    page = confirmed(make_wiki, "---\nconfidence: 0.5\ncorroborations: 2\n---\n# A\n\nCONFIDENCE: 50%\n")
    assert "confidence: 0.8\n" in page and "CONFIDENCE: 80%" in page and "corroborations" not in page


@pytest.mark.parametrize("other", ["## History\n\n- 2026-03-01: version 0.85", "```\n## Confidence history\n```"])
def test_a_history_of_something_else_is_left_alone(make_wiki, other):
    page = confirmed(make_wiki, f"# A\n\n**Confidence**: 0.85\n\n{other}\n")
    assert page.endswith(f"{other}\n") and "confidence_history" in page
