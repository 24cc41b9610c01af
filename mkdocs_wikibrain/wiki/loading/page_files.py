"""Reading a text file that may be no page of the wiki, such as one that a page includes."""

from pathlib import Path

from ...pages.text import MAX_PAGE_BYTES, UnreadableError, decode


def read_text(file: Path) -> str:
    """Empty for a file that is gone, too large or not text."""
    try:
        with file.open("rb") as stream:
            return decode(stream.read(MAX_PAGE_BYTES + 1))
    except (OSError, UnreadableError):
        return ""
