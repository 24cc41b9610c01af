"""What one turn of a conversation is given: what it calls for and does not have yet, within a host's limit."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from ...pages.text import one_line
from ...triggers.turn import Turn
from ...wiki.code.model import Impact
from ..open_wiki import OpenWiki
from ..reader import Reader
from ..search.searcher import ScopedSearcher
from . import reading_lists
from .assembly import Bundle, Included, Omitted, format_header
from .breaks import format_breaks, key_of
from .client_hint import client_hints
from .contents import format_contents
from .conversation import Conversation, Memory
from .injection import prompt_candidates
from .line_counts import LineCounts
from .packing import Packer, Part
from .selection import Candidate, Selection
from .triggers import Event, stop_pages, triggered

# A longer prompt is cut for the search, not refused. At four bytes a character, this stays under the limit of 100 KB.
_MAX_PROMPT_CHARACTERS = 25_000
# Shares of an answer: the most for the table of contents, and for the note on what did not fit.
_CONTENTS, _NOTE = 0.14, 0.04
_REFUSAL = (
    "This call has not run: the team's wiki stops it once, for the reason below. "
    "If it is still right after that, the same call will go through.\n\n"
)
_NO_ROOM = "over budget: it did not fit in this answer"


class Limit(Struct, frozen=True):
    """The longest answer that a host passes on whole, and how it measures one."""

    length: int
    length_of: Callable[[str], int]


class Reply(Struct, frozen=True):
    bundle: Bundle
    is_refusal: bool


def answer_turn(
    open_wiki: OpenWiki,
    agent: str | None,
    client: str | None,
    conversation: Conversation,
    turn: Turn,
    limit: Limit,
    breaks: Sequence[Impact] = (),
    *,
    invitation: str = "",
    reminder: str = "",
) -> Reply:
    """`breaks` are the references that the turn's call has broken.

    `invitation` goes with a conversation's start, and `reminder` with this turn.
    """
    reader, searcher = open_wiki.reader_and_searcher(agent, client)
    counts, prompt = open_wiki.line_counts, turn.prompt[:_MAX_PROMPT_CHARACTERS]
    event = Event(tuple(turn.files), turn.command, turn.output, turn.prompt, tuple(turn.edits))
    due = triggered(reader, searcher, event)
    if prompt:
        due += prompt_candidates(reader, searcher, counts, Selection(reader, searcher, prompt, None, ()))
    # Reading a file does no harm, so it is never refused.
    stops = stop_pages(reader.wiki, Event(tuple(turn.edits), turn.command)) if turn.kind == "before" else []
    answer = _Answer(reader, searcher, counts, limit)
    with conversation.locked():
        memory = conversation.memory
        stopping = [each for each in due if each.path in stops and each.path not in memory.refused]
        memory.refused.update(each.path for each in stopping)
        # A refusal that cannot be remembered would be repeated for ever.
        if is_refusal := bool(stopping) and conversation.save():
            answer.open_with(_REFUSAL)
            # The page is the reason, even if the conversation has it already.
            answer.fill(stopping, Memory())
        elif not turn.only_refusal:
            if untold := [each for each in breaks if key_of(each) not in memory.broken]:
                memory.broken.update(map(key_of, untold))
                answer.close_with(format_breaks(untold))
            answer.close_with(reminder)
            hints = client_hints(open_wiki.wiki, reader, prompt, None)
            _answer_with_context(answer, reader, memory, due, hints, invitation)
        bundle = answer.finish(memory)
        conversation.save()
    return Reply(bundle, is_refusal)


def _answer_with_context(
    answer: "_Answer", reader: Reader, memory: Memory, due: list[Candidate], hints: list[str], invitation: str
) -> None:
    start = start_candidates(reader) if memory.has_started else []
    if memory.has_started and not memory.has_introduction:
        memory.has_introduction = True
        answer.open_with(format_header(reader))
        answer.close_with(format_contents(reader.wiki, {each.path for each in start}, int(_CONTENTS * answer.room)))
        answer.close_with(invitation)
    for hint in (each for each in hints if each not in memory.hints):
        memory.hints.add(hint)
        answer.hints.append(hint)
        answer.close_with(f"From the wiki: {hint}.\n\n")
    answer.fill(due, memory)
    memory.is_owed = not answer.fill(start, memory)


def start_candidates(reader: Reader) -> list[Candidate]:
    """What every conversation is owed: identity, always-on pages, role, the client's index and the handoff."""
    wiki = reader.wiki
    index = wiki.index_of(wiki.layout.client_folder(reader.client)) if reader.client else None
    readings = [
        *reading_lists.identity(reader),
        *reading_lists.role(reader),
        reading_lists.Reading(index or "", "role", "the client's index"),
        reading_lists.Reading(f"{wiki.settings.folders.development}/handoff.md", "role", "the handoff"),
    ]
    return [
        Candidate(*each)
        for each in readings
        if each.path in wiki.live and not reading_lists.is_skipped(wiki, each.path)
    ]


class _Answer:
    """Text that is filled up to a host's limit, which is not in tokens."""

    def __init__(self, reader: Reader, searcher: ScopedSearcher, counts: LineCounts, limit: Limit) -> None:
        self._packer, self._counts, self._limit = Packer(reader.wiki, searcher.page, counts, 0, {}), counts, limit
        self._note_room = int(_NOTE * limit.length)
        self.room = limit.length - self._note_room
        self.hints: list[str] = []
        self._opening: list[str] = []
        self._closing: list[str] = []
        self._left_out: dict[str, None] = {}

    def open_with(self, text: str) -> None:
        self._opening += [text] if self._reserve(text) else []

    def close_with(self, text: str) -> None:
        self._closing += [text] if self._reserve(text) else []

    def _reserve(self, text: str) -> bool:
        fits = 0 < (length := self._limit.length_of(text)) <= self.room
        self.room -= length * fits
        return fits

    def fill(self, candidates: Sequence[Candidate], memory: Memory) -> bool:
        """Whole pages first, then the top of those that are too long. True if nothing is left over."""
        too_long = []
        for candidate in candidates:
            part = self._packer.part(candidate)
            wanted = sorted(self._packer.wanted(candidate) - memory.passages_of(part.page))
            if wanted and not self._take(part, wanted):
                too_long.append((part, wanted))
        for part, wanted in too_long:
            self._left_out[part.page.path] = None
            for index in wanted:
                if not self._take(part, [index]):
                    if not any(each.chosen for each in self._packer.parts.values()) and not self._closing:
                        # It would fit in no answer, and must not hold up the rest. The note names its page.
                        memory.record(part.page, [index])
                    break
        return not too_long

    def _take(self, part: Part, passages: list[int]) -> bool:
        before, chosen = self._length_of(part), part.chosen
        part.chosen = chosen.union(passages)
        if (cost := self._length_of(part) - before) > self.room:
            part.chosen = chosen
            return False
        self.room -= cost
        return True

    def _length_of(self, part: Part) -> int:
        return self._limit.length_of(part.text()) if part.chosen else 0

    def _note(self) -> str:
        paths = [one_line(path) for path in self._left_out]
        for count in range(min(len(paths), 10), 0, -1):
            more = f" and {len(paths) - count} more" if count < len(paths) else ""
            note = (
                f"There was no room here for all of {', '.join(paths[:count])}{more}. wiki_read shows a whole page.\n"
            )
            if self._limit.length_of(note) <= self.room + self._note_room:
                return note
        return ""

    def finish(self, memory: Memory) -> Bundle:
        """The bundle, which `memory` then counts as given."""
        included = []
        for part in (each for each in self._packer.parts.values() if each.chosen):
            memory.record(part.page, part.chosen)
            candidate, tokens = part.candidate, part.tokens_with(part.chosen)
            included.append(Included(candidate.path, candidate.tier, part.text(), tokens, candidate.reason))
        closing = [*self._closing, self._note()]
        text = "".join([*self._opening, *(each.text for each in included), *closing])
        tokens = sum(each.tokens for each in included) + sum(self._counts.of(*filter(None, self._opening + closing)))
        omitted = [Omitted(path, _NO_ROOM) for path in self._left_out]
        return Bundle(text, tokens, max(tokens, self._limit.length // 3), included, omitted, self.hints)
