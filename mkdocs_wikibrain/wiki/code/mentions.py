"""The references of a page that claim something about today's code."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from ...pages.model import Heading, Link, Reference
from ..layout import MARKDOWN_SUFFIXES
from ..links.repository import is_outside
from ..per_page import OnePage
from ..wiki import Wiki

_SAYS_GONE = re.compile(
    r"""\b(?: removed | deleted | renamed | dropped | replaced | retired | supersede[ds] | deprecated | obsolete | gone
            | (?:was|were|been|got)\ (?:\w+\ )?(?:moved|merged|split|inlined|folded|changed|raised|lowered|called)
            | moved\ (?:from|to|into) | (?:raised|lowered|changed|increased|reduced|migrated)\ (?:from|to)
            | no\ longer | no\ more | any\ ?more | used\ to\ (?:be|live|have)
            | formerly | former | previously | originally
            | (?:does|do)(?:\ not|n't)\ exist | there\ (?:is|are)\ no )\b
        | \b(?:was|old|legacy|until\ \S+|replaces|instead\ of)\ (?:\w+\ )?\x01
        | ^\W*(?:\d+\.\ )?(?:remove|delete|rename)\ (?:\w+\ )?\x01
        | ^\W*no\ \x01(?:\ (?:env\w*|var|variable|flag|option|setting|key|file|folder|function|target)){0,2}\W*$""",
    re.I | re.X,
)
# The same words also tell what the code does to something else: "expired rows are deleted by `purge()`".
_BEHAVIOUR = re.compile(
    r"""(?<![\x01_])\ (?:is|are|be|being|gets?)\ (?:(?!now)\w+\ )?
            (?:removed|deleted|renamed|dropped|replaced|moved)\b(?!.*\b(?:favou?r|now)\b)
        | \b(?:if|when|unless|once|until|while)\ [\w\ ]{0,40}?
            \b(?:no\ longer|no\ more|gone|does(?:\ not|n't)\ exist|is\ no)\b
        | \b(?:soft-|un)deleted\b
        | \b(?:removed|deleted|dropped)\ (?:rows|records|users|items|entries|accounts|messages|packets)\b""",
    re.I | re.X,
)
_CODE = re.compile(r"`[^`]*`|\]\([^()]*\)|(?<![^\s`)])[^\s/_]*+[/_]\S*")
_PAST_PAGE = re.compile(r"(?:^|/)(?:change-?log|changes|history|release[-_]?notes|releases)(?:\.md$|/)", re.I)
_PAST_HEADING = re.compile(r"(?:removed|deleted|renamed|deprecated|change ?log|history|release notes)(?: \w+)?", re.I)
# Not "implemented" or "accepted": such a design describes today's code.
_FINISHED = re.compile(
    r"^\W*status\W*:\W*(?:\w+ )?(?<!not )(?<!partly )(?<!partially )(?<!mostly )(?<!nearly )(?<!almost )"
    r"(?:resolved|completed?|done|finished|closed|fixed|merged|historical|archived)\b",
    re.I | re.M,
)
_PULL_REQUEST = re.compile(r"\W*(?:review of )?(?:PR|pull request) #?\d+", re.I)
# The word must end its phrase: "Audit logging" is no audit.
_EVENT = re.compile(
    r"\b(?:audit|investigation|post-?mortem|retrospective|release gate|test (?:run|results))(?: report| notes)?"
    r"(?:$|:| \W| of | \d)",
    re.I,
)
_INSTRUCTIONS = re.compile(r"\b(?:how|guide|runbook|checklist|template|process|policy|rules)\b", re.I)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_FIELD = re.compile(rf"^\W*(?:date|evaluated|audited|tested)\W*:\W*{_DATE.pattern}", re.I | re.M)
_SAYS_HISTORY = re.compile(
    r"\W*(?:note\W+)?this (?:page|document|section) is (?:now |an? |kept (?:for|as) (?:an? )?)?histor(?:y|ical)\b", re.I
)
_PAST_LEAD_IN = re.compile(
    r"(?:the (?:original|old|previous|former) (?:[\w-]+ ){1,3}(?:was|were|had|\w+[^e\W]ed)|originally|historically)\b"
    r"(?:(?!\. |\b(?:now|today|still|is|are)\b).)*:\s*$",
    re.I,
)
_LIST_LINE = re.compile(r"\s|$|(?:[-*+]|\d+\.) ")
_OPENING_LINES = 30
# In characters. Words further than this from a reference are not about it.
_REACH = 2_000


def is_checked(wiki: Wiki, path: str) -> bool:
    """Records, transcripts, changelogs and retired pages tell of the past, and rightly name what is gone."""
    page = wiki.pages.get(path)
    if not page or not page.readable or wiki.place(path).transcript or _PAST_PAGE.search(path):
        return False
    return not (wiki.is_retired(path) or wiki.is_episode(path))


def references(wiki: Wiki, path: str) -> list[Reference]:
    """Those in code spans, fields and links. The name of a link's is a path from the wiki's docs folder."""
    body = wiki.files[path].body
    found, project = list(body.references), wiki.project
    if b"../" in body.packed_links or project.root == project.docs_dir:
        for link, name in _list_linked_paths(path, body.links):
            if wiki.resolver.repository.is_code_link(link, name):
                found.append(Reference("path", link.target, link.line, name, linked=True))
    return found


def _list_linked_paths(path: str, links: Iterable[Link]) -> Iterator[tuple[Link, str]]:
    for link in links:
        target = link.target.partition("#")[0].partition("?")[0]
        if link.kind not in ("wiki", "embed", "reference") and target and ":" not in target and target[0] != "/":
            yield link, posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(target)))


def may_link_to_code(page: OnePage) -> bool:
    """False if `references` finds no link in the page, whatever repository is around the wiki."""
    links, depth = page.body.links, page.path.count("/")
    if page.is_mkdocs:
        return any(unquote(link.target).count("..") > depth for link in links)
    return any(
        is_outside(name) or not name.endswith(MARKDOWN_SUFFIXES) for _, name in _list_linked_paths(page.path, links)
    )


def current_references(wiki: Wiki, path: str) -> list[Reference]:
    """Without those that the page itself puts in the past."""
    if not is_checked(wiki, path) or not (found := references(wiki, path)):
        return []
    lines, headings = wiki.store.text(path).split("\n"), wiki.files[path].body.headings
    removed, history = _find_removed_sections(lines, headings), _find_history(path, lines, headings)

    def is_past(each: Reference) -> bool:
        # A link in a record is still there to be followed.
        return each.line in removed or (each.line in history and not each.linked) or _says_gone(lines, each)

    return [each for each in found if each.line <= len(lines) and (each.described or not is_past(each))]


def _find_section(lines: list[str], headings: Sequence[Heading], index: int) -> range:
    """The numbers of its lines, with those of its subsections."""
    ends = (headings[at].line for at in range(index + 1, len(headings)) if headings[at].level <= headings[index].level)
    return range(headings[index].line, next(ends, len(lines) + 1))


def _find_removed_sections(lines: list[str], headings: Sequence[Heading]) -> set[int]:
    indexes = (index for index, each in enumerate(headings) if _PAST_HEADING.fullmatch(each.text))
    return {number for index in indexes for number in _find_section(lines, headings, index)}


def _find_history(path: str, lines: list[str], headings: Sequence[Heading]) -> set[int]:
    """The numbers of the lines that record the past: a whole page, a section, or a list under its lead-in."""
    if _is_record(path, lines, headings):
        return set(range(1, len(lines) + 1))
    found = set[int]()
    for index, heading in enumerate(headings):
        if _SAYS_HISTORY.match(" ".join(lines[heading.line : heading.line + 2])):
            found.update(_find_section(lines, headings, index))
    in_list = False
    for number, line in enumerate(lines, 1):
        if in_list := bool(_PAST_LEAD_IN.match(line) or (in_list and _LIST_LINE.match(line))):
            found.add(number)
    return found


def _is_record(path: str, lines: list[str], headings: Sequence[Heading]) -> bool:
    """By its title, and by what stands between the top of the page and the end of its second heading."""
    title = headings[0].text if headings else ""
    if _INSTRUCTIONS.search(title):
        return False
    end = min(headings[1].line if len(headings) > 1 else len(lines), _OPENING_LINES)
    opening = "\n".join(lines[:end]).partition("```")[0]
    is_dated = _DATE.search(f"{path} {title}") or _DATE_FIELD.search(opening)
    return bool(_FINISHED.search(opening) or _PULL_REQUEST.match(title) or (is_dated and _EVENT.search(title)))


def _says_gone(lines: list[str], reference: Reference) -> bool:
    """On its line, or in the rest of a sentence that is wrapped over the next or the last."""
    at = reference.line - 1
    place = max(lines[at].find(reference.text), 0)
    start = max(place - _REACH, 0)
    text = lines[at][start : place + _REACH]
    is_struck = lines[at].count("~~", 0, start) % 2
    if any(reference.text in each for each in text.split("~~")[1 - is_struck :: 2]):
        return True
    before, after = lines[at - 1][-_REACH:] if at else "", "".join(lines[at + 1 : at + 2])[:_REACH]
    goes_on = _continues(text, after)
    if _continues(before, text):
        text = re.split(r"[.;!?] ", before)[-1] + " " + text.strip()
    if goes_on:
        text += " " + re.split(r"[.;!?] ", after.strip())[0]
    text = _CODE.sub(lambda each: "\x01" if reference.text in each[0] else "_", text)
    # Only words before the reference can tell of behaviour: "`purge()` and its helper are removed" says it is gone.
    before, mark, after = text.partition("\x01")
    return bool(_SAYS_GONE.search(_BEHAVIOUR.sub(" ", before) + mark + after))


def _continues(line: str, following: str) -> bool:
    is_open = line.strip() and not re.search(r"[.!?|]\s*$|^\s*#", line)
    return bool(is_open and following.strip() and not re.match(r"\s*(?:[-*+|#>]|\d+\.|[A-Z_]+:|```)", following))
