"""What a tool call has taken out of a repository, and whether a page may refer to it. History is never read."""

from __future__ import annotations

import os
import re

from .commands import read_calls
from .operands import edits_in_place, enter_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

# Programs that remove, move or overwrite their operands.
_CHANGERS = ("rm", "mv", "unlink", "rmdir", "cp", "tee", "truncate", "trash", "rename")
_REDIRECTION = r"""(?<![>=-])>\|?[ \t]*["']?([\w./][^\s;&|<>"']*)"""
_MAX_PATHS = 200
_MAX_DIFF = 4 * 1024**2
_DIFF = "diff --raw -z --patch --unified=0 --no-renames --no-color --no-ext-diff --no-textconv --relative"


def changed_by(command: str, cwd: str) -> list[str]:
    """The files, folders and patterns that a command line may have changed, as absolute paths."""
    paths: list[str] = []
    targets = re.findall(_REDIRECTION, command) if ">" in command else []
    for _, (program, *words) in read_calls(command):
        program, folder = program.rpartition("/")[2], cwd
        if program == "cd" and words:
            cwd = enter_folder(cwd, words[-1])
        while program == "git" and words[1:] and words[0] in ("-C", "-c"):
            folder, words = enter_folder(folder, words[1]) if words[0] == "-C" else folder, words[2:]
        paths += (os.path.join(folder, each) for each in _list_changed_operands(program, words))
        if len(paths) >= _MAX_PATHS:
            break
    return [*paths, *(os.path.join(cwd, each) for each in targets[:_MAX_PATHS])][:_MAX_PATHS]


def _list_changed_operands(program: str, words: list[str]) -> list[str]:
    if program == "git" and words[:1] in (["mv"], ["rm"]):
        program, *words = words
    operands = [each for each in words if each and not each.startswith("-")]
    if program in _CHANGERS or edits_in_place(program, words):
        # The shell, `xargs` or `find` supplies the names.
        is_unknown = not operands or any(each == "{}" or each.startswith("$") for each in operands)
        return ["."] if is_unknown else [each for operand in operands for each in _expand(operand)]
    is_patch = program == "patch" or (program == "git" and words[:1] == ["apply"])
    return ["."] if is_patch or (program == "find" and "-delete" in words) else []


def _expand(operand: str) -> list[str]:
    from .globs import expand_braces

    try:
        return expand_braces(operand)
    except ValueError:
        return ["."]


def base_of(command: str) -> str:
    """The commit to compare with. A command that commits what it changes leaves nothing against HEAD."""
    calls = read_calls(command) if "commit" in command else []
    return "HEAD~1" if any(words[0] == "git" and "commit" in words for _, words in calls) else "HEAD"


def file_key(name: str) -> str:
    """By these keys a reference is matched with a change, before the wiki is opened."""
    return "/" + name.rstrip("/").rpartition("/")[2]


def word_key(name: str) -> str:
    words: list[str] = re.findall(r"\w+", name)
    return words[-1] if words else ""


class Removals:
    """The tracked files among `paths` that differ from `base`, and the keys of what they have lost."""

    def __init__(self, root: str, paths: Sequence[str], base: str) -> None:
        # Git would take a leading colon for an option of the path.
        plain = [f"./{path}" for path in paths]
        listing, _, patch = _run_git(["-C", root, *_DIFF.split(), base, "--", *plain]).partition("\0\0")
        fields = listing.split("\0")
        changes = list(zip(fields[::2], fields[1::2], strict=False))
        self.files = [os.path.join(root, path) for _, path in changes]
        self.keys = set(_list_lost_keys((path for status, path in changes if status.endswith("D")), patch))


def _list_lost_keys(deleted: Iterable[str], patch: str) -> Iterator[str]:
    for path in deleted:
        yield from map(file_key, path.split("/"))
    yield from re.findall(r"\w+", "\n".join(re.findall(r"(?m)^-(?!-- [a/\"]).*", patch)))


def _run_git(arguments: list[str]) -> str:
    import subprocess

    environment = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
    # The agent's own git must not find the index locked, and a partial clone must not go to the network.
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    quiet = subprocess.DEVNULL
    try:
        with subprocess.Popen(
            ["git", *arguments], stdin=quiet, stdout=subprocess.PIPE, stderr=quiet, env=environment
        ) as git:
            return os.fsdecode(git.stdout.read(_MAX_DIFF)) if git.stdout else ""
    except (OSError, ValueError):
        return ""
