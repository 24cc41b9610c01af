"""Writing links: the text that makes a link lead to a given file, and a page's text as others may read it."""

import posixpath
import re
from urllib.parse import quote

from ...pages.model import Link
from ...pages.text import escape_markdown, splice
from ..layout import MARKDOWN_SUFFIXES, SITE_FILES
from ..wiki import Wiki
from .paths import encode_url, href, relative_path
from .repository import is_outside
from .resolver import BY_NAME, Target

Edit = tuple[int, int, str]

WITHHELD = "(withheld)"
_IMAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp)$", re.I)
_SIZE = re.compile(r"(?:^|\\?\|) *(\d{1,4}(?:x\d{1,4})?)$")


def label_of(link: Link) -> str:
    """The Markdown that a link shows."""
    if link.kind not in BY_NAME:
        return link.label
    # Code in a heading's name stays code.
    pieces = re.split(r"(`[^`]+`)", re.sub(r"(`[^`]+`)|#", lambda each: each[1] or " > ", link.target).strip(" >"))
    if link.label or len(pieces) == 1:
        return link.label or escape_markdown(pieces[0])
    return "".join(each if index % 2 else _escape_words(each) for index, each in enumerate(pieces))


def _escape_words(text: str) -> str:
    return re.sub(r"\S+", lambda word: escape_markdown(word[0]), text)


def to_relative_link(wiki: Wiki, source: str, link: Link, target: Target, sizes_images: bool = False) -> Edit | None:
    """The edit, if one is needed, that makes a sound link a plain relative link to its file.

    With `sizes_images`, an embedded image keeps its size, as `![alt|300](chart.png)`.
    """
    if target.path is None or link.in_frontmatter or link.kind == "reference":
        return None
    if target.path in SITE_FILES and target.path not in wiki.attachments and link.kind not in BY_NAME:
        return None
    written = link.target.partition("#")[0].partition("?")[0]
    if link.kind not in BY_NAME and _is_plain(written, relative_path(source, target.path)):
        return None
    anchor, page = target.anchor, wiki.files.get(target.path)
    if anchor and page:
        anchor = wiki.anchors.find(page, anchor, link.kind in BY_NAME) or anchor
    address = href(source, target.path, anchor)
    if link.kind in BY_NAME:
        if link.kind == "embed" and _IMAGE.search(target.path):
            # Obsidian's `![[chart.png|300]]` gives a width, not a label.
            size = _SIZE.search(link.label)
            alt = link.label[: size.start()] if size else link.label
            alt += f"|{size[1]}" if size and sizes_images else ""
            return link.start, link.end, f"![{alt}]({address})"
        return link.start, link.end, f"[{label_of(link)}]({address})"
    query = "" if target.path.endswith(MARKDOWN_SUFFIXES) else link.target[len(written) :]
    return link.target_start, link.target_end, href(source, target.path) + query if query else address


def to_repository_link(wiki: Wiki, link: Link, target: Target) -> Edit | None:
    """The edit that points a link to a file outside the docs folder at `repo_url`, if there is one."""
    if not (target.path and is_outside(target.path)) or link.in_frontmatter:
        return None
    is_image = link.kind == "image" or (link.kind in ("embed", "html", "definition") and _IMAGE.search(target.path))
    if not (address := wiki.resolver.repository.web_address(target.path, target.anchor, raw=bool(is_image))):
        return None
    if link.kind in BY_NAME:
        return link.start, link.end, f"{'!' * bool(is_image)}[{label_of(link)}]({address})"
    # A reference shares its target with its definition, where it is changed.
    return (link.end, link.end, "") if link.kind == "reference" else (link.target_start, link.target_end, address)


def _is_plain(written: str, plain: str) -> bool:
    return written in ("", plain) or posixpath.normpath(written) in (plain, quote(plain), encode_url(plain))


def withhold(link: Link) -> Edit:
    """The label is removed too, since it is usually the target's title."""
    return link.start, link.end, "" if link.kind == "definition" else WITHHELD


def conceal_leaks(wiki: Wiki, path: str, text: str) -> str:
    """A page's text less its links and includes into a client's folder that its readers may not see."""
    leaking_lines = wiki.leaking_includes(path)
    if not leaking_lines and not wiki.has_leaking_link(path):
        return text
    from ...pages.parse import Document

    document = Document(text)
    starts = document.lines.starts
    edits = [withhold(link) for link in document.links if wiki.link_problem(path, link) == "leak"]
    edits += [(starts[line - 1], starts[line] - 1, "") for line in leaking_lines if line < len(starts)]
    return splice(text, edits)
