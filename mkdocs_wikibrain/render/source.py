"""Changes to a page's source that keep Python-Markdown from swallowing or running together its lines."""

import re
from collections.abc import Iterator

from markdown.preprocessors import Preprocessor

from ..pages.fields import FIELD, LIST_ITEM, is_logic
from ..pages.headings import ATTRIBUTE_LIST, placeholder_tags, read_block_ids
from ..pages.links import read_links
from ..pages.safety.hidden import comment_removals
from ..pages.structure import Structure, read_structure
from ..pages.text import LineIndex, UnreadableError, splice
from ..wiki.links.paths import encode_url
from ..wiki.links.rewrite import Edit, label_of

# `{name}` or `{"a": 1}`, which attr_list would take for attributes and drop. After a link, `{download}` is one.
_BRACES = re.compile(r"""(?<=[\s\x01*])\{(?:[\w$]| *["'])[^\n]{0,500}?\}""")
# `<path/to/file>` or `<host:port>`, which Python-Markdown would pass on as a tag.
_ODD_TAG = re.compile(r"(?i)<(?!https?://|ftps?://)([a-z][\w-]*+(?!/>)[^\w\s<>@-][^\s<>@]*+)(?: [^<>\n]*)?>")
_CONDITION = re.compile(r"(?:IF|WHEN|UNLESS)\b")
_BEFORE_DESTINATION = re.compile(r"\][(:]\s*\Z")


class KeepEveryLine(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        if "%%" in text:
            text = splice(text, comment_removals(text, read_structure(text)))
        # Finding the code is the slow part, and matters only where there seems to be something to change.
        if not (any(mark in text for mark in ("{", "<", "^", "[[")) or any(_insert_blank_lines(text))):
            return text.split("\n")
        structure = read_structure(text)
        prose = structure.prose
        edits = list(_escape_placeholders(prose))
        edits += [(*mark.span(), f'<span id="^{mark[1]}"></span>') for mark in read_block_ids(prose)]
        return splice(text, [*edits, *_insert_blank_lines(prose), *_convert_wikilinks(text, structure)]).split("\n")


def _escape_placeholders(prose: str) -> Iterator[Edit]:
    closed = set(re.findall(r"</([^\s<>]+)>", prose))
    odd_tags = [tag.start() for tag in _ODD_TAG.finditer(prose) if tag[1] not in closed]
    for start in (*placeholder_tags(prose), *odd_tags):
        if not _BEFORE_DESTINATION.search(prose, max(0, start - 10), start):
            yield start, start + 1, "&lt;"
    for braces in _BRACES.finditer(prose):
        if not ATTRIBUTE_LIST.match(braces[0]):
            yield braces.start(), braces.start() + 1, "&#123;"


def _insert_blank_lines(prose: str) -> Iterator[Edit]:
    """A blank line between a field or logic line and the list or table below it, and between that and the next."""
    offset, in_fields, in_list, in_logic_item = 0, False, False, False
    lines = prose.split("\n")
    has_fields = any(map(FIELD.match, lines))
    for line in lines:
        item = LIST_ITEM.match(line)
        starts_list = bool(item) or line.startswith("|")
        # THEN or ELSE may go on with an item that has a condition. An indented line goes on with any item.
        has_logic = not starts_list and not line[:1].isspace() and not in_logic_item and is_logic(line)
        # In ordinary prose, a line with an arrow is more likely the rest of a wrapped item.
        has_logic = has_logic and (has_fields or line.split()[0].isupper())
        is_field = bool(FIELD.match(line) or _CONDITION.match(line) or (in_list and has_logic))
        if (in_fields and starts_list) or (in_list and is_field):
            yield offset, offset, "\n"
        in_fields = is_field or (in_fields and not starts_list and bool(line.strip()))
        in_list = starts_list or (in_list and not is_field and bool(line.strip()))
        in_logic_item = bool(_CONDITION.match(line, item.end())) if item else in_logic_item and in_list
        offset += len(line) + 1


def _convert_wikilinks(text: str, structure: Structure) -> Iterator[Edit]:
    from markdown.extensions.toc import slugify

    try:
        links = read_links(text, structure.prose, LineIndex(text)) if "[[" in structure.prose else []
    except UnreadableError:
        return
    for link in links:
        if link.kind in ("wiki", "embed"):
            name, _, heading = link.target.partition("#")
            is_file = bool(re.search(r"\.[A-Za-z]\w{1,3}$", name))
            address = encode_url(name if is_file or not name else f"{name}.md") + (
                f"#{slugify(heading, '-')}" if heading else ""
            )
            yield (
                link.start,
                link.end,
                f"{'!' if link.kind == 'embed' and is_file else ''}[{label_of(link)}]({address})",
            )
