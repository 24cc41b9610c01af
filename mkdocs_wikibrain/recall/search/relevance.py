"""Whether a page is about a task, on a scale that does not depend on the other matches.

Each word of the task has a weight for how rare it is, in the language and in the wiki. A page's relevance is how much
of that weight its best passage covers, against the weight of the whole task. docs/figures.md says how well it works.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise

from ..index.analyzer import Analyzer, analyzer_for, foreign_stop_words, is_cjk_character, is_spelling
from ..index.schema import IndexedPage, join_terms
from .postings import make_counter
from .query import Query
from .ranking import Match
from .searcher import ScopedSearcher, idf
from .word_ranks import MAX_RANK, word_rank

THRESHOLDS = {"strict": 1.4, "normal": 1.0, "loose": 0.7}

# Sets the scale, so that the normal threshold is 1.
_SCALE = 0.95
# A covered word counts once, and this much more: if the title, an alias or a tag has it, or else the summary or a
# heading; if it stands beside the same word as in the task; and up to the last figure as the page repeats it.
_IN_NAME, _IN_OUTLINE, _IN_PHRASE, _REPEATED = 2.0, 1.0, 1.0, 3.0
# Chance matches grow with the task's weight to about this power, and slowly with the wiki's size.
_CHANCE = 0.6
# A passage that has all of a task, with a rare word in it, is at least this relevant however long its page is.
_COMPLETE = 1.4
_PASSAGES_TRIED = 3
# A few pages say little of how rare a word is, so the wiki is counted as this much larger.
_PRIOR_PAGES = 20
# Words up to this rank weigh nothing.
_COMMONEST = 10
# English fills most of the ranks of the Latin script, so a word of another language is commoner than its rank says.
_FOREIGN_RANK = 0.1
# The share of its weight that a word keeps if it says little of the subject.
_VAGUE = 0.25
# A task has a subject if one of its words weighs this much.
_TELLING = 0.3

# What is said to an agent whatever the subject.
_SMALL_TALK = (
    "thanks thank thx ty cheers ok okay yes yeah yep nope sure great good nice perfect cool fine done right correct "
    "looks lgtm continue go ahead proceed hi hello hey bye much very lot awesome works worked got now all sense "
    "sounds appreciate well many again too help hmm oh lets try retry redo undo stop wait still maybe actually "
    "really probably already instead please don doesn didn isn wasn aren won couldn shouldn wouldn haven ll ve re "
    "danke ja nein weiter nochmal versuch bitte warum richtig machen kannst merci oui gracias "
    "спасибо да нет продолжай попробуй ещё еще раз почему подробнее пожалуйста 谢谢 好的 继续 再试一次"
)
_INSTRUCTIONS = (
    "run rerun test commit push pull merge rebase branch pr diff fix fail broken wrong issue problem bug error check "
    "verify review add remove delete rename update change edit make write create implement revert start explain "
    "show tell summarize summarise describe understand think know want need like file code function method variable "
    "line comment readme lint clean shorter longer thing stuff something anything everything way one other same "
    "next last first today see look find use get keep put build log plan following step option address "
    "handle give open print question each only before after inside without some more further even through against back "
    "here over under out up down off any both few most own while until during between above below once because "
    "fehler datei erklär geändert funktioniert запусти тесты коммит исправь ошибку файл объясни сделай напиши "
    "работает 运行 测试 提交 代码 文件 错误 修复 解释 函数"
)
# A word in -ing names a subject, as in "add logging", unless it follows one of these, as in "is it building?".
_ING_FORM = re.compile(
    r"(?i)\b(?:(am|is|are|was|were|be|been|m|s|re|isn|aren|keeps?|stop|continue|try|still|thanks)\W+(?:\w+ )?)?"
    r"([a-z]{3,20}ing)\b"
)


class Relevance:
    """Measures pages against one task."""

    def __init__(self, query: Query, searcher: ScopedSearcher, best_pages: Iterable[IndexedPage]) -> None:
        self._query, self._searcher = query, searcher
        small_talk, _ = _stock_terms(searcher.analyzer)
        self._is_small_talk = bool(query.terms) and small_talk.issuperset(query.terms)
        weights = dict(_weigh_terms(query, searcher, _named_subjects(query, searcher.analyzer, best_pages)))
        self._is_vague = all(weight < _TELLING for weight in weights.values())
        self._asks_how = bool(re.match(r"(?i)\s*how (?:do|should|can|to)\b", query.text))
        # A word that no page has counts half: it may be the task's subject, or only a name from its code.
        asked = set(query.terms)
        total = sum(
            weight if searcher.pages_with(term) else weight / 2
            for term, weight in weights.items()
            if term in asked or is_spelling(term)
        )
        self._weights = {term: weight for term, weight in weights.items() if weight and searcher.pages_with(term)}
        self._full_total = sum(weight for term, weight in weights.items() if term in asked or is_spelling(term))
        self._known: dict[str, float] = {}
        self._phrases = set(pairwise(query.terms))
        # Below the weight of one fairly rare word, a task is too vague for its shortness to count in its favour.
        self._unit = _SCALE / max(total, 0.5) ** _CHANCE / math.sqrt(math.log(searcher.pages + _PRIOR_PAGES))

    def of(self, match: Match) -> float:
        if (path := match.page.path) not in self._known:
            self._known[path] = 0.0 if self._is_small_talk else self._of_match(match)
        return self._known[path]

    def _of_match(self, match: Match) -> float:
        # A replacement is as relevant as the page that it supersedes.
        replaced = self._searcher.page(match.replaces) if match.replaces else None
        best = sorted(range(len(match.passages)), key=lambda index: -match.passages[index])[:_PASSAGES_TRIED]
        inherited = self._of_page(replaced, list(range(len(replaced.passages)))[:50], {}) if replaced else 0.0
        return max(self._of_page(match.page, best, match.occurrences), inherited)

    def coverage(self, page: IndexedPage, index: int) -> float:
        """The weight of the task's words in one passage and its headings, leaving aside the rest of the page."""
        own, headings = _split_terms(page, index)
        return sum(self._weights[term] for term in sorted(self._weights.keys() & {*own, *headings}))

    def _of_page(self, page: IndexedPage, passages: list[int], occurrences: Mapping[str, int]) -> float:
        """`occurrences` holds the terms that ranking has counted already."""
        if self._query.title_terms and join_terms(self._query.title_terms) in page.names:
            return math.inf
        name, summary = page.name_terms.split(), page.summary_terms.split()
        if self._is_vague:
            # "Run the tests" is about a page only if the page is named for it.
            is_named = len(self._query.terms) > 1 and set(name).issuperset(self._query.terms)
            # "How do I run the tests?" asks for knowledge, so there a page named "Testing" is enough.
            is_asked = self._asks_how and any(
                set(each.split()) <= set(self._query.terms) for each in page.names if each
            )
            return _COMPLETE if is_named or is_asked else 0.0
        counts = dict(occurrences)
        saturation = 2 * (0.25 + 0.75 * page.length / 300)
        best = 0.0
        for own, headings in [_split_terms(page, index) for index in passages] or [([], [])]:
            beside = [*own, *headings, *name]
            in_phrase = {term for pair in self._phrases.intersection(pairwise(beside)) for term in pair}
            covered, present = 0.0, set(beside)
            for term in sorted(self._weights.keys() & {*present, *summary}):
                credit = _IN_NAME if term in name else _IN_OUTLINE * (term in summary or term in headings)
                if term in present:
                    count = counts.get(term) or counts.setdefault(term, _count_occurrences(page, term))
                    is_phrase = term in in_phrase or is_spelling(term)
                    credit += 1 + _IN_PHRASE * is_phrase + _REPEATED * count / (count + saturation)
                covered += credit * self._weights[term]
            held = sorted(self._weights[term] for term in self._weights.keys() & present)
            complete = (
                _COMPLETE * min(1, sum(held) / self._full_total) * held[-1] ** 2 if held and self._full_total else 0
            )
            best = max(best, covered * self._unit, complete)
        return best


def _count_occurrences(page: IndexedPage, term: str) -> int:
    outline = "".join([page.name_terms, page.summary_terms, *(each.terms for each in page.headings)])
    return outline.count(f" {term} ") + sum(make_counter(page)(term).values())


def _split_terms(page: IndexedPage, index: int) -> tuple[list[str], list[str]]:
    passage = page.passages[index]
    return passage.terms.split(), "".join(page.headings[each].terms for each in passage.headings).split()


def _named_subjects(query: Query, analyzer: Analyzer, pages: Iterable[IndexedPage]) -> set[str]:
    """The terms of each title or alias that the task has whole, unless all are used as everyday instructions.

    "Add logging" names a page called "Logging". "Check the logs" and "go to the next step" name none.
    """
    asked, (_, vague) = join_terms(query.terms), _stock_terms(analyzer)
    nouns = " ".join(word for verb, word in _ING_FORM.findall(query.text) if not verb)
    everyday = vague.difference(analyzer.terms(nouns))
    names = (name.split() for page in pages for name in page.names if name in asked)
    return {term for name in names if not everyday.issuperset(name) for term in name}


def _weigh_terms(query: Query, searcher: ScopedSearcher, subjects: set[str]) -> Iterator[tuple[str, float]]:
    """From 0 to 1, for the task's terms and their synonyms."""
    ranks, (_, vague) = _rank_terms(query.text, searcher.analyzer), _stock_terms(searcher.analyzer)
    rarest = idf(searcher.pages + _PRIOR_PAGES, 1)
    for term in dict.fromkeys([*query.terms, *query.weights]):
        if is_spelling(term):
            # Its words are weighed already. Only a name from code says more than they do.
            if "_" not in term and not term.startswith("--"):
                continue
        elif is_cjk_character(term) and term not in query.key_terms:
            continue
        in_language = max(0.0, math.log(ranks.get(term, MAX_RANK) / _COMMONEST)) / math.log(MAX_RANK / _COMMONEST)
        in_wiki = idf(searcher.pages + _PRIOR_PAGES, max(1, searcher.pages_with(term))) / rarest
        is_vague = (term in vague and term not in subjects) or term.isdigit() or (len(term) == 1 and term.isascii())
        # A pair of CJK characters that neither the table nor the wiki has mostly spans two words.
        is_vague |= term >= "\u3040" and ranks.get(term) == MAX_RANK and not searcher.pages_with(term)
        yield term, in_language * (1 + in_wiki) / 2 * (_VAGUE if is_vague else 1)


def _rank_terms(text: str, analyzer: Analyzer) -> Mapping[str, float]:
    stop_words = foreign_stop_words(text[:2000])
    ranks: dict[str, float] = {}
    for word in dict.fromkeys(analyzer_for("none").terms(text)):
        rank = 1 if word in stop_words else word_rank(word) * (_FOREIGN_RANK if stop_words and word.isascii() else 1)
        for term in analyzer.stems(word):
            ranks[term] = min(rank, ranks.get(term, rank))
    return ranks


@cache
def _stock_terms(analyzer: Analyzer) -> tuple[frozenset[str], frozenset[str]]:
    """The terms of small talk, and those together with the terms of everyday instructions."""
    small_talk = frozenset(analyzer.terms(_SMALL_TALK))
    return small_talk, small_talk.union(analyzer.terms(_INSTRUCTIONS))


def requests_in(text: str) -> list[str]:
    """The first and last lines of a long task. A request stands there when a log or a file is pasted with it."""
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    ends = dict.fromkeys(lines[:1] + lines[-1:])
    return [line for line in ends if len(line.split()) > 2 or not line.isascii() if 3 * len(line) < len(text)]
