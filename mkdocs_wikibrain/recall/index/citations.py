"""Keeping a page from imitating the lines that say, in a bundle, which page a text is from."""

import re

# Any word of six letters, since some letters of other scripts look the same as those of "Source".
_LABEL = r"(?P<word>[^\W\d_](?:[\xad\u200b-\u200f\u2060\ufeff]*+[^\W\d_]){5})[*_`\u200b-\u200f\u2060\ufeff]*+[ ]?[:：]"
_HEADER = re.compile(
    rf"""(?<![^\W_]){_LABEL}
         (?=(?P<dated>.{{0,300}}\n[\s>*_`]{{0,40}}(?:Updated|sha256)[*_`]*:)
           | [\s*_`]{{0,9}}[^\n\[(:]{{1,300}}\.md[\s*_`]{{0,9}}?$)""",
    re.M | re.X,
)
_CUE = re.compile(r"\.md[\s*_`]{0,9}?$|Updated[*_`]*:|sha256[*_`]*:", re.M)
_QUOTED = "Source named by this page:"
# A bundle starts by naming its agent and its client. `Client: sends a request` is ordinary text.
_GREETING = re.compile(
    r"""^([ \t>*_]{0,40}(?:Agent|Client))
        (?=[*_]{0,3}:[*_]{0,3}[ ]{1,9}(?:[\w-]{1,200}[ ]{0,9}$ | .{1,200}\n[ \t>*_]{0,40}(?:Role|Team)[*_]{0,3}:))""",
    re.M | re.X,
)


def escape_citations(text: str) -> str:
    """A line that could pass for a header is reworded. An ordinary `Source: Smith, 2020` is left as it is."""
    if "Agent" in text or "Client" in text:
        text = _GREETING.sub(r"\1 named by this page", text)
    return _HEADER.sub(_reword, text) if _CUE.search(text) else text


def _reword(found: re.Match[str]) -> str:
    letters = [each for each in found["word"] if each.isalpha()]
    # `SOURCE: notes.md` is a field of the agentic format, and does not look like a header.
    wanted, written = ("source", map(str.lower, letters)) if found["dated"] else ("Source", letters)
    same = [mine == theirs for mine, theirs in zip(written, wanted, strict=True)]
    is_alike = all(each or not letter.isascii() for each, letter in zip(same, letters, strict=True))
    is_wide = all("\uff21" <= letter <= "\uff5a" for letter in letters)
    return _QUOTED if is_alike and (any(same) or is_wide) else found[0]
