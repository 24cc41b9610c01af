"""The generated list of a folder's pages, in a marked block of its index. The rest is never changed."""

import re
from collections.abc import Iterable

from ...errors import WikibrainError
from ...pages.capitals import capitals
from ...pages.parse import Document
from ...pages.text import escape_markdown, one_line
from ...recall.listing import shown_names
from ...wiki.layout import folder_of, inside, is_index, name_of
from ...wiki.links.paths import markdown_link
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from .frontmatter import as_yaml

OPEN, CLOSE = "<!-- wikibrain:pages -->", "<!-- /wikibrain:pages -->"
_BLOCK = re.compile(rf"^{OPEN}\n(.*?)^{CLOSE}", re.S | re.M)


def find_listing(text: str) -> re.Match[str] | None:
    """The marked block, unless it is only shown in a code block."""
    blocks = list(_BLOCK.finditer(text)) if OPEN in text else []
    code = Document(text, has_frontmatter=False).structure.code_blocks if blocks else []
    return next((block for block in blocks if not any(start <= block.start() < end for start, end in code)), None)


def parent_folder(wiki: Wiki, path: str) -> str | None:
    """The folder whose index lists a page. None for the home page."""
    if wiki.is_generated(path):
        # A compiled wiki has one index, with a line for each page.
        return wiki.layout.client_folder(wiki.place(path).client)
    if not is_index(path):
        return folder_of(path)
    return folder_of(folder_of(path)) if "/" in path else None


def find_index(wiki: Wiki, folder: str) -> str | None:
    """`a.md` serves as the index of `a/`, since the two have one address on the site."""
    return wiki.index_of(folder) or (f"{folder}.md" if f"{folder}.md" in wiki.pages else None)


def list_page(changes: Changeset, path: str) -> None:
    list_pages(changes, [path])


def list_pages(changes: Changeset, paths: Iterable[str]) -> None:
    """Add each page to its folder's index, making that if there is none. An index is edited once for all its pages."""
    wiki, by_folder = changes.wiki, dict[str, list[str]]()
    for path in paths:
        if (folder := parent_folder(wiki, path)) is not None and not wiki.place(path).archived:
            by_folder.setdefault(folder, []).append(path)
    for folder, own in by_folder.items():
        _list_in(changes, folder, own)


def _list_in(changes: Changeset, folder: str, paths: list[str]) -> None:
    wiki = changes.wiki
    index = find_index(wiki, folder)
    # The list of clients is for people to keep, and an index needs no link to it to be found.
    if index and not changes.actor.sees(wiki, index):
        paths = [path for path in paths if not is_index(path)]
    if wiki.place(inside(folder, "x")).roster or not paths:
        return
    index = index or _create_index(changes, folder)
    wiki = changes.wiki
    if not wiki.files[index].readable:
        return
    text = changes.text(index)
    listed = {index, *(target.path for link, target in wiki.links(index) if not link.in_frontmatter)}
    if not (entries := [format_entry(wiki, index, path) for path in paths if path not in listed]):
        return
    if block := find_listing(text):
        lines = [*block[1].strip("\n").splitlines(), *entries]
        changes.put(index, f"{text[: block.start(1)]}\n" + "\n".join(lines) + f"\n\n{text[block.end(1) :]}")
    else:
        changes.put(index, f"{text}{listing_start(wiki, index, text)}" + "\n".join(entries) + f"\n\n{CLOSE}\n")


def listing_start(wiki: Wiki, index: str, text: str) -> str:
    """The text that opens a list at the end of an index.

    It gets a heading, or its pages could appear to belong to the last section, such as "Deprecated".
    """
    gap = "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    names = [each.text.lower() for at, each in enumerate(wiki.files[index].body.headings) if at or each.level > 1]
    if names and names[-1] not in ("pages", "contents", "children"):
        name = "More pages" if "pages" in names else "Pages"
        gap += f"## {capitals(name) if wiki.project.preset.agentic_format else name}\n\n"
    return f"{gap}{OPEN}\n\n"


def list_new_orphans(changes: Changeset) -> None:
    """Add to their indexes the pages that were reachable only through a removed page."""
    if lost := changes.wiki.orphans:
        known = set(changes.before.orphans)
        changes.to_list += [path for path in lost if path not in known]


def format_entry(wiki: Wiki, index: str, path: str) -> str:
    # Use the redacted names: copied as plain text, a link into a client's folder would leak.
    title, meta = shown_names(wiki, path)
    summary = escape_markdown(one_line(meta.summary, 200))
    return f"- {markdown_link(index, path, title)}" + (f": {summary}" if summary else "")


def _create_index(changes: Changeset, folder: str) -> str:
    wiki = changes.wiki
    index = inside(folder, wiki.project.preset.index_name)
    title = name_of(folder).replace("-", " ").replace("_", " ").capitalize() or "Home"
    frontmatter = f"---\ntitle: {as_yaml(title)}\nlast_updated: {wiki.today}\n---\n"
    if index in wiki.left_out:
        raise WikibrainError(f"{index} is left out of the wiki by {wiki.left_out[index]}, so it cannot list a page")
    if (sibling := wiki.files.get(f"{folder}.md")) and sibling.meta.redirect:
        # The index takes over the redirect's address, and lists what was moved into its folder.
        changes.put_data(sibling.path, None)
    changes.put(index, f"{frontmatter}\n# {escape_markdown(title)}\n")
    list_page(changes, index)
    return index
