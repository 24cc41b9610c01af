"""How old a page is, and whether it is stale."""

import datetime
from collections.abc import Callable, Mapping

from ..pages.model import Page
from .layout import Layout
from .loading.git_history import GitHistory

_LAST_DAY = datetime.date.max.toordinal()


class Freshness:
    def __init__(
        self,
        today: datetime.date,
        files: Mapping[str, Page],
        layout: Layout,
        history: GitHistory,
        is_unused: Callable[[str], bool],
    ) -> None:
        """`is_unused` tells a page that no agent is given, such as a draft. It is never stale."""
        self._today, self._files, self._layout, self._history = today, files, layout, history
        self._is_unused = is_unused
        self._stale: dict[str, bool] = {}

    def updated(self, path: str) -> datetime.date | None:
        """When the page was last updated or confirmed. A date in the future is a mistake, and does not count."""
        meta = self._files[path].meta
        if meta.updated and not meta.confirmed and meta.updated <= self._today:
            return meta.updated
        stated = [day for day in (meta.updated, meta.confirmed) if day and not self.is_in_future(day)]
        return max(stated) if stated else self._history.last_commit(path)

    def first_commits(self) -> dict[str, datetime.date]:
        """The day on which git first saw each file."""
        return {path: day for path, day in self._history.first_commits().items() if path in self._files}

    def is_in_future(self, day: datetime.date) -> bool:
        # One day is allowed for time zones.
        return (day - self._today).days > 1

    def age(self, path: str) -> int | None:
        updated = self.updated(path)
        return max(0, (self._today - updated).days) if updated else None

    def fresh_until(self, path: str) -> datetime.date | None:
        """The last day on which the page is not stale; None for one that never will be."""
        meta = self._files[path].meta
        if self._layout.place(path).transcript or self._is_unused(path):
            return None
        if not (updated := self.updated(path)):
            return meta.stale_after
        days = meta.stale_after_days or self._layout.stale_after_days(path)
        by_age = datetime.date.fromordinal(min(updated.toordinal() + days, _LAST_DAY))
        return min(by_age, meta.stale_after or by_age)

    def is_stale(self, path: str) -> bool:
        if (known := self._stale.get(path)) is None:
            last_day = self.fresh_until(path)
            known = self._stale[path] = last_day is not None and self._today > last_day
        return known
