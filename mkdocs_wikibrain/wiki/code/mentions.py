"""The references of a page that claim something about today's code."""

import posixpath
import re
from urllib.parse import unquote

from ...pages.model import Reference
from ..wiki import Wiki

_SAYS_GONE = re.compile(
    r"""\b(?: removed | deleted | renamed | dropped | replaced | retired | supersede[ds] | deprecated | obsolete | gone
            | (?:was|were|been|got)\ (?:\w+\ )?(?:moved|merged|split|inlined|folded|changed|raised|lowered|called)
            | moved\ (?:from|to|into) | (?:raised|lowered|changed|increased|reduced|migrated)\ (?:from|to)
            | no\ longer | no\ more | any\ ?more | used\ to\ (?:be|live|have)
            | formerly | former | previously | originally
            | (?:does|do)(?:\ not|n't)\ exist | there\ (?:is|are)\ no )\b
        | \b(?:was|old|legacy|until\ \S+|replaces|instead\ of)\ (?:\w+\ )?\x01
        | ^\W*(?:\d+\.\ )?(?:remove|delete|rename)\ (?:\w+\ )?\x01""",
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
_CODE = re.compile(r"`[^`]*`|\]\([^()]*\)|\S*[/_]\S*")
_PAST_PAGE = re.compile(r"(?:^|/)(?:change-?log|changes|history|release[-_]?notes|releases)(?:\.md$|/)", re.I)
_PAST_HEADING = re.compile(r"(?:removed|deleted|renamed|deprecated|change ?log|history|release notes)(?: \w+)?", re.I)


def is_checked(wiki: Wiki, path: str) -> bool:
    """Records, transcripts, changelogs and retired pages tell of the past, and rightly name what is gone."""
    page = wiki.pages.get(path)
    if not page or not page.readable or wiki.place(path).transcript or _PAST_PAGE.search(path):
        return False
    return not (wiki.is_retired(path) or wiki.is_episode(path))


def references(wiki: Wiki, path: str) -> list[Reference]:
    """Those in code spans, fields and links. The name of a link's is a path from the wiki's docs folder."""
    body = wiki.files[path].body
    found = list(body.references)
    project = wiki.project
    # Unpacking every page's links would slow a warm lint.
    for link in body.links if b"../" in body.packed_links or project.root == project.docs_dir else ():
        target = link.target.partition("#")[0].partition("?")[0]
        if link.kind in ("wiki", "embed", "reference") or not target or ":" in target or target[0] == "/":
            continue
        name = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(target)))
        if wiki.resolver.repository.is_code_link(link, name):
            found.append(Reference("path", link.target, link.line, name, linked=True))
    return found


def current_references(wiki: Wiki, path: str) -> list[Reference]:
    """Without those that the page itself puts in the past."""
    if not is_checked(wiki, path) or not (found := references(wiki, path)):
        return []
    lines, past, level = wiki.store.text(path).split("\n"), set[int](), 0
    headings = {each.line: each for each in wiki.files[path].body.headings}
    for number in range(1, len(lines) + 1):
        if (heading := headings.get(number)) and (not level or heading.level <= level):
            level = heading.level if _PAST_HEADING.fullmatch(heading.text) else 0
        if level:
            past.add(number)
    return [
        each
        for each in found
        if each.line <= len(lines) and (each.described or not (each.line in past or _says_gone(lines, each)))
    ]


def _says_gone(lines: list[str], reference: Reference) -> bool:
    """On its line, or in the rest of a sentence that is wrapped over the next or the last."""
    at = reference.line - 1
    text = lines[at]
    if any(reference.text in each for each in text.split("~~")[1::2]):
        return True
    if at and _continues(lines[at - 1], text):
        text = re.split(r"[.;!?] ", lines[at - 1])[-1] + " " + text.strip()
    if at + 1 < len(lines) and _continues(lines[at], lines[at + 1]):
        text += " " + re.split(r"[.;!?] ", lines[at + 1].strip())[0]
    text = _CODE.sub(lambda each: "\x01" if reference.text in each[0] else "_", text)
    # Only what follows can be the means: in "`purge()` and its helper are removed", it is the subject.
    before, mark, after = text.partition("\x01")
    return bool(_SAYS_GONE.search(_BEHAVIOUR.sub(" ", before) + mark + after))


def _continues(line: str, following: str) -> bool:
    is_open = line.strip() and not re.search(r"[.!?|]\s*$|^\s*#", line)
    return bool(is_open and following.strip() and not re.match(r"\s*(?:[-*+|#>]|\d+\.|[A-Z_]+:|```)", following))
