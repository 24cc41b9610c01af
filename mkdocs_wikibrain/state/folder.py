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


def state_folder(project: Project, name: str = "") -> Path:
    """A folder in `.wikibrain/`, ready to be written to."""
    if not (ignore := project.state_dir / ".gitignore").exists():
        write_atomically(ignore, _IGNORED.encode())
    folder = project.state_dir / name
    folder.mkdir(exist_ok=True)
    return folder


def now() -> datetime.datetime:
    """In UTC, to the second; on the day that WIKIBRAIN_TODAY names, if it does."""
    moment = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    return datetime.datetime.combine(today(), moment.timetz()) if os.environ.get("WIKIBRAIN_TODAY") else moment
