"""Listing pages, and reading one."""

import datetime
import re
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict

from ..errors import NotFoundError, WikibrainError, did_you_mean
from ..pages.model import Meta, Status
from ..pages.text import first_few, one_line
from ..wiki.metrics.confidence import confidence
from ..wiki.notes import Note, Notes, summarize_notes
from ..wiki.wiki import Wiki

if TYPE_CHECKING:
    from ..pages.parse import Document

_NOTES_SHOWN = 20
_LAYERS = ("company", "development", "clients")
# The comments that wikibrain itself reads, such as the marks around an index.
_OWN_MARKER = re.compile(r"<!-- ?/?wikibrain[:-][\w:-]{1,30}(?: [a-z-]{1,30}(?:, ?[a-z-]{1,30})*)? ?-->")


class Filters(Struct, frozen=True):
    # A page must have all of them.
    tags: tuple[str, ...] = ()
    category: str | None = None
    layer: str | None = None

    def __post_init__(self) -> None:
        if self.layer and self.layer not in (*_LAYERS, "client"):
            raise WikibrainError(f'there is no layer "{one_line(self.layer, 60)}"{did_you_mean(self.layer, _LAYERS)}')

    def admit(self, wiki: Wiki, path: str) -> bool:
        meta = wiki.files[path].meta
        return (
            tag_keys(self.tags) <= tag_keys(meta.tags)
            and (not self.category or meta.category.lower() == self.category.lower())
            and (not self.layer or (wiki.layer(path) or "").startswith(self.layer))
        )


def tag_keys(tags: tuple[str, ...]) -> set[str]:
    return {tag.lstrip("#").casefold() for tag in tags}


class PageInfo(Struct, frozen=True):
    path: str
    title: str
    summary: str
    layer: str | None
    domain: str | None
    category: str
    tags: tuple[str, ...]
    status: Status
    superseded_by: str | None
    updated: datetime.date | None
    stale: bool
    confidence: float | None

    @property
    def label(self) -> str:
        """The title, with whatever a list should warn of."""
        warning = self.status if self.status != "current" else "stale" if self.stale else ""
        return f"{self.title} ({warning})" if warning else self.title


class PageText(PageInfo, frozen=True):
    text: str
    # The hash of the whole file. A write that passes it as its expected hash fails if the page has changed since.
    sha256: str
    # Where the text differs from the file, or from what a reader of the site sees.
    warnings: tuple[str, ...] = ()
    # What is known against the text, such as a file that it names and that is gone.
    notes: tuple[Note, ...] = ()
    # What the text embeds. It is kept apart, since whoever writes the text back must not copy it in.
    embedded: tuple[str, ...] = ()

    @property
    def embedded_note(self) -> str:
        """What to show after the text; empty if it embeds nothing."""
        return "\n\n".join(["Embedded above, and no part of this file:", *self.embedded]) if self.embedded else ""

    @property
    def caution(self) -> str:
        """All the warnings about this page on one line; empty if there are none."""
        return "; ".join(
            filter(None, [self._status_warning(), *summarize_notes(self.notes, _NOTES_SHOWN), *self.warnings])
        )

    def _status_warning(self) -> str:
        if self.status != "current":
            instead = f"; read {self.superseded_by} instead" if self.superseded_by else ""
            return f"{self.path} is not in force: its status is {self.status}{instead}"
        return f"{self.path} is stale: check it before you act on it" if self.stale else ""


def shown_names(wiki: Wiki, path: str) -> tuple[str, Meta]:
    """A page's title and metadata, without any text taken from a link into a folder that its readers may not see."""
    if (wiki.scope or wiki.clients) and wiki.has_leaking_link(path):
        from ..pages.parse import parse_page
        from ..wiki.links.rewrite import conceal_leaks

        meta = parse_page(path, conceal_leaks(wiki, path, wiki.store.text(path)).encode()).meta
        return meta.title or wiki.title(path), meta
    return wiki.title(path), wiki.files[path].meta


def _info(wiki: Wiki, path: str) -> PageInfo:
    title, meta = shown_names(wiki, path)
    return PageInfo(
        path=path,
        title=title,
        summary=meta.summary,
        layer=wiki.layer(path),
        domain=wiki.domain(path),
        category=meta.category,
        tags=meta.tags,
        status=wiki.status(path),
        superseded_by=wiki.replacement(path),
        updated=wiki.freshness.updated(path),
        stale=wiki.freshness.is_stale(path),
        confidence=confidence(wiki, path),
    )


def list_pages(wiki: Wiki, filters: Filters, include_retired: bool) -> list[PageInfo]:
    pages = wiki.pages if include_retired else wiki.live
    return [_info(wiki, path) for path in pages if filters.admit(wiki, path)]


def read_page(wiki: Wiki, path: str, section: str | None) -> PageText:
    """Comments and hidden markup stay, with a warning: whoever writes the text back must not lose them."""
    from ..pages.parse import Document
    from ..pages.safety.hidden import source_text, visible_text
    from ..wiki.links.rewrite import conceal_leaks
    from ..wiki.text.embeds import expand_embeds, has_embeds
    from ..wiki.text.sections import find_section
    from ..wiki.text.summaries import with_current_summaries

    if not (page := wiki.files[path]).readable:
        raise WikibrainError(f"{path} cannot be read: {page.body.faults[0].message}")
    text, sha256 = wiki.store.text_and_hash(path)
    if not sha256:
        raise NotFoundError(f'there is no page "{path}"')
    if path in wiki.pages and sha256 != page.sha256:
        # The file is newer than the wiki, and its new links must be checked for leaks.
        wiki = wiki.with_changes({path: text.encode()})
    written = Document(conceal_leaks(wiki, path, with_current_summaries(wiki, path, text)))
    text, lines = source_text(written.text, written.structure), range(1, len(written.lines.starts))
    if section:
        found = find_section(wiki, path, Document(text), section)
        lines = range(text.count("\n", 0, found.start) + 1, text.count("\n", 0, found.end - 1) + 2)
        text = text[found.start : found.end].rstrip() + "\n"
    body_line = written.lines.line_at(written.structure.body_start)
    notes = tuple(each for each in Notes(wiki).of(path) if each.line in lines or each.line < body_line)
    warnings = _warnings(written, lines, text)
    # An include may name a comment as its start.
    shown = text if path in wiki.included else visible_text(text)
    embedded = expand_embeds(wiki, path, shown).pasted if has_embeds(wiki, path) else ()
    info = asdict(_info(wiki, path))
    return PageText(**info, text=text, sha256=sha256, warnings=warnings, notes=notes, embedded=embedded)


def _warnings(written: "Document", lines: range, shown: str) -> tuple[str, ...]:
    from ..pages.safety.hidden import hidden_markup
    from ..pages.safety.invisible import find_invisible
    from .index.citations import escape_citations

    text, structure, line_at = written.text, written.structure, written.lines.line_at
    markup = [span for span in hidden_markup(text, structure) if not _OWN_MARKER.fullmatch(text, *span)]
    causes = {
        "a merge conflict is left out ({}), and replacing that text drops both its sides": [
            each[:2] for each in written.conflicts
        ],
        "invisible characters are left out ({})": [each[:2] for each in find_invisible(text, structure.prose)],
        "readers of the site do not see the comments or hidden markup ({}), which are not guidance": markup,
    }
    warnings = []
    for message, spans in causes.items():
        ranges = dict.fromkeys((line_at(start), line_at(end - 1)) for start, end in spans)
        if places := [f"{a}-{b}" if b > a else str(a) for a, b in ranges if a < lines.stop and b >= lines.start]:
            warnings.append(message.format(f"line {first_few(places, 5)}"))
    if escape_citations(body := shown.removeprefix(text[: structure.body_start])) != body:
        warnings.append("all of the text is this page's own, whatever source its lines name")
    return tuple(warnings)
