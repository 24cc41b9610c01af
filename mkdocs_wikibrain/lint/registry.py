"""The rules that a project has: the built-in ones, those of installed packages, and those of its `rule_files`."""

from collections.abc import Iterable, Mapping
from functools import cache

from msgspec.structs import replace

from ..errors import WikibrainError
from ..settings.project import Project, find_nearest_config, find_project
from ..settings.validation import check_rule_names
from .custom.guard import guard_check, locate_rule
from .custom.loader import load_installed_rules, load_rule_file, rules_in
from .rule import Rule
from .rules import (
    agentic_format,
    clients,
    code,
    content,
    freshness,
    graph,
    links,
    metadata,
    parsing,
    presets,
    safety,
    triggers,
    trust,
    wording,
)

# In the order of the reference, and of the findings on one line.
_MODULES = (
    *(parsing, metadata, triggers, clients, links, graph, freshness, code),
    *(agentic_format, content, safety, trust, wording, presets),
)


@cache
def builtin_rules() -> Mapping[str, Rule]:
    return {rule.name: rule for module in _MODULES for rule in rules_in(module)}


def load_rules(project: Project) -> Mapping[str, Rule]:
    """This runs the project's code, so call it only to lint. Raises if the settings name a rule that there is not."""
    is_mirror = project.known_dates is not None
    own = [] if is_mirror else [rule for file in project.rule_files for rule in load_rule_file(file)]
    rules = _add_to_builtin([*load_installed_rules(), *own])
    try:
        check_rule_names(project.settings, rules)
    except WikibrainError as error:
        raise WikibrainError(f"{project.config_file or project.root}: {error}") from None
    return rules


def find_rules(wiki: str | None, preset: str | None) -> Mapping[str, Rule]:
    """The rules of the wiki at a path, or of the nearest one. A published site, or no wiki, adds none of its own."""
    if wiki.startswith(("http://", "https://")) if wiki else find_nearest_config() is None:
        return _add_to_builtin(load_installed_rules())
    return load_rules(find_project(wiki, preset))


def _add_to_builtin(rules: Iterable[Rule]) -> dict[str, Rule]:
    custom: dict[str, Rule] = {}
    for rule in rules:
        if rule.name in builtin_rules():
            cause = "has the name of a built-in rule; rename it"
        elif (first := custom.setdefault(rule.name, rule)) is not rule:
            cause = f"is already defined at {locate_rule(first)}; rename one"
        elif rule.fix or rule.unsafe_fix:
            cause = "names a fix, which only built-in rules can; remove it"
        else:
            continue
        raise WikibrainError(f'{locate_rule(rule)}: rule "{rule.name}" {cause}')
    return {**builtin_rules(), **{name: replace(rule, check=guard_check(rule)) for name, rule in custom.items()}}
