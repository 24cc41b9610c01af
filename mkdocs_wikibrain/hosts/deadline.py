"""The hook's last resort against keeping an agent waiting. Known waits have shorter limits of their own."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..workers.processes import is_awaiting_worker

SECONDS = 4
# On an overloaded machine, work that is getting on may take this long. It is less than the hosts are told to wait.
_MAX_SECONDS = 12
# A process that computed for less than this in the last second is waiting for something.
_IDLE_SECONDS = 0.03


class DeadlinePassed(BaseException):
    """Not an `Exception`, so that no handler on the way out mistakes it for a failure of its own."""


@contextmanager
def deadline() -> Iterator[None]:
    """Raises `DeadlinePassed` inside the block. Windows has no such timer, so there the host's own timeout applies."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    started, computed = time.monotonic(), [time.process_time()]

    def check(*_: object) -> None:
        computed.append(time.process_time())
        elapsed = time.monotonic() - started
        is_idle = computed[-1] - computed[-2] < _IDLE_SECONDS and not is_awaiting_worker.get()
        if elapsed >= _MAX_SECONDS or (
            elapsed >= SECONDS and (is_idle or computed[-1] - computed[0] >= 0.75 * SECONDS)
        ):
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise DeadlinePassed

    # A signal and not a thread, since a process with threads cannot fork its workers.
    previous = signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
