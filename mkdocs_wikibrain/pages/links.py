"""Finding the links in a page's prose, in the syntax that Python-Markdown accepts."""

import re
from collections import deque

from msgspec.structs import replace

from .model import RELATIONS, Link, LinkKind
from .structure import OPAQUE
from .text import LineIndex, UnreadableError, unescape_html

MAX_OPENERS = 5_000
# Each level of brackets copies its label, and each reference its target; these bounds keep that linear.
_MAX_NESTING = 16
_MAX_REFERENCE_TARGET = 500

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_DESTINATION = r"""\([ \n]*+(?:<(?P<angled>[^<>\n]*)>|(?P<bare>(?>[^()\n"']++|\([^()\n]*\)|(?<![ ])["'])*+))
                   [ \n]*+(?:"[^\n]{0,500}?"|'[^\n]{0,500}?')?[ ]*+\)"""
_LATER_DESTINATION = _DESTINATION.replace("angled", "angled2").replace("bare", "bare2")
_TOKEN = re.compile(
    rf"""\\[\\\[\]]
       | \[\[(?P<wiki>[^\[\]\n]+)\]\](?!\()
       | \[(?P<label>[^\[\]\n\\]*)\]{_DESTINATION}
       | \[
       | \](?:{_LATER_DESTINATION}|[ ]?\[(?P<id>[^\[\]]*)\](?![(\]]))?""",
    re.X,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_DEFINITION = re.compile(
    r"""^[ \t>]*+(?>(?:[-*+:]|\d+\.|\[\^[^\]\s]+\]:)[ \t][ \t>]*+)*+    # also first in a list item or a footnote
        (\[(?!\^)([^\[\]\n]+)\]:[ \t]*+(?:\n[ \t>]*+)?<?([^\s<>]++)>?
         (?:[ \t]*+\n?[ \t]*+(?:".*"|'.*'|\(.*\)))?)[ \t]*+$""",
    re.M | re.X,
)
_HTML_LINK = re.compile(
    r"""<(a|img|source|video|audio)\s(?=[^<>]*+>)(?:[^<>]*?\s)?(?:href|src)\s*+=\s*+
        (?:"([^"]*+)"|'([^']*+)'|([^\s>]++))[^<>]*+>""",
    re.I | re.X,
)
_OPENER = re.compile(r"\[\[[^\[\]\n]+\]\]|\[")
_LIST_OR_TABLE = re.compile(r"\n*+(?>#.*\n|[A-Z0-9_]+:.*\n)*+(?:[ ]*+(?:[-*+]|\d+\.) |\|.*\n\|[ :]*-)")
_ITEM_OR_ROW = re.compile(r"\n(?=(?:[-*+]|\d+\.) |\|)")
_TRAILER = re.compile(r"(~~| \(retired\))?(?:[ ,]*\(?rel:[ ]?([A-Za-z_-]+))?")
_TYPED_FIELD = re.compile(r"[ \t>*+-]*([A-Za-z][A-Za-z_ -]{5,14}?)\**:")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+\.) ")
_INCLUDE = re.compile(r"""(?:-8<-+|\{%-? *include[\w-]*) +["']([^"'\n]+)["']|-8<-+ *\n((?:.+\n){1,100}?) *-+8<-""")


def read_includes(text: str, lines: LineIndex) -> tuple[tuple[int, str], ...]:
    """What pymdownx.snippets and the include plugins would paste in. They act inside code blocks too."""
    found = _INCLUDE.finditer(text) if ("<" in text and "-8<-" in text) or ("{" in text and "{%" in text) else ()
    return tuple(
        (lines.line_at(each.start(each.lastindex or 1)) + index, name.strip())
        for each in found
        for index, name in enumerate((each[1] or each[2]).splitlines())
    )


def is_external(target: str) -> bool:
    return _EXTERNAL.match(target) is not None


def relation_named(key: str) -> str:
    """The type of link that a field or a frontmatter key stands for, if any."""
    name = key.strip().lower().replace("_", "-").replace(" ", "-")
    if name in ("superseded-by", "replaced-by"):
        return "superseded-by"
    return "source" if name in ("source", "sources") else name if name in RELATIONS else ""


def read_links(text: str, prose: str, lines: LineIndex) -> list[Link]:
    """Links into the wiki, in page order. External ones are left out."""
    links = _read_html_links(prose, lines) if "<" in prose else []
    if "[" in prose:
        _check_openers(prose, lines)
        definitions, prose = _read_definitions(prose, lines) if "]:" in prose else ([], prose)
        # The last definition of a label counts, as in Python-Markdown.
        links += _read_bracket_links(text, prose, lines, dict(definitions)) + [link for _, link in definitions]
    typed = _LineTypes(prose, lines)
    links = [_add_context(link, prose, typed) for link in links if link.kind in ("wiki", "embed") or _is_local(link)]
    return sorted(links, key=lambda link: link.start)


def _is_local(link: Link) -> bool:
    # A template's `{{ value }}` is filled in by another plugin.
    return bool(link.target) and not is_external(link.target) and "{{" not in link.target and OPAQUE not in link.target


def wikilink(text: str, start: int, end: int, line: int) -> Link:
    """The link for the `[[...]]` at text[start:end]."""
    inner = text[start + 2 : end - 2]
    name, _, label = inner.partition("|")
    target = name.removesuffix("\\").strip()
    target_start = start + 2 + len(name) - len(name.lstrip())
    is_embed = text[start - 1 : start] == "!"
    kind: LinkKind = "embed" if is_embed else "wiki"
    return Link(target, kind, line, start - is_embed, end, target_start, target_start + len(target), label.strip())


def _check_openers(prose: str, lines: LineIndex) -> None:
    """Each item of a list and each row of a table is a paragraph of its own."""
    if prose.count("[") <= MAX_OPENERS:
        return
    offset = 0
    for block in re.split(r"(?=\n[ \t]*+\n)", prose):
        for paragraph in _ITEM_OR_ROW.split(block) if _LIST_OR_TABLE.match(block) else [block]:
            if paragraph.count("[") > MAX_OPENERS and len(_OPENER.findall(paragraph)) > MAX_OPENERS:
                message = f"one paragraph opens more than the limit of {MAX_OPENERS:,} links; split it with blank lines"
                raise UnreadableError(message, lines.line_at(offset + block.index(paragraph) + paragraph.index("[")))
        offset += len(block)


def _read_bracket_links(text: str, prose: str, lines: LineIndex, definitions: dict[str, Link]) -> list[Link]:
    links: list[Link] = []
    openers: deque[int] = deque(maxlen=_MAX_NESTING)
    reached = 0
    for token in _TOKEN.finditer(prose):
        start, end = token.span()
        first = prose[start]
        if openers and _BLANK_LINE.search(prose, reached, start):
            openers.clear()
        reached = end
        if first == "[":
            if token["wiki"]:
                name = token["wiki"].partition("|")[0]
                if OPAQUE not in name.partition("#")[0] and name.replace("\\", "").strip():
                    links.append(wikilink(text, start, end, lines.line_at(start)))
            elif end - start > 1:
                links.append(_read_inline_link(text, token, start, token.end("label"), "", lines))
            else:
                openers.append(start)
        elif first == "]" and openers:
            opener = openers.pop()
            if prose[end - 1] == ")":
                links.append(_read_inline_link(text, token, opener, start, "2", lines))
            elif definitions:
                label = text[opener + 1 : start]
                # `[one] [two]` is two links if "one" is defined and "two" is not.
                for key in map(_normalize_label, filter(None, (token["id"], label))):
                    if (definition := definitions.get(key)) and len(definition.target) <= _MAX_REFERENCE_TARGET:
                        opener -= prose[opener - 1 : opener] == "!"
                        line = lines.line_at(opener)
                        links.append(
                            replace(definition, kind="reference", line=line, start=opener, end=end, label=label)
                        )
                        break
    return links


def _read_inline_link(text: str, token: re.Match[str], opener: int, closer: int, suffix: str, lines: LineIndex) -> Link:
    group = f"bare{suffix}" if token[f"angled{suffix}"] is None else f"angled{suffix}"
    target = token[group].rstrip()
    target_start = token.start(group)
    target_end = target_start + len(target)
    if "\\" in target:
        target = re.sub(r"\\([\\`*_{}\[\]()>#+.!-])", r"\1", target)
    is_image = text[opener - 1 : opener] == "!"
    kind: LinkKind = "image" if is_image else "markdown"
    line = lines.line_at(opener)
    return Link(target, kind, line, opener - is_image, token.end(), target_start, target_end, text[opener + 1 : closer])


def _normalize_label(label: str) -> str:
    return " ".join(label.lower().split())


def _read_definitions(prose: str, lines: LineIndex) -> tuple[list[tuple[str, Link]], str]:
    """Each definition with its label, and the prose without them."""
    definitions = []

    def take(found: re.Match[str]) -> str:
        link = Link(found[3], "definition", lines.line_at(found.start(1)), *found.span(1), *found.span(3))
        definitions.append((_normalize_label(found[2]), link))
        return found[0].replace("[", " ").replace("]", " ")

    return definitions, _DEFINITION.sub(take, prose)


def _read_html_links(prose: str, lines: LineIndex) -> list[Link]:
    links = []
    for tag in _HTML_LINK.finditer(prose):
        group = tag.lastindex or 2
        closer = prose.find("</a>", tag.end(), tag.end() + 2000) if tag[1] in "aA" else -1
        end, label = (closer + 4, prose[tag.end() : closer]) if closer >= 0 else (tag.end(), "")
        target = unescape_html(tag[group]).strip()
        links.append(Link(target, "html", lines.line_at(tag.start()), tag.start(), end, *tag.span(group), label))
    return links


class _LineTypes:
    """The type that a field gives to the links on its line, or in the list below it."""

    def __init__(self, prose: str, lines: LineIndex) -> None:
        self._prose, self._starts = prose, lines.starts
        self._known: dict[int, str] = {}

    def of(self, line: int) -> str:
        if (known := self._known.get(line)) is None:
            known = self._known[line] = self._find_type(line)
        return known

    def _find_type(self, line: int) -> str:
        prose, starts = self._prose, self._starts
        if (field := _TYPED_FIELD.match(prose, starts[line - 1])) and (rel := relation_named(field[1])):
            return rel
        if not _LIST_ITEM.match(prose, starts[line - 1]):
            return ""
        for above in range(line - 1, max(0, line - 50), -1):
            if _LIST_ITEM.match(prose, starts[above - 1]):
                if above in self._known and not _TYPED_FIELD.match(prose, starts[above - 1]):
                    return self._known[above]
            elif text := prose[starts[above - 1] : starts[above]].strip(" *\n"):
                return relation_named(text[:-1].strip("*")) if text.endswith(":") else ""
        return ""


def _add_context(link: Link, prose: str, typed: _LineTypes) -> Link:
    trailer = _TRAILER.match(prose, link.end)
    assert trailer  # every part of it is optional
    rel = (trailer[2] and relation_named(trailer[2])) or typed.of(link.line)
    return replace(link, rel=rel, historical=bool(trailer[1])) if rel or trailer[1] else link
