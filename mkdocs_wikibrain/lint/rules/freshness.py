"""Rules about a page's age."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule


@rule("stale", severity="warning", time_dependent=True)
def stale(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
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
    for page in pages:
        if page.path in wiki.pages and page.readable and wiki.freshness.is_stale(page.path):
            if page.meta.stale_after and page.meta.stale_after < wiki.today:
                line, cause = page.line_of("stale_after"), f"past its stale_after date, {page.meta.stale_after}"
            else:
                line = page.line_of("updated")
                age, updated = wiki.freshness.age(page.path), wiki.freshness.updated(page.path)
                cause = f"last updated or confirmed {age} days ago, on {updated}"
            yield Problem(page.path, line, f"{cause}; update it, or confirm that it still holds", "age")


@rule("undated", severity="info")
def undated(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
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
    for page in pages:
        path = page.path
        if path in wiki.live and not (
            page.meta.stale_after or wiki.place(path).transcript or wiki.freshness.updated(path)
        ):
            yield Problem(path, 1, "no date in the page or in git; add last_updated")
