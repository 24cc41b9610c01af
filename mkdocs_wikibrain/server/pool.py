"""Where a request runs: in a thread, or in a worker process once searches queue up.

Only the server listens, checks tokens, writes and watches files. Whatever a worker fails to answer, the server does.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable
from typing import TypeVar, cast

import anyio

from ..brain import Brain
from .tools import Tool
from .worker import Worker

T = TypeVar("T")

# Searches at once in each process. The second keeps it busy, and more would only contend for the interpreter.
_DEPTH = 2
# Each worker holds a copy of the wiki, so one is started only when this many searches wait.
_BACKLOG = 4
_RESTART_SECONDS = 30


class Pool:
    def __init__(self, brain: Brain, max_workers: int = 0, preset: str | None = None) -> None:
        """`preset` is the one that `brain` was opened with."""
        self._brain, self._max_workers, self._preset = brain, max_workers, preset
        self._searches = anyio.CapacityLimiter(_DEPTH)
        self._own_load = 0
        self._ready: set[Worker] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._next_start = 0.0

    async def run(self, tool: type[Tool], work: Callable[[Brain], T]) -> T:
        """`work` and its result must be picklable, and the result not None."""
        if not tool.searches:
            return await anyio.to_thread.run_sync(work, self._brain)
        if self._searches.statistics().tasks_waiting >= _BACKLOG:
            self._grow()
        async with self._searches:
            worker = min(self._ready, key=lambda each: each.load, default=None)
            # Only the server knows its notices, which are part of an answer.
            is_free = worker and worker.load < self._own_load and not self._brain.notices
            if worker and is_free and (result := await worker.ask(work)) is not None:
                return cast(T, result)
            self._own_load += 1
            try:
                return await anyio.to_thread.run_sync(work, self._brain)
            finally:
                self._own_load -= 1

    def _grow(self) -> None:
        """Start a worker, unless one is still starting: that one may be enough."""
        if len(self._ready) == len(self._tasks) < self._max_workers and time.monotonic() >= self._next_start:
            self._tasks.add(task := asyncio.create_task(self._keep_worker()))
            task.add_done_callback(self._tasks.discard)

    async def _keep_worker(self) -> None:
        with contextlib.suppress(OSError):  # no room for another process
            worker = await Worker.start(self._brain, self._preset)
            try:
                await worker.listen(on_ready=lambda: self._resize(self._ready | {worker}))
            finally:
                self._resize(self._ready - {worker})
                await worker.close()
        self._next_start = time.monotonic() + _RESTART_SECONDS

    def _resize(self, workers: set[Worker]) -> None:
        self._ready, self._searches.total_tokens = workers, _DEPTH * (1 + len(workers))
