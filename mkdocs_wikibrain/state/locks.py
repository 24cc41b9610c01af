"""A lock between processes for the hook's path. Importing filelock would take a tenth of the hook's time."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.02


@contextmanager
def hold_lock(file: Path, seconds: float | None = None) -> Iterator[None]:
    """Raises `TimeoutError` if another process still holds it after `seconds`."""
    if sys.platform == "win32":
        from filelock import FileLock

        with FileLock(file, timeout=-1 if seconds is None else seconds):
            yield
    else:
        import fcntl

        end = time.monotonic() + (seconds or 0)
        with file.open("wb") as handle:
            while True:
                try:
                    fcntl.flock(handle, fcntl.LOCK_EX | (0 if seconds is None else fcntl.LOCK_NB))
                    break
                except BlockingIOError:
                    if time.monotonic() > end:
                        raise TimeoutError(f"another process holds {file}") from None
                    time.sleep(_POLL_SECONDS)
            try:
                yield
            finally:
                # Closing is not enough: a forked worker may share the handle.
                fcntl.flock(handle, fcntl.LOCK_UN)
