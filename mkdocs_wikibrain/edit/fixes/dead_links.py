"""The unsafe fix for a link that leads nowhere: keep its words and remove the link."""

from collections.abc import Iterator

from ...lint.rules.links import is_left_to_missing_code
from ..text import links as relink
from .context import FixContext, Patch, PatchGroup
from .links import LinkFixer


def unlink_dead_links(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    wiki, links = context.wiki, LinkFixer(context)
    for path in context.pages_with(rule):
        for link in context.links(path):
            target = wiki.resolver.resolve(path, link)
            # Without its link, a superseded page would be in use again.
            if target.problem != "missing" or link.kind == "reference" or link.rel == "superseded-by":
                continue
            if is_left_to_missing_code(wiki, link, target):
                continue
            if context.is_found(rule, path, link.line) and not links.find_moved_file(path, link, target):
                edits = [
                    relink.remove_link(context.document(path), each)
                    for each in relink.find_uses(context.links(path), link)
                ]
                yield tuple(Patch(path, edit, rule, "unlinked a dead link") for edit in edits)
