"""Finding a section of a page by its heading, its anchor, or a path of headings such as `Production > Steps`."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ...errors import NotFoundError, WikibrainError
from ...pages.headings import ATTRIBUTE_LIST, plain_text
from ...pages.model import Heading
from ...pages.parse import Document
from ...pages.text import MARKS, first_few, one_line
from ..links.names import normalize_name
from ..wiki import Wiki

# Words, and the signs that change what they say: `x < 5` is not `x > 5`, nor `-1` `1`.
_TOKEN = re.compile(rf"(?:[^\W_]|[{MARKS}])+|!=|(?<![^\s(])-(?=\d)|[<>=%+#$€£≤≥≠]")
_STEP = re.compile(r"\s*[>›»]\s*")
# Headings often contain these signs, so they count as separators only if the path then finds a section.
_ANY_STEP = re.compile(r"\s*(?:[>›»→/]|::)\s*")
# A label that ends a heading, as in `Steps <span>new</span>`.
_BADGE = re.compile(r"<(span|small|sup|mark)\b[^<>]*>[^<>]*</\1>$")
_MAX_NAME = 2000
_MAX_STEPS = 8


class Section(NamedTuple):
    heading: Heading
    start: int
    # Where the next heading of the same level or a higher one starts, or where the block around it ends.
    end: int
    # In an admonition, a tab, a quote or a list.
    is_nested: bool = False


def name_key(name: str) -> tuple[str, ...]:
    """The same for names that differ only in case, spacing and punctuation."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return tuple(_TOKEN.findall(text) or text.split())


def _render_name(name: str) -> str:
    """The text that a heading with this Markdown would show."""
    bare = re.sub(r"^#+\s*|\s#+$", "", name.strip())
    return plain_text(re.sub(rf" {ATTRIBUTE_LIST.pattern}$", "", bare))


def is_named(heading: Heading, name: str) -> bool:
    return name_key(heading.text) in (name_key(name), name_key(_render_name(name)))


def list_sections(document: Document) -> list[Section]:
    """One for each heading, in order. A heading inside another block does not end the section around that block."""
    starts, size = document.lines.starts, len(document.text)
    blocks, sections, unfinished = iter(document.structure.blocks), list[Section](), list[int]()
    block = next(blocks, None)
    for heading in document.headings:
        while block and block.end <= heading.start:
            block = next(blocks, None)
        is_nested, start = bool(block and block.kind != "Heading"), starts[heading.line - 1]
        while unfinished and (
            (last := sections[unfinished[-1]]).end <= start
            or (last.heading.level >= heading.level and last.is_nested == is_nested)
        ):
            sections[unfinished.pop()] = last._replace(end=min(last.end, start))
        unfinished.append(len(sections))
        sections.append(Section(heading, start, block.end if block and is_nested else size, is_nested))
    return sections


class Outline:
    """A page's sections, and the names that they answer to."""

    def __init__(self, wiki: Wiki, path: str, document: Document) -> None:
        self._path, self._title, self._text = path, wiki.title(path), document.text
        self.sections = list_sections(document)
        self._anchors = dict(zip(self.sections, wiki.anchors.heading_ids(document.headings), strict=True))
        self._parents: dict[Section, Section | None] = {}
        above = None
        for section in self.sections:
            while above and above.end <= section.start:
                above = self._parents[above]
            self._parents[section], above = above, section

    def find(self, name: str) -> Section:
        if section := self.get(name):
            return section
        raise self.missing(name)

    def get(self, name: str) -> Section | None:
        """None if no section has the name, and an error if several do."""
        found = self._find_matches(name.strip()) if len(name) <= _MAX_NAME else []
        if len(found) > 1:
            choices = first_few([f"#{self._anchors[each]} ({self._format_label(each)})" for each in found], 8)
            raise WikibrainError(
                f'{self._path} has {len(found)} sections "{one_line(name, 100)}"; name one by its anchor: {choices}'
            )
        return found[0] if found else None

    def missing(self, name: str, advice: str = "") -> NotFoundError:
        near = " or ".join(f'"{self._format_label(each)}"' for each in self.similar(name)[:3])
        known = first_few([each.heading.text for each in self.sections], 30) or "none"
        hints = [f"its sections: {known}", advice, near and f"did you mean {near}?"]
        return NotFoundError("; ".join([f'{self._path} has no section "{one_line(name, 100)}"', *filter(None, hints)]))

    def similar(self, name: str, within: Section | None = None) -> list[Section]:
        """The sections that the name may be a typo of. Numbers must match: `Step 2` is not `Step 1`."""
        wanted = normalize_name(_render_name(name[:200]))

        def is_similar(text: str) -> bool:
            # Less a leading number or a closing remark, as in `2. Steps (new)`.
            core = normalize_name(re.sub(r"^[\d.]+[.)] |\s*\([^()]*\)$", "", text))
            if wanted in (core, whole := normalize_name(text)):
                return True
            has_same_numbers = re.findall(r"\d+", wanted) == re.findall(r"\d+", whole)
            return has_same_numbers and difflib.SequenceMatcher(None, wanted, whole[:200]).ratio() >= 0.8

        below = (each for each in self.sections if not within or within.start < each.start < within.end)
        return [each for each in below if wanted and is_similar(each.heading.text)]

    def _find_matches(self, name: str) -> list[Section]:
        if (found := self._find_named(name, self.sections)) or len(
            steps := list(_ANY_STEP.finditer(name))
        ) > _MAX_STEPS:
            return found
        # A heading may hold a `>` of its own, so each is tried as the last step.
        for step in reversed(steps):
            top, last = name[: step.start()], name[step.end() :]
            if not any(self._find_named(last, [each]) for each in self.sections):
                continue
            parents = self._find_matches(top)
            below = [each for each in self.sections if any(one.start < each.start < one.end for one in parents)]
            if not parents and name_key(top) == name_key(self._title):
                below = self.sections
            if found := self._find_named(last, below):
                return [each for each in found if self._parents[each] in parents] or found
        return []

    def _find_named(self, name: str, among: Iterable[Section]) -> list[Section]:
        """The closest kind of match decides: `#anchor`, then the exact text or anchor, then the words."""
        sections, level = list(among), len(name) - len(name.lstrip("#"))
        bare, texts = name[level:].strip(), (name, _render_name(name) or name)
        by_anchor = [each for each in sections if self._anchors[each] == bare]
        if by_anchor and name == f"#{bare}":
            return by_anchor
        keys = {name_key(text) for text in texts}
        by_words = [each for each in sections if name_key(each.heading.text) in keys]
        exact = [each for each in sections if each.heading.text in texts or each in by_anchor]
        if bare != texts[1] or not exact:
            # Markup may be all that tells two headings apart.
            exact = [each for each in sections if self._get_source(each) == bare] or exact
        at_level = [[each for each in group if each.heading.level == level] for group in (exact, by_words)]
        found = next(filter(None, [*at_level, exact, by_words]), [])
        return (found or [each for each in sections if self._make_key_without_badge(each) in keys]) if bare else []

    def _make_key_without_badge(self, section: Section) -> tuple[str, ...] | None:
        source = re.sub(rf" {ATTRIBUTE_LIST.pattern}$", "", self._get_source(section)[:_MAX_NAME])
        return name_key(_render_name(source[: badge.start()])) if (badge := _BADGE.search(source)) else None

    def _get_source(self, section: Section) -> str:
        return self._text[section.heading.start : section.heading.end].partition("\n")[0].strip("# ")

    def _format_label(self, section: Section) -> str:
        parent = self._parents[section]
        text = one_line(section.heading.text, 80)
        return f"{self._format_label(parent)} > {text}" if parent and parent.heading.level > 1 else text


def split_path(name: str) -> tuple[str, str]:
    """`A > B > C` as `A > B` and `C`. The first is empty for a name that is no path."""
    steps = [step for step in _STEP.finditer(name) if not re.search(r"(?:</?\w[^<>]*|[-=])$", name[: step.start()])]
    return (name[: steps[-1].start()], name[steps[-1].end() :]) if steps else ("", name)


def find_section(wiki: Wiki, path: str, document: Document, name: str) -> Section:
    return Outline(wiki, path, document).find(name)
