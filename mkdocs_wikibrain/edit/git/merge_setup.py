"""Telling git how to merge the files that wikibrain writes."""

import contextlib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from ...pages.meta.frontmatter import read_frontmatter
from ...settings.project import Project
from ...state.files import read_if_present, write_atomically
from ...wiki.layout import INDEX_NAMES, LOG_NAME, REPORT_NAME
from ..text.index_page import find_listing

ATTRIBUTES_NAME = ".gitattributes"
_MARK = "merge=wikibrain"
# Git merges by union in any clone. In one that has the driver, the macro overrides that.
_LIST = "merge=union wikibrain-list"
_MACRO = f"[attr]wikibrain-list {_MARK}\n".encode()
_MAX_INTRO_WORDS = 100
_NAVIGATION = re.compile(r"^(?:#|[-*+] \[|[A-Z_]+: \[).*", re.M)
_FIELD = re.compile(r"^\W*[A-Z][A-Z_]+\**:", re.M)


def merge_attributes(clients: str, record_names: tuple[str, ...]) -> str:
    """The docs folder's .gitattributes.

    Indexes are not merged by union here, which would silently join conflicting hand-written lines; see `mark_lists`.
    """
    names = (LOG_NAME, "log.[0-9]*.md", REPORT_NAME)
    folder = clients.replace(" ", "[[:space:]]")
    records = [*(f"{top}/{name}" for top in ("", f"/{folder}/*") for name in names), *record_names]
    lines = [
        "# wikibrain: logs and reports keep both sides' lines, and so does an index's list of pages.",
        f"/{ATTRIBUTES_NAME} merge=union",
        *(f"{pattern} merge=union" for pattern in records),
        *(f"{name} {_MARK}" for name in INDEX_NAMES),
    ]
    return "\n".join(lines) + "\n"


def add_attributes(project: Project) -> None:
    """Add the merge attributes to a wiki in git that lacks them.

    The user's lines stay last, so they take precedence.
    """
    file = project.docs_dir / ATTRIBUTES_NAME
    old = read_if_present(file) or b""
    if b"# wikibrain:" not in old and not file.is_symlink() and _find_git_entry(project):
        ours = merge_attributes(project.settings.folders.clients, project.preset.record_names).encode()
        ending = b"\r\n" if b"\r\n" in old else b"\n"
        write_atomically(file, ours.replace(b"\n", ending) + (old and ending + old.removeprefix(b"\xef\xbb\xbf")))


def mark_lists(project: Project, files: Mapping[str, bytes | None]) -> None:
    """Have git merge by union those of the written files that are little more than a list of pages."""
    file = project.docs_dir / ATTRIBUTES_NAME
    with contextlib.suppress(OSError):
        text = (read_if_present(file) or b"").decode(errors="surrogateescape")
        if _MARK not in text or file.is_symlink() or not _find_git_entry(project):
            return
        ending = "\r\n" if "\r\n" in text else "\n"
        rules = {f"{_make_pattern(path)} {_LIST}": _is_list(data or b"") for path, data in files.items()}
        lines = [line for line in text.removesuffix(ending).split(ending) if rules.get(line, True)]
        # Insert above the user's lines, so that those take precedence.
        at = max(number for number, line in enumerate(lines) if _MARK in line) + 1
        lines[at:at] = [rule for rule, is_list in rules.items() if is_list and rule not in lines]
        if (new := ending.join(lines) + ending) != text:
            write_atomically(file, new.encode(errors="surrogateescape"))


def _make_pattern(path: str) -> str:
    return "/" + re.sub(r"\s", "[[:space:]]", re.sub(r"[*?\[\\]", r"\\\g<0>", path))


def _is_list(data: bytes) -> bool:
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if not find_listing(text):
        return False
    rest = _NAVIGATION.sub("", text[read_frontmatter(text).body_start :])
    return len(rest.split()) <= _MAX_INTRO_WORDS and not _FIELD.search(rest)


def register_driver(project: Project) -> None:
    """Git takes a merge driver only from a clone's own configuration. Without one, it merges as usual."""
    if not (git := _find_git_entry(project)) or _MARK.encode() not in (
        read_if_present(project.docs_dir / ATTRIBUTES_NAME) or b""
    ):
        return
    # Git's own merge runs first, so the conflicts are marked even if this Python is gone by then.
    command = (
        "git merge-file --diff3 -L ours -L base -L theirs %A %O %B || "
        f"{shlex.quote(Path(sys.executable).as_posix()).replace('%', '%%')} -P -m {__package__}.merge_driver %A"
    )
    # Merging is a convenience, so a missing git or a read-only clone must not fail a write.
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if command.encode() not in (read_if_present(git / "config") or b""):
            _run_git(project, "config", "--local", "merge.wikibrain.driver", command)
        if _MACRO not in (read_if_present(git / "info/attributes") or b""):
            # A worktree shares this file with its clone.
            file = project.docs_dir / _run_git(project, "rev-parse", "--git-path", "info/attributes")
            if _MACRO not in (old := read_if_present(file) or b""):
                write_atomically(file, _MACRO + old)


def _run_git(project: Project, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=project.docs_dir, capture_output=True, timeout=10, check=True)
    return os.fsdecode(done.stdout).rstrip("\n")


def _find_git_entry(project: Project) -> Path | None:
    folders = (project.docs_dir, *project.docs_dir.parents)
    return next((folder / ".git" for folder in folders if (folder / ".git").exists()), None)
