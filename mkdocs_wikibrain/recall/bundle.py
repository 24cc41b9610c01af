"""The bundle: what an agent must know for one task, within a token budget, with reasons."""

from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from msgspec import Struct

from ..pages.text import one_line
from .line_counts import LineCounts
from .packing import Packer, Part
from .reader import Reader
from .searcher import ScopedSearcher
from .selection import RELEVANT, Candidate, Selection
from .standing import TIERS, Tier

# What a tier may take before the next has had its turn. Afterwards it may have whatever is left.
_USUAL = {"role": 2_500, "pitfalls": 1_500, "task": 10_000}
# Shares of the budget: kept for the best matches whatever else competes; and the most for pages that concern
# the agent or the client but not the task's words.
_RESERVED = 0.4
_BACKGROUND = 0.2
# A page is offered whole at this share of its best passage's score.
_REST_OF_PAGE = 0.7
_MOST_MISSES = 12


class Included(Struct, frozen=True):
    path: str
    tier: Tier
    text: str
    tokens: int
    reason: str


class Omitted(Struct, frozen=True):
    path: str
    reason: str


class Bundle(Struct, frozen=True):
    text: str
    tokens: int
    budget: int
    included: list[Included]
    omitted: list[Omitted]
    warnings: list[str]


# A score, a page, and one of its passages or None for all of it.
_Offer = tuple[float, Candidate, int | None]


class Assembly:
    def __init__(
        self,
        reader: Reader,
        selection: Selection,
        searcher: ScopedSearcher,
        counts: LineCounts,
        budget: int,
        tiers: Collection[Tier],
        given: Mapping[str, Collection[int]],
    ) -> None:
        self._selection, self._budget, self._tiers = selection, budget, tiers
        greeting = _greeting(reader) if "identity" in tiers else ""
        (greeting_tokens,) = counts.of(greeting) if greeting else (0,)
        self._greeting = greeting if greeting_tokens <= budget // 2 else ""
        room = budget - (greeting_tokens if self._greeting else 0)
        self._packer = Packer(reader.wiki, searcher.page, counts, room, given)
        self._fill()

    def _fill(self) -> None:
        packer, budget = self._packer, self._budget
        candidates = [each for each in self._selection.candidates.values() if each.tier in self._tiers]
        offers = sorted((offer for each in candidates for offer in self._offers(each)), key=lambda offer: -offer[0])
        by_tier: dict[str, list[_Offer]] = {
            tier: [offer for offer in offers if offer[1].tier == tier] for tier in TIERS
        }
        self._reserve([offer for offer in offers if offer[0] > 0 and offer[1].tier != "identity"])
        for tier in ("identity", "role"):
            # These are read from the top, not searched, so their own order comes before the task's.
            for candidate in (each for each in candidates if each.tier == tier):
                self._take([offer for offer in by_tier[tier] if offer[1] is candidate], _USUAL.get(tier, budget))
        self._take(by_tier["pitfalls"], _USUAL["pitfalls"])
        self._take(by_tier["task"], _USUAL["task"])
        for tier in ("role", "pitfalls", "task"):
            self._take(by_tier[tier], budget)
        for candidate in sorted(candidates, key=lambda each: -each.score):
            packer.take(candidate, None, budget)
        packer.drop_scraps()
        if "task" in self._tiers:
            self._take_whole(self._selection.background(), int(_BACKGROUND * budget))
        if "general" in self._tiers:
            self._take_whole(self._selection.general(), budget)

    def _offers(self, candidate: Candidate) -> list[_Offer]:
        part = self._packer.part(candidate)
        scores = candidate.passages if any(candidate.passages) else [0.0] * len(part.page.passages)
        if candidate.tier != "task":
            whole: list[_Offer] = [(0.0, candidate, None)]
            return whole + [(score, candidate, index) for index, score in enumerate(scores)]
        if not any(scores):
            # Here for its title, a tag or a dependency: the page, or else as much as fits from its top.
            scores = [candidate.score * 0.9 ** (index + 1) for index in range(min(len(scores), 20))]
            return [
                (candidate.score, candidate, None),
                *((each, candidate, index) for index, each in enumerate(scores)),
            ]
        offers: list[_Offer] = [(score, candidate, index) for index, score in enumerate(scores) if score >= RELEVANT]
        if part.whole_tokens <= self._budget // 3:
            offers.append((_REST_OF_PAGE * candidate.score, candidate, None))
        return offers or [(max(scores), candidate, scores.index(max(scores)))]

    def _reserve(self, offers: list[_Offer]) -> None:
        packer = self._packer
        start = packer.room
        for _, candidate, passage in offers:
            used = start - packer.room
            # The best passage of all may go past the reserve, or a small budget would hold nothing of the task.
            most = int(_RESERVED * self._budget) - used if used else int(0.75 * self._budget)
            if not packer.take(candidate, passage, most) and used and passage is not None:
                return

    def _take(self, offers: list[_Offer], tier_limit: int) -> None:
        stopped = set()
        for score, candidate, passage in offers:
            # What the task's words do not pick is read from the top: scraps that happen to fit are no use.
            if score or candidate.path not in stopped:
                fitted = self._packer.take(candidate, passage, tier_limit - self._packer.spent[candidate.tier])
                if not fitted and not score and passage is not None:
                    stopped.add(candidate.path)

    def _take_whole(self, candidates: Iterable[Candidate], most: int) -> None:
        packer, misses = self._packer, 0
        floor = packer.room - most
        for candidate in islice(candidates, 500):
            misses += not packer.take(candidate, None, packer.room - floor)
            if misses == _MOST_MISSES:
                return

    def parts(self) -> list[Part]:
        """Those that the bundle holds, in its order."""

        def position(part: Part) -> tuple[int, float]:
            tier = part.candidate.tier
            return TIERS.index(tier), 0 if tier in ("identity", "role") else -part.candidate.score

        return sorted((part for part in self._packer.parts.values() if part.chosen), key=position)

    def bundle(self) -> Bundle:
        packer, parts = self._packer, self.parts()
        included = [
            Included(each.page.path, each.candidate.tier, each.text(), each.tokens, _reason(each)) for each in parts
        ]
        left_out = [part for part in packer.parts.values() if not part.chosen and packer.wanted(part.candidate)]
        left_out.sort(key=lambda part: (TIERS.index(part.candidate.tier), -part.candidate.score))
        omitted = [
            Omitted(part.page.path, f"over budget: {part.whole_tokens:,} tokens in the {part.candidate.tier} tier")
            for part in left_out
        ]
        omitted += [Omitted(path, reason) for path, reason in self._selection.passed_over.items()]
        cut = sum(bool(packer.wanted(part.candidate)) for part in parts)
        warning = f"over the budget of {self._budget:,} tokens; pages left out: {len(left_out)}, pages cut: {cut}"
        text = self._greeting + "".join(each.text for each in included)
        return Bundle(
            text, self._budget - packer.room, self._budget, included, omitted, [warning] if left_out or cut else []
        )


def _greeting(reader: Reader) -> str:
    """Worded as facts: text that reads as a command can trip a host's defences against prompt injection."""
    facts = {"Agent": reader.name, "Role": reader.agent.role, "Team": reader.agent.team, "Client": reader.client}
    lines = [f"{key}: {one_line(value, 200)}\n" for key, value in facts.items() if value]
    return "".join([*lines, "\n"]) if lines else ""


def _reason(part: Part) -> str:
    cut = "" if part.is_whole else f" (cut to {len(part.chosen)} of {len(part.page.passages)} passages)"
    return part.candidate.reason + cut
