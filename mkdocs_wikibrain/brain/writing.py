"""`Brain`'s methods that write and review."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import msgspec

import mkdocs_wikibrain as api

from ..errors import WikibrainError
from ..recall.open_wiki import OpenWiki
from .base import Base, as_names, require_positive

if TYPE_CHECKING:
    from ..edit.writer import Writer


class ActorOptions(TypedDict, total=False):
    """Who makes a request. By default, a local person who may see and change everything."""

    # An agent's change is a proposal, unless its `write` setting covers it.
    agent: str | None
    # Narrows the scope to the shared layers and this client, and puts new pages in its folder.
    client: str | None
    # A person elsewhere, such as the holder of a token, who is held to the scope.
    person: str | None


class WriteOptions(ActorOptions, total=False):
    # Give the diff, and write nothing.
    dry_run: bool
    # For a proposal: why it is made, and how sure its author is, from 0 to 1. This is never the page's confidence.
    context: str
    confidence: float | None


class Writing(Base):
    """A write that would bring a new lint error raises `RefusedError`; a stale `expected_hash`, `ConflictError`."""

    def add(
        self,
        title: str,
        content: str,
        *,
        path: str | None = None,
        category: str | None = None,
        tags: Iterable[str] = (),
        sources: Iterable[str] = (),
        summary: str = "",
        **how: Unpack[WriteOptions],
    ) -> api.WriteResult:
        """Add a page, and list it in its folder's index. A duplicate is refused, with the page to update instead."""
        fields = {"path": path, "category": category, "tags": as_names(tags), "sources": as_names(sources)}
        return self._write(how, "add", title=title, content=content, summary=summary, **fields)

    def add_or_merge(self, pages: Iterable[Mapping[str, Any]], **how: Unpack[WriteOptions]) -> api.WriteResult:
        """Add each page, or extend the one that has its title: all of them or none.

        A page is a mapping of `add`'s arguments, and perhaps the page's own `confidence`.
        """
        return self._write_all(how, [{**page, "operation": "ingest"} for page in pages])

    def update(
        self,
        page: str,
        content: str,
        *,
        section: str | None = None,
        append: bool = False,
        replace: str | None = None,
        expected_hash: str | None = None,
        **how: Unpack[WriteOptions],
    ) -> api.WriteResult:
        """Replace a page's body or one section of it, or add to the end of either. The page is dated today.

        With `replace`, the content takes the place of that text, which must occur exactly once.
        """
        fields = {"section": section, "append": append, "replace": replace, "expected_hash": expected_hash}
        return self._write(how, "update", page=page, content=content, **fields)

    def confirm(
        self, page: str, source: str | None = None, *, expected_hash: str | None = None, **how: Unpack[WriteOptions]
    ) -> api.WriteResult:
        """Record that a page still holds. A new source raises its confidence."""
        return self._write(how, "confirm", page=page, source=source, expected_hash=expected_hash)

    def approve(self, page: str, *, expected_hash: str | None = None, **how: Unpack[WriteOptions]) -> api.WriteResult:
        """Set `explored: true`. For people only."""
        return self._write(how, "approve", page=page, expected_hash=expected_hash)

    def move(
        self, page: str, to: str, *, expected_hash: str | None = None, **how: Unpack[WriteOptions]
    ) -> api.WriteResult:
        """Move a page, rewrite the links to it and in it, and leave a redirect."""
        return self._write(how, "move", page=page, to=to, expected_hash=expected_hash)

    def deprecate(
        self, page: str, reason: str, *, expected_hash: str | None = None, **how: Unpack[WriteOptions]
    ) -> api.WriteResult:
        """Set a page's status, move it to the archive, and leave a redirect."""
        return self._write(how, "deprecate", page=page, reason=reason, expected_hash=expected_hash)

    def delete(
        self,
        page: str,
        reason: str = "",
        *,
        purge: bool = False,
        expected_hash: str | None = None,
        **how: Unpack[WriteOptions],
    ) -> api.WriteResult:
        """Archive a page. `purge`, for people only, removes it and its prior versions for good."""
        if purge:
            return self._write(how, "purge", page=page, expected_hash=expected_hash)
        return self._write(how, "delete", page=page, reason=reason or "deleted", expected_hash=expected_hash)

    def supersede(
        self, page: str, by: str, reason: str, *, expected_hash: str | None = None, **how: Unpack[WriteOptions]
    ) -> api.WriteResult:
        """Mark a page as replaced by another, link the two, and point the links to it at the new one."""
        return self._write(how, "supersede", page=page, by=by, reason=reason, expected_hash=expected_hash)

    def set_brand(self, brand: Mapping[str, Any], **how: Unpack[WriteOptions]) -> api.WriteResult:
        """Replace the brand foundation of the client, or of the company. For people only."""
        return self._write(how, "rebrand", client=how.get("client"), brand=dict(brand))

    def import_paths(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        **how: Unpack[WriteOptions],
    ) -> api.ImportResult:
        """Bring in docs and rule files from files, folders or repositories, as one operation. For people only.

        Run again, it updates the pages whose source has changed, unless they were edited in the wiki too.
        """
        from ..edit.importers.engine import import_paths

        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        return import_paths(_create_writer(self._local, how), given)

    def undo(self, **how: Unpack[WriteOptions]) -> api.WriteResult:
        """Revert the last operation, unless its files have changed since. A scoped writer undoes only its own."""
        return _create_writer(self._local, how).undo()

    def log(self, limit: int = 20, *, agent: str | None = None, client: str | None = None) -> list[api.LogEntry]:
        """The latest operations on the shared layers and on the client's pages, oldest first."""
        from ..edit.log import read_log
        from ..recall.reader import reader_of

        return read_log(reader_of(self._wiki, agent, client).wiki, client, require_positive("limit", limit))

    def history(self, page: str, **who: Unpack[ActorOptions]) -> list[api.Version]:
        """What a page was before each operation on it, newest first."""
        from ..edit.actor import actor_of
        from ..edit.review.undo import prior_versions
        from ..state.journal import Journal
        from ..wiki.links.lookup import find_page

        wiki = self._wiki
        actor = actor_of(wiki, **who)
        versions = prior_versions(Journal(wiki.project), find_page(actor.view(wiki), page))
        return [
            msgspec.structs.replace(each, text=actor.redact_page(wiki, each.path, each.text))
            for each in versions
            if actor.sees(wiki, each.path)
        ]

    def proposals(self, **who: Unpack[ActorOptions]) -> list[api.ProposalInfo]:
        """The pending proposals, oldest first."""
        from ..edit.actor import actor_of
        from ..edit.review.proposals import visible_proposals
        from ..edit.review.review import summarize_proposal

        return list(map(summarize_proposal, visible_proposals(self._wiki, actor_of(self._wiki, **who))))

    def damaged_proposals(self, **who: Unpack[ActorOptions]) -> list[str]:
        """What is wrong with each pending proposal that cannot be read. A scoped reader is told of none."""
        from ..edit.actor import actor_of
        from ..edit.review.proposals import damaged_proposals

        return list(damaged_proposals(self._wiki, actor_of(self._wiki, **who)).values())

    def proposal(self, id: str, **who: Unpack[ActorOptions]) -> api.Review:
        """A proposal as it would be applied now: its diff, its findings and the related pages."""
        from ..edit.review.review import show

        return show(_create_writer(self._local, WriteOptions(dry_run=True, context="", confidence=None, **who)), id)

    def accept(
        self, id: str, text: str | None = None, *, expected_hash: str | None = None, **how: Unpack[WriteOptions]
    ) -> api.WriteResult:
        """Apply a proposal, merged with later edits. `text` is the reviewer's own version of its page."""
        from ..edit.review.review import accept

        return accept(_create_writer(self._local, how), id, text, expected_hash)

    def reject(self, id: str, reason: str = "", **how: Unpack[WriteOptions]) -> api.WriteResult:
        """Turn a proposal down. It is kept in `.wikibrain/rejected/`."""
        from ..edit.review.review import reject

        return reject(_create_writer(self._local, how), id, reason)

    def _write(self, how: WriteOptions, operation: str, **fields: Any) -> api.WriteResult:
        return self._write_all(how, [{"operation": operation, **fields}])

    def _write_all(self, how: WriteOptions, wanted: list[dict[str, Any]]) -> api.WriteResult:
        from ..edit.operations.model import Operation

        try:
            operations = msgspec.convert(wanted, list[Operation])
        except msgspec.ValidationError as error:
            raise WikibrainError(f"the request is not valid: {error}") from None
        if not operations:
            raise WikibrainError("give at least one page")
        return _create_writer(self._local, how).write(operations)


def _create_writer(open_wiki: OpenWiki, how: WriteOptions) -> Writer:
    from ..edit.writer import Request, Writer

    return Writer(open_wiki, Request(**how))
