"""Telling git how to merge the files that wikibrain writes."""

import contextlib
import shlex
import subprocess
import sys
from pathlib import Path

from ...settings.project import Project
from ...state.files import read_if_present, write_atomically
from ...wiki.layout import INDEX_NAMES, LOG_NAME, REPORT_NAME

ATTRIBUTES_NAME = ".gitattributes"
_MARK = "merge=wikibrain"


def merge_attributes(clients: str, record_names: tuple[str, ...]) -> str:
    """For the docs folder. An index is not merged by union, which would join people's conflicting lines in silence."""
    names = (LOG_NAME, "log.[0-9]*.md", REPORT_NAME)
    folder = clients.replace(" ", "[[:space:]]")
    records = [*(f"{top}/{name}" for top in ("", f"/{folder}/*") for name in names), *record_names]
    lines = [
        "# wikibrain: logs and reports keep both sides' lines, and so does an index's list of pages.",
        *(f"{pattern} merge=union" for pattern in records),
        *(f"{name} {_MARK}" for name in INDEX_NAMES),
    ]
    return "\n".join(lines) + "\n"


def add_attributes(project: Project) -> None:
    """To a wiki in git that lacks them. Its own lines stay, and come last so that they still decide."""
    file = project.docs_dir / ATTRIBUTES_NAME
    old = read_if_present(file) or b""
    if b"# wikibrain:" not in old and not file.is_symlink() and _git_entry(project):
        ours = merge_attributes(project.settings.folders.clients, project.preset.record_names).encode()
        ending = b"\r\n" if b"\r\n" in old else b"\n"
        write_atomically(file, ours.replace(b"\n", ending) + (old and ending + old.removeprefix(b"\xef\xbb\xbf")))


def register_driver(project: Project) -> None:
    """Git takes a merge driver only from a clone's own configuration. Without one, it merges as usual."""
    if not (git := _git_entry(project)) or _MARK.encode() not in (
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
            arguments = ["git", "config", "--local", "merge.wikibrain.driver", command]
            subprocess.run(arguments, cwd=project.docs_dir, capture_output=True, timeout=10, check=False)


def _git_entry(project: Project) -> Path | None:
    folders = (project.docs_dir, *project.docs_dir.parents)
    return next((folder / ".git" for folder in folders if (folder / ".git").exists()), None)
