"""Mends that add to pages: listing orphans, inferring tags and merging duplicates."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...errors import WikibrainError
from ...lint.rules.content import duplicates
from ...pages.parse import Document, parse_page
from ...pages.sketch import estimate_similarity
from ...pages.text import splice
from ...recall.listing import shown_names
from ...wiki.layout import folder_of, is_index
from ...wiki.links.names import normalize_name
from ...wiki.links.rewrite import Edit
from ...wiki.wiki import Wiki
from ..operations.move import redirect_text
from ..text import links
from ..text.frontmatter import add_to_list
from ..text.index_page import CLOSE, find_index, find_listing, format_entry, listing_start, parent_folder
from .spelling import FixContext, Patch, PatchGroup

_INFERRED_TAGS = 3
_WORDS_IN_A_TAG = 4
_SOMEWHAT_ALIKE = 0.3


def list_orphans(survey: FixContext) -> Iterator[PatchGroup]:
    wiki, by_index = survey.wiki, defaultdict(list)
    for path in survey.reported("orphan"):
        index = find_index(wiki, parent_folder(wiki, path) or "")
        if path in wiki.live and index in wiki.live and not wiki.place(index).roster:
            by_index[index].append(path)
    for index, paths in by_index.items():
        if not survey.is_editable(index):
            continue
        text = survey.document(index).text
        around: list[Edit] = []
        if block := find_listing(text):
            at = block.start(1) + min(len(block[1]), len(block[1].rstrip("\n")) + 1)
        else:
            at = len(text)
            # The closing mark reaches past the end, so that it is sorted after every entry.
            around = [(at, at, listing_start(wiki, index, text)), (at, at + 1, f"\n{CLOSE}\n")]
            if not find_listing(splice(text, around)):
                continue  # the index ends inside a code block
        marks = [Patch(index, edit, "orphan", "gave the list a heading" if "#" in edit[2] else "") for edit in around]
        # Listing those that nothing links to may bring back the others.
        for path in [path for path in paths if path not in wiki.graph.inbound] or paths:
            yield (*marks, Patch(index, (at, at, format_entry(wiki, index, path) + "\n"), "orphan", f"listed {path}"))


def infer_tags(survey: FixContext) -> Iterator[PatchGroup]:
    """A page with no tags gets its domain, and those of its scope's tags that its title or headings name."""
    wiki = survey.wiki
    in_use: dict[str | None, set[str]] = defaultdict(set)
    for path, page in wiki.live.items():
        in_use[wiki.place(path).client].update(page.meta.tags)
    for path, page in wiki.live.items():
        if page.meta.tags or is_index(path):
            continue
        words = normalize_name(" ".join([page.meta.title, *(each.text for each in page.body.headings)])).split("-")
        runs = {"-".join(words[at : at + size + 1]) for at in range(len(words)) for size in range(_WORDS_IN_A_TAG)}
        named = sorted(runs & in_use[None] | runs & in_use[wiki.place(path).client])
        tags = dict.fromkeys([normalize_name(wiki.domain(path) or ""), *named])
        inferred = [tag for tag in tags if tag and tag not in wiki.settings.vague_tags][:_INFERRED_TAGS]
        if inferred and survey.is_wanted(path):
            yield from filter(None, [_add_to_lists(survey, path, {"tags": inferred}, "inferred-tags", "added tags")])


def _add_to_lists(survey: FixContext, path: str, lists: dict[str, list[Any]], rule: str, message: str) -> PatchGroup:
    """Nothing, where the frontmatter cannot take them."""
    old = new = survey.document(path).text
    for key, items in lists.items() if survey.has_sound_frontmatter(path) else ():
        with contextlib.suppress(WikibrainError):
            new = add_to_list(new, key, items) if items else new
    # Whole lines at the start, so that the patch is reported on the line that it changes.
    start = old.rfind("\n", 0, _in_common(old, new)) + 1
    same = _in_common(old[start:][::-1], new[start:][::-1])
    return (Patch(path, (start, len(old) - same, new[start : len(new) - same]), rule, message),) if new != old else ()


def _in_common(one: str, other: str) -> int:
    """How many characters two texts start with alike."""
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)


def merge_duplicates(survey: FixContext) -> Iterator[PatchGroup]:
    """What only a copy says is added to the original, and the copy becomes a redirect."""
    wiki, copies_of = survey.wiki, defaultdict(list)
    reported = survey.pages_with("duplicate-page")
    repeated = duplicates(wiki) if reported else {}
    for copy in filter(survey.has_sound_frontmatter, reported):
        original = repeated[copy][0]
        # A client's words never move into a shared page.
        is_safe = wiki.place(copy).client == wiki.place(original).client and not is_index(copy)
        if is_safe and survey.is_editable(original) and not _are_namesakes(wiki, copy, original):
            copies_of[original].append(copy)
    merged = {copy for copies in copies_of.values() for copy in copies}
    yield from (_merge(survey, original, copies) for original, copies in copies_of.items() if original not in merged)


def _are_namesakes(wiki: Wiki, copy: str, original: str) -> bool:
    """A title in two folders with different words below it: a translation, or two products' "Troubleshooting"."""
    one, other = wiki.files[copy].body.sketch, wiki.files[original].body.sketch
    return (
        folder_of(copy) != folder_of(original)
        and bool(one or other)
        and estimate_similarity(one, other) < _SOMEWHAT_ALIKE
    )


def _merge(survey: FixContext, original: str, copies: list[str]) -> PatchGroup:
    wiki, rule, text = survey.wiki, "duplicate-page", survey.document(original).text
    patches, added, sources = [], "", []
    for copy in copies:
        document = _as_linked_from(survey, copy, original)
        added += _own_blocks(document, text + added)
        if (cited := document.frontmatter.values.get("sources")) and isinstance(cited.data, list):
            sources += [each.plain() for each in cited.data if each.data]
        redirect = 0, len(survey.document(copy).text), redirect_text(copy, original, shown_names(wiki, original)[0])
        patches.append(Patch(copy, redirect, rule, f"merged it into {original}, and left a redirect"))
    if added:
        end = len(text.rstrip("\n"))
        patches.append(Patch(original, (end, end, added), rule, "added what only its copies said"))
    tags = [tag for path in (original, *copies) for tag in wiki.files[path].meta.tags]
    patches += _add_to_lists(survey, original, {"tags": tags, "sources": sources}, rule, "added its copies' metadata")
    after = parse_page(original, (text + added).encode())
    for source in filter(
        survey.is_editable, sorted({each for copy in copies for each in wiki.graph.inbound.get(copy, ())})
    ):
        for link in survey.links(source):
            if (target := wiki.resolver.resolve(source, link)).path in copies and link.kind != "reference":
                anchor = links.anchor_on(wiki, link, target.anchor, target.path, after)
                edit = links.follow_redirect(wiki, source, link, original, anchor, target.anchor)
                patches.append(Patch(source, edit, rule, f"pointed the link at {original}"))
    return tuple(patches)


def _as_linked_from(survey: FixContext, copy: str, original: str) -> Document:
    """The copy, with links that lead to the same files from the original's folder."""
    wiki, document, edits = survey.wiki, survey.document(copy), []
    for link in document.links if folder_of(copy) != folder_of(original) else ():
        to = wiki.resolver.resolve(copy, link).path
        if (
            to
            and link.kind != "reference"
            and link.target[0] != "#"
            and wiki.resolver.resolve(original, link).path != to
        ):
            edits.append(links.repoint_link(wiki, original, link, to))
    return Document(splice(document.text, edits)) if edits else document


def _own_blocks(copy: Document, original: str) -> str:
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
