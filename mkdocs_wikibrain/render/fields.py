"""Turning paragraphs of `KEY: value` lines into definition lists."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from markdown.treeprocessors import Treeprocessor
from markdown.util import HTML_PLACEHOLDER_RE, AtomicString, code_escape

from ..pages.fields import TRIGGER_FIELDS, find_fields, is_logic
from ..pages.text import unescape_html

_PITFALL_PARTS = ("IMPACT", "FIX")
# Each of these starts a statement of its own, which is no part of a pitfall above it.
_STATEMENTS = ("RULE", "RECOMMENDATION", "DECISION", "PRINCIPLE", "USE_WHEN")
_MARKED_KEYS = ("RULE", "RECOMMENDATION", "PITFALL", *_PITFALL_PARTS)

# A line, and the field that it states.
_Line = tuple[str, re.Match[str] | None]


class FieldLists(Treeprocessor):
    def run(self, root: Element) -> None:
        for parent in [each for each in root.iter() if each.tag in ("div", "blockquote", "details", "li")]:
            if any(lines := [_read_lines(each) for each in parent]):
                parent[:] = _FieldGrouper().regroup(zip(parent, lines, strict=True))


def _read_lines(element: Element) -> list[_Line]:
    """Empty unless it is a paragraph of fields or logic."""
    if element.tag != "p" or len(element) or element.attrib or not element.text:
        return []
    fields = find_fields(lines := element.text.split("\n"))
    is_plain = not any(fields) and not (len(lines) > 1 and all(map(is_logic, lines)))
    return [] if is_plain else list(zip(lines, fields, strict=True))


class _FieldGrouper:
    def __init__(self) -> None:
        self._blocks: list[Element] = []
        # The list that the next field would join, and the element that the next plain line would continue.
        self._list: Element | None = None
        self._open: Element | None = None

    def regroup(self, elements: Iterable[tuple[Element, list[_Line]]]) -> list[Element]:
        for element, lines in elements:
            value = self._list[-1] if self._list is not None else None
            if lines:
                self._open = None
                for line, field in lines:
                    self._add_line(line, field)
            elif value is not None and not value.text and not len(value) and _can_be_value(element):
                value.append(element)
            else:
                self._blocks.append(element)
                self._list = None
        return self._blocks

    def _add_line(self, line: str, field: re.Match[str] | None) -> None:
        if field:
            self._add_field(field[1], field[2] or "")
        elif self._open is not None and (line[:1].isspace() or not is_logic(line)):
            self._open.text = f"{self._open.text}\n{line}" if self._open.text else line
        else:
            self._list = None
            self._open = Element("p", {"class": "wikibrain-logic"} if is_logic(line) else {})
            self._open.text = line
            self._blocks.append(self._open)

    def _add_field(self, key: str, value: str) -> None:
        in_pitfall = self._list is not None and "wikibrain-pitfall" in self._list.attrib["class"]
        is_apart = self._open is None and key not in (*_PITFALL_PARTS, *TRIGGER_FIELDS)
        ends_pitfall = in_pitfall and (is_apart or key in _STATEMENTS)
        if self._list is None or key == "PITFALL" or ends_pitfall:
            self._list = Element("dl", {"class": "wikibrain-fields" + " wikibrain-pitfall" * (key == "PITFALL")})
            self._blocks.append(self._list)
        term = SubElement(self._list, "dt", {"class": f"wikibrain-{key.lower()}"} if key in _MARKED_KEYS else {})
        term.text = AtomicString(key)
        self._open = SubElement(self._list, "dd")
        if key in TRIGGER_FIELDS and value and "`" not in value and not HTML_PLACEHOLDER_RE.search(value):
            # As Markdown, `**/*.sql` would lose its stars.
            code = SubElement(self._open, "code")
            code.text = AtomicString(code_escape(re.sub(r"\\([*_])", r"\1", unescape_html(value))))
            self._open = None
        else:
            self._open.text = value


def _can_be_value(element: Element) -> bool:
    """A list, a table or code, which by now is a placeholder."""
    is_code = element.tag == "p" and bool(HTML_PLACEHOLDER_RE.fullmatch((element.text or "").strip()))
    return is_code or element.tag in ("ul", "ol", "table", "pre")
