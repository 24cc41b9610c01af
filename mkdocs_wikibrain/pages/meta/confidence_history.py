"""A history of confidence that a page keeps in its body, as a list or a table under a heading or a label."""

import re
from typing import NamedTuple

from ..document import Document

DATE = re.compile(r"\d{4}-\d\d-\d\d")
FIGURE = re.compile(r"(?<![\w.])(?:0?\.\d+|1\.0+)(?!\w|\.\d)|\b\d{1,3} ?%")
_TITLE = re.compile(
    r"(?im)^(?:#+ |[-*] )?\**(?:(?P<named>confidence[ _:-](?:history|log))|history|change ?log)[*:]*[ \t#]*$\n*"
)
_ROW = re.compile(r"[ \t]*(?:[-*+] |\|).*(?:\n[ \t]+[^\s*+|-].*)*")


class Entry(NamedTuple):
    date: str
    confidence: float
    start: int
    end: int


class History(NamedTuple):
    # In the order of the page. A row with no date or no figure is left out.
    entries: list[Entry]
    # A table's first row.
    columns: list[str]
    # Where its last row ends; with no rows, its title.
    end: int


def read_history(document: Document) -> History | None:
    text = document.text
    for title in _TITLE.finditer(text, document.frontmatter.body_start):
        if document.structure.prose[title.start() : title.end()] != title[0]:
            continue  # an example in a code block
        rows, at = list[re.Match[str]](), title.end()
        while row := _ROW.match(text, at):
            rows.append(row)
            at = row.end() + 1
        entries = [
            Entry(date[0], _as_number(figures[-1][0]), *row.span())
            for row in rows
            if (date := DATE.search(row[0])) and (figures := leading_figures(row[0]))
        ]
        # A plain "History" may be of anything, so its rows must say that they are about confidence.
        if title["named"] or (entries and any("confidence" in row[0].lower() for row in rows)):
            columns = split_cells(rows[0][0]) if rows and rows[0][0].lstrip().startswith("|") else []
            return History(entries, columns, rows[-1].end() if rows else title.start() + len(title[0].rstrip()))
    return None


def leading_figures(row: str) -> list[re.Match[str]]:
    """The first figure, or the two of a change such as `0.7 → 0.85`."""
    figures = list(FIGURE.finditer(row))[:2]
    is_change = len(figures) == 2 and row[figures[0].end() : figures[1].start()].strip() in ("→", "->", "to", "|")
    return figures if is_change else figures[:1]


def split_cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().strip("|").split("|")]


def _as_number(figure: str) -> float:
    return float(figure.rstrip(" %")) / (100 if figure.endswith("%") else 1)
