"""How one file of the wiki is addressed from another."""

import re
from itertools import takewhile
from urllib.parse import quote

from ...pages.text import escape_markdown


def relative_path(source: str, target: str) -> str:
    """Without `posixpath.relpath`, which is five times slower. A target may start with `../`, or end with `/`."""
    here, there = source.split("/")[:-1], target.split("/")
    shared = sum(takewhile(bool, map(str.__eq__, here, there[:-1])))
    return "../" * (len(here) - shared) + "/".join(there[shared:]) or "."


def href(source: str, target: str, anchor: str = "") -> str:
    location = "" if target == source and anchor else encode_url(relative_path(source, target))
    return f"{location}#{encode_url(anchor)}" if anchor else location


def encode_url(text: str) -> str:
    """Letters of any script stay readable; what would end or change a Markdown link does not."""
    return re.sub(r"[^\w./~+,=@!^-]", lambda found: quote(found[0], safe=""), text)


def markdown_link(source: str, target: str, label: str) -> str:
    return f"[{escape_markdown(label)}]({href(source, target)})"
