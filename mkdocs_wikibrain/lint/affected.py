"""The pages that a change to the code touches or breaks."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from ..pages.text import one_line
from ..wiki.code.drift import find_impacts
from ..wiki.code.repository import NotCheckedError
from ..wiki.code.sources import Sources, describe_failure
from ..wiki.code.survey import group_pages
from ..wiki.wiki import Wiki
from .finding import Finding
from .formats import as_annotations, location, pluralize


class AffectedReference(Struct, frozen=True):
    line: int
    # As the page writes it.
    reference: str
    # Whether it is now gone or has another value. Otherwise what it names has only changed.
    breaks: bool
    message: str


class AffectedPage(Struct, frozen=True):
    path: str
    owner: str
    breaks: bool
    lines: list[int]
    references: list[AffectedReference]


class Affected(Struct, frozen=True):
    # Those that the change breaks come first.
    pages: list[AffectedPage]
    # What could not be compared, such as a repository that is absent.
    warnings: list[str]


def find_affected(wiki: Wiki, since: str | None) -> Affected:
    by_page: dict[str, dict[tuple[int, str], AffectedReference]] = {}
    # Where two changed files bear on one reference, the one that breaks it is kept.
    for each in sorted(find_impacts(wiki, since), key=lambda each: (each.line, not each.breaks)):
        found = AffectedReference(each.line, each.reference.text, each.breaks, one_line(each.note))
        by_page.setdefault(each.path, {}).setdefault((each.line, each.reference.text), found)
    pages = [
        AffectedPage(
            path,
            one_line(wiki.files[path].meta.owner),
            any(each.breaks for each in references.values()),
            sorted({line for line, _ in references}),
            list(references.values()),
        )
        for path, references in by_page.items()
    ]
    return Affected(sorted(pages, key=lambda page: (not page.breaks, page.path)), _list_unchecked(wiki))


def _list_unchecked(wiki: Wiki) -> list[str]:
    """Without this, a check that compared nothing would look like one that found nothing."""
    warnings = []
    with closing(Sources(wiki)) as sources:
        for folders, client in group_pages(wiki, sources):
            for folder in folders:
                try:
                    sources.open(folder, client)
                except NotCheckedError as error:
                    warnings.append(f"{describe_failure(folder, error)}, so its changes were not checked")
    return list(dict.fromkeys(warnings))


def format_affected(affected: Affected, docs_dir: Path, as_github: bool) -> Iterator[str]:
    for page in affected.pages:
        owner = f" (owner: {page.owner})" if page.owner else ""
        for each in page.references:
            effect, message = "broken" if each.breaks else "touched", each.message + owner
            if as_github:
                finding = Finding(effect, "warning" if each.breaks else "info", page.path, each.line, message)
                yield from as_annotations([finding], docs_dir)
            else:
                yield f"{one_line(location(docs_dir, page.path))}:{each.line}: {effect}: {message}"
    broken, count = sum(page.breaks for page in affected.pages), len(affected.pages)
    counts = f"{pluralize(count, 'page')} affected: {broken:,} broken, {count - broken:,} touched"
    yield counts if count else "No page is affected."
