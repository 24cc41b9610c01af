"""What a page holds that no reader of the site sees. Code shows its markup, so nothing in code is hidden."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from ..comments import find_frontmatter_comments
from ..headings import placeholder_tags
from ..structure import OPAQUE, Structure, mask, read_structure
from ..text import splice, without_invisible
from .conflicts import Span, find_conflicts
from .invisible import find_invisible
from .styles import hides, hiding_selectors

CONFLICT_NOTE = "(A passage is left out here until its merge conflict is resolved.)"

_NEVER_SHOWN = frozenset("script style template noscript noembed noframes datalist head title meta rp".split())  # noqa: SIM905
# The element is shown, but its content is only a fallback for old browsers.
FALLBACK = frozenset({"iframe", "canvas"})
_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_THREE_WORDS = re.compile(r"[^\W\d_]{2}\W*\s[^\W\d_]+\W*\s[^\W\d_]{2}")
_SHOWN_ATTRIBUTES = frozenset({"title", "alt", "placeholder", "label", "value", "href", "src", "class", "style"})
# An SVG's descriptions, and the fallback content of media elements.
_UNSHOWN_INSIDE = {"desc": "<svg", "metadata": "<svg", "video": "<video", "audio": "<audio"}
_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")
_CELL_EDGE = re.compile(r"\\.|\[\[[^][]*\]\]|(`++).{0,500}?\1|(?P<edge>\|)")
_RAW_TEXT = frozenset({"script", "style", "title", "iframe"})
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
_BLOCK = frozenset(
    "article aside blockquote details dialog div dl figure footer form header main nav noscript ol pre script "  # noqa: SIM905
    "section style table template ul".split()
)
_TAG = re.compile(r"""<(/?)([A-Za-z][\w-]*+)(?=[\s/>])((?>[^<>"']++|"[^"]{0,2000}+"|'[^']{0,2000}+'|["'])*+)>""")
# Comments, processing instructions, character data and declarations: each opener, and what closes it.
_DECLARATION = re.compile(r"<!--|<\?|<!\[CDATA\[|^ {0,3}<!(?=[A-Za-z])", re.M)
_CLOSERS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>", "<!": ">"}
_DEFINITION = re.compile(
    r"""^[ \t>]*+(?>(?:[-*+]|\d+\.)[ \t][ \t>]*+)*+
        (\[(?!\^)([^\[\]\n]*)\]:[ \t]*+(?:\n[ \t]*+)?(?:<[^<>\n]*>|\S++)
         (?:[ \t]*+\n?[ \t]*+(?:".*"|'.*'|\(.*\)))?)[ \t]*+$""",
    re.M | re.X,
)
_ABBREVIATION = re.compile(r"^\*\[([^\[\]\n]+)\] ?:.*", re.M)
_LABEL = re.compile(r"\[([^\[\]]*)\]")
_ATTRIBUTE_LIST = re.compile(r"\{:?([^{}\n]{1,500})\}")
_INLINE_ELEMENT = re.compile(
    rf"(?:!?\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|(\*{{1,3}}|_{{1,3}}|==|~~|\^\^)(?:(?!\1).)+\1|{OPAQUE}+)\Z", re.S
)
_BLOCK_START = re.compile(r"\n[ \t>]*\n|\n(?=[ \t>]*(?:[-*+]|\d+\.) )|^#.*\n", re.M)
_REST_OF_LINE = re.compile(r"[ \t]*(?:\n|\Z)")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")


def visible_text(text: str, structure: Structure | None = None, *, notes_conflicts: bool = False) -> str:
    """Markdown less its hidden markup, invisible text and merge conflicts. Each line keeps its number.

    For a whole page, pass its `Document.structure`, which knows where the frontmatter ends.
    """
    structure = structure or read_structure(text)
    return source_text(text, structure, hidden_markup(text, structure), notes_conflicts=notes_conflicts)


def source_text(text: str, structure: Structure, less: Iterable[Span] = (), *, notes_conflicts: bool = True) -> str:
    """What a person sees in an editor, less the given spans and the merge conflicts. Each line keeps its number."""
    conflicts = [each[:2] for each in find_conflicts(text, structure.code_blocks)]
    characters = [each[:2] for each in find_invisible(text, structure.prose)]
    starts, edits = {start for start, _ in conflicts if notes_conflicts}, []
    for start, end in merge_spans([*less, *characters, *conflicts]):
        note = "" if start not in starts else f"# {CONFLICT_NOTE}" if start < structure.body_start else CONFLICT_NOTE
        edits.append((start, end, note + "\n" * text.count("\n", start, end)))
    return without_invisible(splice(text, edits)) if edits else text


def visible_line(text: str) -> str:
    """Of a title or a summary."""
    return " ".join(visible_text(text).split()) if any(mark in text for mark in ("<", "%%", "&", "{", "]:")) else text


def obsidian_comments(text: str, structure: Structure) -> list[Span]:
    return [span for span in structure.comments if text[span[0]] == "%"]


def comment_removals(text: str, structure: Structure) -> Iterator[tuple[int, int, str]]:
    """Edits that take out Obsidian's comments. Lines left empty are removed too, so that a table stays whole."""
    for start, end in obsidian_comments(text, structure):
        first = start - len(text[max(0, start - 80) : start].rpartition("\n")[2])
        rest = _REST_OF_LINE.match(text, end)
        yield (first, rest.end(), "") if rest and not text[first:start].strip(" \t>") else (start, end, "")


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def hidden_markup(text: str, structure: Structure) -> list[Span]:
    """Comments, hidden elements and attributes, unused definitions and surplus cells, in order."""
    spans = merge_spans(
        [
            *find_frontmatter_comments(text[: structure.body_start]),
            *structure.comments,
            *_find_surplus_cells(text, structure),
        ]
    )
    if "<" not in text and "{" not in text and "]:" not in text:
        return spans
    # Unlike `prose`, this keeps what <pre> and maths hold: a browser hides an element there too.
    markup = _unmask_indented_html(mask(text, [(0, structure.body_start), *structure.code]), text, structure)
    selectors = frozenset[str]()
    if "<" in markup:
        spans = merge_spans([*spans, *_find_declarations(markup)])
        markup = mask(markup, spans)
        selectors = hiding_selectors(markup)
        spans += _find_hidden_elements(markup, text, structure, selectors)
        spans += _find_unshown_parts(markup)
    if "{" in markup:
        spans += _find_hidden_by_attributes(markup, selectors)
    if "]:" in markup:
        spans += _find_unused_definitions(mask(markup, merge_spans(spans)), text, structure)
    return merge_spans(spans)


def _unmask_indented_code(text: str, structure: Structure) -> list[tuple[int, int, str]]:
    """Edits that unmask indented code."""
    return [(a, b, text[a:b]) for a, b in structure.code_blocks if not text.startswith(("```", "~~~"), a)]


def _unmask_indented_html(markup: str, text: str, structure: Structure) -> str:
    """Inside a block of HTML, indented lines are more of that HTML, though CommonMark takes them for code."""
    if "</" not in markup or not (indented := _unmask_indented_code(text, structure)):
        return markup
    closers = _find_closing_tags(splice(markup, indented))
    tags = (tag for tag in _TAG.finditer(markup) if tag[2].lower() in _BLOCK and "markdown" not in tag[3])
    starts = (tag.start() for tag in tags if markup[tag.start() - 1 : tag.start()] in ("", "\n"))
    edges = [edge for span in merge_spans((at, closers[at][1]) for at in starts if at in closers) for edge in span]
    return splice(markup, [edit for edit in indented if bisect_right(edges, edit[0]) % 2])


def _find_declarations(markup: str) -> Iterator[Span]:
    reached, closers = 0, dict(_CLOSERS)
    for opener in _DECLARATION.finditer(markup) if "<!" in markup or "<?" in markup else ():
        if opener.start() < reached or not (closer := closers.get(opener[0].lstrip())):
            continue
        if (end := markup.find(closer, opener.end())) < 0:
            del closers[opener[0].lstrip()]
            continue
        # Inside a paragraph, an opener that the paragraph does not close is shown as it was typed.
        starts_line = not markup[max(0, opener.start() - 20) : opener.start()].rpartition("\n")[2].strip()
        if starts_line or not _PARAGRAPH_END.search(markup, opener.end(), end):
            reached = end + len(closer)
            yield opener.start(), reached


def is_hidden(element: str, attributes: str, selectors: frozenset[str]) -> bool:
    is_shut = element == "dialog" and "open" not in attributes
    return element in _NEVER_SHOWN or is_shut or hides(attributes, selectors)


def _find_hidden_elements(markup: str, text: str, structure: Structure, selectors: frozenset[str]) -> Iterator[Span]:
    tags = ((tag, is_hidden(tag[2].lower(), tag[3], selectors)) for tag in _TAG.finditer(markup) if not tag[1])
    openers = [(tag, is_whole) for tag, is_whole in tags if is_whole or tag[2].lower() in FALLBACK]
    if not openers:
        return
    closers = _find_closing_tags(splice(markup, _unmask_indented_code(text, structure)))
    placeholders, reached = set(placeholder_tags(markup)), 0
    for tag, is_whole in (each for each in openers if each[0].start() >= reached):
        name, closer = tag[2].lower(), closers.get(tag.start())
        if not is_whole:
            yield from [(tag.end(), closer[0])] if closer and closer[0] > tag.end() else []
            continue
        if closer:
            reached = closer[1]
        elif tag.start() in placeholders:  # the site shows a lone `<script>` as it was typed
            continue
        elif name in _VOID or (tag[3].endswith("/") and name not in _BLOCK and name != "span"):
            reached = tag.end()
        else:
            reached = len(markup) if name in _BLOCK else _find_paragraph_end(markup, tag.end())
        yield tag.start(), reached


def _find_unshown_parts(markup: str) -> Iterator[Span]:
    """Of elements that are seen: sentences in attributes such as `data-note`, and text that is only a fallback."""
    tags = [tag for tag in _TAG.finditer(markup) if not tag[1] and (" " in tag[3] or tag[2].lower() in _UNSHOWN_INSIDE)]
    spans: dict[int, list[Span]] = {}
    for tag in tags:
        for each in _ATTRIBUTE.finditer(markup, *tag.span(3)):
            if each[1].lower() not in _SHOWN_ATTRIBUTES and _THREE_WORDS.search(each[2]):
                spans.setdefault(tag.start(), []).append(each.span())
    if spans:
        # The site shows these as they were typed.
        placeholders = set(placeholder_tags(markup))
        yield from (span for start, each in spans.items() if start not in placeholders for span in each)
    if holders := [tag for tag in tags if tag[2].lower() in _UNSHOWN_INSIDE]:
        closers, lower, reached = _find_closing_tags(markup), markup.lower(), 0
        names = {name for name, needed in _UNSHOWN_INSIDE.items() if needed in lower}
        for tag in holders:
            if tag[2].lower() in names and tag.start() >= reached and tag.start() in closers:
                reached = closers[tag.start()][0]
                # The tags stay, since <source> names what is played.
                texts = _BETWEEN_TAGS.finditer(markup, tag.end(), reached)
                yield from (each.span() for each in texts if each[0].strip())


def _find_surplus_cells(text: str, structure: Structure) -> Iterator[Span]:
    """A table shows only as many cells of a row as its header has."""
    for table in (block for block in structure.blocks if block.kind == "Table"):
        start, most = table.start, 0
        for row in text[table.start : table.end].split("\n"):
            if row.count("|") >= most:
                first, last = len(row) - len(row.lstrip()), len(row.rstrip()) - 1
                edges = [
                    each.start() for each in _CELL_EDGE.finditer(row) if each["edge"] and first < each.start() < last
                ]
                if not most:
                    most = len(edges) + 1
                elif len(edges) >= most and row[edges[most - 1] :].strip("| \t"):
                    yield start + edges[most - 1] + 1, start + len(row)
            start += len(row) + 1


def _find_closing_tags(markup: str) -> dict[int, Span]:
    """The span of the tag that closes each element, by where the element starts."""
    closers: dict[int, Span] = {}
    opened: dict[str, list[int]] = {}
    for tag in _TAG.finditer(markup):
        stack = opened.setdefault(name := tag[2].lower(), [])
        if tag[1] and stack:
            # These do not nest: the first closer ends all that are open.
            for _ in range(len(stack) if name in _RAW_TEXT else 1):
                closers[stack.pop()] = tag.span()
        elif not tag[1] and name not in _VOID:
            if stack and name == "p":
                closers[stack.pop()] = tag.start(), tag.start()
            stack.append(tag.start())
    return closers


def _find_paragraph_end(markup: str, start: int) -> int:
    found = _PARAGRAPH_END.search(markup, start)
    return found.start() if found else len(markup)


def _find_hidden_by_attributes(markup: str, selectors: frozenset[str]) -> Iterator[Span]:
    """The inline element, heading, table cell or block to which attr_list gives attributes that hide it."""
    for found in _ATTRIBUTE_LIST.finditer(markup):
        if not hides(found[1], selectors):
            continue
        start, end = found.span()
        if last := markup[start - 1 : start].strip():
            if last in f")]*_=~^{OPAQUE}" and (element := _INLINE_ELEMENT.search(markup, max(0, start - 1000), start)):
                yield element.start(), end
            continue
        if re.fullmatch(r"\{\w+\}", found[0]):  # a placeholder, which the site shows
            continue
        line_start = markup.rfind("\n", 0, start) + 1
        before, after = markup[line_start:start], markup[end : end + 200].partition("\n")[0].strip()
        if "|" in before and after[:1] in ("", "|"):
            yield line_start + before.rindex("|") + 1, end
        elif before.startswith("#") and not after:
            yield line_start, end
        elif not before.strip(" \t>") and not after:
            first = max(0, markup.rfind("\n\n", 0, start))
            yield max([first, *(each.end() for each in _BLOCK_START.finditer(markup, first, start))]), end


def _find_unused_definitions(markup: str, text: str, structure: Structure) -> Iterator[Span]:
    """`[//]: # (a note)`, and any other definition of a link or an abbreviation that the page does not use."""

    def key(found: re.Match[str], group: int) -> str:
        return " ".join(text[slice(*found.span(group))].lower().split())

    definitions, abbreviations = list(_DEFINITION.finditer(markup)), list(_ABBREVIATION.finditer(markup))
    rest = mask(
        markup, merge_spans([*(each.span(1) for each in definitions), *(each.span() for each in abbreviations)])
    )
    # A caption is often indented, and is then taken for code.
    used = {key(label, 1) for label in _LABEL.finditer(splice(rest, _unmask_indented_code(text, structure)))} - {""}
    # Of several definitions of one label, the last counts.
    last = {key(each, 2): each for each in definitions}
    yield from (each.span(1) for each in definitions if key(each, 2) not in used or last[key(each, 2)] is not each)
    yield from (each.span() for each in abbreviations if each[1] not in rest)
