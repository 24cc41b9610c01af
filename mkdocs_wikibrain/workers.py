"""Spreading a long job over the cores, and reporting its progress."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from typing import Generic, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 200

# Called with what is being done, how much is done and how much there is. The command line sets it.
on_progress: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("on_progress", default=None)


def in_batches(label: str, work: Callable[[Sequence[T]], R], items: Sequence[T]) -> Iterator[R]:
    """`work` on each batch of the items, in order. The results must be picklable."""
    batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
    report = on_progress.get() if len(batches) > 2 else None
    for done, result in enumerate(_map(work, batches), 1):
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
        if _free_cores() > 1:
            self._worker = _Worker(lambda job: job(), self._jobs)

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


def _free_cores() -> int:
    # Only fork starts a worker without running the caller's script again, and it is safe only without threads.
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" and threading.active_count() == 1 else 1


def _map(work: Callable[[Sequence[T]], R], batches: list[Sequence[T]]) -> Iterator[R]:
    count = min(_free_cores(), len(batches) // 2, 8)
    if count < 2:
        yield from map(work, batches)
        return
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(_Worker(work, batches[first::count]))) for first in range(count)]
        for number in range(len(batches)):
            yield workers[number % count].next_result()


class _Worker(Generic[T, R]):
    """A forked process that does `work` on each item. Whatever it fails to deliver is done by its parent.

    Each has its own pipe, so either end notices if the other dies. A standard pool's workers outlive a killed parent.
    """

    def __init__(self, work: Callable[[T], R], items: Sequence[T]) -> None:
        self._work, self._items, self._pid = work, iter(items), 0
        incoming, outgoing = os.pipe()
        with suppress(OSError):  # no room for another process
            self._pid = os.fork()
            if self._pid == 0:
                try:
                    os.close(incoming)
                    _send(map(work, items), outgoing)
                finally:
                    os._exit(0)
        os.close(outgoing)
        # If a result is never asked for, this closes with the worker, and that ends the process.
        self._pipe = open(incoming, "rb")  # noqa: SIM115

    def next_result(self) -> R:
        import pickle

        item = next(self._items)
        with suppress(EOFError, pickle.UnpicklingError):
            return cast(R, pickle.load(self._pipe))
        # The worker failed. Do the work in this process, so that any error is raised to the caller.
        return self._work(item)

    def close(self) -> None:
        import signal

        self._pipe.close()
        if self._pid:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self._pid, signal.SIGKILL)
                os.waitpid(self._pid, 0)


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
