"""The part of a page that an embed names: all of it, a section, or a `^block`."""

import re
from collections.abc import Iterator
from functools import cached_property

from ...pages.headings import read_block_ids
from ...pages.parse import Document
from ...pages.safety.hidden import comment_removals, visible_text
from ...pages.safety.secrets import redact_secrets
from ...pages.text import splice
from ..links.names import normalize_name
from ..links.rewrite import Edit, conceal_leaks
from ..wiki import Wiki
from .sections import list_sections

Span = tuple[int, int]

_ITEM = re.compile(r"^([ \t]*)(?:[-*+]|\d+[.)])[ \t]", re.M)
_FOOTNOTE = re.compile(r"^ {0,3}\[\^([^\]\s]+)\]:.*(?:\n+(?: {2}|\t).*)*", re.M)
_FOOTNOTE_MARK = re.compile(r"\[\^([^\]\s]+)\]")
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^\[\]\n]+)\]:[ \t]*(\S.*)$", re.M)
_REFERENCE = re.compile(r"(?<!\[)\[([^\[\]\n]+)\](?:\[([^\[\]\n]*)\])?(?![(\]:])")


class Excerpts:
    """A page with nothing in it that is hidden, secret or withheld, ready to be quoted on another."""

    def __init__(self, wiki: Wiki, path: str) -> None:
        self._wiki, self._path = wiki, path
        written = Document(conceal_leaks(wiki, path, wiki.store.text(path)))
        start = written.frontmatter.body_start
        text = splice(written.text, [(0, start, ""), *comment_removals(written.text, written.structure)])
        self.document = Document(_inline_references(redact_secrets(visible_text(text))[0]), has_frontmatter=False)

    def find(self, anchor: str) -> Span | None:
        if anchor.startswith("^"):
            return self._find_block(anchor[1:])
        if anchor:
            return self._find_section(anchor)
        document = self.document
        title = next((each for each in document.headings[:1] if each.level == 1), None)
        # An embed is shown under the page's title already.
        return title.end if title and not document.text[: title.start].strip() else 0, len(document.text)

    @cached_property
    def footnotes(self) -> dict[str, Span]:
        return {each[1]: each.span() for each in _FOOTNOTE.finditer(self.document.structure.prose)}

    def footnote_marks(self, span: Span) -> Iterator[re.Match[str]]:
        marks = _FOOTNOTE_MARK.finditer(self.document.structure.prose, *span)
        return (mark for mark in marks if mark[1] in self.footnotes)

    def _find_section(self, anchor: str) -> Span | None:
        """`A#B` is the section B inside the section A."""
        sections = list_sections(self.document)
        named = list(zip(sections, self._wiki.anchors.heading_ids(self.document.headings), strict=True))
        for steps in ([anchor], anchor.split("#")):
            span: Span | None = (-1, len(self.document.text))
            for step in steps:
                inside = [(each, own) for each, own in named if span and span[0] < each.start < span[1]]
                found = [each for each, _ in inside if normalize_name(each.heading.text) == normalize_name(step)]
                found = [each for each in found if each.heading.text == step] or found
                found = found or [each for each, own in inside if own == step]
                span = (found[0].start, found[0].end) if found else None
            if span:
                return span
        return None

    def _find_block(self, name: str) -> Span | None:
        prose, blocks = self.document.structure.prose, self.document.structure.blocks
        mark = next((each for each in read_block_ids(prose) if each[1] == name), None)
        above = [block for block in blocks if mark and block.start <= mark.start()]
        if not mark or not above:
            return None
        # A mark that is a paragraph of its own names the block above it.
        block = above[-2] if above[-1].start == mark.start() and len(above) > 1 else above[-1]
        if block.kind != "List" or prose[mark.start() - 1] == "\n":
            return block.start, block.end
        items = list(_ITEM.finditer(prose, prose.rfind("\n", 0, block.start) + 1, block.end))
        if not (own := next((each for each in reversed(items) if each.start() < mark.start()), None)):
            return block.start, block.end
        later = (each.start() for each in items if each.start() > own.start() and len(each[1]) <= len(own[1]))
        return own.start(), next(later, block.end)


def _inline_references(text: str) -> str:
    """An excerpt leaves its page's link definitions behind, and the embedding page may use the same labels."""
    if "]:" not in text:
        return text
    prose = Document(text, has_frontmatter=False).structure.prose
    found = [each for each in _DEFINITION.finditer(prose) if re.fullmatch(r"""\S+(?: +["'].*["'])? *""", each[2])]
    targets = {text[slice(*each.span(1))].lower(): text[slice(*each.span(2))].strip() for each in found}
    edits: list[Edit] = [(*each.span(), "") for each in found]
    for each in _REFERENCE.finditer(prose):
        if target := targets.get(text[slice(*each.span(2 if each[2] else 1))].lower()):
            edits.append((each.end(1), each.end(), f"]({target})"))
    return splice(text, edits)
