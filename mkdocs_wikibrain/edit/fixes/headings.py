"""The fix for a heading's format, which also updates the links to it."""

from collections import defaultdict
from collections.abc import Iterator

from ...pages.model import Link, Page
from ...pages.parse import parse_page
from ...pages.text import splice
from ...wiki.links.names import normalize_name
from ...wiki.links.resolver import BY_NAME
from ...wiki.wiki import Wiki
from .context import FixContext, Patch, PatchGroup, find_respellings
from .links import with_anchor

# A page, its link, and the link's anchor.
_Anchored = tuple[str, Link, str]


def respell_headings(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    """A page's headings go together, since the id of one can depend on those above it."""
    paths = context.pages_with(rule)
    by_target = _index_anchored_links(context.wiki) if paths else {}
    for path in paths:
        document, before = context.document(path), context.wiki.files[path]
        names = {each.line: normalize_name(each.text) for each in document.headings}
        patches = list(find_respellings(context, path, rule, "respelled the heading"))
        anchored = by_target.get(path, [])
        if patches and not anchored:
            yield tuple(patches)
            continue
        while patches:
            after = parse_page(path, splice(document.text, [each.edit for each in patches]).encode())
            followed, stuck = _follow_anchors(context, rule, anchored, before, after)
            if not stuck:
                yield (*patches, *followed)
                break
            others = [each for each in patches if names.get(document.lines.line_at(each.edit[0])) not in stuck]
            patches = others if others != patches else []


def _index_anchored_links(wiki: Wiki) -> dict[str, list[_Anchored]]:
    """By the page that they lead into."""
    found = defaultdict(list)
    for source in [path for path in wiki.pages if wiki.graph.summaries[path].anchored]:
        for link, target in wiki.links(source):
            is_inbound = target.path == source or target.path in wiki.graph.outbound[source]
            if target.path and target.anchor and link.kind != "reference" and is_inbound:
                found[target.path].append((source, link, target.anchor))
    return found


def _follow_anchors(
    context: FixContext, rule: str, anchored: list[_Anchored], before: Page, after: Page
) -> tuple[list[Patch], set[str]]:
    """Patches that keep each link at its heading, and the names of the headings whose links cannot follow."""
    anchors, patches, stuck = context.wiki.anchors, [], set()
    for source, link, written in anchored:
        was, now = (anchors.heading_at(page, written, link.kind in BY_NAME) for page in (before, after))
        if was is None or was == now:
            continue
        anchor = anchors.lasting_id(after, was, like=(before, written))
        if anchor and context.is_editable(source) and (not link.in_frontmatter or link in context.links(source)):
            patches.append(Patch(source, with_anchor(link, anchor), rule, "followed a respelled heading"))
        else:
            stuck.add(normalize_name(before.body.headings[was].text))
    return patches, stuck
