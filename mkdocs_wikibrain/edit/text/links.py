"""Keeping links right when pages come, move or go."""

import re
from collections.abc import Callable, Iterable, Iterator

from ...pages.fields import LIST_ITEM
from ...pages.model import Link, Page
from ...pages.parse import Document
from ...pages.text import escape_markdown, splice
from ...recall.listing import shown_names
from ...wiki.layout import MARKDOWN_SUFFIXES, is_index, name_of
from ...wiki.links.citations import Mentions
from ...wiki.links.names import without_suffix
from ...wiki.links.paths import encode_url, href, relative_path
from ...wiki.links.repository import is_outside
from ...wiki.links.resolver import BY_NAME, Target
from ...wiki.links.rewrite import Edit, label_of
from ...wiki.wiki import Wiki
from ..changeset import Changeset
from ..reach import find_relinked
from .index_page import find_listing

# Given a page, its document, one of its links and where that leads: the edits to make.
Rewriter = Callable[[str, Document, Link, Target], Iterator[Edit]]


def repoint_link(wiki: Wiki, source: str, link: Link, to: str, keep_anchor: bool = True) -> Edit:
    """The edit that makes a link lead to `to`, in the style that it was written in."""
    written, mark, anchor = link.target.partition("#")
    if link.kind not in BY_NAME:
        address = f"/{encode_url(to)}" if written.startswith("/") else href(source, to)
        # The slash shows that a folder of the repository is meant.
        address += "/" * (written.endswith("/") and is_outside(to) and not to.endswith(MARKDOWN_SUFFIXES))
        address += "".join(written.partition("?")[1:])
    else:
        is_file_name = written.endswith(MARKDOWN_SUFFIXES) or is_outside(to)
        full = to if is_file_name else without_suffix(to)
        relative = relative_path(source, to) if is_file_name else without_suffix(relative_path(source, to))
        short = (
            [relative]
            if written.startswith(".") or is_file_name
            else []
            if "/" in written or is_index(to)
            else [name_of(full)]
        )
        leads_there = (name for name in (*short, full) if wiki.resolver.named(source, name) == Target(to))
        address = next(leads_there, f"/{full}")
    return link.target_start, link.target_end, address + (mark + anchor if keep_anchor else "")


def keep_heading_label(document: Document, link: Link) -> Iterator[Edit]:
    """A bare wikilink in a heading gets its old name as its label, so that the heading keeps its anchor."""
    if link.kind == "wiki" and not link.label and any(heading.line == link.line for heading in document.headings):
        yield link.target_end, link.end - 2, f"|{link.target}"


def anchor_on(wiki: Wiki, link: Link, anchor: str, old: str, new: Page) -> str:
    """The anchor for a link that goes to another page than it did. Empty if that page has no such part."""
    anchors, by_name = wiki.anchors, link.kind in BY_NAME
    if not anchor or anchors.is_positional(wiki.files[old], anchor) or anchors.is_positional(new, anchor):
        return ""
    return anchor if anchors.find(new, anchor, by_name) else anchors.respelled(new, anchor) or ""


def follow_redirect(wiki: Wiki, source: str, link: Link, to: str, anchor: str, was: str) -> Edit:
    """Like `repoint_link`, but with `anchor` in place of `was`."""
    start, end, address = repoint_link(wiki, source, link, to, keep_anchor=anchor == was)
    return start, end, address + (f"#{encode_url(anchor)}" if anchor not in ("", was) else "")


def find_uses(links: Iterable[Link], link: Link) -> list[Link]:
    """A definition with the references to it; any other link alone."""
    if link.kind not in ("definition", "reference"):
        return [link]
    return [each for each in links if each.target_start == link.target_start]


def may_follow(wiki: Wiki, mentions: Mentions, links: list[Link], anchor: str, old: str, new: str) -> bool:
    """Whether links that share a target keep their meaning when pointed at the page that replaces it."""
    # Without its anchor, an embed would paste in a whole page in place of a part.
    loses_part = links[0].kind == "embed" and anchor and not anchor_on(wiki, links[0], anchor, old, wiki.files[new])
    return not loses_part and all(mentions.kind(each, new) == "pointer" for each in links)


def keep_links(changes: Changeset, before: Wiki, moves: dict[str, str]) -> None:
    """Make every link lead where it did before: to a moved page, from one, or past a new page of the same name."""
    after = changes.wiki
    origins = {new: old for old, new in moves.items()}

    def wanted(path: str, link: Link, now: Target) -> str | None:
        was = before.resolver.resolve(origins.get(path, path), link)
        if was.path is None:
            # When its page moves, a broken link keeps its intended target, so that it is no harder to fix.
            return (
                was.candidates[0] if path in origins and was.problem == "missing" and link.kind not in BY_NAME else None
            )
        meant = moves.get(was.path, was.path)
        is_misdirected = now.path != meant or now.via in moves
        return meant if is_misdirected and not was.problem and changes.files.get(meant, b"") is not None else None

    edited = {}
    for path in find_relinked(before, after, changes.files):
        is_old = path in origins or (path in before.files and path not in moves)
        if is_old and not after.place(path).record and any(wanted(path, *pair) for pair in after.links(path)):
            document = Document(changes.text(path))
            links = [(link, after.resolver.resolve(path, link)) for link in document.links if link.kind != "reference"]
            misdirected = [(link, to) for link, now in links if (to := wanted(path, link, now))]
            edits = [repoint_link(after, path, link, to) for link, to in misdirected]
            edits += [edit for link, _ in misdirected for edit in keep_heading_label(document, link)]
            edited[path] = splice(document.text, edits)
    for path, text in edited.items():
        changes.put(path, text)


def rewrite_links_to(changes: Changeset, pages: set[str], rewriter: Rewriter, everywhere: bool = False) -> None:
    """Rewrite links to these pages: in live pages but not transcripts, which are history; or else `everywhere`."""
    wiki, edited = changes.wiki, {}
    for path in wiki.pages if everywhere else (path for path in wiki.live if not wiki.place(path).transcript):
        if path not in pages and any(target.path in pages for _, target in wiki.links(path)):
            document = Document(changes.text(path))
            links = [(link, wiki.resolver.resolve(path, link)) for link in document.links]
            edits = [
                edit
                for link, target in links
                if target.path in pages
                for edit in rewriter(path, document, link, target)
            ]
            edited[path] = splice(document.text, dict.fromkeys(edits))
    for path, text in edited.items():
        changes.put(path, text)


def remove_index_entry(source: str, document: Document, link: Link) -> Edit | None:
    """The removal of an index's line, if that line is there only to list this link."""
    start, end = document.lines.starts[link.line - 1], min(document.lines.starts[link.line], len(document.text))
    marker = LIST_ITEM.match(document.text, start)
    is_alone = sum(each.line == link.line for each in document.links) == 1
    leads = marker and not document.text[marker.end() : link.start].strip("*_ ") and not link.in_frontmatter
    has_more_below = re.match(r"[ \t]+\S", document.text[end : end + 20]) and marker and not marker[0][0].isspace()
    # A numbered step, or a sentence that only starts with the link, says more than that the page exists.
    is_bullet = marker and not marker[0].strip()[0].isdigit()
    is_entry = is_bullet and re.match(r"[*_ ]*(?:$|[:(–—-])", document.text[link.end : end])
    is_list = (is_index(source) and is_entry) or is_in_listing(document, link)
    return (start, end, "") if is_list and leads and is_alone and not has_more_below else None


def is_in_listing(document: Document, link: Link) -> bool:
    return bool((block := find_listing(document.text)) and block.start() < link.start < block.end())


def mark_retired(document: Document, link: Link) -> Edit:
    if link.in_frontmatter or link.kind in ("html", "embed"):
        at = document.lines.starts[link.line] - 1
        comment = (
            "  # wikibrain-disable-line retired-link"
            if link.in_frontmatter
            else " <!-- wikibrain-disable-line retired-link -->"
        )
        return at, at, comment
    if any(heading.line == link.line for heading in document.headings):
        # More words would change the heading's anchor.
        return link.end, link.end, "<!-- wikibrain-disable-line retired-link -->"
    return link.end, link.end, " (retired)"


def remove_link(document: Document, link: Link) -> Edit:
    """The link's words without the link. In frontmatter, where a value must be a link, the value goes."""
    if not link.in_frontmatter:
        return link.start, link.end, "" if link.kind == "definition" else label_of(link)
    text = document.text
    quoted = text[link.start - 1] in "\"'" and text[link.end] == text[link.start - 1]
    start, end = link.start - quoted, link.end + quoted
    if document.frontmatter.format == "toml" and text[:start].rstrip(" \t").endswith("="):
        return link.start, link.end, ""  # a TOML key must keep a value
    comma = re.compile(r"[ \t]*,[ \t]*").match(text, end)
    return start, comma.end() if comma else end, ""


def relabel_link(wiki: Wiki, link: Link, old: str, new: str) -> Iterator[Edit]:
    """A label that is the old page's title would misname the new one."""
    if not link.label or link.label not in (wiki.title(old), escape_markdown(wiki.title(old))):
        return
    title = shown_names(wiki, new)[0]
    if link.kind in ("markdown", "reference"):
        yield link.start + 1, link.start + 1 + len(link.label), escape_markdown(title)
    elif link.kind == "wiki" and not link.in_frontmatter:
        # A table needs the bar escaped, and that does no harm elsewhere. A wikilink ends at any bracket.
        bar = "|" if link.target_end + len(f"|{link.label}]]") == link.end else r"\|"
        yield link.target_end, link.end - 2, bar + escape_markdown(re.sub(r"[][]", "", title))
