"""Find and replace, and the warnings about what a write removes."""

import subprocess

import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from tests import entry_points, support
from tests.writing import POOL, SECRET, files, text

PATH = "development/pool.md"
LONG = " ".join(f"Rule{number} holds." for number in range(20))


def test_one_match_is_replaced_or_deleted(brain, root):
    brain.update("pool", "Six", replace="Five")
    brain.update("pool", "", replace="Intro.\r\n\r\n")
    brain.update("pool", "!", replace=".", section="Size")
    assert text(root, PATH).endswith("# Pool\n\n## Size\n\nTen!\n\n## Timeout\n\nSix seconds.\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replace": "## "}, r"2 matches .* \(lines: 5, 9\)"),
        ({"replace": "five seconds"}, '0 matches .* line 11: "Five seconds."'),
        ({"replace": "Ten", "section": "Timeout"}, "0 matches"),
        ({"replace": ""}, "is empty"),
        ({"replace": "Ten", "append": True}, "together"),
        ({"replace": "Ten."}, "code fence"),
    ],
)
def test_anything_else_is_refused(brain, root, options, message):
    before = files(root)
    with pytest.raises(WikibrainError, match=message):
        brain.update("pool", "```", **options)
    assert files(root) == before


def test_the_summary_is_no_second_match(brain):
    brain.add("Refunds", "RULE: refund up to 500 EUR")
    brain.update("refunds", "50", replace="500")
    assert brain.read("refunds").summary == "refund up to 50 EUR"


def test_a_proposal_is_matched_again(brain, root):
    brain.update("pool", "Ask ann@corp.io.", append=True)
    first, second = (brain.update("pool", new, replace="ann@corp.io", agent="careful") for new in ("us", "them"))
    brain.update("pool", "Do ask", replace="Ask")
    brain.accept(first.proposal)
    assert text(root, PATH).endswith(f"{POOL}\nDo ask us.\n")
    assert "0 matches" in brain.proposal(second.proposal).conflict
    brain.accept(second.proposal, "# Pool\n\n## Size\n\nMine.\n")
    assert text(root, PATH).endswith("Mine.\n")


def test_an_agent_cannot_match_what_it_is_not_shown(root):
    support.write_files(root / "docs", {PATH: f"{POOL}\n{SECRET}\n"})
    with pytest.raises(WikibrainError, match="0 matches") as refusal:
        Brain.open(root).update("pool", "x", replace=SECRET[:-4], agent="careful")
    assert SECRET[8:] not in str(refusal.value)


def test_the_command_and_the_tool(brain, root):
    command = [*support.WIKIBRAIN, "update", "pool", "--replace", "Five"]
    subprocess.run(command, input="Six\n", text=True, cwd=root, check=True)
    assert text(root, PATH).endswith("\nSix seconds.\n")
    brain.update("pool", LONG, append=True)
    call = ("wiki_update", {"page": "pool", "content": "", "replace": LONG})
    _, (said,) = entry_points.mcp_session(entry_points.mcp_on_stdio(root, "--agent", "trusted"), call)
    assert f"warning: this removes most of {PATH}: 40 of its 47 words" in said


def test_author_and_reviewer_hear_of_a_large_removal(brain):
    assert brain.update("pool", f"{LONG}\n\n### Peak\n\nTwenty.", section="Size").warnings == []
    assert brain.update("pool", LONG, section="Size", dry_run=True).warnings == [
        f'this removes sections of {PATH}: "Peak"'
    ]
    result = brain.update("pool", "Short.", agent="careful")
    assert "removes most" in result.warnings[0]
    assert result.warnings[0] in brain.proposal(result.proposal).warnings
