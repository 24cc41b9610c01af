"""Spreading a long job over the cores, and telling whoever is waiting how far it is."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 200

# Called with what is being done, how much is done and how much there is. The command line sets it.
on_progress: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("on_progress", default=None)


def in_batches(label: str, work: Callable[[Sequence[T]], R], items: Sequence[T]) -> Iterator[R]:
    """`work` on each batch of the items, in order. The items and the results must be picklable."""
    batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
    report = on_progress.get() if len(batches) > 2 else None
    for done, result in enumerate(_map(work, batches), 1):
        if report:
            report(label, min(done * _BATCH, len(items)), len(items))
        yield result


_job: ContextVar[Callable[[Any], Any]] = ContextVar("job")


def _do_job(batch: Sequence[Any]) -> Any:
    return _job.get()(batch)


def _free_cores() -> int:
    # Only fork starts a worker without running the caller's script again, and it is safe only without threads.
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" and threading.active_count() == 1 else 1


def meanwhile(work: Callable[[], T], kind: type[T]) -> Callable[[], T]:
    """Start `work` on another core. Call the result, once, for its value."""
    if _free_cores() == 1:
        return work
    incoming, outgoing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(incoming)
            with open(outgoing, "wb") as pipe:
                pipe.write(msgspec.msgpack.encode(work()))
        finally:
            os._exit(0)
    os.close(outgoing)
    # If the result is never asked for, this closes with it, and that ends the child.
    answer = open(incoming, "rb")  # noqa: SIM115

    def result() -> T:
        with answer:
            data = answer.read()
        with suppress(ChildProcessError):
            os.waitpid(child, 0)
        try:
            return msgspec.msgpack.decode(data, type=kind)
        except msgspec.DecodeError:
            return work()  # here, where its error can be raised

    return result


def _map(work: Callable[[Sequence[T]], R], batches: list[Sequence[T]]) -> Iterator[R]:
    workers = min(_free_cores(), len(batches) // 2, 8)
    if workers > 1:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        if not multiprocessing.current_process().daemon:
            # A forked worker inherits `work`, so whatever that holds is not copied to it.
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _job.set, (work,))
            try:
                yield from pool.map(_do_job, batches)
            finally:
                pool.shutdown(cancel_futures=True)
            return
    yield from map(work, batches)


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
