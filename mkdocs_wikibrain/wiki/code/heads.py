"""Noticing that a commit has been made in any of a wiki's repositories, without running git."""

from pathlib import Path

from ...settings.project import Project
from .cache import find_root, read_head


def read_heads(project: Project) -> dict[Path, str]:
    settings = project.settings
    named = {*(settings.code or ()), *(folder for each in settings.paths.values() for folder in each.code or ())}
    folders = [project.docs_dir, *((project.root / Path(each).expanduser()).resolve() for each in named)]
    return {root: read_head(root) for root in map(find_root, folders) if root}
