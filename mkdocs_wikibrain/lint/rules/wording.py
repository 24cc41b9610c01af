"""Rules about the words in pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...pages.text import CJK, one_line
from ...wiki.code.outdated_versions import DeclaredVersions, list_version_files
from ...wiki.layout import folder_of, is_index
from ...wiki.scope import may_link
from ...wiki.text.phrases import Occurrence, find_phrases, fold_case
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule
from .trust import live_pages

# A name that more shared pages than this use is ordinary vocabulary.
_ORDINARY = 5
_MENTIONS_IN_A_PAGE = 3


def _find_occurrences(
    wiki: Wiki, pages: Sequence[Page], purpose: str, phrases: set[str]
) -> Iterator[tuple[str, Occurrence]]:
    found = find_phrases(wiki, purpose, phrases)
    return ((page.path, each) for page in live_pages(wiki, pages if found else ()) for each in found.get(page.path, ()))


@rule("banned-phrase", severity="warning")
def banned_phrase(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A word or phrase that the page's brand foundation bans, or one in the `banned_phrases` setting.

    Agents copy the wiki's wording into what they write. A client's pages are held to its own foundation, and
    shared pages to the company's. Code, and the foundation's own page, may quote what is banned.

    Bad:
        ==> company/brand/index.md
        ---
        banned_phrases: [best in class]
        ---
        ==> company/pitch.md
        CLAIM: our support is best in class

    Good:
        ==> company/brand/index.md
        ---
        banned_phrases: [best in class]
        ---
        ==> company/pitch.md
        CLAIM: we answer within one hour
    """
    everywhere = _list_spellings(wiki.settings.banned_phrases)
    bans = {}
    for client in (None, *wiki.clients):
        page = wiki.live.get(wiki.layout.brand_path(client))
        brand = page and page.body.brand
        bans[client] = everywhere | (_list_spellings((*brand.banned_words, *brand.banned_phrases)) if brand else set())
    for path, found in _find_occurrences(wiki, pages, "banned", set().union(*bans.values())):
        client = wiki.place(path).client
        if found.phrase in bans[client] and path != wiki.layout.brand_path(client):
            yield Problem(
                path, found.line, f'"{one_line(found.written)}" is banned here; say it another way', found.phrase
            )


def _list_spellings(phrases: tuple[str, ...]) -> set[str]:
    plain = {fold_case(one_line(phrase)) for phrase in phrases} - {""}
    return plain | {phrase.replace(*swap) for phrase in plain for swap in (("-", " "), (" ", "-"))}


@rule("outdated-version", severity="info")
def outdated_version(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A version in a page that is older than the one in the package.json or pyproject.toml of `versions_from`.

    An agent would write code for a release that the project has left behind. Major versions are compared, and
    minor ones too for Python and for 0.x. The examples take `versions_from: [docs/package.json]`.

    Bad:
        ==> package.json
        {"dependencies": {"next": "^15.1.0"}}
        ==> development/stack.md
        FRAMEWORK: Next.js 14

    Good:
        ==> package.json
        {"dependencies": {"next": "^15.1.0"}}
        ==> development/stack.md
        FRAMEWORK: Next.js 15
    """
    versions = DeclaredVersions(wiki)
    if versions.errors:
        raise versions.errors[0]
    for path, occurrence in _find_occurrences(wiki, pages, "versions", versions.names):
        for found, stated, current, file in versions.select_outdated(path, [occurrence]):
            message = f'"{found.written} {stated}" is older than the {current} in {file}; check the page'
            yield Problem(path, found.line, message, f"{found.phrase} {stated}")


@rule("unchecked-versions", severity="info", time_dependent=True)
def unchecked_versions(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A file of `versions_from` that is not there, as in a clone of the wiki without the code beside it.

    `outdated-version` then checks nothing against it. The examples take `versions_from: [docs/package.json]`.

    Bad:
        ==> index.md
        FRAMEWORK: Next.js 15

    Good:
        ==> package.json
        {"dependencies": {"next": "^15.1.0"}}
    """
    settings = wiki.settings
    named = {*settings.versions_from, *(file for each in settings.paths.values() for file in each.versions_from)}
    missing = {file for file in named if not (wiki.project.root / file).exists()}
    # Each is reported on a page that it is set for, so that a client's file is named to its readers only.
    by_client: dict[str | None, dict[str, str]] = {}
    for path in sorted(wiki.live, key=lambda path: (path.count("/"), not is_index(path))) if missing else ():
        for file in sorted(missing.intersection(list_version_files(wiki, path))):
            by_client.setdefault(wiki.place(path).client, {}).setdefault(file, path)
    for client, files in by_client.items():
        if own := [file for file in files if client is None or file not in by_client.get(None, ())]:
            message = f"versions_from: {', '.join(own)} not found, so versions were not checked"
            yield Problem(files[own[0]], 1, message, "missing")


@rule("unlinked-mention", severity="info", presets={"open": "off"})
def unlinked_mention(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Another page's title, or another domain, that is named in a page with no link to it.

    The reader is not told that more is known. A name that many pages use is ordinary vocabulary, and a title of
    one word counts only in the middle of a sentence with its own capitals. Headings, and items of a list that
    start with a link, do not count. A page's first three are reported.

    Bad:
        ==> development/pooling.md
        # Connection pooling
        ==> development/redis.md
        RULE: follow the advice on connection pooling

    Good:
        ==> development/pooling.md
        # Connection pooling
        ==> development/redis.md
        RULE: follow the advice on [[connection pooling]]
    """
    titles, domains = _index_names(wiki)
    found = find_phrases(wiki, "mentions", {*titles, *domains}, as_mentions=True)
    unlinked = []
    for page in live_pages(wiki, [wiki.files[path] for path in found if path in wiki.files]):
        path, linked, own_title = page.path, wiki.graph.outbound[page.path], fold_case(page.meta.title)
        for each in found[path]:
            targets = [
                to
                for to in titles.get(each.phrase) or domains[each.phrase]
                if to in wiki.live and may_link(wiki.place(path), wiki.place(to))
            ]
            if (
                len(targets) != 1
                or (to := targets[0]) in linked
                or each.phrase in own_title
                or not _stands_out(wiki, each, to, each.phrase in titles)
            ):
                continue
            is_covered = each.phrase not in titles and any(
                wiki.domain(other) == wiki.domain(to) for other in (path, *linked)
            )
            if to != path and not is_covered:
                unlinked.append((path, each, to))
    # Counted over shared pages alone, so that no client's pages decide what another's readers are told.
    uses = Counter(
        each.phrase for path, occurrences in found.items() if not wiki.place(path).client for each in occurrences
    )
    reported: Counter[str] = Counter()
    for path, each, to in unlinked:
        if uses[each.phrase] <= _ORDINARY and reported[path] < _MENTIONS_IN_A_PAGE:
            reported[path] += 1
            yield Problem(path, each.line, f'"{one_line(each.written)}" is named but not linked; link to {to}', to)


def _index_names(wiki: Wiki) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The pages that each title stands for, and the index pages of each domain."""
    titles: dict[str, list[str]] = defaultdict(list)
    domains: dict[str, list[str]] = defaultdict(list)
    for path, page in wiki.live.items():
        domain = wiki.domain(path) if is_index(path) else None
        if domain and folder_of(path).endswith(domain):
            # An agent is often named after its domain, and then the word more likely means the agent.
            domains[fold_case(domain)] += [path] if domain not in wiki.settings.agents else []
        elif 4 <= len(page.meta.title.encode()) <= 200 and (" " in page.meta.title or not is_index(path)):
            titles[fold_case(page.meta.title)].append(path)
    return {title: paths for title, paths in titles.items() if title not in domains}, domains


def _stands_out(wiki: Wiki, found: Occurrence, to: str, is_title: bool) -> bool:
    # Inside the label of an external link, a longer name, or an address.
    if re.match(r"[^\[\]\n]*\]|[-/_]\w|\.\w", found.after) or re.search(r"\w[-/_.]$|\[[^\]]*$", found.before):
        return False
    if not is_title or " " in found.phrase or re.search(f"[{CJK}]", found.phrase):
        return True
    return found.written == wiki.title(to) and bool(re.search(r"[\w,] $", found.before))
