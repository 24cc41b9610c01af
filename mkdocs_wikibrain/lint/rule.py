"""A rule's record, and the decorator that makes one. Built-in and custom rules both use it."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from typing import Any, get_args

from msgspec import Struct

from ..errors import WikibrainError, did_you_mean
from ..settings.model import Level
from ..settings.presets import PRESETS
from .finding import Problem

Check = Callable[..., Iterable[Problem]]


class Rule(Struct, frozen=True):
    name: str
    check: Check
    # By preset.
    severities: Mapping[str, Level]
    documentation: str
    # Whether it can start to fire with no change to the wiki. Its warnings then fail nothing.
    time_dependent: bool
    # What `--fix` and `--unsafe-fixes` run, as "module.function" in edit/fixes/. Only for built-in rules.
    fix: str
    unsafe_fix: str

    def __call__(self, *arguments: Any) -> Iterable[Problem]:
        return self.check(*arguments)


# While a rule file is being run, the rules that it has defined.
defined_rules: ContextVar[list[Rule] | None] = ContextVar("defined_rules", default=None)


def rule(
    name: str,
    *,
    severity: Level = "warning",
    presets: Mapping[str, Level] | None = None,
    time_dependent: bool = False,
    fix: str = "",
    unsafe_fix: str = "",
) -> Callable[[Check], Rule]:
    """Make a lint rule of a function that takes the wiki and yields `Problem`s. Its docstring is its documentation.

    `severity` holds in every preset but those that `presets` gives another.
    """
    if not isinstance(name, str):
        raise WikibrainError('a rule needs a name, as in @rule("needs-owner")')
    # An opt-out takes "all" for every rule.
    if not re.fullmatch(r"\w[\w-]*", name) or name == "all":
        raise WikibrainError(f'"{name}" cannot name a rule; use letters, digits and hyphens, as in "needs-owner"')
    severities = {**dict.fromkeys(PRESETS, severity), **(presets or {})}
    for noun, given, known in (("preset", severities, PRESETS), ("severity", severities.values(), get_args(Level))):
        for each in given:
            if each not in known:
                raise WikibrainError(f'rule "{name}": unknown {noun} "{each}"{did_you_mean(str(each), known)}')

    def define(check: Check) -> Rule:
        if not inspect.isfunction(check) or inspect.iscoroutinefunction(check) or inspect.isasyncgenfunction(check):
            raise WikibrainError(f'rule "{name}": @rule goes on a plain function')
        record = Rule(name, check, severities, inspect.getdoc(check) or "", time_dependent, fix, unsafe_fix)
        if (defined := defined_rules.get()) is not None:
            defined.append(record)
        return record

    return define
