"""Keeping the confidence and the history that a page shows in its body true, in the page's own style."""

import datetime
import re

from ...pages.meta.confidence_history import DATE, History, leading_figures, read_history
from ...pages.parse import Document
from ...pages.text import escape_markdown, one_line
from .frontmatter import remove_key, set_key

_VALUE = re.compile(r"[0-9]*[.,]?[0-9]+(?: ?%)?|[A-Za-z]+")


def show_confidence(text: str, confidence: float) -> str | None:
    """Set the figure in the page's header, and keep any remark after it. None if the header has none."""
    field = Document(text).header.values.get("confidence")
    if not field or not (old := _VALUE.search(text, field.start, field.end)):
        return None
    if "confidence" in Document(text).frontmatter.values:
        # `set_key` would also rewrite the header, so it is given the frontmatter alone.
        start = Document(text).frontmatter.body_start
        head = set_key(text[:start], "confidence", confidence)
    else:
        start, head = 0, ""
    shown = head + text[start : old.start()] + _format_like(old[0], confidence) + text[old.end() :]
    # They are part of the figure now.
    return remove_key(shown, "corroborations")


def add_to_history(text: str, day: datetime.date, old: float | None, new: float, why: str = "") -> str | None:
    """Add a row to the history in the body. None if the body has none."""
    if (history := read_history(Document(text))) is None:
        return None
    entries, why = history.entries, escape_markdown(one_line(why.replace("|", " "), 200))
    is_newest_first = len(entries) > 1 and entries[0].date > entries[-1].date
    latest = entries[0 if is_newest_first else -1] if entries else None
    row = _format_row(history, text[latest.start : latest.end] if latest else "", str(day), old or new, new, why)
    if is_newest_first:
        return f"{text[: entries[0].start]}{row}\n{text[entries[0].start :]}"
    has_rows = re.match(r"[ \t]*[-*+|]\s|\|| ", text[text.rfind("\n", 0, history.end) + 1 :])
    return text[: history.end] + "\n" * (1 if has_rows else 2) + row + text[history.end :]


def _format_row(history: History, latest: str, day: str, old: float, new: float, why: str) -> str:
    figures, date = leading_figures(latest), DATE.search(latest)
    before, after = (_format_like(figures[0][0] if figures else "", each) for each in (old, new))
    if history.columns:
        by_column = {
            "date|when|day": day,
            "from|old|before|prior|previous": before,
            "confidence|score|value|to|new|after": after,
            "reason|why|notes?|sources?|evidence|event|trigger|change": why,
        }
        cells = (
            next((value for names, value in by_column.items() if re.search(rf"(?i)\b(?:{names})\b", column)), "")
            for column in history.columns
        )
        return f"| {' | '.join(cells)} |"
    if not date or not figures or date.end() > figures[0].start():
        indent = latest[: len(latest) - len(latest.lstrip())]
        return f"{indent}{latest.lstrip()[:1] or '-'} {day}: {after}" + f" ({why})" * bool(why)
    between = latest[date.end() : figures[0].start()]
    # Words there tell of the earlier change, unless they only name the figure.
    between = between if re.fullmatch(r"(?i)\W*(?:confidence\W*)?", between) else "**: " if "**" in between else ": "
    change = before + latest[figures[0].end() : figures[1].start()] if len(figures) > 1 else ""
    closing = re.match(r"[*_`)\]]*", latest[figures[-1].end() :])
    row = f"{latest[: date.start()]}{day}{between}{change}{after}{closing[0] if closing else ''}"
    return row + f" ({why})" * bool(why)


def _format_like(example: str, confidence: float) -> str:
    if example.endswith("%"):
        return f"{confidence * 100:.0f}{' ' * (' ' in example)}%"
    figure = f"{confidence:.2f}" if re.fullmatch(r"\d*[.,]\d\d", example) else f"{confidence:g}"
    return figure.replace(".", ",") if "," in example else figure
