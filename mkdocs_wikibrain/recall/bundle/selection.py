"""Which pages a task calls for, in which tier, and why. Nothing here knows of the budget."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ...errors import NotFoundError, did_you_mean
from ...pages.text import one_line
from ...wiki.layout import folder_of, is_index
from ..listing import tag_keys
from ..reader import Reader
from ..search.query import original_words, read_query
from ..search.ranking import Match, rank, scale, sort_matches
from ..search.relevance import THRESHOLDS, Relevance, requests_in
from ..search.searcher import ScopedSearcher
from . import reading_lists
from .reading_lists import Reading, Tier

# Matches below this share of the best score are noise. The bar is halved for a match in the title or tags.
RELEVANT = 0.35
# How many of the best matches may show that the wiki is about the task. Among more, one would by chance.
_WITNESSES = 4
# Shares of the relevance threshold: for further matches once one has passed it, and for one line of a long task.
_SUPPORTING, _ONE_LINE = 0.4, 1.4
# The share of the best page, or of a page's best passage, that another needs to be given to a prompt.
_PROMPT_SHARE = 0.6
# A match this close to the best is as likely to be the right one.
_CLOSE = 0.8
# A prompt may have one page, and one passage of a page, for each this many tokens of `hook_budget`.
_TOKENS_PER_PAGE, _TOKENS_PER_PASSAGE = 250, 300
_DEPENDENCY = 0.8
_TAGGED = 0.7
_DOMAIN_INDEX = 0.5
_MAX_UNMATCHED = 500
_LIST_ENTRY = re.compile(r"^[-*] \[.*", re.M)


class Candidate(Struct, gc=False):
    path: str
    tier: Tier
    reason: str
    # As a share of the best match's score; 0 for a page that is here whatever the task's words.
    score: float = 0.0
    passages: list[float] = []
    # Whether the task matches it directly, rather than through a page that depends on it.
    is_direct: bool = False
    # The only passages that may be given; None for any.
    only: frozenset[int] | None = None


class Selection:
    def __init__(
        self, reader: Reader, searcher: ScopedSearcher, task: str, work_type: str | None, tags: tuple[str, ...]
    ) -> None:
        self._reader, self._wiki, self._tags, self._searcher = reader, reader.wiki, tag_keys(tags), searcher
        self.candidates: dict[str, Candidate] = {}
        self.exclusions: dict[str, str] = {}
        declared = self._resolve_work_type(work_type) if work_type else None
        # The task, or else the line of it that matched.
        for text, factor in ((task, 1.0), *((line, _ONE_LINE) for line in requests_in(task))):
            self.query = read_query(text, searcher, self._wiki.settings.synonyms)
            ranked = rank(self._wiki, searcher, self.query)
            self._relevance = Relevance(self.query, searcher, [match.page for match in ranked[:_WITNESSES]])
            self._threshold = factor * THRESHOLDS[self._wiki.settings.relevance]
            self._matches = self._relevant_matches(ranked, declared)
            if self._matches:
                break
        self._is_blank = not task.strip()
        self.domains = [declared] if declared else self._inferred_domains() if self._matches else []
        own = reader.agent.domains if not declared and set(self.domains).isdisjoint(reader.agent.domains) else ()

        self._add_readings([*reading_lists.identity(reader), *reading_lists.role(reader)])
        self._add_readings(
            each for domain in (*self.domains, *own) for each in reading_lists.pitfalls(self._wiki, domain)
        )
        self._add_matches(original_words(self.query, searcher.analyzer) if self._matches else {})
        self._add_tagged()
        for path in reading_lists.domain_indexes(self._wiki, declared) if declared and not self.is_unmatched else ():
            if candidate := self._add(path, "task", f"the index of the {declared} domain"):
                candidate.score = _DOMAIN_INDEX
        self._add_dependencies()

    @property
    def is_unmatched(self) -> bool:
        """Whether there is a task, and no page is about it. It then gets only what any task would."""
        return not self._is_blank and self.best is None

    @property
    def best(self) -> Candidate | None:
        """The direct match with the highest score."""
        direct = (each for each in self.candidates.values() if each.is_direct)
        return max(direct, key=lambda each: each.score, default=None)

    def for_prompt(self) -> list[Candidate]:
        """The few passages that a prompt is about. What the conversation already has does not change them."""
        pages = max(1, self._wiki.settings.hook_budget // _TOKENS_PER_PAGE)
        matches = [
            match
            for match in self._matches[: max(_WITNESSES, pages)]
            if match.page.path in self.candidates and self._relevance.of(match) >= _PROMPT_SHARE * self._threshold
        ]
        # The order of the matches is the better guide to which is right, so the first need not pass on its own.
        matches = [match for match in matches if match is matches[0] or self._is_rival(match, matches[0])]
        return [self._narrow(match) for match in matches[:pages]]

    def _is_rival(self, match: Match, best: Match) -> bool:
        if self._relevance.of(match) >= self._threshold:
            return match.score >= _PROMPT_SHARE * best.score
        return match.score >= _CLOSE * best.score and not self._wiki.place(match.page.path).pitfalls

    def _narrow(self, match: Match) -> Candidate:
        page, budget = match.page, self._wiki.settings.hook_budget
        is_pitfalls = self._wiki.place(page.path).pitfalls
        candidate = replace(self.candidates[page.path], tier="pitfalls" if is_pitfalls else "task")
        covered = {index: self._relevance.coverage(page, index) for index, score in enumerate(match.passages) if score}
        # A short page is one thought, unless it is a list of pitfalls. One matched by title is read from the top.
        is_short = page.tokens <= budget // 3 and not is_pitfalls
        if not (most := max(covered.values(), default=0.0)) or (is_short and candidate.score == 1):
            return candidate
        best = sorted(covered, key=lambda index: -match.passages[index])
        fitting = best[:1] + [index for index in best[1:] if covered[index] >= _PROMPT_SHARE * most]
        return replace(candidate, only=frozenset(fitting[: max(1, budget // _TOKENS_PER_PASSAGE)]))

    def background(self) -> list[Candidate]:
        """Pages for this agent or client that do not match the task."""
        wiki, reader = self._wiki, self._reader
        readings = reading_lists.pages_naming_agent(reader)
        if reader.client:
            own = sorted(
                reading_lists.sort_by_priority(wiki, wiki.groups.by_client.get(reader.client, ())),
                key=lambda path: not is_index(path),
            )
            readings += [Reading(path, "task", "the client's page") for path in own]
        readings.sort(key=lambda each: wiki.domain(each.path) not in self.domains)
        return self._unused(readings)

    def general(self) -> list[Candidate]:
        return self._unused(
            each for domain in self.domains for each in reading_lists.rest_of_domain(self._wiki, domain)
        )

    def _unused(self, readings: Iterable[Reading]) -> list[Candidate]:
        if self.is_unmatched:
            return []
        wiki, found = self._wiki, dict[str, Candidate]()
        # A brand foundation is in the identity tier, unless it is empty.
        brand = wiki.layout.brand_path(self._reader.client)
        for path, tier, reason in islice(readings, _MAX_UNMATCHED):
            if path != brand and not wiki.place(path).transcript and self._is_new(path):
                found.setdefault(path, Candidate(path, tier, reason))
        return list(found.values())

    def _resolve_work_type(self, work_type: str) -> str:
        types = self._wiki.settings.work_types
        if work_type not in types and work_type not in self._wiki.groups.by_domain:
            advice = did_you_mean(work_type, [*types, *self._wiki.groups.by_domain])
            raise NotFoundError(f'there is no work type or domain "{one_line(work_type, 60)}"{advice}')
        return types.get(work_type, work_type)

    def _relevant_matches(self, matches: list[Match], declared: str | None) -> list[Match]:
        # Episodes are dropped first, so that none sets the best score that other matches are compared with.
        episodes = [match for match in matches if self._wiki.is_episode(match.page.path)]
        matches = [match for match in matches if not self._wiki.is_episode(match.page.path)]
        matches = [match for match in matches if not self._only_lists_a_match(match, matches)]
        for match in episodes:
            if self._relevance.of(match) >= self._threshold:
                self._exclude_episode(match.page.path)
        for match in matches:
            scale(match, self._boost(match.page.path, declared))
        matches = sort_matches(self._promote_frames(matches))
        if all(self._relevance.of(match) < self._threshold for match in matches[:_WITNESSES]):
            return []
        return [
            match
            for match in matches
            if match.score * (1 + match.is_named) >= RELEVANT * matches[0].score
            and self._relevance.of(match) >= _SUPPORTING * self._threshold
        ]

    def _only_lists_a_match(self, index: Match, matches: list[Match]) -> bool:
        """Whether an index matches mostly by its list of pages, which repeats what another match says itself."""
        if not is_index(index.page.path) or index.is_named or index.replaces:
            return False
        listed = set(index.terms).difference(self._searcher.analyzer.terms(_LIST_ENTRY.sub("", index.page.text)))
        return 2 * len(listed) > len(index.terms) and any(
            not is_index(each.page.path) and listed.issubset(each.terms) for each in matches
        )

    def _boost(self, path: str, declared: str | None) -> float:
        wiki, meta = self._wiki, self._wiki.files[path].meta
        return (
            (1.3 if declared and wiki.domain(path) == declared else 1)
            * (1.5 if self._tags and self._tags & tag_keys(meta.tags) else 1)
            * (1.15 if self._reader.name in meta.agents else 1)
            * (1.2 if wiki.place(path).client else 1)
        )

    def _promote_frames(self, matches: list[Match]) -> list[Match]:
        """Rank a frame (a branch's index page) above the pages under it, if it matches about as well as they do."""
        if self._wiki.project.preset.branches_are_domains:
            for frame in sorted(
                (each for each in matches if is_index(each.page.path)), key=lambda each: -len(each.page.path)
            ):
                below = [each for each in matches if each.page.path.startswith(f"{folder_of(frame.page.path)}/")]
                best = max(below, key=lambda each: each.score, default=frame)
                if best is not frame and frame.score >= 0.4 * best.score and len(frame.terms) >= 0.75 * len(best.terms):
                    scale(frame, 1.05 * best.score / frame.score)
        return matches

    def _inferred_domains(self) -> list[str]:
        """The domains that the task names, and the one that holds most of its best matches."""
        domains = self._wiki.groups.by_domain
        named = [
            name
            for name in sorted(domains)
            if (terms := self._searcher.analyzer.terms(name)) and all(each in self.query.weights for each in terms)
        ]
        votes: Counter[str] = Counter()
        for match in self._matches[:5]:
            if (domain := self._wiki.domain(match.page.path)) and match.score >= 0.6 * self._matches[0].score:
                votes[domain] += match.score**2  # type: ignore[assignment]
        return list(dict.fromkeys([*named[:3], *(domain for domain, _ in votes.most_common(1))]))

    def _is_new(self, path: str) -> bool:
        """False for a page that is already selected or is excluded. An exclusion is recorded with its reason."""
        if reading_lists.is_skipped(self._wiki, path):
            self.exclusions[path] = "stale, and stale_pages is set to skip"
        return not self._exclude_episode(path) and path not in self.candidates and path not in self.exclusions

    def _exclude_episode(self, path: str) -> bool:
        """False if the page is not one."""
        if is_episode := self._wiki.is_episode(path):
            self.exclusions[path] = "an episode: what one session found is not corroborated"
        return is_episode

    def _add(self, path: str, tier: Tier, reason: str) -> Candidate | None:
        return self.candidates.setdefault(path, Candidate(path, tier, reason)) if self._is_new(path) else None

    def _add_readings(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            self._add(*reading)

    def _add_matches(self, words: Mapping[str, str]) -> None:
        for match in self._matches:
            path, best = match.page.path, self._matches[0].score
            reason = "matches the task: " + ", ".join(dict.fromkeys(words.get(term, term) for term in match.terms[:6]))
            if match.replaces:
                reason = f"replaces {match.replaces}, which {reason}"
                self.exclusions[match.replaces] = f"superseded by {path}"
            if candidate := self._add(path, "task", reason) or self.candidates.get(path):
                candidate.score, candidate.passages = match.score / best, [score / best for score in match.passages]
                candidate.is_direct = True

    def _add_tagged(self) -> None:
        wiki = self._wiki
        tagged = (
            [path for path, page in wiki.live.items() if self._tags & tag_keys(page.meta.tags)] if self._tags else []
        )
        for path in reading_lists.sort_by_priority(wiki, tagged)[:200]:
            shared = ", ".join(sorted(self._tags & tag_keys(wiki.files[path].meta.tags)))
            if candidate := self._add(path, "task", f"tagged {shared}"):
                candidate.score, candidate.is_direct = _TAGGED, True

    def _add_dependencies(self) -> None:
        wiki = self._wiki
        queue = sorted((each for each in self.candidates.values() if each.score), key=lambda each: -each.score)
        for dependent in queue:
            for path in wiki.related(dependent.path, "depends-on", "extends"):
                needed = path if path in wiki.live else wiki.replacement(path)
                if (
                    needed in wiki.live
                    and len(queue) < 300
                    and (candidate := self._add(needed, "task", f"{dependent.path} depends on it"))
                ):
                    candidate.score = _DEPENDENCY * dependent.score
                    queue.append(candidate)
