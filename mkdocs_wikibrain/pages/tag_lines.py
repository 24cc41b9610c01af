"""Lines of Obsidian's `#tags`, which Python-Markdown would take for headings."""

import re

_TAG = r"#(?!\d+(?![\w/-]))[\w/-]++"
# `#Title` and `#Getting started` stay headings. Tags come several at once, nested, or alone in lower case.
TAG_LINE = re.compile(
    rf"^(?:{_TAG}(?=,?[ \t]+{_TAG})|#[\w-]++/[\w/-]++(?=[ \t]*$)|#[a-zà-ÿа-я][\w-]*+(?=[ \t]*$))",
    re.M,
)


def mask_tag_lines(text: str) -> str:
    """The same length, with no line of tags that starts as a heading does."""
    return TAG_LINE.sub(lambda tag: f"x{tag[0][1:]}", text)
