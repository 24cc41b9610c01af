"""Moving a page: its files, the redirect that it leaves, and the links to it."""

from collections.abc import Iterator

from ...errors import ConflictError, WikibrainError
from ...pages.model import Link
from ...pages.parse import Document
from ...recall.listing import shown_names
from ...wiki.layout import folder_of, inside, is_index, name_of
from ...wiki.links.paths import markdown_link, relative_path
from ...wiki.links.resolver import Target
from ...wiki.links.rewrite import Edit
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..text import links
from ..text.frontmatter import as_yaml
from ..text.index_page import parent_folder
from .model import Move
from .placement import check_new_path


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
    moves = subtree_moves(wiki, old, new)
    for source, target in list(moves.items())[1:]:
        if not is_index(new) or new.startswith(f"{folder_of(old)}/"):
            raise WikibrainError(f"{old} takes its folder along, so it can move only to a folder outside its own")
        if source in wiki.pages:
            check_new_path(wiki, changes.actor, target, replaces=source)
        elif target in wiki.files:
            raise ConflictError(f"{target} already exists; choose another path")
    if parent_folder(wiki, new) != parent_folder(wiki, old):
        links.rewrite_links_to(changes, {old}, _remove_from_listing)
    relocate(changes, moves)
    changes.to_list.append(new)
    changes.note("move", f"{old} to {new}", new, old)
    return Move(old, new)


def _remove_from_listing(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
    if links.is_in_listing(document, link):
        yield from filter(None, [links.remove_index_entry(source, document, link)])


def subtree_moves(wiki: Wiki, old: str, new: str) -> dict[str, str]:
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


def relocate(changes: Changeset, moves: dict[str, str]) -> None:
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
