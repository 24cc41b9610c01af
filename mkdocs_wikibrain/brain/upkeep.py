"""`Brain`'s methods that measure and fix."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

import mkdocs_wikibrain as api

from ..errors import WikibrainError, did_you_mean
from ..pages.text import one_line
from .base import Base, as_names

if TYPE_CHECKING:
    from ..edit.changeset import Changeset
    from ..state.usage import Event

VERDICTS = ("followed", "overridden", "wrong")


class Upkeep(Base):
    def fix(self, pages: Iterable[str] | None = None, *, unsafe: bool = False, dry_run: bool = False) -> api.FixReport:
        """Fix the findings that have one right answer, in one operation.

        `unsafe` also infers tags, unlinks dead links and merges duplicates.
        """
        from ..edit.fixes.context import Fix
        from ..edit.fixes.engine import FixReport, fix
        from ..edit.writer import Request, Writer
        from ..lint.run import lint
        from ..publish.health import score_of
        from ..wiki.links.lookup import select_pages

        paths = None if pages is None else select_pages(self._wiki, as_names(pages))
        staged: list[tuple[list[Fix], Changeset]] = []
        writer = Writer(self._local, Request(dry_run=dry_run))
        result = writer.edit(lambda changes: staged.append((fix(changes, paths, unsafe), changes)))
        ((fixed, changes),) = staged
        whole = lint(changes.wiki)
        left = whole if paths is None else lint(changes.wiki, paths)
        return FixReport(
            fixed, left.findings, left.summary, left.failed, score_of(changes.wiki, whole.findings), result.diff
        )

    def health(self, *, agent: str | None = None, client: str | None = None, scoped: bool = False) -> api.Health:
        """The figures of the whole wiki; with an agent, a client or `scoped`, of what that reader may see."""
        from ..edit.actor import Actor
        from ..edit.log import read_additions
        from ..edit.review.proposals import visible_proposals
        from ..lint.run import lint
        from ..publish.health import health_of

        whole, wiki = self._wiki, self._narrow(agent, client, scoped)
        findings = lint(wiki).findings
        proposals = visible_proposals(whole, Actor(agent or "", bool(agent), client, wiki.scope))
        return health_of(wiki, findings, read_additions(wiki), [each.time.date() for each in proposals])

    def feedback(
        self,
        page: str,
        verdict: str,
        note: str = "",
        *,
        agent: str | None = None,
        client: str | None = None,
        scoped: bool = False,
        person: str | None = None,
        propose: bool = True,
    ) -> str:
        """Record that a page's guidance was followed, overridden or wrong. Returns the page's path.

        With `propose`, `wrong` also becomes an entry for review.
        """
        from ..edit.actor import UNNAMED_AGENT
        from ..edit.review.reports import report_wrong
        from ..edit.writer import Request, Writer
        from ..pages.safety.redaction import redact
        from ..state.usage import record_use
        from ..wiki.links.lookup import find_page

        if verdict not in VERDICTS:
            raise WikibrainError(f'there is no verdict "{one_line(verdict, 40)}"{did_you_mean(verdict, VERDICTS)}')
        wiki = self._narrow(agent, client, scoped)
        path = find_page(wiki, page)
        note = one_line(redact(note[:10_000], not wiki.settings.keep_contact_details)[0], 1000)
        try:
            record_use(wiki.project, cast("Event", verdict), (path,), agent, client or wiki.place(path).client, note)
        except OSError as error:
            raise WikibrainError(f"the feedback was not recorded: {error.filename}: {error.strerror}") from None
        if verdict == "wrong" and propose:
            agent = agent or (UNNAMED_AGENT if scoped and not person else None)
            report_wrong(Writer(self._local, Request(agent, client, person)), path, note)
        return path
