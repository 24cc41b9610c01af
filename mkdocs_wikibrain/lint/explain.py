"""A rule's documentation, from its docstring."""

import re
import textwrap
from collections.abc import Mapping

from msgspec import Struct

from ..errors import NotFoundError, did_you_mean
from .registry import builtin_rules
from .rule import Rule


class Explanation(Struct, frozen=True):
    rule: str
    summary: str
    why: str
    # Each example maps paths to their text.
    bad: dict[str, str]
    good: dict[str, str]
    severities: dict[str, str]


def explain(name: str, rules: Mapping[str, Rule] | None = None) -> Explanation:
    """One of `rules`, or of the built-in ones. A custom rule may have no examples, or no docstring at all."""
    rules = rules or builtin_rules()
    if name not in rules:
        raise NotFoundError(f'there is no rule "{name}"{did_you_mean(name, rules)}')
    description, *parts = re.split(r"(?:^|\n\n)(Bad|Good):\n", rules[name].documentation)
    examples = dict(zip(parts[::2], map(_parse_example, parts[1::2]), strict=True))
    summary, _, why = (" ".join(part.split()) for part in description.partition("\n\n"))
    severities: dict[str, str] = dict(rules[name].severities)
    return Explanation(name, summary, why, examples.get("Bad", {}), examples.get("Good", {}), severities)


def _parse_example(example: str) -> dict[str, str]:
    """Text above the first `==> path` line is a page of its own."""
    first, *parts = re.split(r"^==> (.+)\n", textwrap.dedent(example) + "\n", flags=re.M)
    files = ({"page.md": first} if first.strip() else {}) | dict(zip(parts[::2], parts[1::2], strict=True))
    return {path: text.rstrip("\n") + "\n" for path, text in files.items()}


def as_markdown(explanation: Explanation) -> str:
    severities = ", ".join(f"{level} in `{preset}`" for preset, level in explanation.severities.items())
    parts = [f"## {explanation.rule}", explanation.summary, explanation.why, f"Severity: {severities}."]
    for name, files in (("Bad", explanation.bad), ("Good", explanation.good)):
        if files:
            parts += [f"{name}:", "```text\n" + "".join(f"==> {path}\n{text}" for path, text in files.items()) + "```"]
    return "\n\n".join(filter(None, parts)) + "\n"
