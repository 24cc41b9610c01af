"""Spreading a long job over the cores, and reporting its progress."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from typing import IO, TYPE_CHECKING, Generic, TypeVar, cast

if TYPE_CHECKING:
    from subprocess import Popen

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 200

# Called with what is being done, how much is done and how much there is. The command line sets it.
on_progress: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("on_progress", default=None)
# While it is set, this process computes nothing and yet its work is getting on.
is_awaiting_worker = ContextVar("is_awaiting_worker", default=False)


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
        if count_cores() > 1 and _can_fork():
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
                self._process = _spawn(_stand_by, (work, first), PIPE)

    def __call__(self, item: T) -> R:
        import pickle

        # A forked worker shares the pipes, and must leave them alone.
        if (process := self._process) and process.stdin and process.stdout and os.getpid() == self._owner:
            try:
                with self._lock:
                    pickle.dump(item, process.stdin)
                    process.stdin.flush()
                    return cast(R, _receive(process.stdout))
            except Exception:  # bytes that are no whole pickle can raise nearly anything
                self.close()
        return self._work(item)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    # macOS's own libraries start threads, and a fork is safe only without any.
    return sys.platform == "linux" and threading.active_count() == 1


def can_spawn() -> bool:
    # In a program that embeds or bundles Python, the executable is that program.
    return os.path.basename(sys.executable or "").lower().startswith("python") and not hasattr(sys, "frozen")


def _map(work: Callable[[Sequence[T]], R], batches: list[Sequence[T]], is_standalone: bool) -> Iterator[R]:
    count = min(count_cores(), len(batches) // 2, 8)
    if count < 2 or not (_can_fork() or (is_standalone and can_spawn())):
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
        item = next(self._items)
        if not self._pipe.closed:
            try:
                return cast(R, _receive(self._pipe))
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
    _process: "Popen[bytes] | None" = None

    def _start(self, items: Sequence[T], outgoing: int) -> None:
        self._process = _spawn(_serve, (self._work, items), outgoing)

    def close(self) -> None:
        super().close()
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


def _spawn(main: Callable[..., None], arguments: tuple[object, ...], stdout: int) -> "Popen[bytes]":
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


def _take_stdout() -> int:
    """For the results. Whatever the work prints must stay out of them."""
    outgoing = os.dup(1)
    os.dup2(2, 1)
    return outgoing


def _serve(work: Callable[[T], R], items: Sequence[T]) -> None:
    try:
        _send(map(work, items), _take_stdout())
    finally:
        os._exit(0)


def _stand_by(work: Callable[[T], R], first: T) -> None:
    """It ends when its parent does, as the next request cannot be read."""
    import pickle

    with open(_take_stdout(), "wb") as results:
        work(first)
        while True:
            pickle.dump(work(pickle.load(sys.stdin.buffer)), results)
            results.flush()


def _receive(pipe: IO[bytes]) -> object:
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
