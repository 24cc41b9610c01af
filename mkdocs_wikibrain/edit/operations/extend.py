"""The operations that learning and upkeep propose. Each still applies if other proposals are accepted first."""

import re

from msgspec.structs import replace

from ...errors import ConflictError, ForbiddenError
from ...pages.parse import Document
from ...pages.text import MAX_PAGE_BYTES, splice
from ...wiki.layout import inside
from ...wiki.links.names import without_suffix
from ...wiki.links.paths import href
from ...wiki.metrics.confidence import base_confidence
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..text import links as relink
from ..text.body import edit_body
from ..text.frontmatter import add_to_list, stamp
from .add import compose_page
from .model import Crosslink, Extend, Keep, Unlist
from .placement import check_in_scope, check_new_path, check_no_symlink
from .update import add_sources, parse_content


def extend(changes: Changeset, operation: Extend) -> Extend:
    wiki, requested = changes.actor.view(changes.wiki), operation.path or ""
    if "episode" in operation.tags:
        # Episodes are reviewed together, so one that has been overtaken must not hold up the others.
        if requested in wiki.files and wiki.is_retired(requested):
            return operation
        content, addition = (_unlink_missing(wiki, requested, each) for each in (operation.content, operation.addition))
        operation = replace(operation, content=content, addition=addition)
    if requested not in wiki.files:
        path = check_new_path(changes.wiki, changes.actor, requested)
        changes.put(path, compose_page(changes, path, operation.title, parse_content(operation.content), operation))
        changes.to_list.append(path)
        changes.note("add", path, path)
        return replace(operation, path=path)
    path = changes.find(requested)
    if wiki.is_retired(path):
        raise ConflictError(f"{path} is {wiki.status(path)}, so what is added to it would never be read")
    old = text = changes.text(path)
    # By whole lines: a short addition may happen to be the start of a line that says something else.
    if not _split_lines(operation.addition) <= _split_lines(old):
        text = edit_body(
            wiki, path, old, parse_content(operation.addition), operation.section, append=True, is_typed=False
        )
        if operation.keep:
            text = splice(text, [(*item.span(), "") for item in list(_ITEM.finditer(text))[: -operation.keep]])
    # Skip a page with no confidence: a single source would give it a low one.
    if base_confidence(wiki.files[path].meta) is not None:
        text = add_sources(wiki, path, text, operation.sources)
    changes.put(path, text if text == old else stamp(text, day=wiki.today))
    if path not in changes.targets:
        changes.note("update", f"{path}, appended", path)
    return replace(operation, path=path)


def _unlink_missing(wiki: Wiki, path: str, text: str) -> str:
    document = Document(text)
    missing = (link for link in document.links if wiki.resolver.resolve(path, link).path not in wiki.files)
    return splice(document.text, [relink.remove_link(document, link) for link in missing])


def _split_lines(text: str) -> set[str]:
    return {" ".join(line.split()) for line in text.split("\n")} - {""}


# Only lines that `synthesize` wrote, and whose lesson is on the page that they link to.
_ITEM = re.compile(r"(?m)^- \d{4}-\d\d-\d\d: .*\]\(.*\n")


def raw_folder(wiki: Wiki, client: str | None) -> str:
    """A client's sources are in its own folder. The others may be beside the docs folder."""
    project, name = wiki.project, wiki.settings.folders.raw
    is_beside = not client and project.docs_dir.parent == project.root and (project.root / name).is_dir()
    return f"../{name}" if is_beside else inside(wiki.layout.client_folder(client), name)


def keep(changes: Changeset, operation: Keep) -> Keep:
    wiki, path, data = changes.wiki, operation.path, operation.text.encode()
    folder = raw_folder(wiki, changes.actor.client)
    if not re.fullmatch(rf"{re.escape(folder)}/\w+/[^/\\.][^/\\]*\.(md|txt)", path):
        raise ForbiddenError(f"a source can be kept only in a folder of {folder}/")
    check_in_scope(wiki, changes.actor, path)
    check_no_symlink(wiki, path)
    if (wiki.project.docs_dir / path).exists():
        raise ConflictError(f"{path} already exists, and a raw source never changes")
    if path.endswith(".md") and not path.startswith("../") and len(data) <= MAX_PAGE_BYTES:
        changes.put_data(path, data)
    else:
        changes.attach(path, data)
    return operation


def crosslink(changes: Changeset, operation: Crosslink) -> Crosslink:
    """Add a `related` link. The page's date stays, since a link does not make its content any fresher."""
    path, to = changes.find(operation.page), changes.find(operation.to, for_editing=False)
    if to not in changes.wiki.graph.outbound[path]:
        # A bare name would mean the page's own sibling, if it has one of that name.
        target = f"[[{without_suffix(to)}]]" if "/" in to else href(path, to)
        changes.put(path, add_to_list(changes.text(path), "related", [target]))
    changes.note("crosslink", f"{path} to {to}", path)
    return Crosslink(path, to)


def unlist(changes: Changeset, operation: Unlist) -> Unlist:
    path, child = changes.find(operation.page), changes.find(operation.child, for_editing=False)
    document, resolve = Document(changes.text(path)), changes.wiki.resolver.resolve
    links = [link for link in document.links if resolve(path, link).path == child]
    if not (edits := [edit for link in links if (edit := relink.remove_index_entry(path, document, link))]):
        raise ConflictError(f"{path} has no line that only lists {child}")
    changes.put(path, splice(document.text, edits))
    changes.note("unlist", f"{child} from {path}", path)
    return Unlist(path, child)
