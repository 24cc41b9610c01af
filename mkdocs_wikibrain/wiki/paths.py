"""How one file of the wiki is addressed from another."""

import posixpath
import re
from urllib.parse import quote

from ..pages.text import escape_markdown
from .layout import folder_of


def relative_path(source: str, target: str) -> str:
    # The made-up parents let a path that starts with "../" stay outside the docs folder.
    return posixpath.relpath(f"/_/_/{target}", f"/_/_/{folder_of(source)}")


def href(source: str, target: str, anchor: str = "") -> str:
    location = "" if target == source and anchor else encoded(relative_path(source, target))
    return f"{location}#{encoded(anchor)}" if anchor else location


def encoded(text: str) -> str:
    """Letters of any script stay readable; what would end or change a Markdown link does not."""
    return re.sub(r"[^\w./~+,=@!^-]", lambda found: quote(found[0], safe=""), text)


def markdown_link(source: str, target: str, label: str) -> str:
    return f"[{escape_markdown(label)}]({href(source, target)})"
