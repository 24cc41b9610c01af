"""Rules about what a page says of itself, and where it is."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...pages.model import Page
from ...pages.text import one_line
from ...wiki.layout import folder_of, inside, is_index
from ...wiki.per_page import OnePage
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..page_rule import on_each_page
from ..rule import rule
from .parsing import report_faults

# Characters that only separate words. Any other sign is part of the tag, as in `.net`, `-1`, `>5%` and `16:9`.
_TAG_GAP = re.compile(r"""(?:[\s_;"'`()\[\]{}|\\–—]|(?<!\d)[,:]|[,:](?!\d)|\.(?!\w)|-(?!\d)|(?<=\w)-)+""")


@rule("invalid-metadata", severity="error", presets={"open": "warning"})
def invalid_metadata(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A date, status, priority or other value that cannot be understood, or a date in the future.

    The value is ignored, so the page may be ranked, aged or injected wrongly. Its other keys still count.

    Bad:
        ==> development/notes.md
        ---
        last_updated: 03/04/2026
        ---

    Good:
        ==> development/notes.md
        ---
        last_updated: 2026-04-03
        ---
    """
    yield from report_faults(invalid_metadata.name, wiki, pages)
    for page in pages:
        for field, day in (("updated", page.meta.updated), ("confirmed", page.meta.confirmed)):
            if day and wiki.freshness.is_in_future(day):
                message = f"the page says it was {field} on {day}, which is in the future; correct the date"
                yield Problem(page.path, page.line_of(field), message)


@rule("layout", severity="off", presets={"agentic": "error"})
def layout(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A page outside the layers, a missing layer, or a `layer:` at odds with the page's path.

    The layer decides who is given a page. Only the home page, the log and the archive stand outside the
    layers. A wiki with no clients needs no folder for them.

    Bad:
        ==> notes.md
        # Notes

    Good:
        ==> development/notes.md
        # Notes
    """
    folders = wiki.settings.folders
    for layer in wiki.project.preset.required_layers:
        is_present = any(place.layer == layer and not place.archived for place in map(wiki.place, wiki.files))
        if not is_present and (wiki.scope is None or layer in wiki.scope.layers):
            folder = getattr(folders, layer)
            yield Problem(f"{folder}/", 1, f"the {layer} layer is missing; add a page such as {folder}/index.md")
    yield from _find_misplaced(wiki, pages)


@on_each_page
def _find_misplaced(page: OnePage) -> Iterator[Problem]:
    path, place, folders = page.path, page.place, page.settings.folders
    if not page.holds_knowledge or place.archived:
        return
    if place.roster and not is_index(path):
        yield Problem(path, 1, f"this page is in no client's folder; move it into {folders.clients}/<name>/")
    elif place.layer is None and not (is_index(path) and "/" not in path):
        homes = f"{folders.company}/, {folders.development}/, {folders.domains}/<domain>/ or {folders.clients}/<name>/"
        yield Problem(path, 1, f"this page is outside the layers; move it into {homes}")
    elif place.layer and page.meta.layer not in ("", place.layer):
        message = f'it says "layer: {page.meta.layer}" but is in the {place.layer} layer; move it or drop the key'
        yield Problem(path, page.line_of("layer"), message)


@rule("url-collision", severity="warning")
def url_collision(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Two files that MkDocs would build to one address, such as `api.md` and `api/index.md`.

    One overwrites the other, and people read a different page from the one that agents are given.

    Bad:
        ==> development/api.md
        # API
        ==> development/api/index.md
        # API reference

    Good:
        ==> development/api/overview.md
        # API
        ==> development/api/index.md
        # API reference
    """
    for path in [path for path in wiki.files if is_index(path)] if wiki.project.site.is_mkdocs else ():
        folder = folder_of(path)
        for rival in (f"{folder}.md", inside(folder, "README.md")):
            if rival != path and rival in wiki.pages and wiki.url(rival) == wiki.url(path):
                yield Problem(rival, 1, f"this page and {path} get the same address on the site; rename one")


@lru_cache(maxsize=50_000)
def normalize_tag(tag: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "-", tag).lower()
    spelled = re.sub(r"\b([cf])#", r"\1-sharp ", re.sub(r"\bc\+\+", "cpp", spaced))
    return "-".join(filter(None, _TAG_GAP.split(spelled))) if re.search(r"\w", spelled) else ""


@rule("tag-format", severity="warning", presets={"open": "off"}, fix="tags.respell_tags")
@on_each_page
def tag_format(page: OnePage) -> Iterator[Problem]:
    """A tag that is not lowercase-hyphenated, or is on the `vague_tags` list.

    `Redis_Cache` and `redis-cache` split one subject in two, and `important` selects nothing. Retired pages are
    exempt.

    Bad:
        ==> development/redis.md
        ---
        tags: [Redis_Cache, important]
        ---

    Good:
        ==> development/redis.md
        ---
        tags: [redis-cache]
        ---
    """
    vague = _normalize_vague_tags(page.settings.vague_tags)
    for tag in page.meta.tags:
        if ((normal := normalize_tag(tag)) != tag or normal in vague) and page.holds_knowledge and not page.is_retired:
            normal = one_line(normal, 60)
            advice = (
                "is vague; name the subject" if normal in vague else f'is not lowercase-hyphenated; write "{normal}"'
            )
            yield Problem(page.path, page.line_of("tags"), f'tag "{one_line(tag, 60)}" {advice}')


@lru_cache(maxsize=8)
def _normalize_vague_tags(tags: tuple[str, ...]) -> set[str]:
    return {"", *map(normalize_tag, tags)}
