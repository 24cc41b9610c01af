"""`synthesize`: learnings that several sessions agree on become proposals. Each client's are weighed alone."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...edit.operations.model import Confirm
from ...edit.writer import Request
from ...errors import NotFoundError
from ...lint.formats import pluralize
from ...pages.fields import FIELD
from ...pages.text import one_line
from ...recall.open_wiki import OpenWiki
from ...wiki.metrics.confidence import base_confidence
from ..escaping import sentences
from ..evolution import dispute, is_pending_entry
from ..proposer import PRODUCT, Proposed, Proposer
from . import similarity
from .field_extraction import extract_statements
from .learnings import TENTATIVE, Learning, Statement, read_failures, read_learnings
from .lessons import lesson_operations
from .recurring_errors import propose_recurring_errors
from .shared_lessons import ClientLesson, SharedLesson, find_shared_lessons

FIRM, SESSIONS = 0.8, 3
# The prefix of the session's name in a learning that comes from a crystal.
CRYSTAL_SESSION = "crystal "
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
    # To promote it with: the start of its oldest learning's id.
    id: str = ""


class Synthesis(Struct):
    lessons: list[Lesson] = []
    proposals: list[Proposed] = []
    # The pages that learnings are at odds with.
    flagged: list[str] = []
    warnings: list[str] = []
    # What several clients have learned, and no shared page says. Empty unless every scope was asked for.
    across_clients: list[SharedLesson] = []


def synthesize(open_wiki: OpenWiki, only_client: str | None = None, promote: Iterable[str] = ()) -> Synthesis:
    """The lessons whose ids are in `promote` are proposed without waiting for further sessions."""
    wiki, result = open_wiki.refresh(), Synthesis()
    in_use = [None, *(each for each in wiki.clients if not wiki.is_retired_client(each))]
    scopes = [each for each in in_use if only_client in (None, each)]
    by_client: dict[str | None, list[Learning]] = defaultdict(list)
    for learning in (learnings := [each for each in read_learnings(wiki.project) if each.client in scopes]):
        by_client[learning.client].append(learning)
    promoted = {_find_learning(learnings, name) for name in promote}

    def make_synthesizer(client: str | None) -> _Synthesizer:
        return _Synthesizer(Proposer(open_wiki, Request(client=client, person=PRODUCT)), result, promoted)

    of_clients: list[ClientLesson] = []
    failures = [each for each in read_failures(wiki.project) if each.client in scopes]
    for client in dict.fromkeys(each.client for each in (*learnings, *failures)):
        (synthesizer := make_synthesizer(client)).run(by_client[client], failures)
        of_clients += synthesizer.client_lessons
    if of_clients and only_client is None:
        result.across_clients += find_shared_lessons(of_clients, make_synthesizer(None).has_page_for)
    return result


def _find_learning(learnings: list[Learning], name: str) -> str:
    found = [each.id for each in learnings if name and each.id.startswith(name) and not each.says.is_remark]
    if len(found) != 1:
        raise NotFoundError(f'there is no one lesson "{one_line(name, 40)}"; `wikibrain synthesize` lists them')
    return found[0]


class _Synthesizer:
    def __init__(self, proposer: Proposer, result: Synthesis, promoted: Collection[str]) -> None:
        self._promoted = promoted
        self.client_lessons: list[ClientLesson] = []
        self._proposer, self._wiki, self._result = proposer, proposer.wiki, result
        self._vocabulary = similarity.Vocabulary(proposer.analyzer, proposer.wiki.settings.synonyms)
        self._page_features: dict[str, list[similarity.Features]] = {}
        self._objections: dict[str, list[Learning]] = defaultdict(list)

    def run(self, learnings: list[Learning], failures: list[Learning]) -> None:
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
                    lessons[n].says.is_requested,
                    lessons[n].says.confidence >= FIRM,
                    bool(lessons[n].says.fix),
                    sum(similarity.overlap(all_features[n], all_features[other]) for other in members[:50]),
                ),
            )
            wordings = [all_features[n] for n in dict.fromkeys([best, *members[:3]])]
            group, says = [lessons[n] for n in sorted(members)], lessons[best].says
            self._result.lessons.append(lesson := self._assess_group(group, says, wordings))
            if lesson.client and lesson.status not in ("tentative", "rejected"):
                self.client_lessons.append(ClientLesson(lesson.client, says, wordings[0]))
        confirmations: dict[str, list[Learning]] = defaultdict(list)
        for each in learnings:
            if each.says.is_remark and each.says.confidence >= TENTATIVE:
                page = self._wiki.resolver.named(each.says.subject, f"/{each.says.subject}").path
                if page in self._wiki.live and page and self._proposer.is_new(_make_mark(each)):
                    (confirmations if each.says.kind == "confirmation" else self._objections)[page].append(each)
        self._flag()
        self._confirm(confirmations)
        propose_recurring_errors(self._proposer, failures)
        self._result.proposals += self._proposer.proposed
        self._result.warnings += self._proposer.refused

    def has_page_for(self, lesson: ClientLesson) -> bool:
        return self._compare_with_pages(lesson.says, [lesson.features])[0] == "known"

    def _assess_group(self, group: list[Learning], says: Statement, wordings: list[similarity.Features]) -> Lesson:
        proposer, firm = self._proposer, [each for each in group if each.says.confidence >= FIRM]
        sessions, names, evidence = {each.session for each in firm}, [each.id for each in group], proposer.evidence

        is_promoted = any(name in self._promoted for name in names)

        def lesson(status: Status, page: str | None = None) -> Lesson:
            return Lesson(status, says.kind, says.summary, proposer.client, len(sessions), names, page, names[0][:8])

        def settled(status: Status, page: str | None = None) -> Lesson:
            if is_promoted:
                why = {"known": f"{page} says it already", "at odds": f"{page} says otherwise; correct that page"}
                proposer.refused.append(f"{names[0][:8]} is not promoted: {why.get(status, f'it is {status} already')}")
            return lesson(status, page)

        if not evidence["accepted"].isdisjoint(names):
            return settled("accepted")
        if not evidence["pending"].isdisjoint(names):
            return settled("proposed")
        credible = [each for each in group if each.says.confidence >= TENTATIVE]
        if not (credible or is_promoted):
            return lesson("tentative")
        rejected_sessions = {each.session for each in group if each.id in evidence["rejected"]}
        if rejected_sessions and sessions <= rejected_sessions and not is_promoted:
            return lesson("rejected")
        # A crystal's own page does not make its lesson known: the lesson still belongs in the pages that agents get.
        is_from_crystal = any(each.session.startswith(CRYSTAL_SESSION) for each in group)
        status, page = self._compare_with_pages(says, wordings, ignored_tag="crystal" if is_from_crystal else "")
        if status == "at odds" and page:
            self._objections[page] += [each for each in credible if proposer.is_new(_make_mark(each))]
        if status:
            return settled(status, page)
        if is_promoted:
            count = pluralize(len({each.session for each in group}), "session")
            is_made = self._propose(says, group, f"a person promoted a {says.kind} from {count}", "promoted")
        elif any(each.says.is_requested for each in credible):
            is_made = self._propose(says, credible, "the user asked for this to be remembered")
        elif len(sessions) >= SESSIONS:
            is_made = self._propose(says, firm, f"{len(sessions)} sessions agree on a {says.kind}")
        else:
            is_made = False
        return lesson("proposed" if is_made else "waiting")

    def _propose(self, says: Statement, support: list[Learning], why: str, mark: str = "") -> bool:
        """With a `mark` of its own, it is proposed even if its learnings were rejected before."""
        proposer = self._proposer
        for part in ("impact", "fix", "subject"):
            given = (getattr(each, part) for each in (says, *(each.says for each in support)))
            says = replace(says, **{part: next(filter(None, given), "")})
        sure, made = sum(each.says.confidence for each in support) / len(support), len(proposer.proposed)
        marks = [each.id for each in support] + ([f"{mark}:{os.urandom(4).hex()}"] if mark else [])
        proposer.offer(
            list(lesson_operations(proposer, says, support)), f"{why}: {says.summary}", marks, round(sure, 2)
        )
        return len(proposer.proposed) > made

    def _compare_with_pages(
        self, says: Statement, wordings: list[similarity.Features], ignored_tag: str = ""
    ) -> tuple[Status | None, str | None]:
        features = wordings[0]
        pages = [path for path in self._proposer.related(says.text) if not is_pending_entry(path)]
        said = [
            (path, each)
            for path in pages
            if not self._wiki.place(path).transcript and ignored_tag not in self._wiki.files[path].meta.tags
            for each in self._read_page_features(path)
        ]
        for path, other in said:
            threshold = _KNOWN if other.kind == features.kind != "fact" else _KNOWN_FROM_PROSE
            if max(similarity.similarity(each, other) for each in wordings) >= threshold:
                return "known", path
        for path, other in said:
            if similarity.are_opposed(features, other) and similarity.core_overlap(features, other) >= _CONFLICTING:
                return "at odds", path
        return None, None

    def _read_page_features(self, path: str) -> list[similarity.Features]:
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
                self._proposer.offer([dispute(self._proposer, page, said)], reason, list(map(_make_mark, learnings)))
                if page not in self._result.flagged:
                    self._result.flagged.append(page)

    def _confirm(self, confirmations: dict[str, list[Learning]]) -> None:
        # A confirmation in one client's scope does not count for a shared page.
        for page in filter(self._proposer.owns, confirmations):
            sessions = sorted({each.session for each in confirmations[page]})
            # One source would give a page that has no confidence a low one, so it only gets the date.
            has_confidence = base_confidence(self._wiki.files[page].meta) is not None
            sources = [f"session {each.replace(',', ' ')}" for each in sessions] if has_confidence else [None]
            marks = list(map(_make_mark, confirmations[page]))
            self._proposer.offer([Confirm(page, each) for each in sources], f"{page} held in practice", marks)


def _make_mark(learning: Learning) -> str:
    return f"remark:{learning.id}"
