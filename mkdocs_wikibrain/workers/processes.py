"""Starting a worker by a fork or as a fresh interpreter, and the pipe that brings its results."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import IO, TYPE_CHECKING, Generic, TypeVar, cast

if TYPE_CHECKING:
    from subprocess import Popen

T = TypeVar("T")
R = TypeVar("R")

# While it is set, this process computes nothing and yet its work is getting on.
is_awaiting_worker = ContextVar("is_awaiting_worker", default=False)


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def can_fork() -> bool:
    # macOS's own libraries start threads, and a fork is safe only without any.
    return sys.platform == "linux" and threading.active_count() == 1


def can_spawn() -> bool:
    # In a program that embeds or bundles Python, the executable is that program.
    return os.path.basename(sys.executable or "").lower().startswith("python") and not hasattr(sys, "frozen")


class Worker(Generic[T, R]):
    """A process that does `work` on each item. Whatever it fails to deliver is done by its parent.

    Each has its own pipe, so either end notices if the other dies. A standard pool's workers outlive a killed parent,
    and where they cannot fork they run the caller's script again.
    """

    def __init__(self, work: Callable[[T], R], items: Sequence[T]) -> None:
        self._work, self._items = work, iter(items)
        incoming, outgoing = os.pipe()
        # If a result is never asked for, this closes with the worker, and that ends the process.
        self._pipe = open(incoming, "rb")  # noqa: SIM115
        try:
            with suppress(OSError):  # no room for another process
                self._start(items, outgoing)
        finally:
            os.close(outgoing)

    def _start(self, items: Sequence[T], outgoing: int) -> None:
        raise NotImplementedError

    def next_result(self) -> R:
        item = next(self._items)
        if not self._pipe.closed:
            try:
                return cast(R, receive(self._pipe))
            except Exception:  # bytes that are no whole pickle can raise nearly anything
                self._pipe.close()
        # The worker failed. Do the work in this process, so that any error is raised to the caller.
        return self._work(item)

    def close(self) -> None:
        self._pipe.close()


class ForkedWorker(Worker[T, R]):
    _pid = 0

    def _start(self, items: Sequence[T], outgoing: int) -> None:
        self._pid = os.fork()
        if self._pid == 0:
            try:
                self._pipe.close()
                _send(map(self._work, items), outgoing)
            finally:
                os._exit(0)

    def close(self) -> None:
        import signal

        super().close()
        if self._pid:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self._pid, signal.SIGKILL)
                os.waitpid(self._pid, 0)


class SpawnedWorker(Worker[T, R]):
    _process: "Popen[bytes] | None" = None

    def _start(self, items: Sequence[T], outgoing: int) -> None:
        self._process = spawn(_serve, (self._work, items), outgoing)

    def close(self) -> None:
        super().close()
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


def spawn(main: Callable[..., None], arguments: tuple[object, ...], stdout: int) -> "Popen[bytes]":
    """A fresh interpreter, which is given its parent's module path and then calls `main`."""
    import pickle
    from subprocess import DEVNULL, PIPE, Popen

    script = (
        "import gc, pickle, sys; gc.disable(); sys.path[:], job = pickle.load(sys.stdin.buffer); "
        "main, arguments = pickle.loads(job); main(*arguments)"
    )
    # With -P, no file in the working folder can stand in for a module.
    process = Popen([sys.executable, "-P", "-c", script], stdin=PIPE, stdout=stdout, stderr=DEVNULL)
    assert process.stdin
    # A worker that has died is noticed when its result is read.
    with suppress(OSError):
        pickle.dump((sys.path, pickle.dumps((main, arguments))), process.stdin)
        process.stdin.flush()
    return process


def take_stdout() -> int:
    """For the results. Whatever the work prints must stay out of them."""
    outgoing = os.dup(1)
    os.dup2(2, 1)
    return outgoing


def _serve(work: Callable[[T], R], items: Sequence[T]) -> None:
    try:
        _send(map(work, items), take_stdout())
    finally:
        os._exit(0)


def receive(pipe: IO[bytes]) -> object:
    import pickle

    waiting = is_awaiting_worker.set(True)
    try:
        return pickle.load(pipe)
    finally:
        is_awaiting_worker.reset(waiting)


def _send(results: Iterator[object], outgoing: int) -> None:
    """A thread does the writing, so that the work goes on while the parent reads from another worker."""
    import pickle
    from queue import SimpleQueue

    waiting: SimpleQueue[bytes] = SimpleQueue()

    def write() -> None:
        try:
            with open(outgoing, "wb") as pipe:
                while data := waiting.get():
                    pipe.write(data)
                    pipe.flush()
        finally:
            os._exit(0)

    writer = threading.Thread(target=write)
    writer.start()
    for result in results:
        waiting.put(pickle.dumps(result))
    waiting.put(b"")
    writer.join()
