"""The words in which people and other tools say whether a page is in force."""

import re

from ..model import Status

_WORDS: dict[Status, str] = {
    "current": "current active stable accepted approved published new",
    "draft": "draft proposed wip",
    "deprecated": "deprecated archived retired obsolete",
    "superseded": "superseded superceded replaced",
}
_FIRST_WORDS = {word: status for status, words in _WORDS.items() for word in words.split()}
_REJECTED = "rejected declined withdrawn abandoned cancelled canceled dropped"
# These also start ordinary sentences, as in "Rejected requests are retried", so they must stand as a label.
_LABELS: dict[Status, str] = {
    # How far the page's subject has come. The page itself holds.
    "current": "complete completed done finished final implemented adopted decided agreed amended resolved fixed "
    "solved shipped released deployed live production maintained supported verified validated confirmed reviewed "
    "updated open closed todo to-do planned planning backlog ready started ongoing doing in-progress in-use "
    "not-started blocked paused alpha beta preview experimental stub seed seedling sprout budding growing evergreen "
    "mature developing read unread reading to-read partly partially",
    "draft": "proposal rfc unpublished in-review under-review in-discussion under-discussion work-in-progress",
    "deprecated": f"{_REJECTED} outdated obsoleted revoked reverted retracted",
}
# A decision that waits has not been made. On any other page, it is the subject that waits.
_WAITING = "pending on-hold deferred postponed review"
_LABEL_WORDS = {word: status for status, words in _LABELS.items() for word in words.split()}

_DECORATION = re.compile(r"(?>~~[^~]*~~|:[a-z_]+:|\d{4}-\d\d-\d\d|[\W_])*+")
_WORD = re.compile(r"(?:(?:work[ _-])?(?:in|under|on|to|not)[ _-])?[^\W\d_]+")
_LABEL_END = re.compile(r"[*_`\]]*+\s*+(?:$|[^\w\s]|\d|(?:by|in|on|as|at|for|with|because|since|after|due|see)\b)")
_IN_PART = re.compile(r"\b(?:in part|partly|partially)\b", re.I)
_REPLACED_BY = re.compile(r"\b(?:super[sc]eded|replaced) by\b", re.I)


def _split_label(text: str) -> tuple[str, str]:
    """The first word, past any emoji, date or struck-out status, and the rest."""
    text = text[:500].lower()
    decoration = _DECORATION.match(text)
    word = _WORD.match(text, decoration.end() if decoration else 0)
    return (re.sub("[ _]", "-", word[0]), text[word.end() :]) if word else ("", "")


def parse_status(text: str, *, is_decision: bool = False, only_label: bool = False) -> Status | None:
    """The first word decides: "current, partly superseded by [[x]]" is still in use. None for free text."""
    word, rest = _split_label(text)
    is_label = bool(_LABEL_END.match(rest))
    if word in _WAITING.split():
        return "draft" if is_decision else "current"
    if status := _FIRST_WORDS.get(word):
        if status == "superseded" and _IN_PART.match(rest.lstrip(" *_(")):
            return "current"
        return status if is_label or not only_label else None
    status = _LABEL_WORDS.get(word)
    return status if is_label or status == "current" else None


def is_rejection(text: str) -> bool:
    return _split_label(text)[0] in _REJECTED.split()


def names_replacement(text: str) -> bool:
    """Whether the links in a status lead to the page that is in force instead."""
    status = parse_status(text)
    return status == "superseded" or (status == "deprecated" and bool(_REPLACED_BY.search(text)))


def names_replaced(text: str) -> bool:
    """Whether the links in a status lead to what this page replaces, as in adr-tools' "Supersedes [2. X](...)"."""
    word, rest = _split_label(text)
    return (
        word in ("supersedes", "supercedes", "replaces")
        and rest.lstrip(" *_:")[:1] == "["
        and not _IN_PART.search(rest)
    )


def is_misspelt(text: str) -> bool:
    """Whether free text is more likely a typo, which would leave in force a page that should not be."""
    import difflib

    word, rest = _split_label(text)
    withheld = [each for each, status in _FIRST_WORDS.items() if status != "current"] + ["rejected"]
    return bool(_LABEL_END.match(rest) and difflib.get_close_matches(word, withheld, 1, 0.85))
