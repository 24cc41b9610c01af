"""Recognising the warning that opens a page or a section, without which its passages would mislead."""

import re

# Past this many characters, only the start of a banner is repeated above a passage.
MAX_BANNER = 600

_MARKUP = r"(?:<[^<>\n]{1,80}>|:[a-z_-]{1,40}:|[^\w\n]|_){0,12}"
_RETIRED = (
    r"historical|history only|deprecated|obsolete|outdated|out of date|superseded|replaced|archived|retired|legacy"
    r"|withdrawn|do not (?:use|follow)|no longer \w+|not in force|veraltet|устарело|已废弃|已弃用|已过时"
)
_WARNING = r"warning|caution|danger|important|attention|notice|draft|experimental|achtung|warnung|внимание|警告|注意"
_LABEL_END = r"[*_]{0,3}(?:[ \t]*(?:[:：.!\](<—–,]|- |$)|(?<=[*_])| (?:by|in|since|as of|on|page|document)\b)"
_RETIREMENT = re.compile(
    rf"{_MARKUP}(?:(?:status|note|{_WARNING})[\W_]{{1,12}})?"
    rf"(?:(?:{_RETIRED}){_LABEL_END}"
    rf"|this (?:\w+ ){{1,2}}(?:is|was|has been) (?:now |kept for )?(?:{_RETIRED})\b)",
    re.I | re.M,
)
_LABELLED = re.compile(
    rf"{_MARKUP}(?:{_WARNING}){_LABEL_END}|(?:!!!|\?\?\?\+?|:::+|///) ?(?:{_WARNING})\b", re.I | re.M
)
_CALLOUT = re.compile(r">|!!!|\?\?\?|:::|///")
_MENTIONS_RETIREMENT = re.compile(rf"\b(?:{_RETIRED})\b", re.I)
# A block runs to a heading, or to a blank line that no indented line follows.
_BLOCK = re.compile(r".*(?:\n(?!#{1,6} ).*\S.*|(?:\n[ \t]*)*\n(?: {4}|\t).*\S.*)*")


def announces_status(heading: str) -> bool:
    """Whether a page's first section, such as "Status" in a decision record, speaks for the whole page."""
    return bool(re.fullmatch(r"\W*status\W*", heading, re.I) or _RETIREMENT.match(heading))


def banner_end(text: str, start: int, opens_page: bool) -> int | None:
    """Where the block at `start` ends, if it is a banner. A mere warning is one only at the top of the page."""
    block = _BLOCK.match(text, start, start + 10 * MAX_BANNER)
    if not block or block[0].startswith(("```", "~~~", "    ")) or "PITFALL:" in block[0]:
        return None
    lines = block[0].split("\n")[:4]
    is_banner = any(_RETIREMENT.match(line) or (opens_page and _LABELLED.match(line)) for line in lines) or (
        _CALLOUT.match(block[0]) and _MENTIONS_RETIREMENT.search(block[0][:200])
    )
    return start + len(block[0].rstrip()) if is_banner else None
