"""HTML's comments, and Obsidian's `%%comments%%`."""

import re

# A pair of per cent signs also stands in `100%%`, `%d%%`, `LIKE '%%a%%'`, an address, and Mermaid's `%%{init}%%`.
_OPENER = r"""%%(?<![\d%'"=/\\_?&{-]%%)(?<!%\w%%)(?<!%\.\df%%)(?![%{'"),.;])"""
# As in `%%time and %%bash`, a pair that starts a word closes nothing.
_CLOSER = r"(?:(?<=\S)%%|%%(?!\w))"
_COMMENT = re.compile(
    rf"""<!--(?:(?!<!--).)*?-->
       | (?P<diagram><div\s[^<>]*\bmermaid\b[^<>]*>[^<]*+(?:<(?!/?div)[^<]*+)*+)
       | {_OPENER}(?:(?!%%|\n[ \t]*\n).)++{_CLOSER}
       | ^[ \t>]*+(?P<block>{_OPENER}(?:(?!%%).)++%%)(?=[ \t]*$)""",
    re.S | re.M | re.X,
)


def find_comments(prose: str) -> list[tuple[int, int]]:
    """Obsidian's may run over several paragraphs only if it starts a line and ends one."""
    if "<!--" not in prose and "%%" not in prose:
        return []
    return [each.span("block" if each["block"] else 0) for each in _COMMENT.finditer(prose) if not each["diagram"]]
