"""Obsidian's Markdown, respelled for Python-Markdown and pymdown-extensions, and the extensions that it then needs."""

import re
from collections.abc import Iterator
from typing import Any

from ..pages.structure import OPAQUE, read_structure
from ..pages.tag_lines import TAG_LINE
from ..pages.text import splice
from ..wiki.links.rewrite import Edit

_CALLOUT = re.compile(r"^[ \t>]*+(?:(?:[-*+]|\d+\.) [ \t>]*+)?(?<=[> ])\[!([\w-]+)(?: *\|[^\]\n]*)?\](?![(\[])", re.M)
# Obsidian's other names for the kinds of admonition that themes have.
_CALLOUT_KINDS = {
    "abstract": ("summary", "tldr"),
    "info": ("todo",),
    "tip": ("hint", "important"),
    "success": ("check", "done"),
    "question": ("help", "faq"),
    "warning": ("caution", "attention"),
    "failure": ("fail", "missing"),
    "danger": ("error",),
    "quote": ("cite",),
}
_KIND_OF = {alias: kind for kind, aliases in _CALLOUT_KINDS.items() for alias in aliases}
_SIZED_IMAGE = re.compile(
    r"!\[((?:[^\[\]\n]*?\\?\|)?) *(\d{1,4})(?:x(\d{1,4}))? *\]\((?>[^()\n]|\([^()\n]*\))*+\)(\{:?)?"
)
_INLINE_FOOTNOTE = re.compile(r"(?<![\\\[])\^\[((?>[^\[\]\n]|\[[^\[\]\n]*\])++)\](?![(\[])")
_TASK = re.compile(r"^[ \t>]*+(?:[-*+]|\d+\.) +\[([^\]\n])\] ", re.M)
# A tag that opens a quote, an item or a sentence.
_OPENING_TAG = re.compile(r"^(?:(?>[ \t]*+(?:>|[-*+] |\d+\. ))++[ \t]*+(?=#\w)|(?=#[a-z]))", re.M)
# A callout's title that would be read as a list or a field.
_LIKE_A_BLOCK = re.compile(r"[-+]? *(?:\d+(?=\. )|[A-Z][A-Z0-9_]+(?=:))")
_QUOTES = re.compile(r"(?:> ?(?: {0,3}(?=>))?)*")
_ITEM = re.compile(r"([ \t]*)(?:[-*+]|(\d+)\.)[ \t]+(?=\S)")
_TABLE_RULE = re.compile(r"[ \t>]*\|? *:?-+:? *\|[ :|-]*$")
# On a page with one of these, an ambiguous spelling means what it does in Obsidian.
_OBSIDIAN_ONLY = re.compile(r"\[\[[^\[\]\n]+\]\](?!\()")


def _between(mark: str) -> str:
    """Text between doubled marks. `a==b`, `x == y`, `===` and CriticMarkup's `{==x==}` are not."""
    return (
        rf"(?<![{mark}A-Za-z0-9{{\\]){mark}{mark}(?![\s{mark}])(?:[^\n]|\n(?!\n)){{1,1000}}?(?<![\s{mark}]){mark}{mark}"
    )


# Each extension with its options, a mark that is quick to look for, and the syntax that calls for it.
_EXTENSIONS: tuple[tuple[str, dict[str, Any], str, re.Pattern[str]], ...] = (
    ("pymdownx.quotes", {"callouts": True}, "[!", re.compile(r"> *\[![\w-]+(?: *\| *[\w-]+)*\](?![(\[])")),
    ("pymdownx.mark", {"smart_mark": False}, "==", re.compile(_between("="))),
    ("pymdownx.tilde", {"subscript": False}, "~~", re.compile(_between("~"))),
    ("pymdownx.tasklist", {"custom_checkbox": True}, "] ", re.compile(r"(?m)^[ \t>]*+(?:[-*+]|\d+\.) +\[[ xX]\] ")),
    ("footnotes", {}, "[^", re.compile(r"(?m)^[ \t>]*+\[\^[^\]\s]+\]:")),
    ("attr_list", {}, "{ ", re.compile(r'\)\{ width="\d| \{ #embed-\d')),
)
_NESTED_FENCE = re.compile(r"^(?:[ \t]*>[ \t>]*|[ \t]{2,}|\t)(?:```|~~~)", re.M)


def extensions_for(markdown: str) -> dict[str, dict[str, Any]]:
    """The extensions, with their options, without which a page would show its markup as text."""
    likely = [(name, options, syntax) for name, options, mark, syntax in _EXTENSIONS if mark in markdown]
    may_have_maths = "](" in markdown and ("$" in markdown or "\\(" in markdown or "\\[" in markdown)
    if not may_have_maths and not any(syntax.search(markdown) for *_, syntax in likely):
        return {}
    structure = read_structure(markdown)
    needed = {name: options for name, options, syntax in likely if syntax.search(structure.prose)}
    maths = (markdown[a:b] for a, b in set(structure.opaque).difference(structure.code))
    if any(each.startswith(("$", "\\")) and "](" in each for each in maths):
        # `$[u * v](t)$` would become a link.
        needed["pymdownx.arithmatex"] = {"generic": True}
    if needed and _NESTED_FENCE.search(markdown):
        needed["pymdownx.superfences"] = {}
    return needed


def is_obsidian(prose: str) -> bool:
    return bool(_OBSIDIAN_ONLY.search(prose) or ("[!" in prose and _CALLOUT.search(prose)))


def respell(text: str, in_vault: bool) -> str:
    """Outside a vault, only what can mean nothing else is changed."""
    if not (in_vault or TAG_LINE.search(text) or ("|" in text and _SIZED_IMAGE.search(text))):
        return text
    prose = read_structure(text).prose
    tags = {tag.start() for tag in TAG_LINE.finditer(prose)}
    edits = [(at, at, "\\") for at in tags]
    edits += _size_images(prose, in_vault)
    if in_vault:
        edits += [(tag.end(), tag.end(), "\\") for tag in _OPENING_TAG.finditer(prose) if tag.end() not in tags]
        edits += _respell_callouts(prose)
        # Any mark but a space ticks a task.
        edits += [(*task.span(1), "x") for task in _TASK.finditer(prose) if task[1] in "/-?!<>*"]
        edits += _move_inline_footnotes(text, prose)
        edits += _separate_blocks(text, prose)
    return splice(text, edits)


def _size_images(prose: str, in_vault: bool) -> Iterator[Edit]:
    for image in _SIZED_IMAGE.finditer(prose):
        # In `![2024](chart.png)` elsewhere, the number is the description.
        if image[1] or (in_vault and int(image[2]) >= 16):
            size = f'width="{image[2]}"' + (f' height="{image[3]}"' if image[3] else "")
            yield image.start(1) + len(image[1].removesuffix("|").rstrip("\\ ")), prose.index("]", image.end(2)), ""
            yield image.end(), image.end(), f" {size} " if image[4] else f"{{ {size} }}"


def _respell_callouts(prose: str) -> Iterator[Edit]:
    for callout in _CALLOUT.finditer(prose):
        if ">" in callout[0] and (kind := _KIND_OF.get(callout[1].lower())):
            yield callout.end(1), callout.end(1), f"|{kind}"
        if title := _LIKE_A_BLOCK.match(prose, callout.end()):
            yield title.end(), title.end() + 1, f"&#{ord(prose[title.end()])};"


def _move_inline_footnotes(text: str, prose: str) -> Iterator[Edit]:
    for number, note in enumerate(_INLINE_FOOTNOTE.finditer(prose), 1):
        yield *note.span(), f"[^inline-{number}]"
        yield len(text), len(text), f"\n\n[^inline-{number}]: {text[slice(*note.span(1))]}\n"


def _separate_blocks(text: str, prose: str) -> Iterator[Edit]:
    """Python-Markdown wants a blank line above a list or a table, and four spaces for each level of a list."""
    offset, above, above_quotes, lines = 0, "", 0, text.split("\n")
    # The columns at which the open items' text starts.
    columns: list[int] = []
    shift, is_in_code, is_tight = 0, False, False
    for line, seen, below in zip(lines, prose.split("\n"), [*lines[1:], ""], strict=True):
        quotes = _QUOTES.match(line)
        assert quotes  # it may be empty
        prefix, rest, depth = quotes[0], line[quotes.end() :], quotes[0].count(">")
        indent = rest[: len(rest) - len(rest.lstrip())]
        width, item = len(indent.expandtabs(4)), _ITEM.match(seen, quotes.end())
        is_in_list = bool(columns) and depth == above_quotes
        if rest.strip():
            is_code = not seen[quotes.end() :].strip(f"{OPAQUE} \t")
            follows_text = bool(above.strip()) and depth == above_quotes and not above.startswith("[!")
            starts_list = item and not is_in_list and item[2] in (None, "1") and width < 4
            starts_table = "|" in seen and "|" not in above and _TABLE_RULE.match(below) and not width
            if follows_text and (starts_list or starts_table):
                yield offset, offset, f"{prefix.rstrip()}\n"
            is_lazy = not item and not width and follows_text and not rest.startswith(("#", "```"))
            if not is_lazy:
                columns = [each for each in columns if is_in_list and each <= width]
            if item:
                shift = 4 * len(columns) - width if columns else 0
            elif columns and is_tight and rest.lstrip().startswith(">"):
                # Until an item has had a blank line, a quote that is indented by four is taken for code.
                shift = 4 * len(columns) - 1 - width
            elif not is_code or not is_in_code:
                # Every line of a code block moves as far as its first.
                shift = max(0, 4 * len(columns) - width)
            if shift and not is_lazy and columns:
                yield offset + len(prefix), offset + len(prefix) + len(indent), " " * (width + shift)
            if item and (width < 4 or columns):
                columns.append(len(item[0].expandtabs(4)))
            above_quotes, is_in_code = depth, is_code
        is_tight = bool(item) or (is_tight and bool(rest.strip()))
        offset, above = offset + len(line) + 1, rest
