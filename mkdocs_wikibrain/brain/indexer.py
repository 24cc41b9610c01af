"""Bringing a wiki's caches up to date in a background process."""

import gc
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import WikibrainError
from ..recall.index.store import SearchIndex
from ..recall.open_wiki import OpenWiki
from ..settings.addresses import is_url
from ..settings.project import find_project
from ..wiki.code.drift import find_drift

if TYPE_CHECKING:
    from filelock import BaseFileLock

_RETRY_SECONDS = 60
# Holds why the last build failed. It is written when a build begins, since a killed process cannot say.
_FAILURE = "indexer.failure"
_BUILDING = "the search index is being built in the background"


def index_in_background(folder: Path, wiki: str, preset: str | None, token: str | None, client: str | None) -> str:
    """Start a build, unless one is running or has just failed. Returns how things stand. `folder` is for its lock."""
    import subprocess
    from tempfile import TemporaryFile

    from filelock import Timeout

    failure = folder / _FAILURE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with indexer_lock(folder):
            # A lock file may be writable in a folder that is not.
            TemporaryFile(dir=folder).close()
            cause = failure.read_text("utf-8", "replace") if failure.exists() else ""
            is_due = not cause or failure.stat().st_mtime < time.time() - _RETRY_SECONDS
        if is_due:
            # -P: a module in the agent's folder must not shadow one of ours.
            command = [sys.executable, "-P", "-m", __name__, str(folder), wiki, preset or "", client or ""]
            quiet, environment = subprocess.DEVNULL, {**os.environ, "WIKIBRAIN_TOKEN": token or ""}
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment, start_new_session=True)
    except Timeout:
        return _BUILDING
    except OSError as error:
        cause = f"{folder} cannot be written ({error.strerror}); set WIKIBRAIN_CACHE to a folder that can"
    return f"the search index cannot be built: {cause}" if cause else _BUILDING


def indexer_lock(folder: Path, seconds: float = 0) -> "BaseFileLock":
    """Held for the whole build. The index takes its own lock only after every page is read, which is too late."""
    from filelock import FileLock

    return FileLock(folder / "indexer.lock", timeout=seconds)


def _build_index(wiki: str, preset: str, client: str) -> None:
    if is_url(wiki):
        from ..wiki.loading.remote import RemoteSite

        project = RemoteSite(wiki, os.environ.get("WIKIBRAIN_TOKEN")).project(client or None)
    else:
        project = find_project(wiki, preset or None)
    loaded, _ = OpenWiki(lambda: project).wiki_and_searcher()
    if not SearchIndex(project).is_built:
        raise WikibrainError(f"it cannot be saved in {project.cache_dir}; free some space, or delete that folder")
    # This reads the git history, which the next answer's dates would otherwise wait for.
    for path in loaded.live:
        loaded.freshness.updated(path)
    find_drift(loaded)


def _run(folder: Path, wiki: str, preset: str, client: str) -> None:
    from filelock import Timeout

    gc.disable()
    # Wait a second: a hook holds the lock for a moment, to see whether it is free.
    with suppress(Timeout), indexer_lock(folder, seconds=1):
        failure = folder / _FAILURE
        failure.write_text("the indexer ended before it was done; run `wikibrain index` to see why", "utf-8")
        try:
            _build_index(wiki, preset, client)
        except Exception as error:
            failure.write_text(str(error) or repr(error), "utf-8", "replace")
        else:
            failure.unlink()


if __name__ == "__main__":
    _run(Path(sys.argv[1]), *sys.argv[2:])
