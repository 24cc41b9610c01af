"""A rule's documentation, from its docstring."""

import inspect
import re
import textwrap

from msgspec import Struct

from ..errors import NotFoundError, did_you_mean
from ..settings.presets import PRESETS
from .table import RULES


class Explanation(Struct, frozen=True):
    rule: str
    summary: str
    why: str
    # Each example maps paths to their text.
    bad: dict[str, str]
    good: dict[str, str]
    severities: dict[str, str]


def explain(rule: str) -> Explanation:
    if rule not in RULES:
        raise NotFoundError(f'there is no rule "{rule}"{did_you_mean(rule, RULES)}')
    description, bad, good = re.split(r"\n\n(?:Bad|Good):\n", inspect.getdoc(RULES[rule]) or "")
    summary, _, why = description.partition("\n\n")
    severities: dict[str, str] = {name: preset.rules[rule] for name, preset in PRESETS.items()}
    return Explanation(rule, " ".join(summary.split()), " ".join(why.split()), _files(bad), _files(good), severities)


def _files(example: str) -> dict[str, str]:
    parts = re.split(r"^==> (.+)\n", textwrap.dedent(example), flags=re.M)
    return {path: text.rstrip("\n") + "\n" for path, text in zip(parts[1::2], parts[2::2], strict=True)}


def as_markdown(explanation: Explanation) -> str:
    severities = ", ".join(f"{level} in `{preset}`" for preset, level in explanation.severities.items())
    parts = [f"## {explanation.rule}", explanation.summary, explanation.why, f"Severity: {severities}."]
    for name, files in (("Bad", explanation.bad), ("Good", explanation.good)):
        parts += [f"{name}:", "```text\n" + "".join(f"==> {path}\n{text}" for path, text in files.items()) + "```"]
    return "\n\n".join(parts) + "\n"
