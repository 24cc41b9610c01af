"""The fix for an orphan: list it in the nearest index page."""

from collections import defaultdict
from collections.abc import Iterator

from ...pages.text import splice
from ...wiki.links.rewrite import Edit
from ..text.index_page import CLOSE, find_index, find_listing, format_entry, listing_start, parent_folder
from .context import FixContext, Patch, PatchGroup


def list_orphans(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    wiki, by_index = context.wiki, defaultdict(list)
    for path in context.reported(rule):
        index = find_index(wiki, parent_folder(wiki, path) or "")
        if path in wiki.live and index in wiki.live and not wiki.place(index).roster:
            by_index[index].append(path)
    for index, paths in by_index.items():
        if not context.is_editable(index):
            continue
        text = context.document(index).text
        around: list[Edit] = []
        if block := find_listing(text):
            at = block.start(1) + min(len(block[1]), len(block[1].rstrip("\n")) + 1)
        else:
            at = len(text)
            # The closing mark reaches past the end, so that it is sorted after every entry.
            around = [(at, at, listing_start(wiki, index, text)), (at, at + 1, f"\n{CLOSE}\n")]
            if not find_listing(splice(text, around)):
                continue  # the index ends inside a code block
        marks = [Patch(index, edit, rule, "gave the list a heading" if "#" in edit[2] else "") for edit in around]
        # Listing those that nothing links to may bring back the others.
        for path in [path for path in paths if path not in wiki.graph.inbound] or paths:
            yield (*marks, Patch(index, (at, at, format_entry(wiki, index, path) + "\n"), rule, f"listed {path}"))
