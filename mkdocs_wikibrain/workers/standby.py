"""A process that is kept for work whose first call is slow."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from .processes import can_spawn, count_cores, receive, spawn, take_stdout

if TYPE_CHECKING:
    from subprocess import Popen

T = TypeVar("T")
R = TypeVar("R")


class Standby(Generic[T, R]):
    """A fresh interpreter that does `work` on request, for work whose first call is slow. `work` must be picklable.

    It makes that call at once, with `first`, on another core. If it cannot start or fails, this process does the work.
    """

    def __init__(self, work: Callable[[T], R], first: T) -> None:
        self._work, self._owner, self._lock = work, os.getpid(), threading.Lock()
        self._process: Popen[bytes] | None = None
        if count_cores() > 1 and can_spawn():
            from subprocess import PIPE

            with suppress(OSError):  # no room for another process
                self._process = spawn(_stand_by, (work, first), PIPE)

    def __call__(self, item: T) -> R:
        import pickle

        # A forked worker shares the pipes, and must leave them alone.
        if (process := self._process) and process.stdin and process.stdout and os.getpid() == self._owner:
            try:
                with self._lock:
                    pickle.dump(item, process.stdin)
                    process.stdin.flush()
                    return cast(R, receive(process.stdout))
            except Exception:  # bytes that are no whole pickle can raise nearly anything
                self.close()
        return self._work(item)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def _stand_by(work: Callable[[T], R], first: T) -> None:
    """It ends when its parent does, as the next request cannot be read."""
    import pickle

    with open(take_stdout(), "wb") as results:
        work(first)
        while True:
            pickle.dump(work(pickle.load(sys.stdin.buffer)), results)
            results.flush()
