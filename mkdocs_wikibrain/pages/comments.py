"""The comments of HTML and frontmatter, and Obsidian's `%%comments%%`."""

import re

# These three follow a pair of per cent signs.
# A pair also stands in `100%%`, `%d%%`, `LIKE '%%a%%'`, an address, and Mermaid's `%%{init}%%`.
_OPENS = r"""(?<![\d%'"=/\\_?&{-]%%)(?<!%\w%%)(?<!%\.\df%%)(?![%{'"),.;])"""
# After a number, only if a word follows: `500%%check this%%`.
_OPENS = rf"(?:{_OPENS}|(?<=\d%%)(?=[^\W\d_]{{2}}))"
# R's remainder, between two letters or numbers: `a %% b %% c`, `x %% 2 == y %% 2`.
_REMAINDER = r"(?<=(?<!\w)[^\W\d] %%) \w(?!\w)[^%\n]{0,80}?(?<=(?<!\w)\w) %% (?:\w|\d+)(?!\w)"
# As in `%%time and %%bash`, a pair that starts a word closes nothing.
_CLOSER = r"(?:(?<=\S)%%|%%(?!\w))"
_BLOCK = rf"{_OPENS}(?>[^%]++|%(?!%))++%%(?=[ \t]*$)"
_COMMENT = re.compile(
    rf"""<!--(?>[^<-]++|(?!<!--|-->).)*+-->
       | <(?P<diagram>div\s[^<>]*\bmermaid\b[^<>]*>[^<]*+(?><(?!/?div)[^<]*+)*+)
       | %%(?P<remainder>(?-x:{_REMAINDER}))
       | %%{_OPENS}(?>[^%\n]++|(?!%%|\n[ \t]*\n).)++{_CLOSER}
       | %%(?<=\n%%){_BLOCK}
       | \n[ \t>]++(?P<indented>%%{_BLOCK})""",
    re.S | re.M | re.X,
)
_YAML_COMMENT = re.compile(r"#.*")


def find_comments(prose: str) -> list[tuple[int, int]]:
    """Obsidian's may run over several paragraphs only if it starts a line and ends one."""
    if "<!--" not in prose and "%%" not in prose:
        return []
    found = (each for each in _COMMENT.finditer("\n" + prose) if each.lastgroup in (None, "indented"))
    return [(each.start(each.lastgroup or 0) - 1, each.end() - 1) for each in found]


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
