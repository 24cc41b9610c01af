"""For each kind of finding that has one right answer, the patches that give it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ..lint.finding import Finding
from ..lint.rules.metadata import tidy_tag
from ..pages.frontmatter import read_frontmatter
from ..pages.model import Link, Page
from ..pages.parse import Document, parse_page
from ..pages.text import MARKS, blank, splice
from ..wiki.layout import is_index, name_of
from ..wiki.paths import encoded
from ..wiki.resolver import BY_NAME
from ..wiki.rewrite import Edit
from ..wiki.scope import may_link
from ..wiki.suggest import Suggester
from ..wiki.wiki import Wiki
from . import relink

# No finding, since the link works; but it is one redirect away from breaking.
_MOVED_LINK = "moved-link"
# The replacement of what a page contradicts, cites or replaces is not what the page means.
_MEANS_THAT_PAGE = ("contradicts", "supersedes", "superseded-by", "source")
# Capitals would change what a name in code or a wikilink stands for, and would split a word at an accent of its own.
_VERBATIM = re.compile(rf"`|\[\[|[{MARKS}]")


class Patch(NamedTuple):
    path: str
    edit: Edit
    rule: str
    # Never a page's own words, which could hold a secret. Empty for a patch that only goes with another.
    message: str


# Patches that are made together or not at all.
Mend = tuple[Patch, ...]


class Survey:
    """A wiki with its findings, and the pages that a fix was asked for."""

    def __init__(self, wiki: Wiki, findings: Iterable[Finding], paths: Collection[str] | None) -> None:
        self.wiki, self._paths = wiki, None if paths is None else set(paths)
        self._lines: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for each in findings:
            self._lines[each.rule][each.path].add(each.line)
        self._documents: dict[str, Document] = {}

    def is_found(self, rule: str, path: str, line: int) -> bool:
        """Whether the linter reports it, with the wiki's severities and opt-outs."""
        return line in self._lines[rule].get(path, ())

    def pages_with(self, *rules: str) -> list[str]:
        return list(filter(self.is_editable, self.reported(*rules)))

    def reported(self, *rules: str) -> list[str]:
        return sorted({path for rule in rules for path in self._lines[rule] if self._is_asked_for(path)})

    def is_wanted(self, path: str) -> bool:
        return self._is_asked_for(path) and self.is_editable(path)

    def _is_asked_for(self, path: str) -> bool:
        return self._paths is None or path in self._paths

    def is_editable(self, path: str) -> bool:
        """A transcript is verbatim, and nothing is written through a symbolic link."""
        wiki, file = self.wiki, self.wiki.project.docs_dir / path
        is_text = path in wiki.pages and wiki.files[path].readable
        return is_text and not wiki.place(path).transcript and file.resolve() == file

    def has_sound_frontmatter(self, path: str) -> bool:
        return all(fault.rule != "invalid-frontmatter" for fault in self.wiki.files[path].body.faults)

    def document(self, path: str) -> Document:
        if path not in self._documents:
            self._documents[path] = Document(self.wiki.text(path))
        return self._documents[path]

    def is_changed_by(self, patch: Patch) -> bool:
        start, end, replacement = patch.edit
        return self.document(patch.path).text[start:end] != replacement

    def links(self, path: str) -> list[Link]:
        """Those that can be edited. While the frontmatter is invalid, the places of its links are guesses."""
        document = self.document(path)
        return [link for link in document.links if not (link.in_frontmatter and document.frontmatter.fault)]


def quote_wikilinks(survey: Survey) -> Iterator[Mend]:
    for path in survey.pages_with("invalid-frontmatter"):
        document, patches = survey.document(path), dict[int, Patch]()
        starts, fault = document.lines.starts, document.frontmatter.fault
        # YAML tells of one fault at a time.
        while fault and fault.wrong and fault.line not in patches:
            edit = starts[fault.line - 1], starts[fault.line - 1] + len(fault.wrong), fault.right
            patches[fault.line] = Patch(path, edit, fault.rule, "quoted the wikilinks")
            fault = read_frontmatter(splice(document.text, [each.edit for each in patches.values()])).fault
        if patches and not fault:
            yield tuple(patches.values())


def respell_keys(survey: Survey) -> Iterator[Mend]:
    for path in survey.pages_with("field-format"):
        yield from ((patch,) for patch in _respellings(survey, path, "field-format", "respelled the key"))


def respell_headings(survey: Survey) -> Iterator[Mend]:
    """A page's headings go together, since the id of one can depend on those above it."""
    for path in survey.pages_with("heading-format"):
        document = survey.document(path)
        verbatim = {each.line for each in document.headings if _VERBATIM.search(document.text, each.start, each.end)}
        respelled = _respellings(survey, path, "heading-format", "respelled the heading")
        if patches := [each for each in respelled if document.lines.line_at(each.edit[0]) not in verbatim]:
            after = parse_page(path, splice(document.text, [each.edit for each in patches]).encode())
            yield (*patches, *_follow_anchors(survey, survey.wiki.files[path], after))


def _respellings(survey: Survey, path: str, rule: str, message: str) -> Iterator[Patch]:
    document = survey.document(path)
    for fault in survey.wiki.files[path].body.faults:
        if fault.rule == rule and fault.wrong not in ("", fault.right) and survey.is_found(rule, path, fault.line):
            start, end = document.lines.starts[fault.line - 1 : fault.line + 1]
            # The same words may be in an HTML anchor before them.
            line = re.sub(r"<a [^<>]*>", lambda tag: blank(tag[0]), document.text[start:end])
            if (at := line.find(fault.wrong)) >= 0:
                yield Patch(path, (start + at, start + at + len(fault.wrong), fault.right), rule, message)


def _follow_anchors(survey: Survey, before: Page, after: Page) -> Iterator[Patch]:
    """Respell each link that would no longer lead to its heading. A wikilink that names it by its words may still."""
    wiki, path, anchors = survey.wiki, before.path, survey.wiki.anchors
    renamed = dict(zip(*(anchors.heading_ids(page.body.headings) for page in (before, after)), strict=False))
    for source in (path, *wiki.inbound.get(path, ())):
        if any(each.anchor and each.path == path for _, each in wiki.links(source)) and survey.is_editable(source):
            for link in survey.links(source):
                target, by_name = wiki.resolver.resolve(source, link), link.kind in BY_NAME
                if target.path == path and target.anchor and link.kind != "reference":
                    was, now = (anchors.find(page, target.anchor, by_name) for page in (before, after))
                    # In a bare folder, a heading also has the id that a code host gives it.
                    heading = was if was in renamed or now or not was else anchors.heading_named(before, was)
                    if heading in renamed and renamed[heading] != now:
                        edit = with_anchor(link, renamed[heading])
                        yield Patch(source, edit, "heading-format", "followed a respelled heading")


def with_anchor(link: Link, anchor: str) -> Edit:
    written = anchor if link.kind in BY_NAME else encoded(anchor)
    return link.target_start, link.target_end, f"{link.target.partition('#')[0]}#{written}"


def respell_tags(survey: Survey) -> Iterator[Mend]:
    vague = {"", *map(tidy_tag, survey.wiki.settings.vague_tags)}
    for path in filter(survey.has_sound_frontmatter, survey.pages_with("tag-format")):
        document = survey.document(path)
        values = {key.lower(): value for key, value in (document.header.values | document.frontmatter.values).items()}
        for tag in survey.wiki.files[path].meta.tags if "tags" in values else ():
            if (tidy := tidy_tag(tag)) != tag and tidy not in vague:
                written = re.compile(
                    rf"""(?:^|[\[,"'#:]|[-*] )[ \t]*({re.escape(tag)})(?=[ \t]*(?:[\],"'#|]|$))""", re.M
                )
                start = document.text.rfind("\n", 0, values["tags"].start) + 1
                for found in written.finditer(document.text, start, values["tags"].end):
                    yield (Patch(path, (*found.span(1), tidy), "tag-format", "respelled a tag"),)


def repoint_links(survey: Survey) -> Iterator[Mend]:
    wiki, links = survey.wiki, _Links(survey)
    redirected = [path for path in wiki.pages if any(target.via for _, target in wiki.links(path))]
    faulty = survey.pages_with("broken-link", "broken-anchor", "retired-link")
    for path in sorted({*faulty, *filter(survey.is_wanted, redirected)}):
        yield from filter(None, (links.repointed(path, link) for link in survey.links(path)))


def unlink_dead_links(survey: Survey) -> Iterator[Mend]:
    wiki, links = survey.wiki, _Links(survey)
    for path in survey.pages_with("broken-link"):
        for link in survey.links(path):
            target = wiki.resolver.resolve(path, link)
            # Without its link, a superseded page would be in use again.
            if target.problem != "missing" or link.kind == "reference" or link.rel == "superseded-by":
                continue
            wanted = target.candidates[0]
            if survey.is_found("broken-link", path, link.line) and not links.moved(path, wanted):
                edits = [relink.unlinked(survey.document(path), each) for each in links.uses(path, link)]
                yield tuple(Patch(path, edit, "broken-link", "unlinked a dead link") for edit in edits)


class _Links:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._wiki, self._suggester = survey, survey.wiki, Suggester(survey.wiki)

    def repointed(self, path: str, link: Link) -> Mend:
        """The file, its replacement and the anchor are mended at once, so that no step brings a finding."""
        survey, wiki = self._survey, self._wiki
        target = wiki.resolver.resolve(path, link)
        if target.problem not in ("", "missing") or link.kind == "reference":
            return ()
        if not (meant := target.path or self.moved(path, target.candidates[0])):
            return ()
        uses = self.uses(path, link)
        on_purpose = any(each.historical or each.rel in _MEANS_THAT_PAGE for each in uses)
        replacement = wiki.replacement(meant) if meant in wiki.pages and path in wiki.live and not on_purpose else None
        to = replacement if replacement and replacement != path else meant
        page, anchor = wiki.files.get(to), target.anchor
        if page and anchor and not wiki.anchors.find(page, anchor, link.kind in BY_NAME):
            anchor = wiki.anchors.heading_named(page, anchor) or (anchor if to == meant else "")
        reasons = {
            "broken-link": target.problem,
            "retired-link": to != meant,
            "broken-anchor": anchor != target.anchor and to == meant,
        }
        found = [rule for rule in reasons if any(survey.is_found(rule, path, each.line) for each in uses)]
        if not (rule := next((rule for rule in found if reasons[rule]), _MOVED_LINK if target.via else "")):
            return ()
        if to == target.path and not target.via:
            return (Patch(path, with_anchor(link, anchor), rule, "respelled the anchor"),)
        start, end, address = relink.repointed(wiki, path, link, to, keep_anchor=anchor == target.anchor)
        edits = [(start, end, address + (f"#{encoded(anchor)}" if anchor not in ("", target.anchor) else ""))]
        edits += [edit for each in uses for edit in relink.relabelled(wiki, each, meant, to)] if to != meant else []
        return tuple(Patch(path, edit, rule, f"pointed the link at {to}") for edit in edits)

    def uses(self, path: str, link: Link) -> list[Link]:
        """A definition with the references to it; any other link alone."""
        if link.kind != "definition":
            return [link]
        return [each for each in self._survey.links(path) if each.target_start == link.target_start]

    def moved(self, path: str, wanted: str) -> str | None:
        """The file that a broken link means: the same but for case, or the only one of that name."""
        wiki, place = self._wiki, self._wiki.place
        if wanted in wiki.left_out:
            return None
        if not (found := self._suggester.same_but_for_case(path, wanted)):
            # A page is often named after its raw source, and every folder has an index.
            named = [each for each in self._by_name.get(name_of(wanted), ()) if place(each).raw == place(wanted).raw]
            named = [each for each in named if may_link(place(path), place(each))]
            if len(named) != 1 or named == [path] or is_index(wanted) or wanted.startswith("../"):
                return None
            found = named[0]
        return wiki.resolver.named(path, f"/{found}").path if found in wiki.files else found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        wiki, by_name = self._wiki, defaultdict(list)
        for path in (*wiki.pages, *wiki.attachments, *(each for each in wiki.files if wiki.place(each).raw)):
            by_name[name_of(path)].append(path)
        return by_name
