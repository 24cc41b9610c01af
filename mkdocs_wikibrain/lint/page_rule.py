"""Checks that are about one page. They run again only when that page or the settings change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import chain
from typing import TypeVar

from ..pages.model import Page
from ..wiki.per_page import DatedPage, OnePage, PerPage
from ..wiki.wiki import Wiki
from .finding import Problem

P = TypeVar("P", bound=OnePage)
WikiCheck = Callable[[Wiki, Sequence[Page]], Iterator[Problem]]


def on_each_page(check: Callable[[OnePage], Iterable[Problem]]) -> WikiCheck:
    """Goes below `@rule`, or on a part of a rule. The result is called like any rule's check."""
    return _apply_to_each(check, OnePage)


def on_each_dated_page(check: Callable[[DatedPage], Iterable[Problem]]) -> WikiCheck:
    """For a check of live pages that reads the date. It also runs again each day."""
    return _apply_to_each(check, DatedPage)


def _apply_to_each(check: Callable[[P], Iterable[Problem]], given: type[P]) -> WikiCheck:
    cached: PerPage[P, list[Problem]] = PerPage(wraps(check)(lambda page: list(check(page))), list[Problem], given)

    @wraps(check)
    def check_pages(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
        return chain.from_iterable(cached(wiki, pages).values())

    return check_pages
