"""A value of a page's metadata, as typed and with its position, and the limits on it."""

from typing import Any

from msgspec import Struct

MAX_BYTES = 64 * 1024
MAX_DEPTH = 20
TOO_DEEP = f"the frontmatter is nested past the limit of {MAX_DEPTH} levels; flatten it"
NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Value(Struct, frozen=True):
    """`data` is None, the text of a scalar, a list of values or a mapping of them."""

    data: Any
    start: int
    end: int

    def plain(self) -> Any:
        if isinstance(self.data, list):
            return [item.plain() for item in self.data]
        if isinstance(self.data, dict):
            return {key: item.plain() for key, item in self.data.items()}
        return self.data

    def portable(self, text: str) -> Any:
        """Like `plain`, for copying from `text` into a header of another format."""
        if isinstance(self.data, list):
            return [item.portable(text) for item in self.data]
        if isinstance(self.data, dict):
            return {key: item.portable(text) for key, item in self.data.items()}
        is_unquoted = self.data == text[self.start : self.end] and not self.data.startswith("[[")
        return Unquoted(self.data) if is_unquoted else self.data


# Each top-level key's value, and where the key starts.
Keys = tuple[dict[str, Value], dict[str, int]]


class Unquoted(str):
    """A scalar that was typed without quotes, so it may be a number, a date or a flag."""
