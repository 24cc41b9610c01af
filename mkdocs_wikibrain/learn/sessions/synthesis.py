"""`synthesize`: learnings that several sessions agree on become proposals. Each client's are weighed alone."""

import re
from collections import defaultdict
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...edit.operations.model import Confirm
from ...edit.writer import Request
from ...pages.fields import FIELD
from ...recall.open_wiki import OpenWiki
from ...wiki.metrics.confidence import base_confidence
from ..escaping import sentences
from ..evolution import dispute, is_pending_entry
from ..proposer import PRODUCT, Proposed, Proposer
from . import similarity
from .field_extraction import extract_statements
from .learnings import TENTATIVE, Learning, Statement, read_learnings
from .lessons import lesson_operations

FIRM, SESSIONS = 0.8, 3
# Similarity thresholds. Calling a lesson known, or a page disputed, needs a closer match than grouping does.
# A sentence of prose must match more closely than a field of the lesson's own kind.
_KNOWN, _KNOWN_FROM_PROSE, _CONFLICTING = 0.3, 0.55, 0.6

Status = Literal["proposed", "accepted", "rejected", "known", "at odds", "waiting", "tentative"]


class Lesson(Struct, frozen=True):
    """Learnings that say one thing, and what has come of them."""

    status: Status
    kind: str
    summary: str
    client: str | None
    # How many sessions stated it with enough confidence to count.
    sessions: int
    learnings: list[str]
    # The page that says it already, or that it is at odds with.
    page: str | None = None


class Synthesis(Struct):
    lessons: list[Lesson] = []
    proposals: list[Proposed] = []
    # The pages that learnings are at odds with.
    flagged: list[str] = []
    warnings: list[str] = []


def synthesize(open_wiki: OpenWiki, only_client: str | None = None) -> Synthesis:
    wiki, result = open_wiki.refresh(), Synthesis()
    by_client: dict[str | None, list[Learning]] = defaultdict(list)
    for learning in read_learnings(wiki.project):
        by_client[learning.client].append(learning)
    for client, learnings in by_client.items():
        is_in_use = client is None or (client in wiki.clients and not wiki.is_retired_client(client))
        if is_in_use and only_client in (None, client):
            proposer = Proposer(open_wiki, Request(client=client, person=PRODUCT))
            _Synthesizer(proposer, result).run(learnings)
            result.proposals += proposer.proposed
            result.warnings += proposer.refused
    return result


class _Synthesizer:
    def __init__(self, proposer: Proposer, result: Synthesis) -> None:
        self._proposer, self._wiki, self._result = proposer, proposer.wiki, result
        self._vocabulary = similarity.Vocabulary(proposer.analyzer, proposer.wiki.settings.synonyms)
        self._page_features: dict[str, list[similarity.Features]] = {}
        self._objections: dict[str, list[Learning]] = defaultdict(list)

    def run(self, learnings: list[Learning]) -> None:
        lessons = [each for each in learnings if not each.says.is_remark]
        all_features, at = (
            [self._vocabulary.features(each.says) for each in lessons],
            {each.id: n for n, each in enumerate(lessons)},
        )
        linked = {n: at[each.says.same_as] for n, each in enumerate(lessons) if each.says.same_as in at}
        for members in similarity.group_similar(all_features, linked):
            # The wording that is closest to the others', from a session that was sure of it.
            best = max(
                members,
                key=lambda n: (
                    lessons[n].says.confidence >= FIRM,
                    bool(lessons[n].says.fix),
                    sum(similarity.overlap(all_features[n], all_features[other]) for other in members[:50]),
                ),
            )
            wordings = [all_features[n] for n in dict.fromkeys([best, *members[:3]])]
            self._result.lessons.append(self._assess_group([lessons[n] for n in members], lessons[best].says, wordings))
        confirmations: dict[str, list[Learning]] = defaultdict(list)
        for each in learnings:
            if each.says.is_remark and each.says.confidence >= TENTATIVE:
                page = self._wiki.resolver.named(each.says.subject, f"/{each.says.subject}").path
                if page in self._wiki.live and page and self._proposer.is_new(_mark(each)):
                    (confirmations if each.says.kind == "confirmation" else self._objections)[page].append(each)
        self._flag()
        self._confirm(confirmations)

    def _assess_group(self, group: list[Learning], says: Statement, wordings: list[similarity.Features]) -> Lesson:
        proposer, firm = self._proposer, [each for each in group if each.says.confidence >= FIRM]
        sessions, names, evidence = {each.session for each in firm}, [each.id for each in group], proposer.evidence

        def lesson(status: Status, page: str | None = None) -> Lesson:
            return Lesson(status, says.kind, says.summary, proposer.client, len(sessions), names, page)

        if not evidence["accepted"].isdisjoint(names):
            return lesson("accepted")
        if not evidence["pending"].isdisjoint(names):
            return lesson("proposed")
        if not (credible := [each for each in group if each.says.confidence >= TENTATIVE]):
            return lesson("tentative")
        if (
            rejected_sessions := {each.session for each in group if each.id in evidence["rejected"]}
        ) and sessions <= rejected_sessions:
            return lesson("rejected")
        status, page = self._compare_with_pages(says, wordings)
        if status == "at odds" and page:
            self._objections[page] += [each for each in credible if proposer.is_new(_mark(each))]
        if status or len(sessions) < SESSIONS:
            return lesson(status or "waiting", page)
        for part in ("impact", "fix", "subject"):
            given = (getattr(each, part) for each in (says, *(each.says for each in firm)))
            says = replace(says, **{part: next(filter(None, given), "")})
        sure, made = sum(each.says.confidence for each in firm) / len(firm), len(proposer.proposed)
        reason = f"{len(sessions)} sessions agree on a {says.kind}: {says.summary}"
        proposer.offer(
            list(lesson_operations(proposer, says, firm)), reason, [each.id for each in firm], round(sure, 2)
        )
        return lesson("proposed" if len(proposer.proposed) > made else "waiting")

    def _compare_with_pages(
        self, says: Statement, wordings: list[similarity.Features]
    ) -> tuple[Status | None, str | None]:
        features = wordings[0]
        pages = [path for path in self._proposer.related(says.text) if not is_pending_entry(path)]
        said = [
            (path, each)
            for path in pages
            if not self._wiki.place(path).transcript
            for each in self._features_of_page(path)
        ]
        for path, other in said:
            threshold = _KNOWN if other.kind == features.kind != "fact" else _KNOWN_FROM_PROSE
            if max(similarity.similarity(each, other) for each in wordings) >= threshold:
                return "known", path
        for path, other in said:
            if similarity.are_opposed(features, other) and similarity.core_overlap(features, other) >= _CONFLICTING:
                return "at odds", path
        return None, None

    def _features_of_page(self, path: str) -> list[similarity.Features]:
        if path not in self._page_features:
            text = self._wiki.store.text(path)
            statements = list(extract_statements(text))
            for line in text.split("\n")[:2000]:
                if not re.match(r"\W*(?:PITFALL|IMPACT|RULE|DECISION|SEEN):|#|- \d{4}-", line):
                    value = field[2] or "" if (field := FIELD.match(line)) and field[1] in ("FACT", "FIX") else line
                    statements += [Statement("fact", each, 1) for each in sentences(value)]
            self._page_features[path] = list(map(self._vocabulary.features, statements))
        return self._page_features[path]

    def _flag(self) -> None:
        for page, learnings in self._objections.items():
            if learnings:
                said = [each.says.text or "a session found this page to be wrong" for each in learnings]
                reason = f"{page} needs review: a session found otherwise"
                self._proposer.offer([dispute(self._proposer, page, said)], reason, list(map(_mark, learnings)))
                if page not in self._result.flagged:
                    self._result.flagged.append(page)

    def _confirm(self, confirmations: dict[str, list[Learning]]) -> None:
        # A confirmation in one client's scope does not count for a shared page.
        for page in filter(self._proposer.owns, confirmations):
            sessions = sorted({each.session for each in confirmations[page]})
            # One source would give a page that has no confidence a low one, so it only gets the date.
            has_confidence = base_confidence(self._wiki.files[page].meta) is not None
            sources = [f"session {each.replace(',', ' ')}" for each in sessions] if has_confidence else [None]
            marks = list(map(_mark, confirmations[page]))
            self._proposer.offer([Confirm(page, each) for each in sources], f"{page} held in practice", marks)


def _mark(learning: Learning) -> str:
    return f"remark:{learning.id}"
