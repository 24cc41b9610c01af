"""Moving and retiring pages: move, deprecate, delete and supersede."""

import itertools
from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from ...errors import ConflictError, WikibrainError
from ...pages.model import Link
from ...pages.parse import Document
from ...pages.text import one_line
from ...recall.listing import shown_names
from ...wiki.layout import folder_of, inside, is_index, name_of
from ...wiki.links.citations import Mentions
from ...wiki.links.names import without_suffix
from ...wiki.links.paths import markdown_link, relative_path
from ...wiki.links.resolver import Target
from ...wiki.links.rewrite import Edit
from ...wiki.scope import may_link
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..text import links
from ..text.frontmatter import add_to_list, as_yaml, set_key
from ..text.index_page import list_new_orphans, parent_folder
from .model import Deprecate, Move, Supersede
from .placement import check_new_path, find_occupant


def move(changes: Changeset, operation: Move) -> Move:
    old, wiki = changes.find(operation.page, operation.expected_hash), changes.wiki
    to, is_tree = operation.to, wiki.project.preset.pages_are_folders
    if not to.strip():
        raise WikibrainError("the new path is empty; for the top of the wiki, give /")
    if to.endswith("/") or (not is_tree and changes.actor.view(wiki).index_of(to)):
        to = inside(to.rstrip("/"), name_of(folder_of(old) if is_tree and is_index(old) else old))
    if (new := check_new_path(wiki, changes.actor, to, replaces=old)) == old:
        raise ConflictError(f"{old} is there already")
    client = wiki.place(new).client
    if client and client != wiki.place(old).client:
        raise WikibrainError(
            f"a redirect at {old} would tell its readers of a client; add the page there, and delete this one"
        )
    moves = _with_subtree(wiki, old, new)
    for source, target in list(moves.items())[1:]:
        if not is_index(new) or new.startswith(f"{folder_of(old)}/"):
            raise WikibrainError(f"{old} takes its folder along, so it can move only to a folder outside its own")
        if source in wiki.pages:
            check_new_path(wiki, changes.actor, target, replaces=source)
        elif target in wiki.files:
            raise ConflictError(f"{target} already exists; choose another path")
    if parent_folder(wiki, new) != parent_folder(wiki, old):
        links.rewrite_links_to(changes, {old}, _leave_listing)
    _relocate(changes, moves)
    changes.to_list.append(new)
    changes.note("move", f"{old} to {new}", new, old)
    return Move(old, new)


def _leave_listing(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
    if links.is_in_listing(document, link):
        yield from filter(None, [links.remove_index_entry(source, document, link)])


def _with_subtree(wiki: Wiki, old: str, new: str) -> dict[str, str]:
    """Old path -> new path. In a tree of folders a node takes along its records and the nodes below it."""
    if is_index(old) and "/" not in old:
        raise WikibrainError(f"{old} is the home page, and stays where it is")
    place, folder = wiki.place(old), f"{folder_of(old)}/"
    if not (wiki.project.preset.pages_are_folders and is_index(old)):
        return {old: new}
    if place.top or place.roster:
        raise WikibrainError(f"{old} is the root of a client's pages or of all clients, and stays where it is")
    below = [path for path, page in wiki.files.items() if path.startswith(folder) and not page.meta.redirect]
    return {old: new} | {path: inside(folder_of(new), path.removeprefix(folder)) for path in below if path != old}


def _relocate(changes: Changeset, moves: dict[str, str]) -> None:
    """Move each file's bytes, leave a redirect for each page, and fix the links to them and in them."""
    wiki = changes.wiki
    for old, new in moves.items():
        changes.put_data(new, changes.data(old))
        changes.put_data(old, None)
        # Where the address stays the same, or differs only in case, a redirect would overwrite the page.
        if old in wiki.pages and wiki.url(old).lower() != wiki.url(new).lower():
            changes.put(old, redirect_text(old, new, shown_names(wiki, old)[0]))
    changes.moves |= moves
    links.keep_links(changes, wiki, moves)


def redirect_text(old: str, new: str, title: str) -> str:
    path = relative_path(old, new)
    target = as_yaml(path if path.startswith(".") else f"./{path}")
    # With its title, a nav that names the old path reads as it did.
    return f"---\ntitle: {as_yaml(title)}\nredirect: {target}\n---\n\nMoved to {markdown_link(old, new, title)}.\n"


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
        _relocate(changes, moves := _into_archive(wiki, path))
    archived, mentions = moves[path], cache(partial(Mentions, changes.wiki))

    def mark(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
        if link.kind != "definition" and mentions(source).kind(link, None) != "citation":
            yield links.remove_index_entry(source, document, link) or links.mark_retired(document, link)

    links.rewrite_links_to(changes, set(moves.values()) & changes.wiki.pages.keys(), mark)
    list_new_orphans(changes)
    where = f" to {archived}" * (archived != path)
    changes.note(operation.name, f"{path}{where}: {operation.reason}", archived, path)
    return replace(operation, page=path, expected_hash=None)


def _into_archive(wiki: Wiki, path: str) -> dict[str, str]:
    top = wiki.layout.client_folder(wiki.place(path).client)
    wanted = inside(inside(top, wiki.settings.folders.archive), path.split("/", 2)[2] if top else path)
    # An index is named by its folder.
    stem = folder_of(wanted) if is_index(wanted) else without_suffix(wanted)
    numbered = (f"{stem}-{number}{wanted.removeprefix(stem)}" for number in itertools.count(2))
    choices = (_with_subtree(wiki, path, each) for each in itertools.chain([wanted], numbered))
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
        # A listing's line has the old page's summary, which must not pass for the new one's.
        is_spare = new in wiki.graph.outbound[source] or links.is_in_listing(document, link)
        if is_spare and (entry := links.remove_index_entry(source, document, link)):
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
