"""Headings as a reader sees them, and the ids that a page sets by hand."""

import html
import re

import pyromark

from .model import Heading
from .structure import OPAQUE, Structure
from .text import LineIndex, unescape_html

# `{name}` is a placeholder; `{ name }` and braces that hold an id, a class or a key=value are an attribute list.
ATTRIBUTE_LIST = re.compile(r"\{:?[ ]*+(?=[#.][^\s}]|[\w-]+=|[\w-]+ +[#.]|(?<=[ :])\w)([^}\n]{1,500})\}")
RUNS_A_SCRIPT = re.compile(r"</?(?:script|iframe)\b|<\w[^<>]*(?:[\s/\"']on\w+\s*=|javascript:)", re.I)
_MARKUP = re.compile(r"[`*\[<&\\]|\b_")
_HTML_ID = re.compile(r"""<(?:a\s(?:[^<>]*?\s)?name|[A-Za-z][^<>]*?\sid)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_BLOCK_ID = re.compile(r"\^(?:(?<!\S\^)|(?<=\]\]\^))([A-Za-z0-9-]+)[ \t]*$", re.M)
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_FOOTNOTE = re.compile(r"^[ \t]*\[\^([^\]\s]+)\]:", re.M)
_PLACEHOLDER_TAG = re.compile(r"<(?!br>|hr>|wbr>)([A-Za-z][\w-]*)(?: [\w .-]*\w)?>")
_TAB = re.compile(r"""^[ \t]*+(?:===[+!]{0,2} +"(.*)"|/{3,} *tab *\|(.*))[ ]*$""", re.M)
# An include in one of its spellings, or the `::: name` of mkdocstrings.
_PASTED_IN = re.compile(r"-8<-|\{%-? *include|\{!|^ *::: ?\w[\w.:/-]* *$", re.M)


def read_headings(text: str, structure: Structure, lines: LineIndex) -> tuple[Heading, ...]:
    headings: list[Heading] = []
    for level, start, end in structure.headings:
        source = text[start:end].strip()
        is_underlined = "\n" in source and not source.startswith("#")
        source = source.rpartition("\n")[0] if is_underlined else source.lstrip("#")
        source = _strip_closing_hashes(source.strip())
        if not headings and level == 1 and "<" in source and RUNS_A_SCRIPT.search(structure.prose, start, end):
            # The site shows such a title as it was typed.
            source = source.replace("<", "&lt;")
        explicit_id, full_text = "", ""
        if source.endswith("}") and (attributes := ATTRIBUTE_LIST.fullmatch(source, source.rfind(" {") + 1)):
            full_text = plain_text(source)
            explicit_id, source = _find_id(attributes[1]), source[: attributes.start()].rstrip()
        headings.append(Heading(level, plain_text(source), lines.line_at(start), start, end, explicit_id, full_text))
    return tuple(headings)


def _strip_closing_hashes(source: str) -> str:
    # Python-Markdown drops them even with no space before, so `C#` keeps its mark only for the reader.
    bare = source.rstrip("#")
    return bare.rstrip() if bare.endswith(" ") else source


def plain_text(markdown: str) -> str:
    """One line of Markdown as the words that it shows."""
    if not _MARKUP.search(markdown):
        return " ".join(markdown.split())
    markdown = re.sub(r"\[\^[^\]\s]+\]", "", _WIKILINK.sub(r"\1", markdown[:2000]))
    markdown = re.sub(r"(?<=\])\[[^\[\]]*\]", "()", markdown)
    markdown = re.sub(r"(?<=[)`*])" + ATTRIBUTE_LIST.pattern, "", markdown)
    # The leading word keeps a number or a dash from starting a list.
    rendered = pyromark.html("x " + markdown)[5:]
    rendered = _PLACEHOLDER_TAG.sub(lambda tag: tag[0] if f"</{tag[1]}" in rendered else html.escape(tag[0]), rendered)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", rendered)).split())


def placeholder_tags(prose: str) -> list[int]:
    """Where `<event-id>` and the like start: tags with no attributes that nothing closes."""
    closed = {name.lower() for name in re.findall(r"</([A-Za-z][\w-]*)", prose)}
    return [tag.start() for tag in _PLACEHOLDER_TAG.finditer(prose) if tag[1].lower() not in closed]


def read_html_ids(prose: str) -> tuple[str, ...]:
    ids = []
    if "<" in prose:
        ids += [unescape_html("".join(groups)) for groups in _HTML_ID.findall(prose)]
    if "{" in prose:
        ids += filter(None, map(_find_id, ATTRIBUTE_LIST.findall(prose)))
    if "[^" in prose:
        ids += [f"{prefix}:{name}" for name in _FOOTNOTE.findall(prose) for prefix in ("fn", "fnref")]
    return tuple(ids)


def read_code_ids(text: str, structure: Structure) -> tuple[str, ...]:
    """The ids that fenced code sets on its first line."""
    openers = (text[start:end].partition("\n")[0] for start, end in structure.code_blocks)
    fences = (line for line in openers if "{" in line and line.startswith(("```", "~~~")))
    return tuple(filter(None, (_find_id(each) for line in fences for each in ATTRIBUTE_LIST.findall(line))))


def read_tabs(text: str, prose: str, lines: LineIndex) -> tuple[tuple[int, str], ...]:
    tabs = _TAB.finditer(prose) if "===" in prose or "///" in prose else ()
    return tuple((lines.line_at(tab.start()), plain_text(text[slice(*tab.span(tab.lastindex or 1))])) for tab in tabs)


def is_partly_generated(prose: str, headings: tuple[Heading, ...]) -> bool:
    has_mark = ("{" in prose and ("{%" in prose or "{!" in prose)) or ("<" in prose and "-8<-" in prose)
    if (has_mark or ":::" in prose) and _PASTED_IN.search(prose):
        return True
    # A heading that is a template's `{{ value }}`, or nothing but a comment, is filled in by a plugin or a hook.
    return any("{{" in each.text or (not each.text and OPAQUE in prose[each.start : each.end]) for each in headings)


def read_block_ids(prose: str) -> list[re.Match[str]]:
    """Obsidian's `^name` marks at the ends of lines."""
    return list(_BLOCK_ID.finditer(prose)) if "^" in prose else []


def _find_id(attribute_list: str) -> str:
    if "#" not in attribute_list and "id=" not in attribute_list:
        return ""
    from markdown.extensions import attr_list

    attributes, _ = attr_list.get_attrs_and_remainder(attribute_list)
    return next((value or "" for key, value in reversed(attributes) if key == "id"), "")
