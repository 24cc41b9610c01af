"""The bundle: what an agent must know for one task, within a token budget, with reasons."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from msgspec import Struct

from ...pages.text import one_line
from ..index.schema import IndexedPage
from ..reader import Reader
from .line_counts import LineCounts
from .packing import Packer, Part
from .reading_lists import TIERS, Tier
from .selection import RELEVANT, Candidate, Selection

# Token limits per tier in the first pass. In the second pass a tier may use whatever is left.
_TIER_LIMITS = {"role": 2_500, "pitfalls": 1_500, "task": 10_000}
# Shares of the budget. _RESERVED is kept for strong matches, _FIRST_PASSAGE caps the single best passage,
# and _BACKGROUND caps pages that concern the agent or client but do not match the task.
_RESERVED, _FIRST_PASSAGE, _BACKGROUND = 0.33, 0.75, 0.2
# Always-on pages are packed before anything else, up to this share.
_ALWAYS_ON = 0.5
_STRONG_SCORE = 0.6
# A whole page is scored at this share of its best passage's score.
_REST_OF_PAGE = 0.7
# Each further passage of a page adds less, so it is scored at this share of the one before.
_FURTHER_PASSAGE = 0.8
_MAX_MISSES = 12
_OVER_BUDGET = "over budget"
_UNMATCHED = "it does not match the task, and such pages may take only a fifth of the budget"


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
    """Fills the budget: the strong matches first, then each tier in turn, then each again with what is left."""

    def __init__(
        self,
        reader: Reader,
        selection: Selection,
        page_of: Callable[[str], IndexedPage],
        counts: LineCounts,
        budget: int,
        tiers: Collection[Tier],
        given: Mapping[str, Collection[int]],
    ) -> None:
        self._wiki, self._selection, self._budget = reader.wiki, selection, budget
        header = format_header(reader) if "identity" in tiers and not given else ""
        (header_tokens,) = counts.of(header) if header else (0,)
        self._header = header if header_tokens <= budget // 4 else ""
        room = budget - (header_tokens if self._header else 0)
        self._packer = Packer(reader.wiki, page_of, counts, room, given)
        # Why each page that does not match the task was left out.
        self._unmatched: dict[str, str] = {}
        self._candidates = [each for each in selection.candidates.values() if each.tier in tiers]
        self._fill()
        if "general" in tiers:
            self._add_unmatched(selection.background(), int(_BACKGROUND * budget))
            self._add_unmatched(selection.general(), budget)

    def _fill(self) -> None:
        packer, budget, candidates = self._packer, self._budget, self._candidates
        offers = sorted((offer for each in candidates for offer in self._offers(each)), key=lambda offer: -offer[0])
        floor = packer.room - int(_ALWAYS_ON * budget)
        for candidate in (each for each in candidates if each.tier == "identity"):
            if self._wiki.files[candidate.path].meta.is_always_on:
                packer.take(candidate, None, packer.room - floor)
        self._reserve([offer for offer in offers if offer[1].is_direct and offer[0] > 0])
        by_tier: dict[str, list[_Offer]] = {tier: [each for each in offers if each[1].tier == tier] for tier in TIERS}
        by_tier["task"] = _spread_over_pages(by_tier["task"])
        for tier in ("identity", "role"):
            # Whole pages first, so that one long page does not crowd out the others of its tier.
            whole: list[_Offer] = [(0.0, each, None) for each in candidates if each.tier == tier]
            by_tier[tier] = whole + by_tier[tier]
        for limits in (_TIER_LIMITS, {}):
            for tier in TIERS:
                self._take(by_tier[tier], limits.get(tier, budget))
        for candidate in sorted(candidates, key=lambda each: -each.score):
            packer.take(candidate, None, budget)
        packer.drop_fragments()

    def _offers(self, candidate: Candidate) -> list[_Offer]:
        part = self._packer.part(candidate)
        scores = candidate.passages if any(candidate.passages) else [0.0] * len(part.page.passages)
        if candidate.tier != "task":
            whole: list[_Offer] = [(0.0, candidate, None)]
            return whole + [(score, candidate, index) for index, score in enumerate(scores)]
        if not any(scores):
            # Selected for its title, a tag or a dependency: offer the whole page, or else its first passages.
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
        for score, candidate, passage in offers:
            used = start - packer.room
            if used and score < _STRONG_SCORE:
                return
            limit = int(_RESERVED * self._budget) - used if used else int(_FIRST_PASSAGE * self._budget)
            # Until something is in, take a passage and not a whole page, which would leave little for the rest.
            if (
                (used or passage is not None)
                and not packer.take(candidate, passage, limit)
                and used
                and passage is not None
            ):
                return

    def _take(self, offers: list[_Offer], tier_limit: int) -> None:
        stopped = set()
        for score, candidate, passage in offers:
            # Unscored passages are taken in order until one does not fit: scattered fragments are no use.
            if score or candidate.path not in stopped:
                fitted = self._packer.take(candidate, passage, tier_limit - self._packer.spent[candidate.tier])
                if not fitted and not score and passage is not None:
                    stopped.add(candidate.path)

    def _add_unmatched(self, candidates: list[Candidate], limit: int) -> None:
        """Add whole pages, but only if nothing of higher priority was cut or left out."""
        packer = self._packer
        is_full = bool(self._left_out()) or any(each.startswith(_OVER_BUDGET) for each in self._unmatched.values())
        is_full = is_full or any(packer.wanted(each) for each in self._candidates if each.tier != "task")
        floor, misses = packer.room - limit, 0
        for candidate in (each for each in candidates if each.path not in packer.parts):
            if not is_full and misses < _MAX_MISSES and packer.take(candidate, None, packer.room - floor):
                self._unmatched.pop(candidate.path, None)
            else:
                misses += 1
                packer.parts.pop(candidate.path, None)
                no_room = f"{_OVER_BUDGET}: no room in the {candidate.tier} tier"
                self._unmatched[candidate.path] = no_room if is_full or floor <= 0 else _UNMATCHED

    def _left_out(self) -> list[Part]:
        parts = map(self._packer.part, self._candidates)
        return [part for part in parts if not part.chosen and self._packer.wanted(part.candidate)]

    def parts(self) -> list[Part]:
        """The parts that the bundle holds, in output order."""

        def position(part: Part) -> tuple[int, float]:
            tier = part.candidate.tier
            return TIERS.index(tier), 0 if tier in ("identity", "role") else -part.candidate.score

        return sorted((part for part in self._packer.parts.values() if part.chosen), key=position)

    def bundle(self) -> Bundle:
        packer, parts = self._packer, self.parts()
        included = [
            Included(each.page.path, each.candidate.tier, each.text(), each.tokens, _reason(each)) for each in parts
        ]
        left_out = sorted(self._left_out(), key=lambda part: (TIERS.index(part.candidate.tier), -part.candidate.score))
        omitted = [
            Omitted(part.page.path, f"{_OVER_BUDGET}: {part.whole_tokens:,} tokens in the {part.candidate.tier} tier")
            for part in left_out
        ]
        omitted += [Omitted(*each) for each in (self._unmatched | self._selection.exclusions).items()]
        over = sum(each.reason.startswith(_OVER_BUDGET) for each in omitted)
        cut = sum(bool(packer.wanted(part.candidate)) for part in parts)
        warning = f"cut to fit the budget of {self._budget:,} tokens; pages left out: {over}, pages cut: {cut}"
        text = self._header + "".join(each.text for each in included)
        return Bundle(
            text, self._budget - packer.room, self._budget, included, omitted, [warning] if over or cut else []
        )


def _spread_over_pages(offers: list[_Offer]) -> list[_Offer]:
    """Reorder offers that come best first, so that one page's many passages do not crowd out another's best."""
    seen: Counter[str] = Counter()
    spread: list[_Offer] = []
    for score, candidate, passage in offers:
        is_matched = passage is not None and any(candidate.passages)
        spread.append((score * _FURTHER_PASSAGE ** (seen[candidate.path] * is_matched), candidate, passage))
        seen[candidate.path] += is_matched
    return sorted(spread, key=lambda offer: -offer[0])


def format_header(reader: Reader) -> str:
    """The header that names the agent and client.

    It states facts, because text that reads as a command can trip a host's defences against prompt injection.
    """
    facts = {"Agent": reader.name, "Role": reader.agent.role, "Team": reader.agent.team, "Client": reader.client}
    lines = [f"{key}: {one_line(value, 200)}\n" for key, value in facts.items() if value]
    return "".join([*lines, "\n"]) if lines else ""


def _reason(part: Part) -> str:
    cut = "" if part.is_whole else f" (cut to {len(part.chosen)} of {len(part.page.passages)} passages)"
    return part.candidate.reason + cut
