"""Link, footnote and abbreviation definitions. Wherever they stand, they serve the whole page."""

import re
from typing import NamedTuple

from ...errors import WikibrainError
from ...pages.parse import Document
from ...pages.text import one_line

_DEFINITION = re.compile(
    r"""^[ ]{0,3}(?: (\[\^[^\]\n]+\]):.*                                   # a footnote,
                     (?>\n(?![ ]{0,3}\*?\[[^\]\n]+\]:|\#)[ \t]*\S.*        # the rest of its paragraph,
                       |\n(?:[ \t]*\n)+(?:[ ]{4}|\t)[ \t]*\S.*)*+          # and its indented paragraphs
                   | (\*\[[^\]\n]+\])[ ]?:.*
                   | (\[[^\[\]\n]+\]):[ \t]*\n?[ \t]*(?:<[^<>\n]*>|\S+)(?:[ \t]*\n?[ \t]*(?:".*"|'.*'|\(.*\)))?[ \t]*$
                 )""",
    re.M | re.X,
)


class Definition(NamedTuple):
    # With its brackets: `[docs]`, `[^1]` or `*[HTML]`.
    label: str
    start: int
    end: int
    text: str

    def is_used_in(self, text: str) -> bool:
        if self.label.startswith("*"):
            return self.label[2:-1] in text
        return self.label.lower() in " ".join(text.lower().split())


def read_definitions(document: Document) -> list[Definition]:
    definitions = []
    for found in _DEFINITION.finditer(document.structure.prose):
        label = document.text[slice(*found.span(found.lastindex or 0))]
        label = " ".join(label.lower().split()) if found[3] else label
        # `[//]: # (text)` is a comment.
        if not (found[3] and re.match(r"\s*(?:#|<>)(?:\s|$)", found[0].partition("]:")[2])):
            definitions.append(Definition(label, *found.span(), document.text[slice(*found.span())]))
    return definitions


def check_no_clash(path: str, staying: list[Definition], new: list[Definition]) -> None:
    """A second definition of a label would change what the page's other uses of it mean."""
    meanings = {each.label: each.text.partition(":")[2].split() for each in staying}
    for each in new:
        if each.label in meanings and meanings[each.label] != each.text.partition(":")[2].split():
            raise WikibrainError(
                f"{path} already defines {one_line(each.label, 60)} as something else; "
                "choose another label, or change that definition with `replace`"
            )
