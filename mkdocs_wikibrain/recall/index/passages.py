"""Cutting a page into passages. A code block, a table row and a pitfall with its impact and fix stay whole."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

import msgspec

from ...pages.file_rules import rule_boundaries
from ...pages.meta.brand import read_brand
from ...pages.model import Brand, Meta
from ...pages.parse import Document
from ...pages.safety.hidden import hidden_markup, source_text, visible_text
from ...pages.safety.invisible import find_invisible
from ...pages.structure import Block
from ...pages.text import UnreadableError, one_line, printable, splice
from ...pages.triggers import part_boundaries
from .analyzer import Analyzer, analyzer_for, is_spelling
from .banners import MAX_BANNER, announces_status, banner_end
from .citations import escape_citations
from .schema import Heading, IndexedPage, Passage, join_terms
from .term_weights import encode_weights
from .token_counts import count_page

# In characters. A passage grows until it reaches the target size, but not past the maximum.
_TARGET_SIZE, _MAX_SIZE = 600, 1200
# The target and maximum when the budget is too small for an ordinary passage.
_FINE_SIZES = 1, 160

# A banner is among this many blocks at the top of its page or section.
_OPENING_BLOCKS = 3
# Each banner takes a pass over the page, so their number is bounded.
_MAX_BANNERS = 50

_EMPTY_ANCHOR = re.compile(r'<a (?:name|id)="[^"<>]*"></a>')
_LINE = re.compile(r".+")
_BLOCK_END = re.compile(r"[ \t]*\n\s*?\n|\s*\Z")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？；])")
_PITFALL_PART = re.compile(r"^[ \t>]*(?:[-*+][ \t]+)?(PITFALL|IMPACT|FIX):(.*)", re.M)


class Source(NamedTuple):
    path: str
    title: str
    meta: Meta
    text: str
    added_lines: tuple[tuple[int, int], ...] = ()
    # For an ingested source's page, the words of its raw copy. They find the page, but are in none of its passages.
    raw_words: str = ""


class _Piece(NamedTuple):
    start: int
    end: int
    headings: tuple[int, ...]


def index_pages(language: str, sources: Sequence[Source], counts: bool) -> list[tuple[str, int, str, bytes]]:
    """For each page: its path, its length in terms, what is indexed, and the packed `IndexedPage`."""
    pages = [indexed_page(source, analyzer_for(language)) for source in sources]
    pages = list(map(count_page, pages)) if counts else pages
    return [(page.path, page.length, _all_terms(page), msgspec.msgpack.encode(page)) for page in pages]


def _all_terms(page: IndexedPage) -> str:
    parts = [each.terms for each in page.headings] + [each.terms for each in page.passages]
    counts = Counter("".join([page.name_terms * 2, page.summary_terms, *parts]).split())
    return f"{' '.join(counts)} {encode_weights(counts, page.name_terms.split(), map(str.split, page.names))}"


def indexed_page(source: Source, analyzer: Analyzer) -> IndexedPage:
    """Its token counts are 0, until `count_page` fills them in."""
    text, first_line = _readable_body(source)
    citation = f"# {escape_citations(one_line(source.title))}\nSource: {_on_one_line(source.path)}\n"
    headings, passages = _cut(text, analyzer, _TARGET_SIZE, _MAX_SIZE)
    names = [analyzer.terms(name) for name in (source.title, *source.meta.aliases)]
    name_terms = [term for name in names for term in name] + analyzer.terms(" , ".join(source.meta.tags))
    summary = analyzer.terms(source.meta.summary)
    raw = analyzer.terms(source.raw_words) + analyzer.spellings(source.raw_words) if source.raw_words else []
    in_headings = sum(not is_spelling(term) for heading in headings for term in heading.terms.split())
    spelled = analyzer.spellings(" , ".join([source.title, *source.meta.aliases, *source.meta.tags]))
    return IndexedPage(
        path=source.path,
        title=source.title,
        summary=source.meta.summary,
        citation=citation,
        citation_tokens=0,
        text=text,
        tokens=0,
        first_line=first_line,
        names=tuple(map(join_terms, names)),
        name_terms=join_terms(name_terms + spelled),
        summary_terms=join_terms([*summary, *analyzer.spellings(source.meta.summary), *dict.fromkeys(raw)]),
        length=len(name_terms) + len(summary) + in_headings + sum(passage.length for passage in passages),
        headings=headings,
        passages=passages,
        added_lines=source.added_lines,
    )


def _on_one_line(path: str) -> str:
    return printable(path).replace("\n", "\\n")


def cut_finely(page: IndexedPage, analyzer: Analyzer) -> IndexedPage:
    """The same page, with passages of a line or a sentence."""
    headings, passages = _cut(page.text, analyzer, *_FINE_SIZES)
    return count_page(msgspec.structs.replace(page, headings=headings, passages=passages))


def _cut(
    text: str, analyzer: Analyzer, target_size: int, max_size: int
) -> tuple[tuple[Heading, ...], tuple[Passage, ...]]:
    cutter = _Cutter(Document(text, has_frontmatter=False), target_size, max_size)
    pieces = list(_merge_pieces(text, cutter.pieces(), cutter.boundaries, target_size, max_size))
    endings = ["\n\n" if _BLOCK_END.match(text, piece.end, piece.end + 200) else "\n" for piece in pieces]
    texts = [text[piece.start : piece.end] + ending for piece, ending in zip(pieces, endings, strict=True)]
    words = [analyzer.terms(each) for each in (*texts, *cutter.headings)]
    terms = [
        join_terms(own + analyzer.spellings(each)) for own, each in zip(words, (*texts, *cutter.headings), strict=True)
    ]
    passages = tuple(
        Passage(piece.start, piece.end, endings[index], 0, piece.headings, terms[index], len(words[index]))
        for index, piece in enumerate(pieces)
    )
    return tuple(map(Heading, cutter.headings, repeat(0), terms[len(pieces) :])), passages


def _readable_body(source: Source) -> tuple[str, int]:
    """What an agent is shown of a page, and the line of the file at which that starts."""
    try:
        document = Document(source.text)
    except UnreadableError:
        return "", 1
    text, structure, brand = document.text, document.structure, read_brand(document.undisputed.values)
    hidden = [(0, document.frontmatter.body_start)]
    if (unseen := hidden_markup(text, structure)) or document.conflicts or find_invisible(text, structure.prose):
        document = Document(source_text(text, structure, hidden + unseen), has_frontmatter=False)
        text, structure, hidden = document.text, document.structure, []
    hidden += [anchor.span() for anchor in _EMPTY_ANCHOR.finditer(structure.prose)]
    if (found := document.headings) and found[0].level == 1 and found[0].text == source.title:
        hidden.append((found[0].start, found[0].end))
    # Line breaks stay, so that a match can be given its line.
    text = splice(text, ((start, end, "\n" * text.count("\n", start, end)) for start, end in hidden))
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    top = visible_text(_brand_fields(brand)) if brand else ""
    body = escape_citations(printable((top + text[start:]).rstrip() or source.meta.summary))
    return (f"{body}\n\n" if body else ""), text.count("\n", 0, start) + 1 - top.count("\n")


def _brand_fields(brand: Brand) -> str:
    lines = []
    for key, value in msgspec.structs.asdict(brand).items():
        if value and not key.startswith("updated_"):
            items = "".join(f"\n- {item}" for item in value) if isinstance(value, tuple) else f" {value}"
            lines.append(f"{key.upper()}:{items}\n\n")
    return "".join(lines)


class _Cutter:
    """Finds the smallest pieces that may be shown alone."""

    def __init__(self, document: Document, target_size: int, max_size: int) -> None:
        self._target_size, self._max_size = target_size, max_size
        self._text, self._structure = document.text, document.structure
        self._levels = {start: level for level, start, _ in self._structure.headings}
        self._unsplittable = sorted([*self._structure.code_blocks, *self._pitfalls()])
        self.headings: list[str] = []
        # No passage crosses the edge of a part that has its own trigger, or of a rule that names a file.
        named = rule_boundaries(document.text, document.structure, document.lines)
        self.boundaries = sorted(named.union(part_boundaries(document.structure, document.lines)))

    def pieces(self) -> list[_Piece]:
        trail: list[tuple[int, int]] = []
        pieces: list[_Piece] = []
        reached = 0
        for block in self._structure.blocks:
            headings = tuple(heading for _, heading in trail)
            # CommonMark gives no block to a link definition, nor to the tags around `<div markdown>`.
            pieces += self._split_lines(reached, self._line_start(block.start), headings)
            reached = block.end
            if level := self._levels.get(block.start) if block.kind == "Heading" else 0:
                trail = [
                    *(each for each in trail if each[0] < level),
                    (level, self._add_heading(block.start, block.end, "\n\n")),
                ]
            else:
                pieces += self._split_block(block, headings)
        pieces += self._split_lines(reached, len(self._text), tuple(heading for _, heading in trail))
        # A page of nothing but headings is one piece.
        return self._lift_banners(self._join_unsplittable(pieces)) or list(self._trim(0, len(self._text), ()))

    def _lift_banners(self, pieces: list[_Piece]) -> list[_Piece]:
        """Make each banner a heading of the pieces that it covers, so that none is shown without it."""
        banners: list[tuple[int, int, bool]] = []
        for headings, group in groupby(pieces, key=lambda piece: piece.headings):
            first, *rest = group
            opening = [first, *(piece for piece in rest if self._text.endswith("\n\n", 0, piece.start))]
            is_top = first is pieces[0] and self._is_page_wide(headings)
            for start, _, _ in opening[:_OPENING_BLOCKS]:
                if end := banner_end(self._text, start, is_top):
                    banners.append((start, end, is_top))
        for banner in banners[:_MAX_BANNERS]:
            pieces = self._lift_banner(pieces, *banner)
        return pieces

    def _is_page_wide(self, headings: tuple[int, ...]) -> bool:
        return all(self.headings[each].startswith("# ") or announces_status(self.headings[each]) for each in headings)

    def _lift_banner(self, pieces: list[_Piece], start: int, end: int, is_page_wide: bool) -> list[_Piece]:
        above = next((piece.headings for piece in pieces if piece.start == start), None)
        if above is None:
            return pieces
        inside = {piece for piece in pieces if start <= piece.start < end}
        covered = {piece for piece in pieces if is_page_wide or piece.headings[: len(above)] == above} - inside
        if not covered:
            return pieces
        # A banner too long to repeat stays a passage too, and its start stands for it.
        is_long = (end := max(piece.end for piece in inside)) - start > MAX_BANNER
        if is_long:
            end = max(self._text.rfind(" ", start, start + MAX_BANNER // 2), start + MAX_BANNER // 4)
        lifted = (*above, self._add_heading(start, end, " …\n\n" if is_long else "\n\n"))
        return [
            piece._replace(headings=tuple(dict.fromkeys(lifted + piece.headings))) if piece in covered else piece
            for piece in pieces
            if is_long or piece not in inside
        ]

    def _split_block(self, block: Block, headings: tuple[int, ...]) -> Iterator[_Piece]:
        start = self._line_start(block.start)
        is_short = block.end - start <= self._max_size and self._text.count("PITFALL:", start, block.end) < 2
        if (is_short and not _crosses(self.boundaries, start, block.end - 2)) or block.kind == "CodeBlock":
            yield from self._trim(start, block.end, headings)
        elif block.kind == "Table":
            rows = self._text.index("\n", self._text.index("\n", start) + 1) + 1
            headings = (*headings, self._add_heading(start, rows, "\n"))
            for row in _LINE.finditer(self._text, rows, block.end):
                yield from self._trim(*row.span(), headings)
        else:
            yield from self._split_lines(start, block.end, headings)

    def _split_lines(self, start: int, end: int, headings: tuple[int, ...]) -> Iterator[_Piece]:
        max_size = self._max_size
        for line in _LINE.finditer(self._text, start, end):
            first, last = line.span()
            # A table can stand inside a list or a quotation.
            is_row = " | " in line[0] or line[0].lstrip(" \t>").startswith("|")
            while last - first > max_size and not is_row:
                breaks = [each.end() for each in _SENTENCE_END.finditer(self._text, first + 1, first + max_size)]
                near = [at for at in breaks if at >= first + self._target_size][:1] or breaks[-1:]
                cut = near[0] if near else self._text.rfind(" ", first + 1, first + max_size) + 1 or first + max_size
                yield from self._trim(first, cut, headings)
                first = cut
            yield from self._trim(first, last, headings)

    def _trim(self, start: int, end: int, headings: tuple[int, ...]) -> Iterator[_Piece]:
        if kept := (text := self._text[start:end]).rstrip():
            yield _Piece(start + text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1, start + len(kept), headings)

    def _line_start(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _add_heading(self, start: int, end: int, ending: str) -> int:
        self.headings.append(self._text[start:end].strip() + ending)
        return len(self.headings) - 1

    def _pitfalls(self) -> Iterator[tuple[int, int]]:
        """The span of each pitfall, to the end of its last part.

        A part with no text of its own takes in the list or code that follows it.
        """
        prose, start, end = self._structure.prose, -1, -1
        for part in _PITFALL_PART.finditer(prose) if "PITFALL:" in prose else ():
            if part[1] == "PITFALL" or "\n#" in prose[max(end, 0) : part.start()]:
                yield from [(start, end)] if start >= 0 else []
                start = part.start() if part[1] == "PITFALL" else -1
            value = re.compile(r"(?:\n(?![A-Z_]+:|#|[-*+] PITFALL:).+)*" if part[2].strip() else r"\s*(?:.+\n?)*")
            end = (value.match(prose, part.end(), part.end() + 4 * _MAX_SIZE) or part).end()
        yield from [(start, end)] if start >= 0 else []

    def _join_unsplittable(self, pieces: list[_Piece]) -> list[_Piece]:
        joined: list[_Piece] = []
        spans, until = iter(self._unsplittable), -1
        span = next(spans, None)
        for piece in pieces:
            if piece.start < until and joined:
                joined[-1] = joined[-1]._replace(end=piece.end)
            else:
                joined.append(piece)
            while span and span[0] < piece.end:
                until, span = max(until, span[1]), next(spans, None)
        return joined


def _crosses(boundaries: list[int], start: int, last: int) -> bool:
    return bisect_right(boundaries, start) < bisect_right(boundaries, last)


def _merge_pieces(
    text: str, pieces: list[_Piece], boundaries: list[int], target_size: int, max_size: int
) -> Iterator[_Piece]:
    current = None
    for piece in pieces:
        fits = (
            current is not None
            and current.end - current.start < target_size
            and piece.end - current.start <= max_size
            and not _crosses(boundaries, current.start, piece.start)
        )
        # Each pitfall is matched and given on its own.
        if current and fits and "PITFALL:" in text[piece.start : piece.end]:
            fits = "PITFALL:" not in text[current.start : current.end]
        if current and fits and piece.headings == current.headings:
            current = current._replace(end=piece.end)
        else:
            yield from [current] if current else []
            current = piece
    yield from [current] if current else []
