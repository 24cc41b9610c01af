"""The rules and pitfalls of a page that name a file, and so need no trigger to be given when it is edited."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from .model import FileRule
from .structure import Structure
from .text import LineIndex
from .triggers import Outline, Span

# A rule that names more files than this is a list of examples.
_MAX_FILES = 4
_MAX_RULES = 200
_MAX_LINE = 2000
_CUES = ("rule", "pitfall", "gotcha", "never", "always", "do not", "don", "must")
_START = r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?"
_LABEL = re.compile(rf"{_START}[*_]{{0,2}}(?i:rule|pitfall|gotcha)(?: \d+)?[*_]{{0,2}}:")
_ORDER = re.compile(rf"{_START}[*_]{{0,2}}(?i:never|always|do not|don['’]t)\b|.*\b(?:must|MUST|NEVER)\b")
_ENDS_RULE = re.compile(r"\s*$|[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]|[#|]|[*_]{0,2}[A-Z][\w ]{1,20}[*_]{0,2}:[*_]{0,2}\s)")
_LIST_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)])[ \t]")
_RULES_HEADING = re.compile(r"#+[\W\d]*(?:\w+ )?(?:rules|pitfalls|gotchas)\W*$", re.I)
_FILE = re.compile(
    r"""(?<![\w./:@~$*{}<>\\-]) (?>\.{1,2}/)*+
        ( (?>[\w.@\[\]-]++/)*+ (?: [\w.-]*\.[A-Za-z]\w{0,11} | (?:Make|Docker|Just|just|Gem|Rake|Proc|Jenkins)file )
        | (?<=`) (?>[\w.-]++/)++ [\w-]++ (?=`) )
        (?![\w/*-]|\.\w|\()""",
    re.X,
)
# What follows these words, to the end of the clause, is an example or further reading.
_ASIDE = re.compile(
    r"""(?:\b(?:see|cf|compare|e\.g|for\ example|for\ instance|such\ as|like|unlike|similar\ to|as\ in|as\ with|example
             |(?:described|documented|explained|shown|listed|found|seen|noticed|discovered|details)\ (?:in|at|by|while)
             |according\ to|source|related)(?![\w/-]|\.\w))
        \.?.*?(?:[;)]|\.\s|$)
      | \w+://\S+""",
    re.X | re.I,
)
# A file's name has one of these, unless a comment stands in its middle.
_SIGN_OF_FILE = re.compile(r"\.[A-Za-z]|/|file|<!--")
_ABBREVIATIONS = frozenset({"e.g", "i.e"})


def read_file_rules(text: str, structure: Structure, lines: LineIndex) -> tuple[FileRule, ...]:
    if not (cued := _find_cues(structure.prose.lower())):
        return ()
    prose, starts = ["", *structure.prose.split("\n")], lines.starts
    rules = []
    for first, last in _find_rules(prose, cued, structure, lines):
        if not _SIGN_OF_FILE.search(text, starts[first - 1], starts[last]):
            continue
        # A line of a code block, or one that is all a comment, has no letter in `prose`.
        rows = enumerate(text[starts[first - 1] : starts[last] - 1].split("\n"), first)
        shown = (row[:_MAX_LINE] for line, row in rows if re.search(r"\w", prose[line]))
        words = re.sub(r"<!--.*?(?:-->|$)", "", "\n".join(shown), flags=re.S)
        words = re.sub(r"\n(?![ \t>*+-]*[A-Z_]+:)", " ", words)
        files = [name for row in words.split("\n") for name in _FILE.findall(_ASIDE.sub(" ", row))]
        files = [name for name in dict.fromkeys(files) if name not in _ABBREVIATIONS]
        if 0 < len(files) <= _MAX_FILES:
            rules.append(FileRule(tuple(files), (first, last)))
    return tuple(rules[:_MAX_RULES])


def rule_boundaries(text: str, structure: Structure, lines: LineIndex) -> set[int]:
    """The offsets at which such a rule starts or ends, so that it can be given without its neighbours."""
    spans = [rule.span for rule in read_file_rules(text, structure, lines)]
    return {lines.starts[line] for first, last in spans for line in (first - 1, last)}


def _find_cues(prose: str) -> set[int]:
    """The lines that may open a rule or a section of them. Most lines of most pages need no closer look."""
    offsets = sorted(found.start() for cue in _CUES if cue in prose for found in re.finditer(cue, prose))
    return (
        set(accumulate((prose.count("\n", a, b) for a, b in pairwise([0, *offsets])), initial=1)) if offsets else set()
    )


def _find_rules(prose: list[str], cued: set[int], structure: Structure, lines: LineIndex) -> Iterator[Span]:
    pitfalls = dict(Outline(structure, lines).pitfalls) if "PITFALL:" in structure.prose else {}
    last, is_rules_section = 0, False
    for line, row in enumerate(prose):
        if not row or line <= last:
            continue
        if line in pitfalls:
            last = pitfalls[line]
            yield line, last
        elif row[0] == "#":
            is_rules_section = bool(_RULES_HEADING.match(row, 0, _MAX_LINE))
        elif (is_rules_section or line in cued) and _opens_rule(row[:_MAX_LINE], is_rules_section):
            last = line
            while last + 1 < len(prose) and not _ENDS_RULE.match(prose[last + 1]):
                last += 1
            yield line, last


def _opens_rule(row: str, is_rules_section: bool) -> bool:
    if _LABEL.match(row):
        return True
    if _LIST_ITEM.match(row):
        return is_rules_section or bool(_ORDER.match(row))
    # In running prose, "must" is too common to mark a rule.
    return row.lstrip("*_").startswith(("Never", "Always", "Do not")) and bool(_ORDER.match(row))
