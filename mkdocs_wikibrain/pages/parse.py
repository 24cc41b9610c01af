"""Bytes to `Page`: the one place where a page is parsed."""

import hashlib
import re
from array import array
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from . import fields
from .claims import is_checkable, prose_size, read_claims
from .file_rules import read_file_rules
from .headings import is_partly_generated, read_block_ids, read_code_ids, read_headings, read_html_ids, read_tabs
from .links import read_includes, read_links
from .meta.brand import read_brand
from .meta.decision import Decision, read_decision
from .meta.frontmatter import Frontmatter, read_frontmatter
from .meta.header import Header, read_header
from .meta.links import read_meta_links
from .meta.metadata import STATUS_KEYS, normalize_key, read_metadata
from .meta.opt_outs import read_opt_outs
from .meta.status import names_replaced, names_replacement
from .meta.summary import current_summary, stored
from .model import Body, Fault, Heading, Link, Meta, Page
from .references import read_references
from .safety.conflicts import Conflict, find_conflicts
from .safety.hidden import hidden_markup, merge_spans, obsidian_comments, visible_line, visible_text
from .safety.invisible import Invisible, find_invisible
from .safety.secrets import find_secrets
from .sketch import sketch_of
from .statements import fingerprint_statements
from .structure import read_structure
from .text import (
    MAX_PAGE_BYTES,
    LineIndex,
    UnreadableError,
    blank,
    decode,
    one_line,
    short_hash,
    splice,
    without_invisible,
)
from .triggers import read_triggers
from .undefined_references import find_undefined_references

_encode = msgspec.msgpack.Encoder().encode
_EMPTY_ANCHOR = re.compile(r'<a (?:name|id)="[\w.-]*"></a>')
_PLAIN_TOP = re.compile(r"(?:(?:[A-Za-z]|!?\[)[^\n$\\]*+\n| *+\n)*+# [^\n$\\]*+\n")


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
        # The site drops Obsidian's comments before it makes anchors.
        return read_headings(
            _blank_spans(self.text, obsidian_comments(self.text, self.structure)), self.structure, self.lines
        )

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return find_conflicts(self.text, self.structure.code_blocks)

    @cached_property
    def invisible(self) -> list[Invisible]:
        return find_invisible(self.text, self.structure.prose)

    @cached_property
    def undisputed(self) -> Frontmatter:
        """The frontmatter without the values that are in a merge conflict."""
        written = self.frontmatter
        if not self.conflicts or self.conflicts[0].start >= written.body_start:
            return written
        agreed = read_frontmatter(_blank_spans(self.text, [each[:2] for each in self.conflicts]))
        # Keep the status, so that a conflict cannot turn a draft or a retired page into a live one.
        status = {key: value for key, value in written.values.items() if normalize_key(key) in STATUS_KEYS}
        return replace(agreed, values=status | agreed.values)

    @cached_property
    def header(self) -> Header:
        return read_header(self.text, self.structure, self.lines, self.frontmatter.body_start)

    @cached_property
    def decision(self) -> Decision:
        return read_decision(self.text, self.structure, self.headings)

    @cached_property
    def links(self) -> list[Link]:
        links = read_links(self.text, self.structure.prose, self.lines)
        # In a section, "Replaced by:" speaks of that section's subject, and must not retire the whole page.
        top = self.header.end
        links = [replace(link, rel="") if link.rel == "superseded-by" and link.start > top else link for link in links]
        for status in filter(None, (self.header.values.get("status"), *self.decision.statements)):
            said = str(status.data)
            if rel := "superseded-by" if names_replacement(said) else "supersedes" if names_replaced(said) else "":
                links = [replace(link, rel=rel) if status.start <= link.start < status.end else link for link in links]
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
    in_body = document.header.values | document.decision.values
    meta, meta_lines, faults = read_metadata(document.undisputed.values, in_body, lines, document.decision.is_record)
    if not meta.get("title") and headings and headings[0].level == 1:
        meta["title"], meta_lines["title"] = headings[0].text, headings[0].line
    _keep_visible_names(document, meta, meta_lines)
    if (summary := current_summary(document)) not in (None, held := stored(document)):
        meta["summary"], meta["outdated_summary"] = summary, held
    if meta.get("reported_wrong"):
        meta["reported_wrong"] = one_line(visible_line(meta["reported_wrong"]), 400)
    if any(link.rel == "superseded-by" for link in links):
        meta["status"] = "superseded"
    meta["redirect"] = any(link.rel == "redirect" for link in links)
    meta["triggers"], trigger_faults = read_triggers(text, document.undisputed.values, structure, lines)
    meta["file_rules"] = read_file_rules(text, structure, lines)

    faults += trigger_faults
    faults += filter(None, [document.undisputed.fault])
    faults += (unseen := list(_find_unseen_faults(document)))
    # Git's `=======` makes a heading of the line above it, which no fix must respell.
    disputed = [range(lines.line_at(each.start), lines.line_at(each.end - 1) + 1) for each in document.conflicts]
    faults += (
        each for each in fields.heading_faults(headings, text) if not any(each.line in span for span in disputed)
    )
    faults += fields.paragraph_faults(structure, lines, document.header.lines)
    faults += fields.pitfall_faults(structure, lines)
    faults += find_undefined_references(text, structure.prose, lines)
    for secret in find_secrets(text):
        message = f"this looks like a secret ({secret.kind}); remove it, and revoke it if it was ever real"
        mark = short_hash(text[secret.start : secret.end])
        faults.append(Fault("secret", lines.line_at(secret.start), message, mark=mark))

    below_title = text[headings[0].end if headings and headings[0].level == 1 else frontmatter.body_start :]
    return Meta(**meta), Body(
        packed_links=_encode(links),
        packed_headings=_encode(headings),
        packed_references=_encode(read_references(text, document.undisputed.values, structure, lines)),
        html_ids=read_html_ids(structure.prose) + read_code_ids(text, structure),
        block_ids=tuple(mark[1] for mark in read_block_ids(structure.prose)),
        faults=tuple(faults),
        opt_outs=tuple(read_opt_outs(text, frontmatter, structure, lines)),
        meta_lines=meta_lines,
        brand=read_brand(document.undisputed.values),
        includes=read_includes(text, lines),
        tabs=read_tabs(text, structure.prose, lines),
        is_partly_generated=is_partly_generated(structure.prose, headings),
        sketch=sketch_of(below_title),
        claims=read_claims(text, structure, headings, lines),
        statements=fingerprint_statements(text, structure),
        is_checkable=is_checkable(below_title),
        has_unseen=bool(unseen or structure.comments or hidden_markup(text, structure)),
        prose_size=prose_size(structure, links),
        not_prose=_pack_spans(
            [(0, frontmatter.body_start), *structure.opaque, *((link.start, link.end) for link in links)]
        ),
    )


def _pack_spans(spans: list[tuple[int, int]]) -> bytes:
    return array("I", chain.from_iterable(merge_spans(spans))).tobytes()


def _blank_spans(text: str, spans: list[tuple[int, int]]) -> str:
    return splice(text, [(start, end, blank(text[start:end])) for start, end in spans]) if spans else text


def _keep_visible_names(document: Document, meta: dict[str, Any], meta_lines: dict[str, int]) -> None:
    """Titles and summaries are listed for agents, so they hold only what a reader of the page sees."""
    text, starts, body_start = document.text, document.lines.starts, document.frontmatter.body_start
    for field in ("title", "summary"):
        if not meta.get(field):
            continue
        if starts[(line := meta_lines[field]) - 1] < body_start:
            meta[field] = visible_line(meta[field])
            continue
        # Many sites put an empty anchor in every title. It hides nothing, and is not worth a second parse.
        above = _EMPTY_ANCHOR.sub("", text[body_start : starts[min(line + 1, len(starts) - 1)]])
        may_hide = any(mark in above for mark in ("<", "%%", "{", "&"))
        if document.conflicts or (may_hide and not (field == "title" and _has_plain_title(document))):
            seen = Document(visible_text(text, document.structure))
            titles = [each.text for each in seen.headings[:1] if each.level == 1]
            header = read_metadata({}, seen.header.values, seen.lines)[0]
            meta[field] = "".join(titles) if field == "title" else header.get(field, "")
        meta[field] = without_invisible(meta[field])


def _has_plain_title(document: Document) -> bool:
    """Whether only Obsidian's comments and plain paragraphs come before the title, so that nothing can hide it."""
    text, title, body_start = document.text, document.headings[0], document.structure.body_start
    top = text[: title.end]
    if "{" in text or "<" in top or not top.isascii() or document.invisible:
        return False
    comments = [(start, end, "") for start, end in document.structure.comments if end < title.start]
    seen = splice(top, comments)[body_start:]
    return "%%" not in seen and "]:" not in seen and bool(_PLAIN_TOP.fullmatch(seen))


def _find_unseen_faults(document: Document) -> Iterator[Fault]:
    text, lines = document.text, document.lines
    for conflict in document.conflicts:
        message = "git left a merge conflict here; keep what is right, and remove the rest with the markers"
        yield Fault(
            "merge-conflict",
            lines.line_at(conflict.start),
            message,
            mark=short_hash(text[conflict.start : conflict.end]),
        )
    invisible = {lines.line_at(each.start): each for each in reversed(document.invisible)}
    for line, (start, end, kind) in reversed(invisible.items()):
        # The message does not quote the hidden text, since agents read findings too.
        column = start - lines.starts[line - 1] + 1
        message = f"this line holds text that a reader cannot see ({kind}, at column {column}); remove it"
        yield Fault("hidden-text", line, message, mark=short_hash(text[start:end]))
