import re

import pytest

from mkdocs_wikibrain import Brain

RANDOM = "q7Zk2Wm9Xr4Tb8Nc3Vd6Hf1Jg5Lp0Ys7Ue2A"
TOKEN = "ghp_" + RANDOM

PAGES = [
    "[[{}]]",
    "[a]({}.md)",
    "[a](#{})",
    "# T\n## Key {}",
    "# T\n## " + "long " * 12 + "{}",
    "# T\nUnderlined\n{}\n---",
    "{}: x",
    "---\ntags:\n  - a\n  - {}\n---",
    "---\nstatus: >\n  {}\n---",
    "---\nrelated: [[a]], [[{}]]\n---",
    "---\ntitle: *{}\n---",
    "---\ndomain: {}\n---",
    "## {}\n\n[a](#ghp_q7)",
    "[a][old]\n\n[old]: ../archive/old.md?{}",
]


@pytest.mark.parametrize("page", PAGES)
def test_no_finding_and_no_baseline_repeats_a_secret(make_wiki, page):
    other = "SEE: [a](../../development/a.md)\n"
    root = make_wiki({"development/a.md": page.format(TOKEN), "domains/web/b.md": other, "archive/old.md": ""})
    brain = Brain.open(root)
    found = brain.lint().findings
    assert "secret" in [finding.rule for finding in found]
    brain.write_baseline()
    said = re.sub(r"[\W_]", "", repr(found) + (root / ".wikibrain/baseline.json").read_text()).lower()
    assert not [run for start in range(len(RANDOM) - 7) if (run := RANDOM[start : start + 8].lower()) in said]


def test_a_suggestion_does_not_carry_a_secret_to_another_page(make_wiki):
    words = "how-to-sign-in-to-the-staging-servers-and-the-build-machines-from-outside-the-office-with"
    root = make_wiki({"a.md": f"## {words} {TOKEN}\n", "b.md": f"[a](a.md#{words})\n"}, preset="open")
    (message,) = [each.message for each in Brain.open(root).lint().findings if each.rule == "broken-anchor"]
    assert "withheld" in message


def test_a_short_password_is_withheld_and_other_lines_are_not(make_wiki):
    root = make_wiki({"a.md": "[[see db://app:t7Qm@host]]\n[[gone]]\n"}, preset="open")
    first, second = [each.message for each in Brain.open(root).lint().findings if each.rule == "broken-link"]
    assert "t7Qm" not in first
    assert "[[gone]]" in second


def test_a_baseline_does_not_accept_another_secret(make_wiki):
    Brain.open(make_wiki({"a.md": TOKEN}, preset="open")).write_baseline()
    assert Brain.open(make_wiki({"a.md": "ghp_" + RANDOM[::-1]}, preset="open")).lint().failed
