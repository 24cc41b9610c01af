"""Noticing that a commit has been made in any of a wiki's repositories, without running git."""

import os
from contextlib import suppress
from pathlib import Path

from ...settings.project import Project


def find_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def locate_folder(project: Project, folder: str) -> Path:
    """A folder of the `code` setting. pathlib would raise for an unknown user or a loop of links."""
    return Path(os.path.realpath(project.root / os.path.expanduser(folder)))


def read_head(root: Path) -> str:
    """Something that changes whenever `HEAD` moves."""
    folder, parts = root / ".git", []
    with suppress(OSError, ValueError):
        if folder.is_file():  # a worktree or a submodule
            folder = root / folder.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        parts.append(head := (folder / "HEAD").read_text(encoding="utf-8").strip())
        if (folder / "commondir").is_file():
            folder /= (folder / "commondir").read_text(encoding="utf-8").strip()
        for name in (head.removeprefix("ref: "), "packed-refs", "reftable/tables.list"):
            if (file := folder / name).is_file():
                status = file.stat()
                parts.append(f"{status.st_mtime_ns}:{status.st_ino}")
    return " ".join(parts)


def read_heads(project: Project) -> dict[Path, str]:
    settings = project.settings
    named = {*(settings.code or ()), *(folder for each in settings.paths.values() for folder in each.code or ())}
    folders = [project.docs_dir, *(locate_folder(project, each) for each in named)]
    return {root: read_head(root) for root in map(find_root, folders) if root}
