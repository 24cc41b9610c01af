"""Moving and retiring pages: move, deprecate, delete, supersede and purge."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..errors import ConflictError, WikibrainError
from ..pages.model import Link
from ..pages.parse import Document
from ..pages.text import one_line
from ..state.journal import Journal
from ..wiki.layout import folder_of, inside, is_index, name_of, stem_of
from ..wiki.names import without_suffix
from ..wiki.paths import markdown_link, relative_path
from ..wiki.resolver import Target
from ..wiki.rewrite import Edit
from ..wiki.scope import may_link
from ..wiki.structure import orphans
from . import relink
from .changeset import Changeset
from .listing import listing_in, parent_folder
from .metadata import add_to_list, as_yaml, set_key
from .naming import new_path
from .operations import Deprecate, Move, Purge, Supersede
from .versions import earlier_paths


def move(changes: Changeset, operation: Move) -> Move:
    old, wiki = changes.find(operation.page, operation.expected_hash), changes.wiki
    to = operation.to
    if to.endswith("/") or (wiki.index_of(to) and not wiki.project.preset.pages_are_folders):
        to = inside(to.rstrip("/"), name_of(old))
    if (new := new_path(wiki, changes.actor, to, replaces=old)) == old:
        raise ConflictError(f"{old} is there already")
    client = wiki.place(new).client
    if client and client != wiki.place(old).client:
        raise WikibrainError(
            f"a redirect at {old} would tell its readers of a client; add the page there, and delete this one"
        )
    if parent_folder(wiki, new) != parent_folder(wiki, old):
        relink.rewrite_links_to(changes, {old}, _leave_marked_block)
    relocate(changes, old, new)
    changes.to_list.append(new)
    changes.note("move", f"{old} to {new}", new, old)
    return Move(old, new)


def _leave_marked_block(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
    if (block := listing_in(document.text)) and block.start() < link.start < block.end():
        yield from filter(None, [relink.index_entry(source, document, link)])


def relocate(changes: Changeset, old: str, new: str) -> None:
    """Move a page's bytes, leave a redirect, and mend the links to it and in it."""
    if is_index(old) and "/" not in old:
        raise WikibrainError(f"{old} is the home page, and stays where it is")
    wiki = changes.wiki
    changes.put_data(new, changes.data(old))
    changes.put_data(old, None)
    # Where the address stays the same, or differs only in case, a redirect would overwrite the page.
    if wiki.url(old).lower() != wiki.url(new).lower():
        changes.put(old, redirect_text(old, new, wiki.title(old)))
    changes.moves[old] = new
    relink.keep_links(changes, wiki, {old: new})


def redirect_text(old: str, new: str, title: str) -> str:
    path = relative_path(old, new)
    target = as_yaml(path if path.startswith(".") else f"./{path}")
    return f"---\nredirect: {target}\n---\n\nMoved to {markdown_link(old, new, title)}.\n"


def deprecate(changes: Changeset, operation: Deprecate) -> Deprecate:
    path, wiki = changes.find(operation.page, operation.expected_hash), changes.wiki
    place = wiki.place(path)
    if place.archived:
        raise ConflictError(f"{path} is in the archive already")
    text = changes.text(path)
    text = text if wiki.status(path) == "superseded" else set_key(text, "status", "deprecated")
    changes.put(path, _with_reason(changes, text, operation.reason))
    archived = path
    # A client's index stays where it is: there its status retires the whole folder.
    if not (place.client and place.top and is_index(path)):
        relocate(changes, path, archived := _archive_path(changes, path))

    def mark(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
        if not link.historical and link.rel not in ("supersedes", "source") and link.kind != "definition":
            yield relink.index_entry(source, document, link) or relink.marked_retired(document, link)

    relink.rewrite_links_to(changes, {archived}, mark)
    _list_new_orphans(changes)
    where = f" to {archived}" * (archived != path)
    changes.note(operation.name, f"{path}{where}: {operation.reason}", archived, path)
    return replace(operation, page=path, expected_hash=None)


def _archive_path(changes: Changeset, path: str) -> str:
    wiki = changes.wiki
    top = wiki.layout.client_folder(wiki.place(path).client)
    rest = path.split("/", 2)[2] if top else path
    wanted = inside(inside(top, wiki.settings.folders.archive), rest)
    numbered = (inside(folder_of(wanted), f"{stem_of(wanted)}-{number}.md") for number in range(2, len(wiki.files) + 3))
    return next(each for each in (wanted, *numbered) if each not in wiki.files)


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

    def repoint(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
        if source == new or link.historical or link.rel in ("supersedes", "source"):
            return
        if new in wiki.outbound[source] and (entry := relink.index_entry(source, document, link)):
            yield entry
        elif link.rel == "contradicts":
            yield relink.marked_retired(document, link)
        else:
            yield from relink.relabelled(wiki, link, old, new)
            keeps_anchor = bool(
                target.anchor and wiki.anchors.find(wiki.files[new], target.anchor, link.kind == "wiki")
            )
            yield relink.repointed(wiki, source, link, new, keeps_anchor)

    relink.rewrite_links_to(changes, {old}, repoint)
    text = set_key(set_key(changes.text(old), "status", "superseded"), "superseded_by", f"[[{without_suffix(new)}]]")
    changes.put(old, _with_reason(changes, text, operation.reason))
    # A shared page never links to a client's.
    if may_link(wiki.place(new), wiki.place(old)):
        changes.put(new, add_to_list(changes.text(new), "supersedes", [f"[[{without_suffix(old)}]]"]))
    _list_new_orphans(changes)
    changes.note("supersede", f"{old} by {new}: {operation.reason}", old, new)
    return Supersede(old, new, operation.reason)


def purge(changes: Changeset, operation: Purge) -> Purge:
    path, wiki = changes.find(operation.page, operation.expected_hash, for_editing=False), changes.wiki

    def unlink(source: str, document: Document, link: Link, target: Target) -> Iterator[Edit]:
        yield relink.index_entry(source, document, link) or relink.unlinked(document, link)

    relink.rewrite_links_to(changes, {path}, unlink, everywhere=True)
    redirects = [
        each
        for each, page in wiki.files.items()
        if page.meta.redirect and wiki.resolver.named(each, f"/{each}").path == path
    ]
    for each in (path, *redirects):
        changes.put_data(each, None)
    # An index's prior versions hold the page's title and summary.
    names = [*earlier_paths(Journal(wiki.project), path), *redirects]
    indexes = [wiki.index_of(folder) for name in names if (folder := parent_folder(wiki, name)) is not None]
    changes.purges += dict.fromkeys([*names, *filter(None, indexes)])
    _list_new_orphans(changes)
    changes.note("purge", path, path)
    return Purge(path)


def _list_new_orphans(changes: Changeset) -> None:
    """Pages that could be reached only through the one that is gone."""
    if lost := orphans(changes.wiki):
        known = set(orphans(changes.before))
        changes.to_list += [path for path in lost if path not in known]
