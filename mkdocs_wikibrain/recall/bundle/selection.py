"""Which pages a task calls for, in which tier, and why. Nothing here knows of the budget."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from msgspec import Struct

from ...errors import NotFoundError, did_you_mean
from ...pages.text import one_line
from ...wiki.layout import folder_of, is_index
from ..listing import tag_keys
from ..reader import Reader
from ..search.query import Query, original_words
from ..search.ranking import Match, rank, scale, sort_matches
from ..search.searcher import ScopedSearcher
from . import reading_lists
from .reading_lists import Reading, Tier

# Matches below this share of the best score are noise. The bar is halved for a match in the title or tags.
RELEVANT = 0.35
_DEPENDENCY = 0.8
_TAGGED = 0.7
_DOMAIN_INDEX = 0.5
_MAX_UNMATCHED = 500


class Candidate(Struct, gc=False):
    path: str
    tier: Tier
    reason: str
    # As a share of the best match's score; 0 for a page that is here whatever the task's words.
    score: float = 0.0
    passages: list[float] = []
    # Whether the task matches it directly, rather than through a page that depends on it.
    is_direct: bool = False


class Selection:
    def __init__(
        self, reader: Reader, searcher: ScopedSearcher, query: Query, work_type: str | None, tags: tuple[str, ...]
    ) -> None:
        self._reader, self._wiki, self._tags = reader, reader.wiki, tag_keys(tags)
        self.candidates: dict[str, Candidate] = {}
        self.exclusions: dict[str, str] = {}
        declared = self._domain_of(work_type) if work_type else None
        self._matches = self._filter_relevant(rank(self._wiki, searcher, query), query, declared)
        self.domains = [declared] if declared else self._inferred_domains(query, searcher)
        own = reader.agent.domains if not declared and set(self.domains).isdisjoint(reader.agent.domains) else ()

        self._add_readings([*reading_lists.identity(reader), *reading_lists.role(reader)])
        self._add_readings(
            each for domain in (*self.domains, *own) for each in reading_lists.pitfalls(self._wiki, domain)
        )
        self._add_matches(original_words(query, searcher.analyzer) if self._matches else {})
        self._add_tagged()
        for path in reading_lists.domain_indexes(self._wiki, declared) if declared else ():
            if candidate := self._add(path, "task", f"the index of the {declared} domain"):
                candidate.score = _DOMAIN_INDEX
        self._add_dependencies()

    @property
    def best(self) -> Candidate | None:
        """The direct match with the highest score."""
        direct = (each for each in self.candidates.values() if each.is_direct)
        return max(direct, key=lambda each: each.score, default=None)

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
        wiki, found = self._wiki, dict[str, Candidate]()
        # A brand foundation is in the identity tier, unless it is empty.
        brand = wiki.layout.brand_path(self._reader.client)
        for path, tier, reason in islice(readings, _MAX_UNMATCHED):
            if path != brand and not wiki.place(path).transcript and self._is_new(path):
                found.setdefault(path, Candidate(path, tier, reason))
        return list(found.values())

    def _domain_of(self, work_type: str) -> str:
        types = self._wiki.settings.work_types
        if work_type not in types and work_type not in self._wiki.groups.by_domain:
            advice = did_you_mean(work_type, [*types, *self._wiki.groups.by_domain])
            raise NotFoundError(f'there is no work type or domain "{one_line(work_type, 60)}"{advice}')
        return types.get(work_type, work_type)

    def _filter_relevant(self, matches: list[Match], query: Query, declared: str | None) -> list[Match]:
        def is_evidence(match: Match) -> bool:
            # One ordinary word in common is not enough, unless it is much of the task or it names the page.
            share = sum(query.weights[term] for term in match.terms) / query.total
            return match.is_named or share >= 0.25 or (len(match.terms) > 1 and share >= 0.15) or len(match.terms) > 2

        # Episodes are dropped first, so that none sets the best score that other matches are compared with.
        matches = [match for match in matches if is_evidence(match) and not self._is_episode(match.page.path)]
        for match in matches:
            scale(match, self._boost(match.page.path, declared))
        matches = sort_matches(self._promote_frames(matches))
        return [match for match in matches if match.score * (1 + match.is_named) >= RELEVANT * matches[0].score]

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

    def _inferred_domains(self, query: Query, searcher: ScopedSearcher) -> list[str]:
        """The domains that the task names, and the one that holds most of its best matches."""
        domains = self._wiki.groups.by_domain
        named = [
            name
            for name in sorted(domains)
            if (terms := searcher.analyzer.terms(name)) and all(each in query.weights for each in terms)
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
        return not self._is_episode(path) and path not in self.candidates and path not in self.exclusions

    def _is_episode(self, path: str) -> bool:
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
