"""Path patterns in the style of .gitignore, as MkDocs uses for exclude_docs."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from ..errors import WikibrainError


class Patterns(Struct, frozen=True):
    # (regular expression, whether it selects or deselects); the last one that matches decides.
    rules: tuple[tuple[str, bool], ...] = ()

    @classmethod
    def from_lines(cls, lines: Iterable[str]) -> "Patterns":
        if not (lines := list(lines)):
            return cls()
        from pathspec import GitIgnoreSpec

        try:
            patterns: Any = GitIgnoreSpec.from_lines(lines).patterns
        except ValueError as error:
            raise WikibrainError(f"not a path pattern: {error}") from None
        return cls(tuple((each.regex.pattern, each.include) for each in patterns if each.include is not None))

    def match(self, path: str, default: bool = False) -> bool:
        for expression, selects in reversed(self.rules):
            if re.search(expression, path):
                return selects
        return default
