"""A page's text with what it embeds or includes pasted in, for the site, the search index and the served Markdown.

An embed that cannot be shown stays as it is written, and is then a link like any other.
"""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple
from zlib import crc32

from ...pages.headings import read_block_ids
from ...pages.model import Link
from ...pages.parse import Document
from ...pages.text import UnreadableError, escape_markdown, splice
from ..links.paths import href
from ..links.resolver import BY_NAME, Target
from ..links.rewrite import Edit, label_of, to_relative_link, withhold
from ..loading.included_files import included_pages
from ..scope import Scope
from ..wiki import Wiki
from .excerpts import Excerpts, Span
from .includes import may_include
from .pasting import include_edits

# For one page: the characters that may be pasted in, the number of embeds, and how deep they may nest.
MAX_EMBEDDED, MAX_EMBEDS, MAX_DEPTH = 500_000, 500, 8

# What puts a line inside quotes and lists.
_CONTAINERS = re.compile(r"(?:[ \t]*(?:>|(?:[-*+]|\d+[.)])(?=[ \t])))*[ \t]*")
_STARTS_BLOCK = re.compile(r"[#>|]|[-*+] |\d+[.)] |```|~~~|<|\$\$")


class Expanded(NamedTuple):
    text: str
    # Each line of the page that became several, and how many lines were added.
    added_lines: tuple[tuple[int, int], ...] = ()
    pasted: tuple[str, ...] = ()


def has_embeds(wiki: Wiki, path: str) -> bool:
    """Whether expanding the page can change it, now or once another page changes. No file is read."""
    body = wiki.files[path].body
    is_planned_include = bool(body.includes) and not wiki.graph.is_saved
    return path in wiki.included or is_planned_include or any(_may_be_page(link) for link in body.links)


def trace_embeds(wiki: Wiki, path: str) -> tuple[int, tuple[str, ...]]:
    """A checksum that changes when the text pasted into a page may have changed, and the pages that it is from.

    The checksum is 0 only for a page with no embeds.
    """
    if not has_embeds(wiki, path):
        return 0, ()
    reached, facts = [path], list[tuple[str | None, str]]()
    for each in reached:
        facts.append((each, str(wiki.included.get(each))))
        if included := wiki.included.get(each):
            # Another page can retire an included one.
            facts += [
                (page, "live") for page in sorted(included_pages(wiki.project, {each: included})) if page in wiki.live
            ]
        for link, target in wiki.links(each):
            facts.append((target.path, target.problem))
            if _may_be_page(link) and target.path and _may_embed(wiki, each, target):
                facts.append((target.path, wiki.files[target.path].sha256))
                reached += [target.path] if target.path not in reached else []
    return crc32(repr(facts).encode()) | 1, tuple(reached[1:])


def expand_embeds(wiki: Wiki, path: str, text: str, *, for_site: bool = False, scope: Scope | None = None) -> Expanded:
    """`text` is the page at `path`. For the site it has no frontmatter, and each embed is put in a callout.

    Only what `wiki` holds is pasted in, and of that only what `scope` admits.
    """
    # On the site, includes are left to the plugins that they are written for.
    has_includes = not for_site and may_include(wiki.project, text)
    if "![" not in text and not has_includes:
        return Expanded(text)
    try:
        document = Document(text, has_frontmatter=not for_site)
        edits = _Expansion(wiki, path, for_site, scope).edits(document)
        edits += include_edits(wiki, path, document, scope) if has_includes else ()
    except UnreadableError:
        return Expanded(text)
    added = [(document.lines.line_at(a), new.count("\n") - text.count("\n", a, b)) for a, b, new in edits]
    pasted = tuple(new.strip() for *_, new in sorted(edits))
    return Expanded(splice(text, edits), tuple(sorted(each for each in added if each[1])), pasted)


def _may_be_page(link: Link) -> bool:
    name = link.target.partition("#")[0].lower()
    is_file = name.endswith((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"))
    return not link.in_frontmatter and (
        name.endswith(".md") if link.kind == "image" else link.kind == "embed" and not is_file
    )


def _may_embed(wiki: Wiki, source: str, target: Target) -> bool:
    """Only a page in force, and never one client's on a page that is not that client's."""
    if target.problem or not target.path or target.path not in wiki.live or wiki.is_episode(target.path):
        return False
    # Its text would arrive without the warning that its own page carries.
    if wiki.files[target.path].meta.reported_wrong:
        return False
    place = wiki.place(target.path)
    return not place.roster and place.client in (None, wiki.place(source).client)


class _Expansion:
    """The embeds of one page, `host`, and of what they bring with them."""

    def __init__(self, wiki: Wiki, host: str, for_site: bool, scope: Scope | None) -> None:
        self._wiki, self._host, self._for_site, self._scope = wiki, host, for_site, scope
        self._excerpts: dict[str, Excerpts] = {}
        self._size = self._count = 0
        # The definition of each footnote that embedded text cites, by its mark.
        self._footnotes: dict[str, str] = {}

    def edits(self, document: Document) -> list[Edit]:
        end = len(document.text)
        edits = list(self.paste(self._host, document, (0, end), ()))
        pasted = "".join(new for *_, new in edits)
        return edits + [(end, end, f"\n\n{note}\n") for mark, note in self._footnotes.items() if mark in pasted]

    def paste(
        self, path: str, document: Document, span: Span, trail: tuple[tuple[str, str], ...], shift: int = 0
    ) -> Iterator[Edit]:
        """An edit for each embed in a span of the page `path`. `trail` holds the embeds that led here."""
        for link in document.links:
            if span[0] <= link.start < span[1] and _may_be_page(link):
                level = next((each.level + shift for each in reversed(document.headings) if each.start < link.start), 1)
                target = self._wiki.resolver.resolve(path, link)
                if text := self._quote(path, target, (*trail, (path, link.target)), max(level, 1)):
                    yield from self._place(document, link, target, text)

    def _quote(self, source: str, target: Target, trail: tuple[tuple[str, str], ...], level: int) -> str:
        """The text that an embed stands for, with its headings below `level`. Empty if it cannot be shown."""
        wiki, path = self._wiki, target.path
        if not path or not _may_embed(wiki, source, target) or len(trail) > MAX_DEPTH or self._count >= MAX_EMBEDS:
            return ""
        if self._scope and not self._scope.admits(wiki.place(path)):
            return ""
        self._count = number = self._count + 1
        if path not in self._excerpts:
            self._excerpts[path] = Excerpts(wiki, path)
        excerpts = self._excerpts[path]
        if not (span := excerpts.find(target.anchor)):
            return ""
        links = (link for link in excerpts.document.links if span[0] <= link.start < span[1])
        if any(_may_be_page(link) and (path, link.target) in trail for link in links):
            return ""
        cited = {mark[1]: excerpts.footnotes[mark[1]] for mark in excerpts.footnote_marks(span)}
        if (size := self._size + sum(end - start for start, end in (span, *cited.values()))) > MAX_EMBEDDED:
            return ""
        self._size = size
        prefix = f"embed-{number}"
        for name, each in cited.items():
            self._footnotes[f"[^{prefix}-{name}]"] = self._rewrite(path, each, trail, level, prefix)
        return self._rewrite(path, span, trail, level, prefix)

    def _rewrite(self, path: str, span: Span, trail: tuple[tuple[str, str], ...], level: int, prefix: str) -> str:
        """A span of another page, made to work on the host. Its ids get a prefix, so that the host's stay."""
        excerpts, (start, end) = self._excerpts[path], span
        document = excerpts.document
        headings = [each for each in document.headings if start <= each.start < end]
        shift = max(0, level + 1 - min((each.level for each in headings), default=level + 1))
        # Of two edits with the same span, the first is made.
        edits = list(self.paste(path, document, span, trail, shift))
        edits += [self._rebase(path, link) for link in document.links if start <= link.start < end]
        edits += [(mark.start(1), mark.start(1), f"{prefix}-") for mark in excerpts.footnote_marks(span)]
        edits += [(*mark.span(), "") for mark in read_block_ids(document.structure.prose)]
        edits += [(*each, "") for each in excerpts.footnotes.values() if each != span]
        for index, heading in enumerate(headings):
            source = document.text[heading.start : heading.end].rstrip()
            first, is_underlined = source.partition("\n")[0], "\n" in source
            marks = "#" * min(6, heading.level + shift)
            edits.append((heading.start, heading.start + len(first) - len(first.lstrip("# ")), f"{marks} "))
            own_id = f" {{ #{prefix}-{index + 1} }}" if self._for_site and not heading.full_text else ""
            if own_id or is_underlined:
                edits.append((heading.start + len(first), heading.start + len(source), own_id))
        inside = [(a - start, b - start, new) for a, b, new in edits if start <= a and b <= end]
        return dedent(splice(document.text[start:end], inside)).strip("\n").rstrip()

    def _rebase(self, path: str, link: Link) -> Edit:
        """The edit that makes a link on the page `path` lead to the same place from the host."""
        wiki, target = self._wiki, self._wiki.resolver.resolve(path, link)
        if wiki.link_problem(path, link) == "leak":
            return withhold(link)
        if link.kind not in BY_NAME:
            address = href(self._host, target.path or target.candidates[0], target.anchor)
            return link.target_start, link.target_end, address
        if link.kind == "embed" and target.path in wiki.attachments:
            anchor = f"#{target.anchor}" if target.anchor else ""
            return link.target_start, link.target_end, f"/{target.path}{anchor}"
        return to_relative_link(wiki, self._host, link, target) or (link.start, link.end, label_of(link))

    def _place(self, document: Document, link: Link, target: Target, text: str) -> Iterator[Edit]:
        """Paste a text inside the quotes and lists that hold its link. Within a line, only a paragraph fits."""
        source, start = document.text, document.lines.starts[link.line - 1]
        opening = _CONTAINERS.match(source, start)
        assert opening  # every part of it is optional
        before, after = source[opening.end() : link.start], source[link.end :].partition("\n")[0]
        is_paragraph = "\n\n" not in text and not any(_STARTS_BLOCK.match(line) for line in text.split("\n"))
        is_cell = any(
            each.kind == "Table" and each.start <= link.start < each.end for each in document.structure.blocks
        )
        if is_paragraph and (before or after.strip() or is_cell):
            line = " ".join(text.split("\n"))
            yield link.start, link.end, re.sub(r"(?<!\\)\|", r"\\|", line) if is_cell else line
            return
        if is_cell or before.startswith(("#", "[!", "[^")):
            return
        lines = text.split("\n")
        title = self._cite(link, target)
        lines = (
            [f"> [!embed] {title}", *(f"> {each}" for each in lines)]
            if self._for_site
            else [f"From {title}:", "", *lines]
        )
        # Python-Markdown wants four spaces under a list item, whatever its marker.
        indent = re.sub(r"(?:[-*+]|\d+[.)])[ \t]+", "    ", opening[0])
        starts_item = indent != opening[0] and not before
        lines = [*([] if starts_item else ["", ""]), *lines, "", ""]
        end = link.end + len(after) - len(after.lstrip())
        yield link.start, end, "\n".join([lines[0], *(indent + each for each in lines[1:])])

    def _cite(self, link: Link, target: Target) -> str:
        wiki, path = self._wiki, target.path or ""
        anchor = target.anchor and wiki.anchors.find(wiki.files[path], target.anchor, True)
        return f"[{link.label or escape_markdown(wiki.title(path))}]({href(self._host, path, anchor or '')})"
