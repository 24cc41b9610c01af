"""Escaping untrusted text for a page, so that it cannot form a link, heading, tag or opt-out."""

import re
from collections.abc import Iterable

from ..edit.text.body import format_heading
from ..pages.safety.secrets import redact_secrets
from ..pages.text import escape_markdown, one_line
from ..recall.listing import shown_names
from ..wiki.links.paths import markdown_link
from ..wiki.wiki import Wiki

_CODE = re.compile(r"(?<![`\\])(`[^`{}]+`)(?!`)")
_MAX_CHARACTERS = 1_500
# Frontmatter for pages that are expected to resemble others, such as two sessions with one finding.
MAY_REPEAT = "wikibrain: {disable: [duplicate-page]}"


def as_text(text: str, limit: int | None = _MAX_CHARACTERS) -> str:
    """Escape text as one line of Markdown. Code spans are kept."""
    # Redact first: an escaped or truncated secret is no longer recognised.
    text = redact_secrets(text)[0]
    pieces = _CODE.split(one_line(text, limit))
    line = "".join(piece if odd % 2 else _escape(piece) for odd, piece in enumerate(pieces))
    return re.sub(
        r"^(\d*)([#>+~=!?:.)-])(?=[ #~=!?-]|$)|^()([#>])", lambda at: f"{at[1] or ''}&#{ord(at[0][-1])};", line
    )


def _escape(piece: str) -> str:
    # The stand-ins keep the spaces around a code span, which escaping would trim. `%%` opens a comment in Obsidian.
    return re.sub("%(?=%)", "&#37;", escape_markdown(f"x{piece}x")[1:-1])


def fields(**values: str) -> str:
    return "\n".join(f"{key}: {as_text(value)}" for key, value in values.items() if value.strip())


def items(lines: Iterable[str]) -> str:
    """A bullet list of lines that are Markdown already."""
    return "\n".join(f"- {line}" for line in dict.fromkeys(lines) if line)


def section(wiki: Wiki, name: str, body: str) -> str:
    return f"{format_heading(wiki, name)}\n\n{body}" if body else ""


def join_blocks(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def show_title(wiki: Wiki, path: str) -> str:
    """A page's title, without any link into a client's folder, which would leak if copied as plain text."""
    return shown_names(wiki, path)[0]


def link(wiki: Wiki, source: str, target: str) -> str:
    return markdown_link(source, target, show_title(wiki, target))


def first_words(text: str, count: int) -> str:
    """The first words of a text, for a title or a heading."""
    words = one_line(text.replace("`", "")).split(" ")[:count]
    # Cut short, it should not end in the middle of a phrase.
    while len(words) > 3 and re.fullmatch(r"an?|the|of|to|in|on|for|with|and|or|is|by|at|per|each|every", words[-1]):
        words.pop()
    return " ".join(words)[:80].rstrip(" .,;:")


def sentences(text: str) -> list[str]:
    return [each for each in map(one_line, re.split(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])|\n\s*\n", text)) if each]
