"""Listing a wiki's files on another core, while this one imports code or reads the cache."""

import time
from contextlib import closing, suppress

import msgspec

from ...settings.project import Project
from ...state.journal_status import may_be_unfinished, read_mark
from ...workers.background import Background
from ..layout import Layout
from .scan import Listing, scan

# The size of the cache of some 1,500 pages. Fewer are listed in the time that it takes to start a process.
_WORTH_A_PROCESS = 400_000


class EarlyScan:
    def __init__(self, project: Project) -> None:
        # The listing holds only if no write has begun or ended since.
        self.mark = None if may_be_unfinished(project) else read_mark(project)
        self.started = time.time_ns()
        self._background = Background()
        self._packed = self._background.add(lambda: msgspec.msgpack.encode(scan(project, Layout(project))))
        self._background.start()

    def finish(self) -> Listing:
        with closing(self._background):
            return msgspec.msgpack.decode(self._packed(), type=Listing)


def start_scan(project: Project) -> EarlyScan | None:
    """None for a wiki that is not known to be large."""
    with suppress(OSError):
        if (project.cache_dir / "pages").stat().st_size >= _WORTH_A_PROCESS:
            return EarlyScan(project)
    return None
