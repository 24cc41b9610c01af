"""Reference links, such as `[the plan][plan]`, whose label nothing on the page defines."""

import re
from collections.abc import Iterator

from .model import Fault
from .structure import OPAQUE
from .text import LineIndex, one_line

# Not an index into an array, one of a row of tags, or a pattern with a quantifier.
_REFERENCE = re.compile(r"\[(?<![A-Za-z0-9_\]\[\\)]\[)(?!\^)([^\[\]]{1,300})\]\[(?!\^)([^\[\]]{0,100})\](?![\[({+?\w])")
_DEFINED = re.compile(r"\[([^\[\]]{1,300})\]:")
_WORD = re.compile(rf"[^\W\d_][a-z]{{2}}|[^\x00-\x7f]{{2}}|{OPAQUE}")
_LABEL = re.compile(r"\w[\w\s.'’/#-]*")
# What mkdocstrings and rustdoc resolve: `pkg.Class`, `pkg::name`, and a name in code with an empty label.
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
_CHARACTER_RANGE = re.compile(r"(?:\w-\w)+[_.-]*")


def _normalize(label: str) -> str:
    return " ".join(label.lower().replace(">", " ").split())


def find_undefined_references(text: str, prose: str, lines: LineIndex) -> Iterator[Fault]:
    if "][" not in prose:
        return
    defined = {_normalize(text[slice(*each.span(1))]) for each in _DEFINED.finditer(prose)}
    for found in _REFERENCE.finditer(prose):
        words, label = found[1], found[2] or found[1]
        is_link = _WORD.search(words) and _LABEL.fullmatch(label) and "\n\n" not in found[0]
        if not is_link or _IDENTIFIER.fullmatch(label) or _CHARACTER_RANGE.fullmatch(label):
            continue
        # `[string][]` is an array's type, and `[Smith 2020][3]` two citations unless the page defines others.
        if (not found[2] and " " not in words and not defined) or (label.isdigit() and words[-1].isdigit()):
            continue
        # Nor are two unrelated words, as in `[Bug][Frontend]` or `[row][col]`, unless the page defines other labels.
        is_pair = " " not in words and label.isalpha() and label.lower() not in words.lower()
        if is_pair and not defined and prose[found.start() - 1 : found.start()] != "!":
            continue
        if defined.isdisjoint({_normalize(label), _normalize(text[slice(*found.span(1))])}):
            name = one_line(label, 80)
            message = f'the label "{name}" is not defined, so this is no link; add a line "[{name}]: ADDRESS"'
            yield Fault("undefined-reference", lines.line_at(found.start()), message)
