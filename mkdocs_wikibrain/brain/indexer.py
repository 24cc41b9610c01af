"""Building a large wiki's first index in a background process. Its arguments are the wiki and its preset."""

import gc
import sys
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from ..recall.index.store import SearchIndex
from ..settings.project import Project, find_project
from . import Brain

if TYPE_CHECKING:
    from filelock import BaseFileLock

# A wiki of more pages than this takes too long to index while a prompt waits.
_INDEXED_AT_ONCE = 300


def index_in_background(project: Project) -> bool:
    """Start the first build of a large wiki's index, unless one is running. Returns whether the caller must wait."""
    index = SearchIndex(project)
    if index.is_built or len(list(islice(project.docs_dir.rglob("*.md"), _INDEXED_AT_ONCE + 1))) <= _INDEXED_AT_ONCE:
        return False
    import subprocess
    from tempfile import TemporaryFile

    from filelock import FileLock, Timeout

    try:
        project.cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(index.lock_file, timeout=0), indexer_lock(project):
            # A lock file may be writable in a folder that is not.
            TemporaryFile(dir=project.cache_dir).close()
    except Timeout:
        return True
    except OSError:
        # The cache is read-only, so a background process could not save the index.
        return False
    place = [str(project.config_file or project.root), project.settings.preset]
    quiet = subprocess.DEVNULL
    # -P: a module in the agent's folder must not shadow one of ours.
    command = [sys.executable, "-P", "-m", "mkdocs_wikibrain.brain.indexer", *place]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    return True


def indexer_lock(project: Project, seconds: float = 0) -> "BaseFileLock":
    """Held for the whole build. The index takes its own lock only after every page is read, which is too late."""
    from filelock import FileLock

    return FileLock(project.cache_dir / "indexer.lock", timeout=seconds)


def _build_index(wiki: str, preset: str) -> None:
    from filelock import Timeout

    gc.disable()
    # Wait a second: a hook holds the lock for a moment, to see whether it is free.
    with suppress(Timeout), indexer_lock(find_project(wiki, preset), seconds=1):
        Brain.open(wiki, preset).build_index()


if __name__ == "__main__":
    _build_index(*sys.argv[1:])
