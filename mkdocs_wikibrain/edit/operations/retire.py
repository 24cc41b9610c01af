"""Retiring pages: deprecate, delete and supersede."""

import itertools
from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from ...errors import ConflictError, WikibrainError
from ...pages.model import Link
from ...pages.parse import Document
from ...pages.text import one_line
from ...wiki.layout import folder_of, inside, is_index
from ...wiki.links.citations import Mentions
from ...wiki.links.names import without_suffix
from ...wiki.links.resolver import Target
from ...wiki.links.rewrite import Edit
from ...wiki.scope import may_link
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..text import links
from ..text.frontmatter import add_to_list, set_key
from ..text.index_page import list_new_orphans
from .model import Deprecate, Supersede
from .move import relocate, subtree_moves
from .placement import find_occupant


def deprecate(changes: Changeset, operation: Deprecate) -> Deprecate:
    path, wiki = changes.find(operation.page, operation.expected_hash), changes.wiki
    place = wiki.place(path)
    if place.archived:
        raise ConflictError(f"{path} is in the archive already")
    text = changes.text(path)
    text = text if wiki.status(path) == "superseded" else set_key(text, "status", "deprecated")
    changes.put(path, _with_reason(changes, text, operation.reason))
    moves = {path: path}
    # A client's index stays where it is: there its status retires the whole folder.
    if not (place.client and place.top and is_index(path)):
        relocate(changes, moves := _plan_archiving(wiki, path))
    archived, mentions = moves[path], cache(partial(Mentions, changes.wiki))

    def mark(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
        if link.kind != "definition" and mentions(source).kind(link, None) != "citation":
            yield links.remove_index_entry(source, document, link) or links.mark_retired(document, link)

    links.rewrite_links_to(changes, set(moves.values()) & changes.wiki.pages.keys(), mark)
    list_new_orphans(changes)
    where = f" to {archived}" * (archived != path)
    changes.note(operation.name, f"{path}{where}: {operation.reason}", archived, path)
    return replace(operation, page=path, expected_hash=None)


def _plan_archiving(wiki: Wiki, path: str) -> dict[str, str]:
    top = wiki.layout.client_folder(wiki.place(path).client)
    wanted = inside(inside(top, wiki.settings.folders.archive), path.split("/", 2)[2] if top else path)
    # An index is named by its folder.
    stem = folder_of(wanted) if is_index(wanted) else without_suffix(wanted)
    numbered = (f"{stem}-{number}{wanted.removeprefix(stem)}" for number in itertools.count(2))
    choices = (subtree_moves(wiki, path, each) for each in itertools.chain([wanted], numbered))
    return next(moves for moves in choices if not any(find_occupant(wiki, each) for each in moves.values()))


def _with_reason(changes: Changeset, text: str, reason: str) -> str:
    if not one_line(reason):
        raise WikibrainError("give a reason: it is what tells a later reader not to bring the page back")
    return set_key(set_key(text, "retired_on", changes.wiki.today), "retired_because", one_line(reason, 500))


def supersede(changes: Changeset, operation: Supersede) -> Supersede:
    old, new, wiki = changes.find(operation.page, operation.expected_hash), changes.find(operation.by), changes.wiki
    if old == new:
        raise WikibrainError(f"{old} cannot supersede itself")
    if new not in wiki.live:
        raise WikibrainError(f"{new} cannot replace a page: its own status is {wiki.status(new)}")
    if not may_link(wiki.place(old), wiki.place(new)):
        raise WikibrainError(f"the readers of {old} may not see {new}, so it cannot replace it")
    if replacement := wiki.replacement(old):
        raise ConflictError(f"{old} is superseded already, by {replacement}")

    mentions = cache(partial(Mentions, wiki))

    def repoint(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
        if source == new or mentions(source).kind(link, new) == "citation":
            return
        # A listing's line holds the old page's summary, so remove it rather than point it at the new page.
        is_redundant = new in wiki.graph.outbound[source] or links.is_in_listing(document, link)
        if is_redundant and (entry := links.remove_index_entry(source, document, link)):
            yield entry
        elif links.may_follow(wiki, mentions(source), links.find_uses(document.links, link), target.anchor, old, new):
            yield from links.relabel_link(wiki, link, old, new)
            anchor = links.anchor_on(wiki, link, target.anchor, old, wiki.files[new])
            yield links.follow_redirect(wiki, source, link, new, anchor, target.anchor)
        elif link.kind != "definition":
            yield links.mark_retired(document, link)

    links.rewrite_links_to(changes, {old}, repoint)
    text = set_key(set_key(changes.text(old), "status", "superseded"), "superseded_by", f"[[{without_suffix(new)}]]")
    changes.put(old, _with_reason(changes, text, operation.reason))
    # A shared page never links to a client's.
    if may_link(wiki.place(new), wiki.place(old)):
        changes.put(new, add_to_list(changes.text(new), "supersedes", [f"[[{without_suffix(old)}]]"]))
    list_new_orphans(changes)
    changes.note("supersede", f"{old} by {new}: {operation.reason}", old, new)
    return Supersede(old, new, operation.reason)
