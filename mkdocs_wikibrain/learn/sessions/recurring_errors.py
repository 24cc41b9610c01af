"""Errors that recur across sessions become proposed pitfalls, with a trigger that delivers them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from ...triggers import phrases
from ...triggers.corrections import QUOTED
from ...triggers.failures import named_words
from ..proposer import Proposer, digest
from .failed_calls import Failure
from .learnings import Learning, Statement
from .lessons import lesson_operations

# How many sessions must have hit an error: with the same fix, and otherwise.
SESSIONS_WITH_FIX, SESSIONS = 2, 3
# In one scope, so that a person can keep up. The most frequent come first, and the others as these are reviewed.
MAX_PENDING = 20
_MARK = "error:"

Sighting = tuple[Learning, Failure]


def propose_recurring_errors(proposer: Proposer, failures: Iterable[Learning]) -> None:
    """Only the failures of the proposer's own scope count."""
    groups: dict[str, list[Sighting]] = defaultdict(list)
    for each in failures:
        if each.says.failure and each.client == proposer.client:
            groups[each.says.failure.key].append((each, each.says.failure))
    evidence = proposer.evidence
    for key, group in sorted(groups.items(), key=lambda item: (-_count_sessions(item[1]), item[0])):
        if sum(each.startswith(_MARK) for each in evidence["pending"]) >= MAX_PENDING:
            proposer.refused.append(f"{MAX_PENDING} recurring errors wait for review; more are proposed after them")
            return
        mark, fixed = _MARK + digest(key), _find_commonest_fix(group)
        rejected = {each.session for each, _ in group if each.id in evidence["rejected"]}
        outside_work = [each for each in group if each[1].kind != "work"]
        if (
            (_count_sessions(fixed) >= SESSIONS_WITH_FIX or _count_sessions(outside_work) >= SESSIONS)
            and mark not in evidence["pending"] | evidence["accepted"]
            and any(each.session not in rejected for each, _ in group)
            and not _has_trigger(proposer, group[0][1])
        ):
            says, learnings = _describe(group, fixed), [each for each, _ in group]
            reason = f"{_count_sessions(group)} sessions hit an error: {says.summary}"
            operations = list(lesson_operations(proposer, says, learnings))
            marks, agents = [mark, *(each.id for each in learnings)], {each.agent for each in learnings}
            proposer.offer(operations, reason, marks, says.confidence, agents)


def _count_sessions(group: list[Sighting]) -> int:
    """A forked session repeats its parent's messages, which count once."""
    return min(len({each.session for each, _ in group}), len({each.says.origin or each.session for each, _ in group}))


def _find_commonest_fix(group: list[Sighting]) -> list[Sighting]:
    """Leaving out an option is one fix, whatever took its place. So is adding one, whatever its value."""
    by_fix: dict[object, list[Sighting]] = defaultdict(list)
    for learning, failure in group:
        if failure.has_fix:
            added = tuple(each for each in failure.added if each.startswith("-")) or failure.added
            by_fix[_list_wrong_options(failure) or (failure.removed, added, failure.edit)].append((learning, failure))
    return max(by_fix.values(), key=_count_sessions, default=[])


def _list_wrong_options(failure: Failure) -> tuple[str, ...]:
    """The options that the error names, and that the working form went without."""
    return tuple(each for each in failure.removed if each.startswith("-") and each in named_words(failure.message))


def _has_trigger(proposer: Proposer, failure: Failure) -> bool:
    """Whether a page is already delivered when this error appears."""
    text = phrases.normalize_text(f"{failure.message} {failure.phrase}")
    patterns = (
        each for page in proposer.wiki.live.values() for trigger in page.meta.triggers for each in trigger.errors
    )
    return any(phrases.matches(each, text, whole_words=False) for each in patterns)


def _describe(group: list[Sighting], fixed: list[Sighting]) -> Statement:
    """Whatever came from a tool stands in a code span, as data."""
    failure = (fixed or group)[0][1]
    # A value that differs between sessions belongs to the task.
    varying = {word for word in failure.added if word[0] != "-" and any(word not in each.added for _, each in fixed)}
    failure = replace(failure, worked=" ".join("…" if word in varying else word for word in failure.worked.split()))
    command = _quote(
        failure.command if failure.worked else Counter(each.command for _, each in group).most_common(1)[0][0]
    )
    # One error may be worded in several ways around what varies.
    triggers = [("WHEN_ERROR", phrase) for phrase in sorted({each.phrase for _, each in group})[:3]]
    if failure.kind == "lint":
        summary = f"code that breaks the lint rule {_quote(failure.key)}: {_quote(failure.message)}"
    else:
        summary = f"{command} fails with {_quote(failure.message)}"
    if wrong := _list_wrong_options(failure):
        # "unknown option" without the option would be delivered for every other one too.
        triggers = [each for each in triggers if wrong[0].lstrip("-") in each[1]]
        triggers.append(("WHEN_COMMAND", " ".join([failure.command, *wrong])))
    impact = f"{_count_sessions(group)} sessions hit it, for example in {command}"
    impact += f"; {_count_sessions(fixed)} fixed it as below" if fixed else ""
    confidence = 0.8 if _count_sessions(fixed) >= SESSIONS_WITH_FIX else 0.6
    return Statement(
        "pitfall", summary, confidence, impact=impact, fix=_describe_fix(failure), triggers=tuple(triggers)
    )


def _describe_fix(failure: Failure) -> str:
    if failure.edit:
        return f"for example, {_quote(failure.edit[0])} was changed to {_quote(failure.edit[1])}"
    if not failure.worked:
        return ""
    if failure.added == (QUOTED,):
        return f"put the argument in quotes, so that the shell leaves it alone; {_quote(failure.worked)} then worked"
    without = f"leave out {_quote(' '.join(wrong))}; " if (wrong := _list_wrong_options(failure)) else ""
    return f"{without}{_quote(failure.worked)} worked"


def _quote(text: str) -> str:
    """A span is kept as code only if it has no backtick or brace."""
    return "`" + re.sub(r"[{}]", "", text.replace("`", "'")).strip() + "`"
