"""The YAML that most frontmatter keeps to, read in a fraction of the parser's time and with the same result.

That is keys at the margin, each with one line of text, a `[a, b]` list or a list of `- a` lines.
"""

import re

from .values import NULLS, Keys, Value

_QUOTED = r'"[\w !#-\[\]-~]*+"'
# Printable, with no `#`, no colon before a space, and no space at the end.
_TEXT = rf"""\w(?>[ ]*+(?:[\w!"$-9;-~]++|:(?=[\w/])))*+|{_QUOTED}"""
_WORDS = re.compile(rf"\w(?>[ ]*+[\w./-]++)*+|{_QUOTED}")
_ITEM = re.compile(rf"-(?:[ ]++({_TEXT}))?[ ]*+\n")
_ENTRY = re.compile(
    rf"""(?P<key>[A-Za-z][\w-]{{0,80}}+):
         (?: [ ]++(?P<text>(?-x:{_TEXT}))[ ]*+\n
           | [ ]++(?P<flow>\[(?-x:(?:{_WORDS.pattern})(?>, *+(?:{_WORDS.pattern}))*+)?\])[ ]*+\n
           | [ ]*+\n(?P<indent>[ ]*+)(?P<items>-(?:[ ].*)?\n(?:(?P=indent)-(?:[ ].*)?\n)*)
           | [ ]*+\n )""",
    re.X,
)


def read_plain_yaml(text: str, start: int, end: int) -> Keys | None:
    """None if there is anything else in it."""
    values, key_starts = {}, {}
    while start < end:
        if not (entry := _ENTRY.match(text, start, end)) or (key := entry["key"]) in NULLS:
            return None
        if entry["text"]:
            value = _read_scalar(entry["text"], *entry.span("text"))
        elif entry["flow"]:
            span = entry.span("flow")
            value = Value([_read_scalar(each[0], *each.span()) for each in _WORDS.finditer(text, *span)], *span)
        elif not entry["items"]:
            value = _read_empty(entry.end("key") + 1)
        elif items := _read_items(text, *entry.span("items"), len(entry["indent"])):
            value = Value(items, entry.start("items"), items[-1].end)
        else:
            return None
        values[key], key_starts[key], start = value, start, entry.end()
    return values, key_starts


def _read_items(text: str, start: int, end: int, indent: int) -> list[Value] | None:
    items = []
    while start < end:
        if not (item := _ITEM.match(text, start)):
            return None
        items.append(_read_scalar(item[1], *item.span(1)) if item[1] else _read_empty(start + 1))
        start = item.end() + indent
    return items


def _read_scalar(written: str, start: int, end: int) -> Value:
    return Value(written[1:-1] if written[0] == '"' else None if written in NULLS else written, start, end)


def _read_empty(offset: int) -> Value:
    return Value(None, offset, offset)
