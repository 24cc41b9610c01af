"""How a page or a line opts out of a rule."""

import re
from collections.abc import Iterator

from .frontmatter import Frontmatter
from .model import OptOut
from .structure import Structure
from .text import LineIndex

_DIRECTIVE = re.compile(r"(?:<!--|#)\s*wikibrain[:-] ?disable(-line|-next-line)?(?![\w-])([\w ,-]*?)\s*(?:-->|$)", re.M)


def read_opt_outs(text: str, frontmatter: Frontmatter, structure: Structure, lines: LineIndex) -> Iterator[OptOut]:
    if "wikibrain" not in text:
        return
    if (own := frontmatter.values.get("wikibrain")) and isinstance(own.data, dict) and "disable" in own.data:
        yield from _each_rule(" ".join(re.findall(r"[\w-]+", str(own.data["disable"].plain()))) or "none", [0])
    for start, end in [(0, frontmatter.body_start), *structure.comments]:
        for directive in _DIRECTIVE.finditer(text, start, end):
            line = lines.line_at(directive.start())
            covered = {"-line": [line], "-next-line": _next_lines(text, structure, lines, line), None: [0]}
            yield from _each_rule(directive[2], covered[directive[1]])


def _each_rule(names: str, lines: list[int]) -> Iterator[OptOut]:
    return (OptOut(rule, line) for rule in re.findall(r"[\w-]+", names) or ["all"] for line in lines)


def _next_lines(text: str, structure: Structure, lines: LineIndex, line: int) -> list[int]:
    """The next line with text on it, or all of the code block that starts there: code can hold no comment."""
    following = re.compile(r"\S").search(text, min(lines.starts[line], len(text)))
    if not following:
        return []
    end = dict(structure.code_blocks).get(following.start(), following.end())
    return list(range(lines.line_at(following.start()), lines.line_at(end - 1) + 1))
