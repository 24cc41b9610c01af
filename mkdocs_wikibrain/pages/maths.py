"""Finding TeX, whose brackets are no links: `$[u * v](t)$`."""

import re

_AFTER_DOLLAR = r"\$(?:[^$\n]|\n(?!\n))+\$\$|(?<![\\\w]\$)(?=[^\s$\d(])[^$\n]{1,300}(?<=[^\s\\])\$(?!\w)"
_PLAIN = re.compile(rf"\$(?:{_AFTER_DOLLAR})")
# These may also be prices, shell commands or Markdown's escapes. They count only if they would be read as a link.
_ANY = re.compile(
    rf"""\$(?P<plain>{_AFTER_DOLLAR})
    | \$\$[ ]*+\n[^$]{{1,5000}}+\$\$
    | \$(?<![\\A-Za-z0-9]\$)(?=[^\s$])(?>[^$\n\\]|\\.|\n(?![ \t]*\n)){{1,2000}}+(?<=\S)\$(?![A-Za-z0-9])
    | \\\((?>[^\\\n]|\\[^()]|\n(?![ \t]*\n)){{1,2000}}+\\\)
    | \\\[(?>[^\\\n]|\\[^\[\]]|\n(?![ \t]*\n)){{1,5000}}+\\\]
    | \\begin\{{(?P<name>[a-z]+\*?)\}}(?>(?!\\(?:begin|end)\{{(?P=name)\}})[^\n]|\n(?![ \t]*\n)){{1,5000}}+
      \\end\{{(?P=name)\}}""",
    re.X,
)
# A destination that names a file, a folder, an anchor or a site, as no function's argument does.
_REAL_LINK = re.compile(
    r"\]\((?:[#/<]|\.\.?/|[a-z]+:[/\w]|[^()\n]{0,500}?(?:\.[A-Za-z]{2,8}\b|/[)#]|[\w-]{3}/[\w-]{3}))"
)
_TEX = re.compile(r"\\[A-Za-z]{2}|[_^]\{")
_WORDS = re.compile(r"[^\W\d_]{3} [^\W\d_]{2}|[^\W\d_]{3},? \[|\[[^\W\d_]{4,}\]\(")
_MARKUP = re.compile(r"</|<[a-z]+ [a-z-]+[=>]|%%|\[\[")


def find_maths(prose: str) -> list[tuple[int, int]]:
    if "](" not in prose and "][" not in prose:
        return [each.span() for each in _PLAIN.finditer(prose)] if "$" in prose else []
    if "$" not in prose and "\\" not in prose:
        return []
    spans, position = [], 0
    while found := _ANY.search(prose, position):
        if _is_maths(found):
            spans.append(found.span())
            position = found.end()
        else:
            # What was taken for its end may start a formula.
            position = found.end() if found[0].startswith("$$") else found.start() + 1
    return spans


def _is_maths(found: re.Match[str]) -> bool:
    text = found[0]
    if "](" not in text and found["plain"]:
        return True
    if ("](" not in text and "][" not in text) or _REAL_LINK.search(text) or _MARKUP.search(text):
        return False
    return text.startswith("$$") or bool(_TEX.search(text)) or not _WORDS.search(text)
