"""Writes rules.md from the rules' docstrings: `python docs/make_rules.py`."""

from pathlib import Path

from mkdocs_wikibrain.lint.explain import as_markdown, explain
from mkdocs_wikibrain.lint.registry import builtin_rules
from mkdocs_wikibrain.settings.presets import PRESETS


def rules_page() -> str:
    rules = [explain(name) for name in builtin_rules()]
    rows = [
        ["Rule", *(f"`{preset}`" for preset in PRESETS)],
        ["---"] * (1 + len(PRESETS)),
        *([f"[{each.rule}](#{each.rule})", *each.severities.values()] for each in rules),
    ]
    parts = [
        "# Rules\n",
        "<!-- Written by make_rules.py: change the rules' docstrings, not this file. -->\n",
        "Each rule's severity in each preset. [Linting](linting.md) tells how to change it.\n",
        "".join(f"| {' | '.join(row)} |\n" for row in rows),
        *map(as_markdown, rules),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("rules.md").write_text(rules_page(), encoding="utf-8", newline="\n")
