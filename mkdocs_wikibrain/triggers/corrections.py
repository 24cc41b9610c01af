"""How a command that worked differs from the one that failed before it."""

import re
from itertools import pairwise

from .failures import MAX_OUTPUT, has_variable, named_words
from .programs import changes_state, command_name, main_calls

QUOTED = '"…"'


class Correction:
    """The words of a call that failed and of its form that worked, with what was `removed` and `added`.

    Paths, ids and numbers are no part of the change. Quoting an argument adds QUOTED.
    """

    def __init__(self, failed: list[str], worked: list[str], removed: list[str], added: list[str]) -> None:
        self.failed, self.worked, self.removed, self.added = failed, worked, removed, added


def find_correction(failed: str, command: str, error: str = "") -> Correction | None:
    """None unless `command` does what `failed` tried, in other words: a plain retry, or another file, does not.

    If the `error` names one of the command's options, only a form without that option counts.
    """
    if len(failed) + len(command) > MAX_OUTPUT or failed == command:
        return None
    before, after = main_calls(failed), main_calls(command)
    named = named_words(error)
    for old in before:
        if old in after:
            if any(_is_newly_quoted(word, failed, command) for word in old):
                return Correction(old, old, [], [QUOTED])
            # Something is run first: `source .venv/bin/activate && pytest`.
            first = [each for each in after[: after.index(old)] if each not in before and changes_state(each)]
            if first:
                return Correction(old, [*first[-1], "&&", *old], [], _subtract_words(first[-1], []))
            continue
        blamed = [each for each in _subtract_words(old, []) if each.startswith("-") and each in named]
        for new in (each for each in after if each not in before):
            removed, added = _subtract_words(old, new), _subtract_words(new, old)
            is_addressed = len(blamed) != 1 or not _has_word(blamed[0], new) or not named.isdisjoint(removed)
            if 0 < len(removed) + len(added) <= 5 and is_addressed and _has_same_purpose(old, new, named):
                return Correction(old, new, removed, added)
    return None


def _is_newly_quoted(word: str, failed: str, command: str) -> bool:
    def is_quoted(line: str) -> bool:
        return f'"{word}"' in line or f"'{word}'" in line

    return any(each in word for each in "?*[&") and is_quoted(command) and not is_quoted(failed)


def _subtract_words(words: list[str], others: list[str]) -> list[str]:
    """The options, variables and plain words that the others lack."""
    parts = [part for word in words for part in word.split("=", 1)[: 2 if word.startswith("--") else 1]]
    return [
        name
        for at, name in enumerate(each.removeprefix("./") for each in dict.fromkeys(parts))
        if re.fullmatch(r"-{0,2}[A-Za-z][\w:-]{0,40}|''", name)
        and (name.startswith("-") or not at or not has_variable(name))
        and not _has_word(name, others)
    ]


def _has_word(name: str, words: list[str]) -> bool:
    return any(name in word.removeprefix("./").split("=", 1) for word in words)


def _has_same_purpose(old: list[str], new: list[str], named: set[str]) -> bool:
    removed, added = _subtract_words(old, new), _subtract_words(new, old)
    if "--help" in added or "-h" in added:
        return False
    # Run through something else, or with a variable set: `pytest` as `uv run pytest`.
    if len(new) > len(old) and new[-len(old) :] == old:
        return True
    # Another program does the same: `python x.py` as `python3 x.py`, `docker-compose up` as `docker compose up`.
    if old[0] in removed and len(old) > 1 and new[1 - len(old) :] == old[1:] and len(new) <= len(old) + 2:
        return not named or old[0] in named or changes_state(new)
    if command_name(old)[0] != command_name(new)[0]:
        return False
    values = {after for before, after in pairwise(old) if before.startswith("-")}
    values.update(word.partition("=")[2] for word in old)
    if gone := [each for each in removed if not each.startswith("-") and each not in values]:
        # A subcommand or a task was misnamed: `npm run tests` as `npm run test`.
        parts = {part[:3] for each in added for part in re.split("[:_-]", each) if part}
        return len(removed) == 1 and gone[0] in named and any(part[:3] in parts for part in re.split("[:_-]", gone[0]))
    if command_name(old)[:2] != command_name(new)[:2]:
        return False
    if not named.isdisjoint(removed):
        return True
    # The error does not say what was wrong, so the rest of the command must be as it was.
    operands = [word for before, word in pairwise(old) if not word.startswith("-") and before not in removed]
    is_swap = bool(named and removed and added) and [each.lower() for each in removed] != [
        each.lower() for each in added
    ]
    has_other_option = any(each[0] in "-'" or f"{each}=" in " ".join(new) for each in (*removed, *added))
    return has_other_option and not is_swap and set(operands) <= set(new)
