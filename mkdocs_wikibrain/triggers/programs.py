"""What a command line is for: its main programs, their names, and whether they only look."""

import re

from .commands import read_calls
from .shell import split_commands

_LOOKING_WORDS = """grep rg find fd sed awk jq sort uniq cut less which type env sleep ps status log logs journalctl
    diff show list view branch help"""
_LOOKING = frozenset(_LOOKING_WORDS.split())


def changes_state(words: list[str]) -> bool:
    """False for the usual commands that only look."""
    name = command_name(words)
    return _LOOKING.isdisjoint(name) and not {"--help", "-h", "--version"} & set(words) and "=" not in name[0]


def main_calls(line: str) -> list[list[str]]:
    """Without the commands that only move about, or shape another's output."""
    aside = ("cd", "echo", "head", "tail", "cat", "wc", "true", "tee", "pwd", "ls", "printf")
    calls = (words for words in split_commands(line)[:20] if words[0] not in aside and len(words) <= 60)
    return [[word or "''" for word in words] for words in calls]


def command_name(words: list[str]) -> list[str]:
    """The program and its subcommands, behind any variables and wrappers: `gh pr diff`."""
    calls = read_calls(" ".join(each if re.fullmatch(r"[\w./:=-]+", each) else "0" for each in words))
    inner = calls[-1][1] if calls else words
    name = [inner[0].rpartition("/")[2]]
    for word in inner[1:3]:
        if not re.fullmatch(r"[a-z][a-z:_-]*", word):
            break
        name.append(word)
    return name
