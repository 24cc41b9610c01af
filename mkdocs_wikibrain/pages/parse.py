"""Bytes to `Page`: the one place where a page is parsed."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from .claims import is_checkable, prose_size, read_claims
from .document import Document as Document
from .faults import FAULT_FINDERS
from .file_rules import read_file_rules
from .headings import is_partly_generated, read_block_ids, read_code_ids, read_html_ids, read_tabs
from .links import read_includes
from .meta.brand import read_brand
from .meta.metadata import read_metadata
from .meta.opt_outs import read_opt_outs
from .meta.summary import current_summary, stored
from .meta.visible_names import keep_visible_names
from .model import Body, Fault, Meta, Page
from .references import read_references
from .safety.hidden import hidden_markup, merge_spans, visible_line
from .sketch import make_sketch
from .statements import fingerprint_statements
from .text import MAX_PAGE_BYTES, UnreadableError, decode, one_line
from .triggers import read_triggers

# Each step is taken for this many pages before the next. Its code then stays in the processor's cache, which saves a
# quarter of the time.
_GROUP = 25

_encode = msgspec.msgpack.Encoder().encode


def parse_page(path: str, data: bytes) -> Page:
    try:
        return _parse_group([(path, data)])[0]
    except UnreadableError as error:
        return unreadable_page(path, str(error), error.line, hashlib.sha256(data).hexdigest())


def parse_pages(files: Iterable[tuple[str, bytes]]) -> Iterator[Page]:
    """What `parse_page` gives for each path and its bytes, sooner."""
    remaining = iter(files)
    while group := list(islice(remaining, _GROUP)):
        try:
            yield from _parse_group(group)
        except UnreadableError:
            yield from (parse_page(path, data) for path, data in group)


def unreadable_page(path: str, cause: str, line: int = 1, sha256: str = "", rule: str = "unreadable-page") -> Page:
    body = Body(faults=(Fault(rule, line, cause),))
    return Page(path, sha256, 0, Meta(), (), False, _encode(body))


def _parse_group(files: list[tuple[str, bytes]]) -> list[Page]:
    documents = [_open_document(data) for _, data in files]
    parts = {field: list(map(read, documents)) for field, read in _BODY_READERS.items()}
    metas, meta_lines, faults = zip(*map(_read_meta, documents), strict=True)
    file_rules = [read_file_rules(each.text, each.structure, each.lines) for each in documents]
    for find in FAULT_FINDERS:
        for found, document in zip(faults, documents, strict=True):
            found += find(document)
    pages = []
    for at, (path, data) in enumerate(files):
        meta = Meta(**metas[at], file_rules=file_rules[at])
        own = {field: values[at] for field, values in parts.items()}
        body = Body(**own, meta_lines=meta_lines[at], faults=tuple(faults[at]))
        relations = tuple(link for link in documents[at].links if link.rel and link.rel != "source")
        pages.append(Page(path, hashlib.sha256(data).hexdigest(), len(data), meta, relations, True, _encode(body)))
    return pages


def _open_document(data: bytes) -> Document:
    if len(data) > MAX_PAGE_BYTES:
        raise UnreadableError("the page is past the limit of 2 MB; split it")
    text = decode(data)
    return Document(text if text.endswith("\n") else text + "\n")


def _read_meta(document: Document) -> tuple[dict[str, Any], dict[str, int], list[Fault]]:
    """Meta's fields, the line of each, and what is invalid."""
    values, lines, rels = document.undisputed.values, document.lines, {link.rel for link in document.links}
    in_body = document.header.values | document.decision.values
    meta, meta_lines, faults = read_metadata(values, in_body, lines, document.decision.is_record)
    if not meta.get("title") and (title := document.title):
        meta["title"], meta_lines["title"] = title.text, title.line
    keep_visible_names(document, meta, meta_lines)
    if (summary := current_summary(document)) is not None and summary != (held := stored(document)):
        meta["summary"], meta["outdated_summary"] = summary, held
    if meta.get("reported_wrong"):
        meta["reported_wrong"] = one_line(visible_line(meta["reported_wrong"]), 400)
    if "superseded-by" in rels:
        meta["status"] = "superseded"
    meta["redirect"] = "redirect" in rels
    meta["triggers"], trigger_faults = read_triggers(document.text, values, document.structure, lines)
    return meta, meta_lines, faults + trigger_faults


def _has_unseen(page: Document) -> bool:
    return bool(page.conflicts or page.invisible or page.structure.comments or hidden_markup(page.text, page.structure))


def _pack_not_prose(page: Document) -> bytes:
    spans = [(0, page.frontmatter.body_start), *page.structure.opaque, *[(link.start, link.end) for link in page.links]]
    return array("I", chain.from_iterable(merge_spans(spans))).tobytes()


# How each of Body's fields is read, apart from `meta_lines` and `faults`.
_BODY_READERS: dict[str, Callable[[Document], Any]] = {
    "packed_headings": lambda page: _encode(page.headings),
    "packed_links": lambda page: _encode(page.links),
    "packed_references": lambda page: _encode(
        read_references(page.text, page.undisputed.values, page.structure, page.lines)
    ),
    "html_ids": lambda page: read_html_ids(page.structure.prose) + read_code_ids(page.text, page.structure),
    "block_ids": lambda page: tuple(mark[1] for mark in read_block_ids(page.structure.prose)),
    "opt_outs": lambda page: tuple(read_opt_outs(page.text, page.frontmatter, page.structure, page.lines)),
    "brand": lambda page: read_brand(page.undisputed.values),
    "includes": lambda page: read_includes(page.text, page.lines),
    "tabs": lambda page: read_tabs(page.text, page.structure.prose, page.lines),
    "is_partly_generated": lambda page: is_partly_generated(page.structure.prose, page.headings),
    "sketch": lambda page: make_sketch(page.below_title),
    "claims": lambda page: read_claims(page.text, page.structure, page.headings, page.lines),
    "statements": lambda page: fingerprint_statements(page.text, page.structure),
    "is_checkable": lambda page: is_checkable(page.below_title),
    "has_unseen": _has_unseen,
    "prose_size": lambda page: prose_size(page.structure, page.links),
    "not_prose": _pack_not_prose,
}
