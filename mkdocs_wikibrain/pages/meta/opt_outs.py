"""How a page or a line opts out of a rule."""

import re
from collections.abc import Iterator

from ..model import OptOut
from ..structure import Structure
from ..text import LineIndex
from .frontmatter import Frontmatter, Value

_DIRECTIVE = re.compile(
    r"(?:<!--|#)\s*+wikibrain[:-] ?disable(-line|-next-line)?(?![\w-])([\w ,-]{0,300}?)[ \t]*+(?:-->|$)", re.M
)
_VISIBLE = re.compile(r"\S")
# Each name is stored for each line of a code block, so their number is bounded.
_MAX_RULES = 50


def _holds_text_at(value: Value, offset: int) -> bool:
    """A title or a summary may quote a directive, and is not one."""
    if not value.start <= offset < value.end or isinstance(value.data, str):
        return value.start <= offset < value.end
    items = value.data.values() if isinstance(value.data, dict) else value.data or ()
    return any(_holds_text_at(item, offset) for item in items)


def read_opt_outs(text: str, frontmatter: Frontmatter, structure: Structure, lines: LineIndex) -> Iterator[OptOut]:
    if "wikibrain" not in text:
        return
    if (own := frontmatter.values.get("wikibrain")) and isinstance(own.data, dict) and "disable" in own.data:
        yield from (OptOut(rule, 0) for rule in re.findall(r"[\w-]+", str(own.data["disable"].plain())))
    rules_at: dict[int, set[str]] = {}
    for start, end in [(0, frontmatter.body_start), *structure.comments]:
        for directive in _DIRECTIVE.finditer(text, start, end):
            if any(_holds_text_at(value, directive.start()) for value in frontmatter.values.values()):
                continue
            line = lines.line_at(directive.start())
            rules = re.findall(r"[\w-]+", directive[2]) or ["all"]
            if directive[1] == "-next-line":
                rules_at.setdefault(line, set()).update(rules)
            else:
                yield from (OptOut(rule, line if directive[1] else 0) for rule in rules)
    code_ends = dict(structure.code_blocks)
    for line, names in rules_at.items():
        # Code can hold no comment, so the "next line" of a directive before it is all of the block.
        if following := _VISIBLE.search(text, lines.starts[line]):
            end = code_ends.get(following.start(), following.end())
            covered = range(lines.line_at(following.start()), lines.line_at(end - 1) + 1)
            yield from (OptOut(rule, each) for rule in sorted(names)[:_MAX_RULES] for each in covered)
