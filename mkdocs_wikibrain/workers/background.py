"""Jobs that another core does while this one gets on with something else."""

from collections.abc import Callable
from typing import TypeVar, cast

from .processes import ForkedWorker, Worker, can_fork, count_cores

T = TypeVar("T")


class Background:
    """Jobs for another core, which does them in the order they were added. The results must be picklable.

    With no core to spare, a job is done when its result is asked for.
    """

    def __init__(self) -> None:
        self._jobs: list[Callable[[], object]] = []
        self._results: dict[int, object] = {}
        self._worker: Worker[Callable[[], object], object] | None = None

    def add(self, job: Callable[[], T]) -> Callable[[], T]:
        """Add every job before `start`. Call the result for the job's value."""
        number = len(self._jobs)
        self._jobs.append(job)
        return lambda: cast(T, self._await_result(number))

    def start(self) -> None:
        if count_cores() > 1 and can_fork():
            self._worker = ForkedWorker(lambda job: job(), self._jobs)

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
