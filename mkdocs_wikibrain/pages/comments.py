"""The comments of HTML and frontmatter, and Obsidian's `%%comments%%`."""

import re

# A pair of per cent signs also stands in `100%%`, `%d%%`, `LIKE '%%a%%'`, an address, and Mermaid's `%%{init}%%`.
_OPENER = r"""%%(?<![\d%'"=/\\_?&{-]%%)(?<!%\w%%)(?<!%\.\df%%)(?![%{'"),.;])"""
# After a number, only if a word follows: `500%%check this%%`.
_OPENER = rf"(?:{_OPENER}|%%(?<=\d%%)(?=[^\W\d_]{{2}}))"
# R's remainder, between two letters or numbers: `a %% b %% c`, `x %% 2 == y %% 2`.
_REMAINDER = r"(?<=(?<!\w)[^\W\d] )%% \w(?!\w)[^%\n]{0,80}?(?<=(?<!\w)\w) %% (?:\w|\d+)(?!\w)"
# As in `%%time and %%bash`, a pair that starts a word closes nothing.
_CLOSER = r"(?:(?<=\S)%%|%%(?!\w))"
_COMMENT = re.compile(
    rf"""<!--(?:(?!<!--).)*?-->
       | (?P<text><div\s[^<>]*\bmermaid\b[^<>]*>[^<]*+(?:<(?!/?div)[^<]*+)*+ | (?-x:{_REMAINDER}))
       | {_OPENER}(?:(?!%%|\n[ \t]*\n).)++{_CLOSER}
       | ^[ \t>]*+(?P<block>{_OPENER}(?:(?!%%).)++%%)(?=[ \t]*$)""",
    re.S | re.M | re.X,
)
_YAML_COMMENT = re.compile(r"#.*")


def find_comments(prose: str) -> list[tuple[int, int]]:
    """Obsidian's may run over several paragraphs only if it starts a line and ends one."""
    if "<!--" not in prose and "%%" not in prose:
        return []
    return [each.span("block" if each["block"] else 0) for each in _COMMENT.finditer(prose) if not each["text"]]


def find_frontmatter_comments(source: str) -> list[tuple[int, int]]:
    """Empty for YAML that is not valid, since the site shows that whole."""
    if "#" not in source:
        return []
    if source.lstrip().startswith("+++"):
        from .meta.toml_reader import find_toml_comments

        return find_toml_comments(source)
    import yaml

    try:
        tokens = yaml.scan(source, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        scalars = [(each.start_mark.index, each.end_mark.index) for each in tokens if type(each) is yaml.ScalarToken]
    except yaml.YAMLError:
        return []
    edges = [0, *(edge for span in scalars for edge in span), len(source)]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return [found.span() for gap in gaps for found in _YAML_COMMENT.finditer(source, *gap)]
