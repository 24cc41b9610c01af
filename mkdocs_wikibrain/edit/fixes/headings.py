"""The fix for a heading's format, which also updates the links to it."""

from collections.abc import Iterator

from ...pages.model import Page
from ...pages.parse import parse_page
from ...pages.text import splice
from ...wiki.links.names import normalize_name
from ...wiki.links.resolver import BY_NAME
from .context import FixContext, Patch, PatchGroup, find_respellings
from .links import with_anchor


def respell_headings(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    """A page's headings go together, since the id of one can depend on those above it."""
    for path in context.pages_with(rule):
        document, before = context.document(path), context.wiki.files[path]
        names = {each.line: normalize_name(each.text) for each in document.headings}
        patches = list(find_respellings(context, path, rule, "respelled the heading"))
        while patches:
            after = parse_page(path, splice(document.text, [each.edit for each in patches]).encode())
            followed, stuck = _follow_anchors(context, rule, before, after)
            if not stuck:
                yield (*patches, *followed)
                break
            others = [each for each in patches if names.get(document.lines.line_at(each.edit[0])) not in stuck]
            patches = others if others != patches else []


def _follow_anchors(context: FixContext, rule: str, before: Page, after: Page) -> tuple[list[Patch], set[str]]:
    """Patches that keep each link at its heading, and the names of the headings whose links cannot follow."""
    wiki, path, anchors = context.wiki, before.path, context.wiki.anchors
    patches, stuck = [], set()
    for source in (path, *wiki.graph.inbound.get(path, ())):
        for link, target in wiki.links(source):
            if target.path != path or not target.anchor or link.kind == "reference":
                continue
            was, now = (anchors.heading_at(page, target.anchor, link.kind in BY_NAME) for page in (before, after))
            if was is None or was == now:
                continue
            anchor = anchors.lasting_id(after, was, like=(before, target.anchor))
            if anchor and context.is_editable(source) and (not link.in_frontmatter or link in context.links(source)):
                patches.append(Patch(source, with_anchor(link, anchor), rule, "followed a respelled heading"))
            else:
                stuck.add(normalize_name(before.body.headings[was].text))
    return patches, stuck
