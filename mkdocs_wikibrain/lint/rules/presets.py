"""Rules of the compiled and the fractal layouts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.layout import folder_of, is_index
from ...wiki.links.names import normalize_name
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule

# About two short paragraphs.
_FRAME_BYTES = 240


@rule("missing-section", severity="off", presets={"compiled": "warning"})
def missing_section(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A generated page with no `explored`, no `confidence`, or no Counter-arguments, Data gaps or Sources section.

    A model writes with the same assurance whatever it knows. These make it say what speaks against the page, what
    is unknown, and which file in `raw/` it rests on, and show whether a person has read it.

    Bad:
        ==> concepts/caching.md
        # Caching

    Good:
        ==> concepts/caching.md
        ---
        explored: false
        confidence: medium
        ---
        ## Counter-arguments
        ## Data gaps
        ## Sources

        - [The paper](../raw/papers/caching.md)
        ==> raw/papers/caching.md
        The paper's text.
    """
    for page in [page for page in pages if page.path in wiki.live and wiki.is_generated(page.path)]:
        path, headings = page.path, page.body.headings
        for key, value in (("explored", page.meta.explored), ("confidence", page.meta.confidence)):
            if value is None:
                yield Problem(path, 1, f"a generated page needs `{key}` in its frontmatter")
        for name in wiki.project.preset.generated_sections:
            key = normalize_name(name).replace("-", "")
            section = next((each for each in headings if normalize_name(each.text).replace("-", "") == key), None)
            if section is None:
                yield Problem(path, 1, f'a generated page needs a section "{name}"')
            elif name == "Sources":
                end = next(
                    (each.start for each in headings if each.start > section.start and each.level <= section.level),
                    page.size,
                )
                cited = (target.path for link, target in wiki.links(path) if section.start < link.start < end)
                if not any(file and wiki.place(file).raw for file in cited):
                    yield Problem(path, section.line, f"Sources links to nothing in {wiki.settings.folders.raw}/")


def _select_frames(wiki: Wiki, pages: Sequence[Page]) -> list[Page]:
    return [
        page for page in pages if page.path in wiki.live and is_index(page.path) and not wiki.place(page.path).roster
    ]


@rule("thin-frame", severity="off", presets={"fractal": "info"})
def thin_frame(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """An INDEX.md with less than about two paragraphs of its own, or no link to a child; or a folder with none.

    A frame should answer most questions about its subject. One that only lists sends every reader down to the
    leaves, and one that leaves a child out hides it.

    Bad:
        ==> storage/INDEX.md
        # Storage

    Good:
        ==> storage/INDEX.md
        # Storage

        Orders and accounts are in PostgreSQL, and uploads are in object storage. Nothing that matters is kept on
        the disk of an application server, so any of them can be replaced at any time.

        Both stores are copied to a second region each night, and a restore is rehearsed every quarter.
    """
    children = defaultdict(list)
    for path in wiki.live:
        if not (is_index(path) and wiki.place(path).top) and not wiki.place(path).roster:
            children[folder_of(folder_of(path)) if is_index(path) else folder_of(path)].append(path)
    for folder, paths in children.items():
        if folder and not wiki.index_of(folder):
            yield Problem(paths[0], 1, f"the folder {folder}/ has no frame; add {folder}/INDEX.md", "frameless")
    for page in _select_frames(wiki, pages):
        if page.body.prose_size < _FRAME_BYTES:
            yield Problem(
                page.path, 1, "this frame says too little; give about two paragraphs on its subject as a whole", "thin"
            )
        elif unlisted := [
            child for child in children[folder_of(page.path)] if child not in wiki.graph.outbound[page.path]
        ]:
            yield Problem(page.path, 1, f"this frame does not lead to its child {unlisted[0]}; link to it", "children")


@rule("missing-crosslink", severity="off", presets={"fractal": "info"})
def missing_crosslink(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A frame with no link into another top-level branch.

    A tree files each thing in one place, and crosslinks are how a reader finds what bears on it from elsewhere.

    Bad:
        ==> storage/INDEX.md
        # Storage
        ==> billing/INDEX.md
        Invoices are kept in [storage](../storage/INDEX.md).

    Good:
        ==> storage/INDEX.md
        The largest tables are those of [billing](../billing/INDEX.md).
        ==> billing/INDEX.md
        Invoices are kept in [storage](../storage/INDEX.md).
    """

    def branch(path: str) -> tuple[str | None, str | None]:
        return wiki.place(path).client, wiki.place(path).domain

    branches = {each for each in map(branch, wiki.live) if each[1]}
    for page in _select_frames(wiki, pages):
        own = branch(page.path)
        others = {each for each in branches if each != own and each[0] in (None, own[0])}
        if own[1] and others and others.isdisjoint(map(branch, wiki.graph.outbound[page.path])):
            yield Problem(page.path, 1, "this frame links into no other top-level branch; add a crosslink")
