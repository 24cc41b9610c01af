"""A bundle's size is added up from cached counts. These hold the sum against the real tokenizer."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.tokenizer import count_tokens
from tests import support

AWKWARD = [
    *("\n", "\n\n", "\r\n", " ", "    ", "\t", "\x0b", "\x0c", "\x1c", "\x85", "\xa0", "\u2028", "\u3000", "\ufeff"),
    *("# ", "\n## tapir ", "\n- ", "\n> ", "\n```\n", "\n===\n", "\n---\n", "\n!!! note\n", "<!--", "-->", "<div>"),
    *("\n| a | b |\n|---|---|\n", "| tapir | 1 |\n", "\nPITFALL: ", "\nIMPACT: ", "\nFIX:", "[[x]]", "\n[a]: b\n"),
    *("<|endoftext|>", "'s", "0123456", "…", "备份。", "👩‍👩‍👧", "tapir ", "Some words. " * 60, "x" * 700),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=50).map("".join)
budgets = st.lists(st.integers(1, 200) | st.integers(200, 3000), min_size=6, max_size=6)


@settings(max_examples=80)
@given(st.lists(texts, min_size=4, max_size=4), st.text(max_size=20), budgets)
def test_the_count_is_exact_and_within_the_budget(bodies, role, budgets):
    paths = ["company/rules/constitution.md", "company/agents/a.md", "development/pitfalls/x.md", "domains/x/tapir.md"]
    with tempfile.TemporaryDirectory() as folder:
        pages = dict(zip(paths, bodies, strict=True))
        brain = Brain.open(support.write_wiki(Path(folder), pages, agents={"a": {"role": role, "domains": ["x"]}}))
        for budget in budgets:
            bundle = brain.inject("tapir 备份", "a", budget=budget)
            assert bundle.tokens == count_tokens(bundle.text) <= budget
            assert [each.tokens for each in bundle.included] == [count_tokens(each.text) for each in bundle.included]


def group(kind, name, size):
    """Text that must stay whole. Its first and its last word name it."""
    first, middle, last = f"first{name}x", "A tapir was here. " * size, f"last{name}x"
    return {
        "code": f"```\n{first}\n\n# {middle}\n\n{last}\n```",
        "nested code": f"- item\n\n    ```\n    {first}\n\n    {middle}\n    {last}\n    ```",
        "row": f"| Key | Value |\n|---|---|\n| a | b |\n| {first} | {middle}{last} |\n| c | d |",
        "bare row": f"Key|Value\n-|-\n{first}|{middle}{last}",
        "pitfall": f"PITFALL: {first}\nIMPACT: {middle}\nFIX: {last}",
        "loose pitfall": f"PITFALL: {first}\n\nIMPACT: {middle}\n\nFIX:\n\n- one\n- {last}",
    }[kind]


kinds = st.sampled_from(["code", "nested code", "row", "bare row", "pitfall", "loose pitfall"])


@settings(max_examples=40)
@given(st.lists(st.tuples(kinds, st.integers(1, 90), st.integers(0, 50)), min_size=2, max_size=8), budgets)
def test_code_rows_and_pitfalls_stay_whole(groups, budgets):
    blocks = [f"{group(kind, at, size)}\n\n{'Other words. ' * gap}End." for at, (kind, size, gap) in enumerate(groups)]
    with tempfile.TemporaryDirectory() as folder:
        brain = Brain.open(support.write_wiki(Path(folder), {"a.md": "# Zoo\n\n" + "\n\n".join(blocks)}))
        for budget in budgets:
            text = brain.inject("tapir", budget=budget).text
            shown = [at for at in range(len(groups)) if f"first{at}x" in text]
            assert shown == [at for at in range(len(groups)) if f"last{at}x" in text]
            assert text.count("A tapir was here.") == sum(groups[at][1] for at in shown)
            assert text.count("```") % 2 == 0
            assert all("| Key | Value |" in text for at in shown if groups[at][0] == "row")
