"""The `.wikibrain/` folder itself."""

import datetime
import os
from pathlib import Path

from ..settings.project import Project, today
from .files import write_atomically

_IGNORED = """\
# Proposals, learnings and the baseline are meant to be committed. These are not.
/tokens.json
/usage/
/journal/
/transcripts/
/spending/
*.lock
.*.wikibrain-partial
"""
_ATTRIBUTES = """\
# What two branches both write here can be merged.
/upkeep.json merge=union
/*/*.json merge=wikibrain
"""


def state_folder(project: Project, name: str = "") -> Path:
    """A folder in `.wikibrain/`, ready to be written to."""
    for file, text in (
        (project.state_dir / ".gitignore", _IGNORED),
        (project.state_dir / ".gitattributes", _ATTRIBUTES),
    ):
        if not file.exists():
            write_atomically(file, text.encode())
    folder = project.state_dir / name
    folder.mkdir(exist_ok=True)
    return folder


def now() -> datetime.datetime:
    """In UTC, to the second; on the day that WIKIBRAIN_TODAY names, if it does."""
    moment = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    return datetime.datetime.combine(today(), moment.timetz()) if os.environ.get("WIKIBRAIN_TODAY") else moment
