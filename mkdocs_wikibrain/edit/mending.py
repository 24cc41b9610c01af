"""For each kind of finding that has one right answer, the edits that give it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..lint.rules.metadata import tidy_tag
from ..pages.model import Link
from ..pages.parse import Document
from ..pages.text import splice
from ..wiki.layout import is_index, name_of
from ..wiki.paths import encoded
from ..wiki.resolver import BY_NAME, Target
from ..wiki.rewrite import Edit
from ..wiki.scope import may_link
from ..wiki.suggest import Suggester
from ..wiki.wiki import Wiki
from . import relink

# No finding, since the link works; but it is one redirect away from breaking.
MOVED_LINK = "moved-link"
MENDABLE = (
    *("broken-link", "broken-anchor", "retired-link"),
    *("tag-format", "heading-format", "field-format", "invalid-frontmatter"),
)


class Mend(NamedTuple):
    rule: str
    line: int
    message: str
    edits: list[Edit]


class Mender:
    def __init__(self, wiki: Wiki, is_found: Callable[[str, str, int], bool], unsafe: bool) -> None:
        """`is_found(rule, path, line)` tells what the linter reports, with the wiki's severities and opt-outs."""
        self._wiki, self._is_found, self._unsafe = wiki, is_found, unsafe
        self._suggester = Suggester(wiki)
        self._by_name: dict[str, list[str]] = {}
        for path in (*wiki.pages, *wiki.attachments):
            self._by_name.setdefault(name_of(path), []).append(path)

    def mends(self, path: str, document: Document) -> Iterator[Mend]:
        found = [*self._spelling(path, document), *self._tags(path, document)]
        # While the frontmatter is invalid, the places of its links are guesses.
        links = [link for link in document.links if not (link.in_frontmatter and document.frontmatter.fault)]
        found += filter(None, (self._link(path, document, link) for link in links))
        return (each for each in found if each.rule == MOVED_LINK or self._is_found(each.rule, path, each.line))

    def _spelling(self, path: str, document: Document) -> Iterator[Mend]:
        starts = document.lines.starts
        for fault in self._wiki.files[path].body.faults:
            at = document.text.find(fault.wrong, starts[fault.line - 1], starts[fault.line]) if fault.wrong else -1
            if at >= 0:
                # The page's own words stay out of the message: they could hold a secret.
                what = {"heading-format": "respelled the heading", "field-format": "respelled the key"}
                message = what.get(fault.rule, "quoted the wikilinks")
                yield Mend(fault.rule, fault.line, message, [(at, at + len(fault.wrong), fault.right)])

    def _tags(self, path: str, document: Document) -> Iterator[Mend]:
        page, values = self._wiki.files[path], {**document.header.values, **document.frontmatter.values}
        value = next((value for key, value in values.items() if key.lower() == "tags"), None)
        for tag in page.meta.tags if value and not document.frontmatter.fault else ():
            tidy = tidy_tag(tag)
            written = re.compile(
                rf"""(?:(?<=[\[,"'#])|(?<=[:,\[-] )|(?<=\*\* )){re.escape(tag)}(?=[ \t]*(?:[\],"'#]|$))""", re.M
            )
            if value and tidy and tidy != tag and (found := written.search(document.text, value.start, value.end)):
                message = f"respelled a tag on line {document.lines.line_at(found.start())}"
                yield Mend("tag-format", page.line_of("tags"), message, [(*found.span(), tidy)])

    def _link(self, path: str, document: Document, link: Link) -> Mend | None:
        wiki, target = self._wiki, self._wiki.resolver.resolve(path, link)
        if target.problem == "missing":
            return self._broken(path, document, link, target)
        if target.problem or target.path is None:
            return None
        if target.path in wiki.pages and (replacement := wiki.replacement(target.path)):
            return self._retired(path, document, link, target, replacement)
        if link.kind == "reference":
            return None
        if target.via:
            return Mend(
                MOVED_LINK,
                link.line,
                f"pointed the link at {target.path}",
                [relink.repointed(wiki, path, link, target.path)],
            )
        page = wiki.files.get(target.path)
        if page and target.anchor and not wiki.anchors.find(page, target.anchor, link.kind in BY_NAME):
            anchor = wiki.anchors.heading_named(page, target.anchor)
            return (
                Mend("broken-anchor", link.line, "respelled the anchor", [with_anchor(link, anchor)])
                if anchor
                else None
            )
        return None

    def _broken(self, path: str, document: Document, link: Link, target: Target) -> Mend | None:
        wiki, wanted = self._wiki, target.candidates[0]
        if wanted in wiki.left_out:
            return None
        visible = [
            each for each in self._by_name.get(name_of(wanted), ()) if may_link(wiki.place(path), wiki.place(each))
        ]
        # The one file of that name is the same file, moved by hand; but every folder has an index.
        moved = visible[0] if len(visible) == 1 and not is_index(wanted) and not wanted.startswith("../") else None
        if to := self._suggester.same_but_for_case(path, wanted) or moved:
            edit = relink.repointed(wiki, path, link, to)
            return (
                None
                if link.kind == "reference"
                else Mend("broken-link", link.line, f"pointed the link at {to}", [edit])
            )
        if self._unsafe and link.kind != "reference":
            uses = [each for each in document.links if each.target_start == link.target_start]
            return Mend(
                "broken-link", link.line, "unlinked a dead link", [relink.unlinked(document, each) for each in uses]
            )
        return None

    def _retired(self, path: str, document: Document, link: Link, target: Target, replacement: str) -> Mend | None:
        wiki = self._wiki
        # The replacement of what a page contradicts, cites or replaces is not what the page means.
        if link.historical or link.rel in ("contradicts", "supersedes", "source") or link.kind == "definition":
            return None
        keeps = bool(target.anchor and wiki.anchors.find(wiki.files[replacement], target.anchor, link.kind in BY_NAME))
        edits = [
            relink.repointed(wiki, path, link, replacement, keeps),
            *relink.relabelled(wiki, link, target.path or "", replacement),
        ]
        return Mend("retired-link", link.line, f"pointed the link at {replacement}", edits)


def with_anchor(link: Link, anchor: str) -> Edit:
    return link.target_start, link.target_end, f"{link.target.partition('#')[0]}#{encoded(anchor)}"


def renamed_anchors(wiki: Wiki, path: str, text: str) -> dict[str, str]:
    """Old id -> new id, for the headings that a page's new text respells."""
    old, new = (
        wiki.anchors.heading_ids(headings) for headings in (wiki.files[path].body.headings, Document(text).headings)
    )
    return {was: now for was, now in zip(old, new, strict=False) if was != now}


def mended(document: Document, mends: list[Mend]) -> str:
    return splice(document.text, dict.fromkeys(edit for mend in mends for edit in mend.edits))
