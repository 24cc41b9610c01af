"""Bytes to `Page`: the one place where a page is parsed."""

import hashlib
import re
from array import array
from functools import cached_property

import msgspec
from msgspec.structs import replace

from . import fields
from .brand import read_brand
from .claims import is_checkable, prose_size, read_claims
from .frontmatter import Frontmatter, read_frontmatter
from .header import Header, read_header
from .headings import is_partly_generated, read_block_ids, read_code_ids, read_headings, read_html_ids, read_tabs
from .links import read_includes, read_links
from .meta_links import read_meta_links
from .metadata import read_metadata
from .model import Body, Fault, Heading, Link, Meta, Page
from .opt_outs import read_opt_outs
from .secrets import find_secrets
from .sketch import sketch_of
from .structure import read_structure
from .text import MAX_PAGE_BYTES, LineIndex, UnreadableError, decode, mark_of

_encode = msgspec.msgpack.Encoder().encode
# The first word decides: a page that is "current, partly superseded by [[x]]" is still in use.
_NAMES_REPLACEMENT = re.compile(
    r"[\W_]*+(?:superseded|replaced|(?:deprecated|archived|retired|obsolete).*(?:superseded|replaced) by)", re.I
)


class Document:
    """A page's text with the position of everything in it, for whoever cuts it up or rewrites it."""

    def __init__(self, text: str, has_frontmatter: bool = True) -> None:
        self.text = text
        self.lines = LineIndex(text)
        self.frontmatter = read_frontmatter(text) if has_frontmatter else Frontmatter()
        self.structure = read_structure(text, self.frontmatter.body_start)

    @property
    def body(self) -> str:
        return self.text[self.frontmatter.body_start :]

    @cached_property
    def headings(self) -> tuple[Heading, ...]:
        return read_headings(self.text, self.structure, self.lines)

    @cached_property
    def header(self) -> Header:
        return read_header(self.text, self.structure, self.lines, self.frontmatter.body_start)

    @cached_property
    def links(self) -> list[Link]:
        links = read_links(self.text, self.structure.prose, self.lines)
        status = self.header.values.get("status")
        if status and _NAMES_REPLACEMENT.match(str(status.data)):
            links = [
                replace(link, rel="superseded-by") if status.start <= link.start < status.end else link
                for link in links
            ]
        # In a section, "Replaced by:" speaks of that section's subject, and must not retire the whole page.
        top = self.header.end
        links = [replace(link, rel="") if link.rel == "superseded-by" and link.start > top else link for link in links]
        return read_meta_links(self.text, self.frontmatter, self.lines) + links


def parse_page(path: str, data: bytes) -> Page:
    sha256 = hashlib.sha256(data).hexdigest()
    try:
        if len(data) > MAX_PAGE_BYTES:
            raise UnreadableError("the page is past the limit of 2 MB; split it")
        meta, body = _read(document := Document(decode(data).removesuffix("\n") + "\n"))
    except UnreadableError as error:
        return unreadable_page(path, str(error), error.line, sha256)
    relations = tuple(link for link in document.links if link.rel and link.rel != "source")
    return Page(path, sha256, len(data), meta, relations, True, _encode(body))


def unreadable_page(path: str, cause: str, line: int = 1, sha256: str = "", rule: str = "unreadable-page") -> Page:
    body = Body(faults=(Fault(rule, line, cause),))
    return Page(path, sha256, 0, Meta(), (), False, _encode(body))


def _read(document: Document) -> tuple[Meta, Body]:
    text, lines, frontmatter, structure = document.text, document.lines, document.frontmatter, document.structure
    links, headings = document.links, document.headings
    meta, meta_lines, faults = read_metadata(frontmatter.values, document.header.values, lines)
    if not meta.get("title") and headings and headings[0].level == 1:
        meta["title"], meta_lines["title"] = headings[0].text, headings[0].line
    if any(link.rel == "superseded-by" for link in links):
        meta["status"] = "superseded"
    meta["redirect"] = any(link.rel == "redirect" for link in links)

    faults += filter(None, [frontmatter.fault])
    faults += fields.heading_faults(headings)
    faults += fields.paragraph_faults(structure, lines, document.header.lines)
    faults += fields.pitfall_faults(structure, lines)
    for secret in find_secrets(text):
        message = f"this looks like a secret ({secret.kind}); remove it, and revoke it if it was ever real"
        mark = mark_of(text[secret.start : secret.end])
        faults.append(Fault("secret", lines.line_at(secret.start), message, mark=mark))

    below_title = text[headings[0].end if headings and headings[0].level == 1 else frontmatter.body_start :]
    return Meta(**meta), Body(
        packed_links=_encode(links),
        packed_headings=_encode(headings),
        html_ids=read_html_ids(structure.prose) + read_code_ids(text, structure),
        block_ids=tuple(mark[1] for mark in read_block_ids(structure.prose)),
        faults=tuple(faults),
        opt_outs=tuple(read_opt_outs(text, frontmatter, structure, lines)),
        meta_lines=meta_lines,
        brand=read_brand(frontmatter.values),
        includes=read_includes(text, lines),
        tabs=read_tabs(text, structure.prose, lines),
        is_partly_generated=is_partly_generated(structure.prose, headings),
        sketch=sketch_of(below_title),
        claims=read_claims(text, structure, headings, lines),
        is_checkable=is_checkable(below_title),
        prose_size=prose_size(structure, links),
        not_prose=_merged(
            [(0, frontmatter.body_start), *structure.opaque, *((link.start, link.end) for link in links)]
        ),
    )


def _merged(spans: list[tuple[int, int]]) -> bytes:
    edges = array("I")
    for start, end in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges.extend((start, end))
    return edges.tobytes()
