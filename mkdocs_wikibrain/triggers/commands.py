"""Whether a command line runs the command that a trigger names."""

from itertools import pairwise

from .globs import longest_literal, matches_name
from .shell import split_commands

MAX_WRAPPERS = 10

_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
# Programs that run the command in their arguments, each with its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "timeout": "-k -s --kill-after --signal",
    "nice": "-n",
    "xargs": "-a -d -E -I -L -n -P -s",
    "watch": "-n",
    "stdbuf": "-i -o -e",
    "exec": "-a",
    "npx": "-p --package",
    "uvx": "-p --python --from --with",
    "uv run": "-p --python --with --extra --group --package --project --directory --env-file",
    **dict.fromkeys(("nohup", "command", "setsid", "source", ".", "bunx"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "npm exec"), ""),
    **dict.fromkeys(("python", "python3"), "-c -W -X"),
    **dict.fromkeys(_SHELLS, "-o -O"),
}

# The variables that are set for a program, and its words.
Call = tuple[list[str], list[str]]


def literal(pattern: str) -> str:
    """Text that every matching command line holds."""
    calls = [_split_assignments(words)[1] for words in split_commands(pattern)]
    return max((longest_literal(word) for words in calls for word in _split_values(words)), key=len, default="")


def read_calls(line: str, depth: int = 0) -> list[Call]:
    """Each program that the line runs. `sudo make` gives both `sudo make` and `make`."""
    calls: list[Call] = []
    for words in split_commands(line):
        variables: list[str] = []
        for level in range(depth, MAX_WRAPPERS + 1):
            assigned, words = _split_assignments(words)
            if not words:
                break
            variables = variables + assigned
            calls.append((variables, words))
            script, words = _unwrap(words)
            calls += read_calls(script, level + 1) if script else []
    return calls


def _split_assignments(words: list[str]) -> Call:
    for at, word in enumerate(words):
        if word not in _KEYWORDS and not _is_assignment(word):
            return [each for each in words[:at] if each not in _KEYWORDS], words[at:]
    return words, []


def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _unwrap(words: list[str]) -> tuple[str, list[str]]:
    """What a wrapper runs: a script, or the words of a command. Both are empty for any other program."""
    program = words[0].rpartition("/")[2]
    if program == "eval":
        return " ".join(words[1:]), []
    name = program if program in _WRAPPERS else " ".join([program, *words[1:2]])
    if name not in _WRAPPERS:
        return "", []
    at = start = len(name.split())
    while at < len(words) and words[at].startswith("-"):
        # In `-euo pipefail`, the last letter takes the value.
        option = words[at] if words[at].startswith("--") else f"-{words[at][-1]}"
        at += 2 if option in _WRAPPERS[name].split() and (name in (*_SHELLS, "sudo") or option == words[at]) else 1
    flags = "".join(each for each in words[start:at] if each.startswith("-") and not each.startswith("--"))
    if name in _SHELLS and "c" in flags:
        return "".join(words[at : at + 1]), []
    if name == "command" and "v" in flags.lower():
        return "", []
    return "", words[at + (name == "timeout") :]


def matches(pattern: str, calls: list[Call]) -> bool:
    """A pattern of several commands, such as `curl | sh`, needs them all."""
    wanted = [_split_assignments(words) for words in split_commands(pattern)]
    return bool(wanted) and all(any(_matches_call(each, call) for call in calls) for each in wanted)


def _matches_call(wanted: Call, call: Call) -> bool:
    """The program and its operands must come in order. Options and variables may stand anywhere."""
    (variables, pattern), (assigned, words) = wanted, call
    if not pattern or not _matches_program(pattern[0], words[0]):
        return False
    pattern, words = _split_values(pattern), _split_values(words)
    unordered = [*variables, *filter(_is_option, pattern[1:])]
    if not all(any(matches_name(each, word) for word in (*assigned, *words[1:])) for each in unordered):
        return False
    operands = [
        word
        for before, word in pairwise(pattern)
        if not _is_option(word) and not (before.startswith("-") and _has_value(words, before, word))
    ]
    return _matches_operands(operands, words)


def _split_values(words: list[str]) -> list[str]:
    """`--context=prod` is `--context prod`."""
    return [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]


def _has_value(words: list[str], option: str, value: str) -> bool:
    return any(before == option and matches_name(value, word) for before, word in pairwise(words))


def _matches_program(pattern: str, program: str) -> bool:
    wanted = pattern.removeprefix("./").split("/")
    names = program.split("/")[-len(wanted) :]
    names[-1] = names[-1] if pattern.endswith(".exe") else names[-1].removesuffix(".exe")
    return len(names) == len(wanted) and all(map(matches_name, wanted, names))


def _is_option(word: str) -> bool:
    return word.startswith("-") or _is_assignment(word)


def _matches_operands(operands: list[str], words: list[str]) -> bool:
    # The positions at which the next operand may stand.
    reached = {1}
    for operand in operands:
        if operand == "*":
            reached = set(range(min(reached), len(words) + 1))
            continue
        for at in range(min(reached), len(words)):
            # An option is passed over, and so is what may be its value: `git -C app push` is `git push`.
            if at in reached and (_is_option(words[at]) or words[at - 1].startswith("-")):
                reached.add(at + 1)
        reached = {at + 1 for at in reached if at < len(words) and matches_name(operand, words[at])}
        if not reached:
            return False
    return True
