"""Reading from a page's file what the parsed page does not keep, for the sake of another plugin."""

from pathlib import Path
from typing import Any

from ...pages.text import MAX_PAGE_BYTES, UnreadableError, decode


def read_text(file: Path) -> str:
    """Empty for a file that is gone, too large or not text."""
    try:
        with file.open("rb") as stream:
            return decode(stream.read(MAX_PAGE_BYTES + 1))
    except (OSError, UnreadableError):
        return ""


def read_typed_frontmatter(file: Path) -> dict[Any, Any]:
    from ...pages.meta.frontmatter import load_typed, read_frontmatter

    text = read_text(file)
    return load_typed(text, read_frontmatter(text))
