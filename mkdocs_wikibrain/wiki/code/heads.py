"""Noticing that a commit has been made in any of a wiki's repositories, without running git."""

import os
from pathlib import Path

from ...settings.project import Project
from .cache import find_root, read_head


def locate_folder(project: Project, folder: str) -> Path:
    """A folder of the `code` setting. Unlike pathlib, these do not raise for an unknown user or a loop of links."""
    return Path(os.path.realpath(project.root / os.path.expanduser(folder)))


def read_heads(project: Project) -> dict[Path, str]:
    settings = project.settings
    named = {*(settings.code or ()), *(folder for each in settings.paths.values() for folder in each.code or ())}
    folders = [project.docs_dir, *(locate_folder(project, each) for each in named)]
    return {root: read_head(root) for root in map(find_root, folders) if root}
