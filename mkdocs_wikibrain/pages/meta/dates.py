"""Dates as people spell them."""

import datetime
import re
import warnings

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)(?!\d)")
# A word processor's dashes, and the unseen marks that Windows puts in a copied date.
_AS_TYPED = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212", "-" * 6, "\u200e\u200f“”")
_ADVICE = "write it as YYYY-MM-DD"


def parse_date(text: str) -> datetime.date:
    """Raises ValueError, with the cause as the rest of a sentence that starts with the value."""
    text = text if text.isascii() else text.translate(_AS_TYPED)
    if found := _YEAR_FIRST.match(text):
        try:
            return datetime.date(*map(int, found.groups()))
        except ValueError:
            raise ValueError("is not a day in the calendar") from None
    from dateutil import parser

    text = re.sub(r"\s*\(.*", "", text[:60])
    # dateutil fills missing parts from a default date. Parsing with two defaults shows if any is missing.
    defaults = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))
    try:
        with warnings.catch_warnings(action="ignore"):
            one, other = (parser.parse(text, default=default).date() for default in defaults)
            day_first = parser.parse(text, default=defaults[0], dayfirst=not text.isdigit()).date()
    except (ValueError, ArithmeticError):
        raise ValueError(f"is not a date; {_ADVICE}") from None
    if one != other or not re.search(r"\d{4}", text):
        raise ValueError(f"is not a whole date; {_ADVICE}")
    if one != day_first:
        raise ValueError(f"is ambiguous: it could be {day_first} or {one}; {_ADVICE}")
    return one
