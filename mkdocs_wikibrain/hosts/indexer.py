"""The process that the hook starts to build a wiki's first index. Its arguments are the wiki and its preset."""

import gc
import sys
from contextlib import suppress

from filelock import BaseFileLock, FileLock, Timeout

from ..brain import Brain
from ..settings.project import Project, find_project


def indexer_lock(project: Project, seconds: float = 0) -> BaseFileLock:
    """The index's own lock is taken only once every page is read. Until then, each prompt would start another build."""
    return FileLock(project.cache_dir / "indexer.lock", timeout=seconds)


if __name__ == "__main__":
    gc.disable()
    wiki, preset = sys.argv[1:]
    # A hook holds the lock for a moment, to see whether it is free.
    with suppress(Timeout), indexer_lock(find_project(wiki, preset), seconds=1):
        Brain.open(wiki, preset).build_index()
