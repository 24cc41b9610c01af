"""The fixes that the rules' records name, in the order in which they run."""

import pkgutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from ...lint.registry import builtin_rules
from .context import PatchGroup
from .inferred_tags import infer_tags
from .summaries import fix_summaries

# Called with a FixContext and the names of the rules that it fixes.
Step = Callable[..., Iterable[PatchGroup]]

# Each step sees what those before it did. A module that is not listed runs last.
_MODULE_ORDER = (
    *("conflicts", "frontmatter", "fields", "tags", "links", "headings"),
    *("dead_links", "duplicates", "inferred_tags", "orphans"),
)


def list_steps(unsafe: bool) -> list[tuple[Step, list[str]]]:
    steps = _load_fixes(unsafe)
    del steps[fix_summaries]  # it yields no patches, and the engine calls it first
    if unsafe:
        steps[infer_tags] = ["inferred-tags"]
    position = {f"{__package__}.{module}": index for index, module in enumerate(_MODULE_ORDER)}
    return sorted(steps.items(), key=lambda step: position.get(step[0].__module__, len(position)))


def find_rules_fixed_by(fix: Callable[..., Any]) -> list[str]:
    return _load_fixes(unsafe=True)[fix]


def _load_fixes(unsafe: bool) -> dict[Callable[..., Any], list[str]]:
    """Records name their fixes as text, since lint/ may not import edit/."""
    fixes = defaultdict(list)
    for rule in builtin_rules().values():
        for name in filter(None, (rule.fix, rule.unsafe_fix if unsafe else "")):
            fixes[pkgutil.resolve_name(f"{__package__}.{name.replace('.', ':')}")].append(rule.name)
    return dict(fixes)
