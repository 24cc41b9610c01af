"""Spreading a long job over the cores, and reporting its progress."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from contextvars import ContextVar
from typing import TypeVar

from .processes import ForkedWorker, SpawnedWorker, can_fork, can_spawn, count_cores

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


def _map(work: Callable[[Sequence[T]], R], batches: list[Sequence[T]], is_standalone: bool) -> Iterator[R]:
    count = min(count_cores(), len(batches) // 2, 8)
    if count < 2 or not (can_fork() or (is_standalone and can_spawn())):
        yield from map(work, batches)
        return
    start = ForkedWorker if can_fork() else SpawnedWorker
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(start(work, batches[first::count]))) for first in range(count)]
        for number in range(len(batches)):
            yield workers[number % count].next_result()
