"""Rules about a page's age."""

from collections.abc import Iterator

from ...wiki.per_page import DatedPage
from ..finding import Problem
from ..page_rule import on_each_dated_page
from ..rule import rule


@rule("stale", severity="warning", time_dependent=True)
@on_each_dated_page
def stale(page: DatedPage) -> Iterator[Problem]:
    """A page not updated or confirmed for `stale_after_days` (90), or past its own `stale_after`.

    An agent acts on an old page as readily as on a new one. A page with no date takes that of its last git
    commit. Drafts, retired pages and transcripts are exempt. This rule fails a build only where it is set to `error`.

    Bad:
        ==> development/deploys.md
        ---
        last_updated: 2024-01-10
        ---

    Good:
        ==> development/deploys.md
        ---
        last_updated: 2024-01-10
        last_confirmed: 2026-06-01
        ---
    """
    if page.is_stale:
        if page.meta.stale_after and page.meta.stale_after < page.today:
            line, cause = page.line_of("stale_after"), f"past its stale_after date, {page.meta.stale_after}"
        else:
            line, cause = page.line_of("updated"), f"last updated or confirmed {page.age} days ago, on {page.updated}"
        yield Problem(page.path, line, f"{cause}; update it, or confirm that it still holds", "age")


@rule("undated", severity="info")
@on_each_dated_page
def undated(page: DatedPage) -> Iterator[Problem]:
    """A page with no date in it and none in git.

    Nobody can tell when it goes stale. The dates of a shallow clone do not count, since there every file seems
    as new as the last commit.

    Bad:
        ==> development/deploys.md
        # Deploys

    Good:
        ==> development/deploys.md
        # Deploys

        UPDATED: 2026-06-01
    """
    if not (page.meta.stale_after or page.place.transcript or page.updated):
        yield Problem(page.path, 1, "no date in the page or in git; add last_updated")
