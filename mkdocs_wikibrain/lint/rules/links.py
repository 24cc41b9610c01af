"""Rules about where single links lead."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...pages.model import Link, Page
from ...pages.text import first_few, one_line
from ...wiki.layout import folder_of, is_index, name_of
from ...wiki.links.citations import Mentions
from ...wiki.links.names import normalize_name, without_suffix
from ...wiki.links.paths import relative_path
from ...wiki.links.repository import is_outside
from ...wiki.links.resolver import BY_NAME, Target
from ...wiki.links.suggest import Suggester
from ...wiki.per_page import OnePage, per_page
from ...wiki.text.pasting import list_includes
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule
from .parsing import report_faults

_MAX_IDS_COMPARED = 300


def format_link(link: Link) -> str:
    target = one_line(link.target, 200)
    return f"[[{target}]]" if link.kind in ("wiki", "embed") else f'"{target}"'


def _list_unsound_links(wiki: Wiki, pages: Sequence[Page]) -> list[tuple[str, list[tuple[Link, Target]]]]:
    """Those of pages and redirects. Logs and reports are not checked."""
    summaries = wiki.graph.summarize(paths := [page.path for page in pages])
    return [(path, wiki.graph.unsound_links(path)) for path in paths if summaries[path].unsound]


def select_links(wiki: Wiki, pages: Sequence[Page], problem: str) -> Iterator[tuple[str, Link, Target]]:
    for path, links in _list_unsound_links(wiki, pages):
        if wiki.scope:
            links = [
                (link, _resolve_beyond_scope(wiki, path, link, target)) for link, target in links if target.problem
            ]
        faulty = [pair for pair in links if pair[1].problem == problem]
        faulty = [pair for pair in faulty if not _only_names_source(*pair)]
        if faulty := [pair for pair in faulty if not is_left_to_missing_code(wiki, *pair)]:
            # The published Markdown holds even a definition that nothing uses.
            yield from ((path, *pair) for pair in _select_reportable(faulty, unused_too=problem == "leak"))


def _only_names_source(link: Link, target: Target) -> bool:
    """`sources: [interview.md]` says what the page rests on. Unlike a path, it does not say that the file is here."""
    return link.kind == "meta" and link.rel == "source" and "/" not in link.target and target.problem != "leak"


def is_left_to_missing_code(wiki: Wiki, link: Link, target: Target) -> bool:
    """Whether a commit to the code may have broken the link, which must not fail the build of the docs."""
    if target.problem != "missing":
        return False
    repository, wanted = wiki.resolver.repository, target.candidates[0]
    return repository.is_code_link(link, wanted) and repository.once_had(wanted) is not False


def _resolve_beyond_scope(wiki: Wiki, path: str, link: Link, target: Target) -> Target:
    """A link that leaves the reader's scope is sound or a leak, and only the whole wiki can tell which."""
    problem = wiki.link_problem(path, link)
    return Target(problem="leak") if problem == "leak" else target if problem else Target()


def _select_reportable(links: list[tuple[Link, Target]], unused_too: bool = False) -> list[tuple[Link, Target]]:
    """A reference link is reported once, at its definition. A definition that nothing uses is no link."""
    used = {link.target_start for link, _ in links if link.kind == "reference"}
    return [
        (link, target)
        for link, target in links
        if link.kind != "reference" and (link.kind != "definition" or unused_too or link.target_start in used)
    ]


@rule("broken-link", severity="error", fix="links.repoint_links", unsafe_fix="dead_links.unlink_dead_links")
def broken_link(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A link, image or wikilink to a file that does not exist, with the nearest candidate.

    An agent that follows it gets nothing, and carries on without what it was meant to know. Letter case counts
    on every file system, as it does on the web server. In a bare folder, a link is sound if Obsidian, GitHub or
    MkDocs would follow it. A link may lead to a file or folder of the repository that holds the wiki.
    If the repository once had that file, the finding is `missing-code`.

    Bad:
        ==> development/pooling.md
        SEE: [the layer's index](Index-Page.md)

    Good:
        ==> development/pooling.md
        SEE: [the layer's index](index.md)
    """
    suggester = Suggester(wiki)
    for path, link, target in select_links(wiki, pages, "missing"):
        wanted = target.candidates[0]
        if setting := wiki.left_out.get(wanted) or wiki.left_out.get(f"{wanted}.md"):
            message = f"is left out of the built site by {setting}"
        elif wanted in wiki.files:
            message = "is a redirect that leads nowhere"
        elif nearest := suggester.nearest(path, wanted):
            by_name = link.kind in ("wiki", "embed")
            right = f"[[{without_suffix(nearest)}]]" if by_name else f'"{relative_path(path, nearest)}"'
            message = f"does not exist; did you mean {right}?"
            if not by_name and folder_of(nearest).lower() != folder_of(wanted.replace("\\", "/")).lower():
                message += " It is in another folder, and may be about something else"
        elif is_outside(wanted) and wiki.resolver.repository.path_from_root(wanted) is None:
            message = "is outside the docs folder and its repository"
        else:
            message = "does not exist, in or outside the docs folder" if is_outside(wanted) else "does not exist"
        yield Problem(path, link.line, f"{format_link(link)} {message}", format_link(link))


@rule("broken-anchor", severity="warning", fix="links.repoint_links")
def broken_anchor(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A link to a heading or an id that the page does not have.

    The reader lands at the top of the page and must guess which part was meant. Anchors are those of the
    built site, made by its own `toc` slugifier. Links into a page that the build fills in, from includes or
    with mkdocstrings, are not checked.

    Bad:
        ==> development/deploys.md
        SEE: [rolling back](#Rollback)

        ## ROLLBACK

    Good:
        ==> development/deploys.md
        SEE: [rolling back](#rollback)

        ## ROLLBACK
    """
    for path, link, page, anchor in find_missing_anchors(wiki, pages):
        named = wiki.anchors.respelled(page, anchor) or wiki.anchors.heading_named(page, anchor)
        nearest = named or _find_nearest_id(anchor, wiki.anchors.ids(page))
        where = "this page" if page.path == path else page.path
        advice = f'; did you mean "#{one_line(nearest, 200)}"?' if nearest else ""
        if wiki.anchors.is_positional(page, nearest):
            advice = (
                "; the heading's id depends on its position, so give it one of its own, or set toc's slugify"
                * bool(named)
            )
        yield Problem(
            path, link.line, f"{format_link(link)}: {where} has no such anchor{advice}", format_link(link), page.path
        )


def _find_nearest_id(anchor: str, ids: frozenset[str]) -> str:
    import difflib

    # Comparing is slow, and a page may hold thousands of ids and of links to them.
    nearest = difflib.get_close_matches(anchor[:100], ids, 1, 0.7) if len(ids) <= _MAX_IDS_COMPARED else []
    return nearest[0] if nearest else ""


def find_missing_anchors(wiki: Wiki, pages: Sequence[Page]) -> Iterator[tuple[str, Link, Page, str]]:
    for path, links in _list_unsound_links(wiki, pages):
        anchored = [pair for pair in links if pair[1].anchor and not pair[1].problem]
        for link, target in _select_reportable(anchored) if anchored else ():
            page = wiki.files.get(target.path or "")
            if not page or not page.readable or wiki.anchors.find(page, target.anchor, link.kind in BY_NAME):
                continue
            if not wiki.resolver.site_paths.has_tag_anchor(page.path, target.anchor):
                yield path, link, page, target.anchor


@rule("undefined-reference", severity="info")
def undefined_reference(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A reference link whose label the page does not define.

    Readers see the brackets, and an agent has no address to follow. Names such as `[Pool][app.db.Pool]` are left to
    mkdocstrings. So is every label on a site that runs it or autorefs, and on a page that includes other files.

    Bad:
        ==> development/deploys.md
        SEE: [the plan][plan]

    Good:
        ==> development/deploys.md
        SEE: [the plan][plan]

        [plan]: index.md
    """
    if not wiki.project.site.defines_references:
        problems = report_faults(undefined_reference.name, wiki, pages)
        yield from (each for each in problems if not wiki.files[each.path].body.is_partly_generated)


@rule("ambiguous-link", severity="warning")
def ambiguous_link(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A wikilink that fits several pages, none of them in the linking page's folder.

    A guess could hand an agent the wrong page, so the link leads nowhere until it names one.

    Bad:
        ==> domains/backend/setup.md
        # Backend setup
        ==> domains/frontend/setup.md
        # Frontend setup
        ==> development/handoff.md
        SEE: [[setup]]

    Good:
        ==> domains/backend/setup.md
        # Backend setup
        ==> domains/frontend/setup.md
        # Frontend setup
        ==> development/handoff.md
        SEE: [[backend/setup]]
    """
    for path, link, target in select_links(wiki, pages, "ambiguous"):
        message = f"{format_link(link)} could be {first_few(target.candidates, 8)}; add its folder"
        yield Problem(path, link.line, message, format_link(link))


@rule("client-leak", severity="error")
def client_leak(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A link into a client's folder from a shared page or another client's. Symbolic links and includes count.

    It shows one client's knowledge to another's readers. Only `clients/index.md` may list the clients: it is
    in no agent's scope. Where such a link gets past the gate, readers see "(withheld)" in its place.

    Bad:
        ==> clients/acme/index.md
        # Acme
        ==> development/deploys.md
        EXAMPLE: [Acme](../clients/acme/index.md)

    Good:
        ==> clients/acme/index.md
        SEE: [deploys](../../development/deploys.md)
        ==> development/deploys.md
        # Deploys
    """
    for path in wiki.leaks:
        yield Problem(path, 1, "this symbolic link leads into a client's folder, so it is left out; remove it")
    named = {(path, line) for path in _has_includes(wiki, pages) for line in wiki.leaking_includes(path)}
    reached = {
        (path, line)
        for path, line, each in list_includes(wiki, pages)
        if each.leaks and not wiki.leaking_includes(path)
    }
    for path, line in sorted(named | reached):
        yield Problem(path, line, "this includes a file of a client that the page's readers may not see")
    for path, link, _ in select_links(wiki, pages, "leak"):
        # A scoped reader is not told what the page's author wrote about another client.
        subject = "a link" if wiki.scope else format_link(link)
        message = f"{subject} leads into a client's folder that this page's readers may not see; remove it"
        yield Problem(path, link.line, message, format_link(link))


@per_page(bool)
def _has_includes(page: OnePage) -> bool:
    return bool(page.body.includes)


@rule("retired-link", severity="warning", fix="links.repoint_links")
def retired_link(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A link from a page in use to one that is superseded, deprecated or archived.

    It leads an agent to knowledge that no longer holds. To cite a retired page on purpose, follow the link
    with `(retired)` or strike it through. A page may link freely to what it replaces. A footnote, a list of sources
    and words such as "superseded by" or "formerly" also show that the link is meant. Decision records,
    and the index of their folder, may link to retired records.

    Bad:
        ==> development/cron.md
        ---
        status: deprecated
        ---
        ==> development/jobs.md
        SEE: [[cron]]

    Good:
        ==> development/cron.md
        ---
        status: deprecated
        ---
        ==> development/jobs.md
        HISTORY: [[cron]] (retired)
    """
    for path, link, retired in find_retired_links(wiki, pages):
        if replacement := wiki.replacement(retired):
            message = f"{format_link(link)} is superseded; link to {replacement} instead"
            message += ', or follow it with "(retired)" if that very page is meant'
        else:
            message = f'{format_link(link)} is {wiki.status(retired)}; remove the link, or follow it with "(retired)"'
        yield Problem(path, link.line, message, format_link(link))


def find_retired_links(wiki: Wiki, pages: Sequence[Page]) -> Iterator[tuple[str, Link, str]]:
    retired = {path for path in wiki.pages.keys() - wiki.live.keys() if wiki.is_retired(path)}
    summaries = wiki.graph.summarize(paths := [page.path for page in pages] if retired else [])
    for path in [path for path in paths if not retired.isdisjoint(summaries[path].to)]:
        place, mentions = wiki.place(path), Mentions(wiki, path)
        for link, target in wiki.links(path) if path in wiki.live and not (place.roster or place.transcript) else ():
            if target.path in retired and not target.problem and link.kind != "definition":
                replacement = wiki.replacement(target.path)
                if (
                    replacement != path
                    and not _cites_decision(wiki, path, target.path)
                    and mentions.kind(link, replacement) != "citation"
                ):
                    yield path, link, target.path


def _cites_decision(wiki: Wiki, source: str, target: str) -> bool:
    """A log of decisions is history: its index lists every record, and a record names those before it."""
    is_log_index = is_index(source) and folder_of(source) == folder_of(target)
    return wiki.files[target].meta.is_decision and (is_log_index or wiki.files[source].meta.is_decision)


@rule("missing-page", severity="info")
def missing_page(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A concept that several pages link to and none defines.

    Each link is broken by itself; together they show which page is most worth writing.

    Bad:
        ==> development/orders.md
        SEE: [[idempotency]]
        ==> development/refunds.md
        SEE: [[idempotency]]

    Good:
        ==> development/orders.md
        SEE: [[idempotency]]
        ==> development/idempotency.md
        # Idempotency
    """
    wanted: dict[tuple[str, str | None], dict[str, Link]] = defaultdict(dict)
    for path, link, target in select_links(wiki, list(wiki.live.values()), "missing"):
        if link.rel == "source" or wiki.place(target.candidates[0]).raw:
            continue  # a source is found, not written
        if link.kind in ("wiki", "meta") or (link.kind == "markdown" and target.candidates[0].endswith(".md")):
            concept = normalize_name(without_suffix(name_of(target.candidates[0])))
            wanted[concept, wiki.place(path).client].setdefault(path, link)
    for (concept, client), own in wanted.items():
        shared = wanted.get((concept, None), {}) if client else {}
        if len(own) + len(shared) > 1 >= len(shared) and concept not in ("index", "readme"):
            path, link = next(iter(own.items()))
            message = (
                f"{len(own) + len(shared)} pages link to {format_link(link)}, and none defines it; write that page"
            )
            yield Problem(path, link.line, message, concept, involves=tuple(own))
