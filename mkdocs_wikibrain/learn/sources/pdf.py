"""Converting a PDF to Markdown. pdfminer reads a table column by column, so its rows are put together here."""

from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from statistics import median

from pdfminer.high_level import extract_pages
from pdfminer.layout import LTContainer, LTFigure, LTItem, LTPage, LTText, LTTextBox, LTTextLine

# Columns of prose have longer lines than this.
_LONGEST_CELL = 25


def convert_pdf(stream: BytesIO) -> str:
    return "\n\n".join(part for page in extract_pages(stream) for part in _read_page(page))


def _read_page(page: LTPage) -> Iterator[str]:
    lines = [line for box in page if isinstance(box, LTTextBox) for line in box if line.get_text().strip()]
    tables = list(_find_tables(lines))
    numbers = {line: number for number, rows in enumerate(tables) for row in rows for line in row}
    written: set[int] = set()
    for item in page:
        if isinstance(item, LTFigure):
            yield _read_text(item)
        for number, part in groupby(item if isinstance(item, LTTextBox) else (), numbers.get):
            if number is None:
                yield "".join(line.get_text() for line in part)
            elif number not in written:
                written.add(number)
                yield _format_table(tables[number])


def _read_text(item: LTItem) -> str:
    if isinstance(item, LTText):
        return item.get_text()
    return "".join(map(_read_text, item)) if isinstance(item, LTContainer) else ""


def _find_tables(lines: list[LTTextLine]) -> Iterator[list[list[LTTextLine]]]:
    """Runs of rows with the same number of short cells, each under the one above it."""
    rows: list[list[LTTextLine]] = []
    for line in sorted(lines, key=lambda line: -line.y0):
        if not rows or rows[-1][0].y0 - line.y0 > line.height / 3:
            rows.append([])
        rows[-1].append(line)
    runs: list[list[list[LTTextLine]]] = []
    for row in (sorted(row, key=lambda line: line.x0) for row in rows):
        above = runs[-1][-1] if runs else []
        if len(above) != len(row) or not all(a.is_hoverlap(b) for a, b in zip(above, row, strict=True)):
            runs.append([])
        runs[-1].append(row)
    for run in runs:
        lengths = [len(line.get_text().strip()) for row in run for line in row]
        if len(run) > 1 and len(run[0]) > 1 and median(lengths) <= _LONGEST_CELL:
            yield run


def _format_table(rows: list[list[LTTextLine]]) -> str:
    cells = [[line.get_text().strip().replace("|", "\\|") for line in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (cells[0], ["---"] * len(cells[0]), *cells[1:]))
