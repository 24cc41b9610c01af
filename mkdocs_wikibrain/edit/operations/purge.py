"""Removing a page for good: from the wiki, from proposals, and from the journal."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...errors import NotFoundError, WikibrainError
from ...pages.model import Link
from ...pages.parse import Document
from ...state.files import record_bytes
from ...state.journal import Journal
from ...wiki.layout import folder_of, inside, is_index
from ...wiki.links.resolver import Target
from ...wiki.links.rewrite import Edit
from ..changeset import Changeset
from ..review.proposals import Proposal, journal_path, scan_proposals
from ..review.undo import earlier_paths, prior_versions
from ..text import links
from ..text.index_page import find_index, list_new_orphans, parent_folder
from .model import Add, Keep, Purge, Rebrand


def purge(changes: Changeset, operation: Purge) -> Purge:
    wiki, journal = changes.wiki, Journal(changes.wiki.project)
    proposals: dict[str, Proposal] = {}
    for folder in ("pending", "rejected"):
        readable, damaged = scan_proposals(wiki.project, folder)
        if damaged:
            raise WikibrainError(f"nothing was purged, since a proposal may hold its text: {min(damaged.values())}")
        proposals |= {journal_path(each, folder): each for each in readable}
    try:
        path = changes.find(operation.page, operation.expected_hash, for_editing=False)
    except NotFoundError:
        # A page that was undone, removed by hand or only proposed still has text in the journal or a proposal.
        path = operation.page
        is_proposed = any(path in each.targets for each in proposals.values())
        if not (changes.actor.sees(wiki, path) and (is_proposed or prior_versions(journal, path))):
            raise
    links.rewrite_links_to(changes, {path}, _unlink, everywhere=True)
    redirects = [
        each
        for each, page in wiki.files.items()
        if page.meta.redirect and not wiki.place(each).record and wiki.resolver.named(each, f"/{each}").path == path
    ]
    records = [inside(folder_of(path), name) for name in wiki.project.preset.record_names if is_index(path)]
    for each in (path, *redirects, *records):
        if each in wiki.files:
            changes.put_data(each, None)
    names = [*earlier_paths(journal, path), *redirects]
    # Another page may have taken over an earlier name, and its proposals stay.
    _drop_from(changes, proposals, set(names) - changes.wiki.pages.keys())
    # The prior versions of an index hold the page's title and summary.
    indexes = [find_index(wiki, parent) for name in names if (parent := parent_folder(wiki, name)) is not None]
    changes.purges += dict.fromkeys([*names, *filter(None, indexes), *changes.others])
    list_new_orphans(changes)
    changes.note("purge", path, path)
    return Purge(path)


def _unlink(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
    yield links.remove_index_entry(source, document, link) or links.remove_link(document, link)


def _drop_from(changes: Changeset, proposals: dict[str, Proposal], paths: set[str]) -> None:
    """Remove these pages' operations from proposals, and keep the operations on other pages."""
    for file, proposal in proposals.items():
        if not paths.isdisjoint(proposal.targets):
            change = tuple(
                each
                for each in proposal.change
                if not isinstance(each, Rebrand)
                and (each.path if isinstance(each, Add | Keep) else each.page) not in paths
            )
            targets = tuple(path for path in proposal.targets if path not in paths)
            rest = replace(proposal, change=change, targets=targets, context="")
            changes.others[file] = record_bytes(rest) if change and targets else None
