"""Checking every page's references, and caching the results by the state of the repositories."""

import hashlib
from collections import defaultdict
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from ...pages.model import Page, Reference
from ...pages.references import MAX_REFERENCES, is_compound
from ..per_page import OnePage, per_page
from ..wiki import Wiki
from .authorship import Authorship
from .cache import PageDrift, has_code, read_results, write_results
from .checker import Checker, Mention, Presence
from .heads import read_head
from .mentions import current_references, is_checked, may_link_to_code, references
from .model import Drift, Survey
from .probes import is_code
from .repository import NotCheckedError, Repository
from .sources import Source, Sources, describe_failure

_Groups = dict[tuple[tuple[str | None, ...], str | None], list[Page]]


class _Outline(Struct, frozen=True, array_like=True, gc=False):
    """What a page's text alone tells of its references. Whether a link is one depends on the repository."""

    has_unlinked: bool
    # The line of the first of those that is plainly code, or 0.
    first_plain: int
    may_have_linked: bool
    # The line of the first that is past the limit, or 0.
    first_unread: int


@per_page(_Outline)
def _outline_references(page: OnePage) -> _Outline | None:
    own, may_have_linked = page.body.references, may_link_to_code(page)
    first_plain = next((each.line for each in own if _is_plainly_code(each)), 0)
    first_unread = own[-1].line if len(own) > MAX_REFERENCES else 0
    return _Outline(bool(own), first_plain, may_have_linked, first_unread) if own or may_have_linked else None


def group_pages(wiki: Wiki, sources: Sources) -> _Groups:
    """The pages that have references, by their repositories and their client."""
    return _group_outlined(wiki, sources, _outline_all(wiki))


def _outline_all(wiki: Wiki) -> dict[str, _Outline]:
    # A copy of a published wiki has none of the code beside it.
    return _outline_references(wiki, wiki.pages.values()) if wiki.project.known_dates is None else {}


def _group_outlined(wiki: Wiki, sources: Sources, outlines: dict[str, _Outline]) -> _Groups:
    groups = defaultdict(list)
    for path, outline in outlines.items():
        if (outline.has_unlinked or references(wiki, path)) and is_checked(wiki, path):
            groups[sources.folders_for(path), wiki.place(path).client].append(wiki.files[path])
    return groups


def survey_code(wiki: Wiki) -> Survey:
    cached, unchecked = read_results(wiki), dict[str, tuple[str, int]]()
    results = {path: PageDrift(page.sha256) for path, page in wiki.pages.items()} if has_code(wiki) else {}
    with closing(Sources(wiki)) as sources:
        groups = _group_outlined(wiki, sources, outlines := _outline_all(wiki))
        authorship = Authorship(wiki, _keep_if_complete(sources.home) if groups else None)
        # Shared pages first, so that a line about a shared repository is not put on a client's page.
        for (folders, client), pages in sorted(groups.items(), key=lambda each: each[0][1] or ""):
            opened, failures = _open_all(sources, folders, client)
            try:
                results |= _check_changed(wiki, sources, opened, authorship, pages, cached) if opened else {}
            except NotCheckedError as error:
                failures.append(describe_failure(next(iter(opened)), error))
            if failures and (place := _find_plain_reference(wiki, pages, outlines)):
                unchecked = dict.fromkeys(failures, place) | unchecked
            for path in (page.path for page in pages if opened and outlines[page.path].first_unread):
                cause = f"{path} is past the limit of {MAX_REFERENCES:,} references from here on; split it"
                unchecked[cause] = path, outlines[path].first_unread
    kept = {path: each for path, each in cached.items() if wiki.scope and path not in wiki.files}
    if has_code(wiki) and wiki.graph.is_saved and kept | results != cached:
        write_results(wiki, kept | results)
    return Survey({path: each.drift for path, each in results.items() if each.drift}, unchecked)


def _check_changed(
    wiki: Wiki,
    sources: Sources,
    opened: dict[str | None, Source],
    authorship: Authorship,
    pages: list[Page],
    cached: dict[str, PageDrift],
) -> dict[str, PageDrift]:
    state = _describe_state(wiki, opened, authorship.home)
    roots = {each.root for each in (authorship.home, *(source.repository for source in opened.values())) if each}
    heads = tuple((str(root), read_head(root)) for root in sorted(roots))
    found = {
        page.path: known.drift
        for page in pages
        if (known := cached.get(page.path)) and (known.sha256, known.state) == (page.sha256, state)
    }
    if due := [page for page in pages if page.path not in found]:
        found |= _check_pages(wiki, sources, opened, authorship, due)
    return {page.path: PageDrift(page.sha256, state, found.get(page.path, ()), heads) for page in pages}


def _keep_if_complete(repository: Repository | None) -> Repository | None:
    try:
        if repository:
            repository.require_history()
    except NotCheckedError:
        return None
    return repository


def _open_all(
    sources: Sources, folders: tuple[str | None, ...], client: str | None
) -> tuple[dict[str | None, Source], list[str]]:
    opened, failures = {}, []
    for folder in folders:
        try:
            source = sources.open(folder, client)
            source.repository.require_history()
            opened[folder] = source
        except NotCheckedError as error:
            failures.append(describe_failure(folder, error))
    return opened, failures


def _describe_state(wiki: Wiki, opened: dict[str | None, Source], home: Repository | None) -> str:
    """Whatever the findings on an unchanged page depend on. Editing another page is no part of it."""
    parts: list[object] = [home and home.head, wiki.today, wiki.settings.code]
    for folder, source in opened.items():
        docs, repository = source.docs, source.repository
        stamps = [
            (path, stamp)
            for path, stamp in repository.stamps.items()
            if is_code(path) or not ((stamp and docs is not None and path.startswith(docs)) or ".wikibrain/" in path)
        ]
        parts += (folder, source.hidden, repository.head, stamps)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _check_pages(
    wiki: Wiki, sources: Sources, opened: dict[str | None, Source], authorship: Authorship, pages: list[Page]
) -> dict[str, tuple[Drift, ...]]:
    mentions = [Mention(page, each) for page in pages for each in current_references(wiki, page.path)]
    presences = {folder: Presence(source, mentions) for folder, source in opened.items()}
    # What moved from one of a page's repositories to another is not gone.
    absent = [each for each in mentions if not any(presence.has(each) for presence in presences.values())]
    found: dict[str, dict[tuple[object, ...], Drift]] = defaultdict(dict)
    for folder, presence in presences.items():
        checker = Checker(presence, authorship)
        described = [each for each in mentions if each.reference.described and presence.has(each)]
        changed = [(each, drift) for each in described if (drift := checker.judge_described(each))]
        for (page, reference), drift in (*checker.judge_absent(absent), *changed):
            # `Session.refresh_token` is one finding, even if both names are gone.
            key = (reference.line, reference.text, drift.rule)
            found[page.path].setdefault(key, replace(drift, private=sources.is_private(page.path, folder)))
    return {path: tuple(sorted(each.values(), key=lambda drift: drift.line)) for path, each in found.items()}


def _find_plain_reference(wiki: Wiki, pages: list[Page], outlines: dict[str, _Outline]) -> tuple[str, int] | None:
    for page in pages:
        outline = outlines[page.path]
        found = references(wiki, page.path) if outline.may_have_linked else []
        if line := outline.first_plain or next((each.line for each in found if _is_plainly_code(each)), 0):
            return page.path, line
    return None


def _is_plainly_code(reference: Reference) -> bool:
    """A wiki about anything may have `Enter`, `notes.md` or `PRICE: 10` in it."""
    if reference.described or reference.kind == "target":
        return True
    if reference.kind == "path":
        return is_code(reference.name) and "." in reference.name.rpartition("/")[2]
    return is_compound(reference.name) and (reference.kind == "identifier" or "=" in reference.text)
