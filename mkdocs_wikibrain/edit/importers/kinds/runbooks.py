"""Runbooks and playbooks."""

from pathlib import PurePosixPath

from ..model import Placement
from .paths import split_at_any

_FOLDERS = ("runbooks", "runbook", "run-books", "playbooks")


def place(path: PurePosixPath, text: str) -> Placement | None:
    name = split_at_any(path, _FOLDERS) or ((path.stem,) if "runbook" in path.stem.lower() else None)
    return Placement("runbook", "debugging", ("runbooks", *name)) if name else None
