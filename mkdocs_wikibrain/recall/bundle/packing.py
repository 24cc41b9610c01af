"""Filling a budget with pages and passages, by adding up token counts that are already known."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from ...wiki.metrics.confidence import confidence
from ...wiki.notes import Notes
from ...wiki.wiki import Wiki
from ..index.schema import CUT_MARK, IndexedPage
from .annotation import annotate
from .line_counts import LineCounts
from .selection import Candidate


class Part:
    """What the bundle holds of one page."""

    def __init__(
        self, candidate: Candidate, page: IndexedPage, labels: str, label_tokens: int, cut_tokens: int
    ) -> None:
        self.candidate, self.page = candidate, page
        self._labels, self._cut_tokens = labels, cut_tokens
        self._top_tokens = page.citation_tokens + label_tokens
        self.whole_tokens = self._top_tokens + page.tokens
        self.chosen: set[int] = set()
        self.tokens = 0

    @property
    def is_whole(self) -> bool:
        return len(self.chosen) == len(self.page.passages)

    def tokens_with(self, chosen: Collection[int]) -> int:
        page = self.page
        if len(chosen) == len(page.passages):
            return self.whole_tokens
        passages = [page.passages[index] for index in chosen]
        headings = {heading for passage in passages for heading in passage.headings}
        cuts = sum(index - 1 not in chosen for index in (*chosen, len(page.passages)) if index)
        return (
            self._top_tokens
            + sum(passage.tokens for passage in passages)
            + sum(page.headings[heading].tokens for heading in headings)
            + cuts * self._cut_tokens
        )

    def text(self) -> str:
        page = self.page
        if self.is_whole:
            return page.citation + self._labels + page.text
        pieces, shown, expected = [page.citation, self._labels], set[int](), 0
        for index in sorted(self.chosen):
            passage = page.passages[index]
            if index != expected:
                pieces.append(CUT_MARK)
            pieces += [page.headings[heading].text for heading in passage.headings if heading not in shown]
            pieces.append(page.text_of(passage))
            shown.update(passage.headings)
            expected = index + 1
        if expected != len(page.passages):
            pieces.append(CUT_MARK)
        return "".join(pieces)


class Packer:
    def __init__(
        self,
        wiki: Wiki,
        page_of: Callable[[str], IndexedPage],
        counts: LineCounts,
        room: int,
        given: Mapping[str, Collection[int]],
    ) -> None:
        """`given` is the passages that the conversation already has."""
        self._wiki, self._page_of, self._counts, self._given = wiki, page_of, counts, given
        self._notes = Notes(wiki)
        self.room = room
        self.parts: dict[str, Part] = {}
        self.spent: Counter[str] = Counter()

    def part(self, candidate: Candidate) -> Part:
        if (part := self.parts.get(candidate.path)) is None:
            labels = _format_labels(self._wiki, candidate.path)
            page = annotate(self._page_of(candidate.path), self._notes.of(candidate.path), self._counts)
            part = self.parts[candidate.path] = Part(candidate, page, labels, *self._counts.of(labels, CUT_MARK))
        return part

    def wanted(self, candidate: Candidate) -> set[int]:
        """The passages that neither the bundle nor the conversation has."""
        part = self.part(candidate)
        allowed = range(len(part.page.passages)) if candidate.only is None else candidate.only
        return set(allowed).difference(part.chosen, self._given.get(candidate.path, ()))

    def take(self, candidate: Candidate, passage: int | None, limit: int) -> bool:
        """Add a passage, or the rest of the page for None, if that takes at most `limit` tokens. True if it is in."""
        part = self.part(candidate)
        if passage is None:
            chosen = part.chosen | self.wanted(candidate)
        elif (
            passage in part.chosen
            or passage in self._given.get(candidate.path, ())
            or (candidate.only is not None and passage not in candidate.only)
        ):
            return True
        elif part.page.passages[passage].tokens > min(limit, self.room) + 10:
            return False
        else:
            chosen = part.chosen | {passage}
        if chosen == part.chosen:
            return True
        if (cost := part.tokens_with(chosen) - part.tokens) > min(limit, self.room):
            return False
        part.chosen, part.tokens = chosen, part.tokens + cost
        self.room -= cost
        self.spent[candidate.tier] += cost
        return True

    def drop_fragments(self) -> None:
        """Drop a cut page that the task does not match, if its excerpt is shorter than its citation and labels."""
        for part in self.parts.values():
            content = sum(part.page.passages[each].tokens for each in part.chosen)
            if not part.candidate.is_direct and 2 * content < part.tokens and self.wanted(part.candidate):
                self.room += part.tokens
                part.chosen, part.tokens = set(), 0


def _format_labels(wiki: Wiki, path: str) -> str:
    updated, trust = wiki.freshness.updated(path), confidence(wiki, path)
    labels = [f"Updated: {updated or 'unknown'}"]
    labels += ["stale, so check it before acting on it"] if wiki.freshness.is_stale(path) else []
    labels += [] if trust is None else [f"confidence {trust:.2f}"]
    labels += ["contradicted by another page"] if path in wiki.contradicted else []
    labels += ["unreviewed"] if wiki.files[path].meta.explored is False else []
    return "; ".join(labels) + "\n\n"
