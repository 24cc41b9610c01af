"""Finding many fixed strings in one pass. The only module that knows which library does it."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from ahocorasick import Automaton

_Text = TypeVar("_Text", str, bytes)


class Keywords(Generic[_Text]):
    def __init__(self, keywords: Sequence[_Text]) -> None:
        automaton: Any = Automaton()
        self._automaton = automaton
        for index, given in enumerate(keywords):
            keyword: str = _as_text(given)
            # The same keyword may be listed twice.
            automaton.add_word(keyword, (len(keyword), (*automaton.get(keyword, (0, ()))[1], index)))
        automaton.make_automaton()

    def find(self, text: _Text) -> list[tuple[int, int, int]]:
        """The index, start and end of every match, also where they overlap, in the order of their ends."""
        matches = self._automaton.iter(_as_text(text)) if len(self._automaton) else ()
        return [(index, last + 1 - size, last + 1) for last, (size, indexes) in matches for index in indexes]


def _as_text(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode("latin-1")
