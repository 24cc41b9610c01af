"""The files that a shell command reads and writes. Codex has no tool for reading, and every agent uses the shell."""

import os
import re

from .commands import read_calls
from .globs import MAX_PATH
from .shell import redirections, split_commands

_READERS = ("cat", "sed", "head", "tail", "nl", "less", "bat", "grep", "rg", "awk")
_WRITERS = ("tee", "touch", "truncate", "rm", "mv", "cp")
_MAX_FILES = 200
# Each operand is looked for on the disk.
_MAX_OPERANDS = 1000


def files_of(command: str, cwd: str) -> tuple[list[str], list[str]]:
    """Those read and those written, as absolute paths. A name that the shell would compute is passed over."""
    reads: list[str] = []
    writes: list[str] = []
    folder, count = cwd, 0
    for _, (program, *words) in read_calls(command):
        program = program.rpartition("/")[2]
        if program == "git" and words[:1] in (["mv"], ["rm"]):
            program, *words = words
        operands = [each for each in words if each and not each.startswith("-")][:_MAX_FILES]
        count += len(operands) * (program in (*_READERS, *_WRITERS, "perl"))
        if count > _MAX_OPERANDS:
            break
        if program == "cd" and operands:
            folder = enter_folder(folder, operands[-1])
        elif edits_in_place(program, words):
            writes += _find_existing(operands, folder)
        elif program in _READERS:
            reads += _find_existing(operands, folder)
        elif program in ("cp", "mv") and operands[1:]:
            sources, target = _find_existing(operands[:-1], folder), os.path.join(folder, operands[-1])
            (reads if program == "cp" else writes).extend(sources)
            is_folder = os.path.isdir(target)
            writes += [os.path.join(target, os.path.basename(each)) for each in sources] if is_folder else [target]
        elif program in ("tee", "touch"):
            writes += (os.path.join(folder, each) for each in operands)
        elif program in _WRITERS:
            writes += _find_existing(operands, folder)
    for operator, path in _list_redirected(command, cwd) if "<" in command or ">" in command else ():
        (reads if operator == "<" else writes).append(path)
    return reads[:_MAX_FILES], [each for each in writes if "$" not in each[len(cwd) :]][:_MAX_FILES]


def edits_in_place(program: str, words: list[str]) -> bool:
    return program in ("sed", "perl") and any(re.match(r"-[a-zA-Z]*i|--in-place", each) for each in words)


def enter_folder(folder: str, name: str) -> str:
    """Where `cd` leads. A path past the limit matches nothing, so it need not grow with every further step."""
    return os.path.join(folder, name)[: 2 * MAX_PATH]


def _find_existing(operands: list[str], folder: str) -> list[str]:
    """Only the disk can tell a file from a script or a search pattern."""
    paths: list[str] = []
    for operand in operands:
        parent, name = os.path.split(os.path.join(folder, operand))
        if "*" in name and os.path.isdir(parent):
            from glob import glob

            paths += (os.path.join(parent, each) for each in sorted(glob(name, root_dir=parent))[:_MAX_FILES])
        else:
            paths.append(os.path.join(parent, name))
    return list(filter(os.path.isfile, paths))


def _list_redirected(command: str, cwd: str) -> list[tuple[str, str]]:
    folders = [cwd]
    for program, *words in split_commands(command):
        folders.append(enter_folder(folders[-1], words[-1]) if program == "cd" and words else folders[-1])
    found = (each for each in redirections(command) if each[2] and not each[2].startswith("~"))
    return [(operator, os.path.join(folders[before], file)) for before, operator, file in found][:_MAX_OPERANDS]
