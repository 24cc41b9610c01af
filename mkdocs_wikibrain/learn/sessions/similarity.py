"""Whether two statements say the same thing in other words, or the opposite. Words alone decide: no embeddings."""

import math
import re
from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from ...recall.index.analyzer import Analyzer, is_cjk_character
from .learnings import Statement

# Words that engineers use for one another. The `synonyms` setting adds a team's own.
_SYNONYMS = """\
create open new fresh construct instantiate spawn build built
share reuse singleton global
exhaust deplete starve saturate
fail failure error crash break broke broken exception raise throw
slow latency sluggish
hang hung stall block freeze stuck
miss forget forgot omit skip without lack absent
delete remove drop purge erase wipe
duplicate twice double repeat again
old stale outdated obsolete
check verify validate assert
store save persist
read fetch load retrieve
big large huge giant
secret credential password
expire expiry expiration ttl
database db postgres postgresql
config configuration setting
dependency package library
deploy deployment release rollout ship
production prod live
leak expose
limit cap bound maximum max
unbounded unlimited forever indefinitely
concurrent parallel simultaneous
user customer
wrong incorrect invalid bad
change modify alter edit mutate
log logging logger
auth authentication login"""
# They say nothing of what a lesson is about.
_STOP_WORDS = (
    "use using used always never every each per all any one make makes made cause causes get gets got lead leads "
    "instead rather only first before after up out off over under inside within when while because own same other "
    "some many more most too still keep ends end way thing need needs ensure sure don avoid via through"
)
# Any two lessons may have these in common, so they count for less.
_COMMON_WORDS = (
    "fail slow production server service api request user data code app application system call run set add new time "
    "problem issue bug wrong value work load traffic second minute check file function test instance return happen "
    "result change store read write list large default"
)
_COMMON_WEIGHT = 0.4
# Two lessons on one technology share about this much without meaning the same.
_SAME_SUBJECT = 1.4
SAME = 0.14
_NEGATOR = re.compile(r"(?i)\b(?:never|not|no|avoid|cannot|stop|\w+n['’]t|instead of|rather than)\b")
_ASKING = re.compile(r"(?i)\b(?:from (?:now|here) on|(?:going|moving) forward|in (?:the )?future|remember|please)\b")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)*")
_NAME = re.compile(r"(?<=\w )[A-Z][\w.]+|`[^`]+`")


class Features(Struct, frozen=True):
    kind: str
    # The terms of its summary; and those of all of it, each with its weight.
    core: frozenset[str]
    whole: dict[str, float]
    denied: frozenset[str]
    numbers: frozenset[str]
    names: frozenset[str]
    is_requested: bool = False


class Vocabulary:
    def __init__(self, analyzer: Analyzer, synonyms: Mapping[str, tuple[str, ...]]) -> None:
        self._analyzer, self._stop_words = analyzer, frozenset(analyzer.terms(_STOP_WORDS))
        self._canonical = dict(_index_usual_synonyms(analyzer))
        for word, others in synonyms.items():
            for term in (terms[0] for each in others if len(terms := analyzer.terms(each)) == 1):
                self._canonical[term] = min(self.terms(word), default=term)
        self._common_terms = self.terms(_COMMON_WORDS)

    def terms(self, text: str) -> frozenset[str]:
        text = re.sub(r"(?i)\b(?:runs?|ran|running) out of\b", "exhaust", _ASKING.sub("", text))
        terms = self._analyzer.query_terms(text)
        return frozenset(
            self._canonical.get(term, term)
            for term in terms
            if term not in self._stop_words and not is_cjk_character(term)
        )

    def features(self, statement: Statement) -> Features:
        summary = statement.summary
        clauses = (_NEGATOR.split(clause, maxsplit=1) for clause in re.split(r"[,;:]|\. | but ", summary))
        denied = self.terms(" ".join(each[1] for each in clauses if len(each) > 1))
        numbers = frozenset(_NUMBER.findall(summary))
        names = self.terms(" ".join(_NAME.findall(summary)))
        whole = {term: _COMMON_WEIGHT if term in self._common_terms else 1.0 for term in self.terms(statement.text)}
        return Features(statement.kind, self.terms(summary), whole, denied, numbers, names, statement.is_requested)


@cache
def _index_usual_synonyms(analyzer: Analyzer) -> dict[str, str]:
    groups = map(analyzer.terms, _SYNONYMS.splitlines())
    return {term: group[0] for group in groups for term in group}


def overlap(one: Features, other: Features) -> float:
    """From 0 to 1: how much of their wording two statements share, whatever side each takes."""
    shared = one.whole.keys() & other.whole.keys()
    if one.core == other.core and one.core:
        return 1.0
    # A similar impact and fix are not enough: the summaries must share terms too.
    if math.fsum(one.whole[term] for term in shared & (one.core | other.core)) < 2:
        return 0.0
    sizes = [math.fsum(each.whole.values()) for each in (one, other)]
    score = (math.fsum(one.whole[term] for term in shared) - _SAME_SUBJECT) / max(
        1, math.sqrt(math.prod(sizes)) - _SAME_SUBJECT
    )
    return max(0.0, min(1.0, score))


def core_overlap(one: Features, other: Features) -> float:
    """The cosine similarity of the two summaries, ignoring numbers."""
    ours, theirs = ({term for term in each.core if not term[0].isdigit()} for each in (one, other))
    return len(ours & theirs) / math.sqrt(len(ours) * len(theirs)) if len(ours & theirs) > 1 else 0.0


def are_opposed(one: Features, other: Features) -> bool:
    """Whether one negates the other or gives another number.

    Pitfalls are never opposed, since they describe a mistake whether or not it is worded as a negation.
    """
    if "pitfall" in (one.kind, other.kind):
        return False
    shared = one.core & other.core
    first, second = shared & one.denied - other.denied, shared & other.denied - one.denied
    is_denied = (
        bool(first and second)
        or 2 * len(first | second) > len(shared)
        or (bool(first or second) and not (one.denied and other.denied) and one.core == other.core)
    )
    return is_denied or bool(one.numbers - other.numbers and other.numbers - one.numbers)


def differ_in_subject(one: Features, other: Features) -> bool:
    """Whether the summaries differ only in the names that they mention."""
    ours, theirs = one.core - other.core, other.core - one.core
    return bool(
        ours and theirs and ours <= one.names.difference(other.whole) and theirs <= other.names.difference(one.whole)
    )


def _asks_for_more(request: Features, other: Features) -> bool:
    """A user says a rule once, so it must not be lost in one that is only alike: "run the tests", "run the linter"."""
    new = request.core.difference(other.whole) if request.is_requested else ()
    return any(request.whole.get(term) != _COMMON_WEIGHT or other.core - request.core for term in new)


def similarity(one: Features, other: Features) -> float:
    is_another = differ_in_subject(one, other) or _asks_for_more(one, other) or _asks_for_more(other, one)
    return 0.0 if is_another or are_opposed(one, other) else overlap(one, other)


def group_similar(items: list[Features], linked: Mapping[int, int]) -> list[list[int]]:
    """Average linkage, most alike first, so that no chain of near misses joins two lessons.

    `linked` is the pairs that a model took for the same. It is believed if they have any words in common.
    """
    postings: dict[str, list[int]] = {}
    scores: dict[tuple[int, int], float] = {}
    for index, features in enumerate(items):
        for other in {each for term in features.whole for each in postings.get(term, ())}:
            scores[other, index] = similarity(items[other], features)
        for term in features.whole:
            postings.setdefault(term, []).append(index)
    for one, other in map(sorted, linked.items()):
        if (one, other) in scores and not are_opposed(items[one], items[other]):
            scores[one, other] = 1.0
    group_of = [[index] for index in range(len(items))]
    for _, (one, other) in sorted((-score, pair) for pair, score in scores.items() if score >= SAME):
        if (ours := group_of[one]) is not (theirs := group_of[other]):
            across = [scores.get((min(a, b), max(a, b)), 0.0) for a in ours for b in theirs]
            if sum(across) >= SAME * len(across):
                ours += theirs
                for member in theirs:
                    group_of[member] = ours
    return [sorted(group) for index, group in enumerate(group_of) if min(group) == index]
