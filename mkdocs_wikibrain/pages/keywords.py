"""Finding many fixed strings in one pass.

ahocorasick-rs is quicker and needs less memory, but has no wheel for musl. Where it is absent, pyahocorasick does.
"""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

_Text = TypeVar("_Text", str, bytes)


class Keywords(Generic[_Text]):
    def __init__(self, keywords: Sequence[_Text], *, is_few: bool = False) -> None:
        """For a few keywords, a larger and quicker table is worth building."""
        self._automaton: Any
        try:
            from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation
        except ImportError:
            self._is_native, self._automaton = False, _build_trie(keywords)
        else:
            kind: Any = BytesAhoCorasick if keywords and isinstance(keywords[0], bytes) else AhoCorasick
            table = Implementation.DFA if is_few else None
            self._is_native, self._automaton = True, kind(keywords, implementation=table) if keywords else None

    def find(self, text: _Text) -> list[tuple[int, int, int]]:
        """The index, start and end of every match, also where they overlap, in the order of their ends."""
        if not self._automaton:
            return []
        if self._is_native:
            return self._automaton.find_matches_as_indexes(text, overlapping=True)  # type: ignore[no-any-return]
        matches = self._automaton.iter(_as_text(text))
        return [(index, last + 1 - size, last + 1) for last, (size, indexes) in matches for index in indexes]


def _build_trie(keywords: Sequence[str | bytes]) -> Any:
    import ahocorasick

    trie = ahocorasick.Automaton()
    for index, keyword in enumerate(map(_as_text, keywords)):
        trie.add_word(keyword, (len(keyword), (*trie.get(keyword, (0, ()))[1], index)))
    trie.make_automaton()
    return trie


def _as_text(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode("latin-1")
