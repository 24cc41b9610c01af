"""Lists of patterns as people write them, which is often not YAML."""

import re

# An item of a list with commas: a quoted one, or one whose commas are all in braces or brackets.
_ITEM = re.compile(
    r"""\s*+(?:(["'`])((?>(?!\1).)*+)\1\s*+(?=,|$)|((?>\{(?>[^{}]|\{[^{}]*+\})*+\}|\[[^\[\]]*+\]|[^,])++))"""
)


def split_list(text: str, at_commas: bool = True) -> list[str]:
    """The items of `a, b`, `[a, "b"]` or `- a` lines, whether or not YAML accepts them."""
    text = re.sub(r"(?<=\s)#\s.*", "", text).strip()
    # `[Mm]akefile` and `[a-z]*.[ch]` are patterns, not lists.
    if re.fullmatch(r"\[(?![^\[\]]*\]).*\]|\[[^\[\]]*\]", text, re.S):
        text = text[1:-1]
    lines = [line.strip().removeprefix("- ") for line in text.split("\n")]
    if not at_commas:
        return [re.sub(r"""^(["'])(.*)\1$""", r"\2", line) for line in lines if line]
    items = (item for line in lines for item in _ITEM.finditer(line))
    return [pattern for item in items if (pattern := (item[2] or item[3] or "").strip())]
