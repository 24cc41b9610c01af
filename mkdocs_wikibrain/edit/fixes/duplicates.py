"""The unsafe fix for duplicate pages: merge each copy into its original."""

from collections import defaultdict
from collections.abc import Iterator

from ...lint.rules.content import duplicates
from ...pages.parse import Document, parse_page
from ...pages.sketch import estimate_similarity
from ...pages.text import splice
from ...recall.listing import shown_names
from ...wiki.layout import folder_of, is_index
from ...wiki.wiki import Wiki
from ..operations.move import redirect_text
from ..text import links as relink
from .context import FixContext, Patch, PatchGroup
from .frontmatter import add_to_lists

_SOMEWHAT_ALIKE = 0.3


def merge_duplicates(context: FixContext, rule: str) -> Iterator[PatchGroup]:
    """What only a copy says is added to the original, and the copy becomes a redirect."""
    wiki, copies_of = context.wiki, defaultdict(list)
    reported = context.pages_with(rule)
    repeated = duplicates(wiki, [wiki.files[path] for path in reported]) if reported else {}
    for copy in filter(context.has_sound_frontmatter, reported):
        original = repeated[copy][0]
        # A client's words never move into a shared page.
        is_safe = wiki.place(copy).client == wiki.place(original).client and not is_index(copy)
        if is_safe and context.is_editable(original) and not _are_namesakes(wiki, copy, original):
            copies_of[original].append(copy)
    merged = {copy for copies in copies_of.values() for copy in copies}
    yield from (
        _merge(context, rule, original, copies) for original, copies in copies_of.items() if original not in merged
    )


def _are_namesakes(wiki: Wiki, copy: str, original: str) -> bool:
    """A title in two folders with different words below it: a translation, or two products' "Troubleshooting"."""
    one, other = wiki.files[copy].body.sketch, wiki.files[original].body.sketch
    return (
        folder_of(copy) != folder_of(original)
        and bool(one or other)
        and estimate_similarity(one, other) < _SOMEWHAT_ALIKE
    )


def _merge(context: FixContext, rule: str, original: str, copies: list[str]) -> PatchGroup:
    wiki, text = context.wiki, context.document(original).text
    patches, added, sources = [], "", []
    for copy in copies:
        document = _relink_from(context, copy, original)
        added += _extract_new_blocks(document, text + added)
        if (cited := document.frontmatter.values.get("sources")) and isinstance(cited.data, list):
            sources += [each.plain() for each in cited.data if each.data]
        redirect = 0, len(context.document(copy).text), redirect_text(copy, original, shown_names(wiki, original)[0])
        patches.append(Patch(copy, redirect, rule, f"merged it into {original}, and left a redirect"))
    if added:
        end = len(text.rstrip("\n"))
        patches.append(Patch(original, (end, end, added), rule, "added what only its copies said"))
    tags = [tag for path in (original, *copies) for tag in wiki.files[path].meta.tags]
    patches += add_to_lists(context, original, {"tags": tags, "sources": sources}, rule, "added its copies' metadata")
    after = parse_page(original, (text + added).encode())
    for source in filter(
        context.is_editable, sorted({each for copy in copies for each in wiki.graph.inbound.get(copy, ())})
    ):
        for link in context.links(source):
            if (target := wiki.resolver.resolve(source, link)).path in copies and link.kind != "reference":
                anchor = relink.anchor_on(wiki, link, target.anchor, target.path, after)
                edit = relink.follow_redirect(wiki, source, link, original, anchor, target.anchor)
                patches.append(Patch(source, edit, rule, f"pointed the link at {original}"))
    return tuple(patches)


def _relink_from(context: FixContext, copy: str, original: str) -> Document:
    """The copy, with links that lead to the same files from the original's folder."""
    wiki, document, edits = context.wiki, context.document(copy), []
    for link in document.links if folder_of(copy) != folder_of(original) else ():
        to = wiki.resolver.resolve(copy, link).path
        if (
            to
            and link.kind != "reference"
            and link.target[0] != "#"
            and wiki.resolver.resolve(original, link).path != to
        ):
            edits.append(relink.repoint_link(wiki, original, link, to))
    return Document(splice(document.text, edits)) if edits else document


def _extract_new_blocks(copy: Document, original: str) -> str:
    """The copy's blocks that the original lacks, each under its heading and after a blank line."""
    said, kept, heading = f" {' '.join(original.split())} ", list[str](), ""
    # Link definitions are in no block, so each block runs up to the next.
    starts = [copy.text.rfind("\n", 0, block.start) + 1 for block in copy.structure.blocks]
    headings = {each.line: each.level for each in copy.headings}
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        text = copy.text[start:end].strip("\n")
        if level := headings.get(copy.lines.line_at(start)):
            heading = text if level > 1 else ""
        elif f" {' '.join(text.split())} " not in said:
            kept, heading = [*kept, *filter(None, [heading]), text], ""
    return "".join(f"\n\n{text}" for text in kept)
