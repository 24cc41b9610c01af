"""For each kind of finding that has one right answer, the patches that give it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import NamedTuple

from ...lint.finding import Finding
from ...lint.rules.metadata import normalize_tag
from ...pages.capitals import without_markup
from ...pages.meta.frontmatter import read_frontmatter
from ...pages.model import Link, Page
from ...pages.parse import Document, parse_page
from ...pages.text import splice
from ...wiki.layout import INDEX_NAMES, inside
from ...wiki.links.citations import Mentions
from ...wiki.links.names import Names, normalize_name
from ...wiki.links.paths import encode_url
from ...wiki.links.resolver import BY_NAME, Target
from ...wiki.links.rewrite import Edit
from ...wiki.links.suggest import Suggester
from ...wiki.loading.git_history import GitHistory, Rename
from ...wiki.scope import may_link
from ...wiki.wiki import Wiki
from ..text import links as relink
from ..text.index_page import format_entry

# No finding, since the link works; but it is one redirect away from breaking.
_MOVED_LINK = "moved-link"
# Metadata that decides who is given a page, and how far it is trusted.
_STANDING = attrgetter("status", "agents", "scope", "priority", "confidence", "sources", "stale_after")
_HEADER_KEY = re.compile(r"^\W*(?:status|agents|scope|priority|confidence|sources|stale.after)\W*[:：]", re.I | re.M)


class Patch(NamedTuple):
    path: str
    edit: Edit
    rule: str
    # Never a page's own words, which could hold a secret. Empty for a patch that only goes with another.
    message: str


# Patches that are made together or not at all.
PatchGroup = tuple[Patch, ...]


class FixContext:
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
            self._documents[path] = Document(self.wiki.store.text(path))
        return self._documents[path]

    def is_changed_by(self, patch: Patch) -> bool:
        start, end, replacement = patch.edit
        return self.document(patch.path).text[start:end] != replacement

    def links(self, path: str) -> list[Link]:
        """Those that can be edited. While the frontmatter is invalid, the places of its links are guesses."""
        document = self.document(path)
        return [link for link in document.links if not (link.in_frontmatter and document.frontmatter.fault)]


def quote_wikilinks(survey: FixContext) -> Iterator[PatchGroup]:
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


def respell_keys(survey: FixContext) -> Iterator[PatchGroup]:
    for path in survey.pages_with("field-format"):
        document, standing = survey.document(path), _STANDING(survey.wiki.files[path].meta)
        made: list[Edit] = []
        for patch in _respellings(survey, path, "field-format", "respelled the key"):
            # Above the first section, "Status: deprecated" in capitals would retire the page that it only describes.
            if patch.edit[0] < document.header.end and _HEADER_KEY.search(document.text, 0, document.header.end):
                after = parse_page(path, splice(document.text[: document.header.end], [*made, patch.edit]).encode())
                if _STANDING(after.meta) != standing:
                    continue
                made.append(patch.edit)
            yield (patch,)


def respell_headings(survey: FixContext) -> Iterator[PatchGroup]:
    """A page's headings go together, since the id of one can depend on those above it."""
    for path in survey.pages_with("heading-format"):
        document, before = survey.document(path), survey.wiki.files[path]
        names = {each.line: normalize_name(each.text) for each in document.headings}
        patches = list(_respellings(survey, path, "heading-format", "respelled the heading"))
        while patches:
            after = parse_page(path, splice(document.text, [each.edit for each in patches]).encode())
            followed, stuck = _follow_anchors(survey, before, after)
            if not stuck:
                yield (*patches, *followed)
                break
            others = [each for each in patches if names.get(document.lines.line_at(each.edit[0])) not in stuck]
            patches = others if others != patches else []


def _respellings(survey: FixContext, path: str, rule: str, message: str) -> Iterator[Patch]:
    document = survey.document(path)
    for fault in survey.wiki.files[path].body.faults:
        if fault.rule == rule and fault.wrong not in ("", fault.right) and survey.is_found(rule, path, fault.line):
            start, end = document.lines.starts[fault.line - 1 : fault.line + 1]
            # The same words may be in code, an HTML anchor or a link's target.
            if (at := without_markup(document.text[start : min(end, start + 2000)]).find(fault.wrong)) >= 0:
                yield Patch(path, (start + at, start + at + len(fault.wrong), fault.right), rule, message)


def _follow_anchors(survey: FixContext, before: Page, after: Page) -> tuple[list[Patch], set[str]]:
    """Patches that keep each link at its heading, and the names of the headings whose links cannot follow."""
    wiki, path, anchors = survey.wiki, before.path, survey.wiki.anchors
    patches, stuck = [], set()
    for source in (path, *wiki.graph.inbound.get(path, ())):
        for link, target in wiki.links(source):
            if target.path != path or not target.anchor or link.kind == "reference":
                continue
            was, now = (anchors.heading_at(page, target.anchor, link.kind in BY_NAME) for page in (before, after))
            if was is None or was == now:
                continue
            anchor = anchors.lasting_id(after, was, like=(before, target.anchor))
            if anchor and survey.is_editable(source) and (not link.in_frontmatter or link in survey.links(source)):
                patches.append(
                    Patch(source, with_anchor(link, anchor), "heading-format", "followed a respelled heading")
                )
            else:
                stuck.add(normalize_name(before.body.headings[was].text))
    return patches, stuck


def with_anchor(link: Link, anchor: str) -> Edit:
    written = anchor if link.kind in BY_NAME else encode_url(anchor)
    return link.target_start, link.target_end, f"{link.target.partition('#')[0]}#{written}"


def respell_tags(survey: FixContext) -> Iterator[PatchGroup]:
    vague = {"", *map(normalize_tag, survey.wiki.settings.vague_tags)}
    for path in filter(survey.has_sound_frontmatter, survey.pages_with("tag-format")):
        document = survey.document(path)
        values = {key.lower(): value for key, value in (document.header.values | document.frontmatter.values).items()}
        for tag in survey.wiki.files[path].meta.tags if "tags" in values else ():
            if (tidy := normalize_tag(tag)) != tag and tidy not in vague:
                written = re.compile(
                    rf"""(?:^|[\[,"'#:]|[-*] )[ \t]*({re.escape(tag)})(?=[ \t]*(?:[\],"'#|]|$))""", re.M
                )
                start = document.text.rfind("\n", 0, values["tags"].start) + 1
                for found in written.finditer(document.text, start, values["tags"].end):
                    yield (Patch(path, (*found.span(1), tidy), "tag-format", "respelled a tag"),)


def repoint_links(survey: FixContext) -> Iterator[PatchGroup]:
    wiki, links = survey.wiki, _Links(survey)
    redirected = [path for path in wiki.pages if any(target.via for _, target in wiki.links(path))]
    faulty = survey.pages_with("broken-link", "broken-anchor", "retired-link")
    for path in sorted({*faulty, *filter(survey.is_wanted, redirected)}):
        yield from filter(None, (links.repointed(path, link) for link in survey.links(path)))


def unlink_dead_links(survey: FixContext) -> Iterator[PatchGroup]:
    wiki, links = survey.wiki, _Links(survey)
    for path in survey.pages_with("broken-link"):
        for link in survey.links(path):
            target = wiki.resolver.resolve(path, link)
            # Without its link, a superseded page would be in use again.
            if target.problem != "missing" or link.kind == "reference" or link.rel == "superseded-by":
                continue
            if survey.is_found("broken-link", path, link.line) and not links.moved(path, link, target):
                edits = [
                    relink.remove_link(survey.document(path), each)
                    for each in relink.find_uses(survey.links(path), link)
                ]
                yield tuple(Patch(path, edit, "broken-link", "unlinked a dead link") for edit in edits)


class _Links:
    def __init__(self, survey: FixContext) -> None:
        self._survey, self._wiki, self._suggester = survey, survey.wiki, Suggester(survey.wiki)
        self._mentions = cache(partial(Mentions, survey.wiki))
        self._history = GitHistory(survey.wiki.project)
        self._text_before = cache(self._history.text_before)

    def repointed(self, path: str, link: Link) -> PatchGroup:
        """The file, its replacement and the anchor are mended at once, so that no step brings a finding."""
        survey, wiki = self._survey, self._wiki
        target = wiki.resolver.resolve(path, link)
        if target.problem not in ("", "missing") or link.kind == "reference":
            return ()
        if not (meant := target.path or self.moved(path, link, target)):
            return ()
        uses, anchor, to = relink.find_uses(survey.links(path), link), target.anchor, meant
        new = wiki.replacement(meant) if meant in wiki.pages and path in wiki.live else None
        if new and new != path and relink.may_follow(wiki, self._mentions(path), uses, anchor, meant, new):
            to, anchor = new, relink.anchor_on(wiki, link, anchor, meant, wiki.files[new])
        elif anchor and (page := wiki.files.get(to)) and not wiki.anchors.find(page, anchor, link.kind in BY_NAME):
            anchor = wiki.anchors.respelled(page, anchor) or anchor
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
        edits = [relink.follow_redirect(wiki, path, link, to, anchor, target.anchor)]
        edits += relink.kept_words(document := survey.document(path), link)
        if to != meant:
            edits += [edit for each in uses for edit in relink.relabel_link(wiki, each, meant, to)]
            # A listing's line has the old page's summary, which must not pass for the new one's.
            if relink.is_in_listing(document, link) and (entry := relink.remove_index_entry(path, document, link)):
                edits = [(*entry[:2], "" if to in wiki.graph.outbound[path] else format_entry(wiki, path, to) + "\n")]
        return tuple(Patch(path, edit, rule, f"pointed the link at {to}") for edit in edits)

    def moved(self, path: str, link: Link, target: Target) -> str | None:
        """The file that a dead link provably means. That another file has its name proves nothing."""
        wiki, wanted = self._wiki, target.candidates[0]
        if wanted in wiki.left_out or wanted in wiki.files:
            return None
        found = self._suggester.same_but_for_case(path, wanted) or self._renamed(path, link, wanted)
        if not found or not may_link(wiki.place(path), wiki.place(found)):
            return None
        if found in wiki.files:
            leads_to = wiki.resolver.named(path, f"/{found}")
            return None if leads_to.problem else leads_to.path
        return found if found in wiki.attachments else None

    def _renamed(self, path: str, link: Link, wanted: str) -> str | None:
        """Where git says that the link's file is, after a rename of that file or of the linking page."""
        found = {self._renamed_path(wanted)} - {None}
        for old, rename in self._former_paths.get(path, ()):
            # Only a link that the page had in its old place was written from there.
            if link.target in self._text_before(rename):
                was = self._wiki.resolver.resolve(old, link)
                found |= {self._renamed_path(was.candidates[0]) if was.problem == "missing" else was.path} - {None}
        name = link.target.partition("#")[0].strip()
        if not found and link.kind in BY_NAME and not name.startswith(("/", "./", "../")):
            found = {self._renames[old].to for old in next(filter(None, self._old_names.matches(name)), ())}
        return found.pop() if len(found) == 1 else None

    def _renamed_path(self, old: str) -> str | None:
        spellings = (old, f"{old.removesuffix('.html')}.md", *(inside(old, name) for name in INDEX_NAMES))
        return next((self._renames[each].to for each in spellings if each in self._renames), None)

    @cached_property
    def _renames(self) -> dict[str, Rename]:
        return self._history.renames()

    @cached_property
    def _old_names(self) -> Names:
        return Names({}, self._renames)

    @cached_property
    def _former_paths(self) -> dict[str, list[tuple[str, Rename]]]:
        former = defaultdict(list)
        for old, rename in self._renames.items():
            former[rename.to].append((old, rename))
        return former
