"""Spreading a long job over the cores, and reporting its progress."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Generic, TypeVar, cast

if TYPE_CHECKING:
    from subprocess import Popen

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 200

# Called with what is being done, how much is done and how much there is. The command line sets it.
on_progress: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("on_progress", default=None)


def in_batches(
    label: str, work: Callable[[Sequence[T]], R], items: Sequence[T], *, is_standalone: bool = False
) -> Iterator[R]:
    """`work` on each batch of the items, in order. The results must be picklable.

    Standalone work is picklable too, and needs nothing else of this process, so it is spread even with no fork.
    """
    batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
    report = on_progress.get() if len(batches) > 2 else None
    for done, result in enumerate(_map(work, batches, is_standalone), 1):
        if report:
            report(label, min(done * _BATCH, len(items)), len(items))
        yield result


class Background:
    """Jobs for another core, which does them in the order they were added. The results must be picklable.

    With no core to spare, a job is done when its result is asked for.
    """

    def __init__(self) -> None:
        self._jobs: list[Callable[[], object]] = []
        self._results: dict[int, object] = {}
        self._worker: _Worker[Callable[[], object], object] | None = None

    def add(self, job: Callable[[], T]) -> Callable[[], T]:
        """Add every job before `start`. Call the result for the job's value."""
        number = len(self._jobs)
        self._jobs.append(job)
        return lambda: cast(T, self._await_result(number))

    def start(self) -> None:
        if _count_cores() > 1 and _can_fork():
            self._worker = _ForkedWorker(lambda job: job(), self._jobs)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _await_result(self, number: int) -> object:
        while self._worker and number not in self._results:
            self._results[len(self._results)] = self._worker.next_result()
        if number not in self._results:
            self._results[number] = self._jobs[number]()
        return self._results[number]


def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    # macOS's own libraries start threads, and a fork is safe only without any.
    return sys.platform == "linux" and threading.active_count() == 1


def _can_spawn() -> bool:
    # In a program that embeds or bundles Python, the executable is that program.
    return os.path.basename(sys.executable or "").lower().startswith("python") and not hasattr(sys, "frozen")


def _map(work: Callable[[Sequence[T]], R], batches: list[Sequence[T]], is_standalone: bool) -> Iterator[R]:
    count = min(_count_cores(), len(batches) // 2, 8)
    if count < 2 or not (_can_fork() or (is_standalone and _can_spawn())):
        yield from map(work, batches)
        return
    start = _ForkedWorker if _can_fork() else _SpawnedWorker
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(start(work, batches[first::count]))) for first in range(count)]
        for number in range(len(batches)):
            yield workers[number % count].next_result()


class _Worker(Generic[T, R]):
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
        import pickle

        item = next(self._items)
        if not self._pipe.closed:
            try:
                return cast(R, pickle.load(self._pipe))
            except Exception:  # bytes that are no whole pickle can raise nearly anything
                self._pipe.close()
        # The worker failed. Do the work in this process, so that any error is raised to the caller.
        return self._work(item)

    def close(self) -> None:
        self._pipe.close()


class _ForkedWorker(_Worker[T, R]):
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


class _SpawnedWorker(_Worker[T, R]):
    """A fresh interpreter, which is given its parent's module path and then its job."""

    _SCRIPT = (
        "import pickle, sys; sys.path[:], job = pickle.load(sys.stdin.buffer); "
        f"from {__name__} import _serve; _serve(job)"
    )
    _process: "Popen[bytes] | None" = None

    def _start(self, items: Sequence[T], outgoing: int) -> None:
        import pickle
        from subprocess import DEVNULL, PIPE, Popen

        message = pickle.dumps((sys.path, pickle.dumps((self._work, items))))
        # With -P, no file in the working folder can stand in for a module.
        self._process = Popen([sys.executable, "-P", "-c", self._SCRIPT], stdin=PIPE, stdout=outgoing, stderr=DEVNULL)
        assert self._process.stdin
        with self._process.stdin as stdin:
            stdin.write(message)

    def close(self) -> None:
        super().close()
        if self._process:
            self._process.kill()
            self._process.wait()


def _serve(job: bytes) -> None:
    import pickle

    gc.disable()
    # Whatever the work prints must stay out of the results.
    outgoing = os.dup(1)
    os.dup2(2, 1)
    work, items = pickle.loads(job)
    try:
        _send(map(work, items), outgoing)
    finally:
        os._exit(0)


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


@contextmanager
def collector_paused() -> Iterator[None]:
    """The cycle collector would scan the many records of a large wiki over and over, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
