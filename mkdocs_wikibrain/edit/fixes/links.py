"""The fix for links whose file has moved or was replaced, or whose anchor is misspelled."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial

from ...lint.rules.links import broken_anchor, broken_link, retired_link
from ...pages.model import Link
from ...wiki.layout import INDEX_NAMES, inside
from ...wiki.links.citations import Mentions
from ...wiki.links.names import Names
from ...wiki.links.paths import encode_url
from ...wiki.links.resolver import BY_NAME, Target
from ...wiki.links.rewrite import Edit
from ...wiki.links.suggest import Suggester
from ...wiki.loading.git_history import GitHistory, Rename
from ...wiki.scope import may_link
from ..text import links as relink
from ..text.index_page import format_entry
from .context import FixContext, Patch, PatchGroup

# Reported for a link that goes through a redirect. It works, so no rule finds it.
_MOVED_LINK = "moved-link"


def repoint_links(context: FixContext, *rules: str) -> Iterator[PatchGroup]:
    wiki, links = context.wiki, LinkFixer(context)
    redirected = [path for path in wiki.pages if any(target.via for _, target in wiki.links(path))]
    faulty = context.pages_with(*rules)
    for path in sorted({*faulty, *filter(context.is_wanted, redirected)}):
        yield from filter(None, (links.repoint(path, link) for link in context.links(path)))


def with_anchor(link: Link, anchor: str) -> Edit:
    written = anchor if link.kind in BY_NAME else encode_url(anchor)
    return link.target_start, link.target_end, f"{link.target.partition('#')[0]}#{written}"


class LinkFixer:
    def __init__(self, context: FixContext) -> None:
        self._context, self._wiki, self._suggester = context, context.wiki, Suggester(context.wiki)
        self._mentions = cache(partial(Mentions, context.wiki))
        self._history = GitHistory(context.wiki.project)
        self._text_before = cache(self._history.text_before)

    def repoint(self, path: str, link: Link) -> PatchGroup:
        """The file, its replacement and the anchor are fixed at once, so that no step brings a finding."""
        context, wiki = self._context, self._wiki
        target = wiki.resolver.resolve(path, link)
        if target.problem not in ("", "missing") or link.kind == "reference":
            return ()
        if not (meant := target.path or self.find_moved_file(path, link, target)):
            return ()
        uses, anchor, to = relink.find_uses(context.links(path), link), target.anchor, meant
        new = wiki.replacement(meant) if meant in wiki.pages and path in wiki.live else None
        if new and new != path and relink.may_follow(wiki, self._mentions(path), uses, anchor, meant, new):
            to, anchor = new, relink.anchor_on(wiki, link, anchor, meant, wiki.files[new])
        elif anchor and (page := wiki.files.get(to)) and not wiki.anchors.find(page, anchor, link.kind in BY_NAME):
            anchor = wiki.anchors.respelled(page, anchor) or anchor
        reasons = {
            broken_link.name: target.problem,
            retired_link.name: to != meant,
            broken_anchor.name: anchor != target.anchor and to == meant,
        }
        found = [rule for rule in reasons if any(context.is_found(rule, path, each.line) for each in uses)]
        if not (rule := next((rule for rule in found if reasons[rule]), _MOVED_LINK if target.via else "")):
            return ()
        if to == target.path and not target.via:
            return (Patch(path, with_anchor(link, anchor), rule, "respelled the anchor"),)
        edits = [relink.follow_redirect(wiki, path, link, to, anchor, target.anchor)]
        edits += relink.keep_heading_label(document := context.document(path), link)
        if to != meant:
            edits += [edit for each in uses for edit in relink.relabel_link(wiki, each, meant, to)]
            # A listing's line has the old page's summary, which must not pass for the new one's.
            if relink.is_in_listing(document, link) and (entry := relink.remove_index_entry(path, document, link)):
                edits = [(*entry[:2], "" if to in wiki.graph.outbound[path] else format_entry(wiki, path, to) + "\n")]
        return tuple(Patch(path, edit, rule, f"pointed the link at {to}") for edit in edits)

    def find_moved_file(self, path: str, link: Link, target: Target) -> str | None:
        """The file that a dead link meant, going by letter case or git's renames. The same name is not enough."""
        wiki, wanted = self._wiki, target.candidates[0]
        if wanted in wiki.left_out or wanted in wiki.files:
            return None
        found = (
            self._suggester.same_but_for_case(path, wanted)
            or self._find_in_moved_raw(wanted)
            or self._follow_renames(path, link, wanted)
        )
        if not found or not may_link(wiki.place(path), wiki.place(found)):
            return None
        if found in wiki.files:
            leads_to = wiki.resolver.named(path, f"/{found}")
            return None if leads_to.problem else leads_to.path
        return found if found in wiki.attachments else None

    def _find_in_moved_raw(self, wanted: str) -> str | None:
        """The same path in a `raw/` that was moved beside the docs folder, where renames are not followed."""
        wiki, beside = self._wiki, f"../{wanted}"
        is_raw = wanted.startswith(f"{wiki.settings.folders.raw}/")
        return beside if is_raw and beside in wiki.attachments else None

    def _follow_renames(self, path: str, link: Link, wanted: str) -> str | None:
        """Where git says that the link's file is, after a rename of that file or of the linking page."""
        found = {self._find_new_path(wanted)} - {None}
        for old, rename in self._former_paths.get(path, ()):
            # Only a link that the page had in its old place was written from there.
            if link.target in self._text_before(rename):
                was = self._wiki.resolver.resolve(old, link)
                found |= {self._find_new_path(was.candidates[0]) if was.problem == "missing" else was.path} - {None}
        name = link.target.partition("#")[0].strip()
        if not found and link.kind in BY_NAME and not name.startswith(("/", "./", "../")):
            found = {self._renames[old].to for old in next(filter(None, self._old_names.matches(name)), ())}
        return found.pop() if len(found) == 1 else None

    def _find_new_path(self, old: str) -> str | None:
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
