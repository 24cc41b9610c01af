"""Rules about the links of the wiki as a whole."""

from collections.abc import Iterator, Sequence

from ...pages.model import Page
from ...wiki.layout import is_index
from ...wiki.scope import may_link
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..rule import rule


def _find_link_line(wiki: Wiki, source: str, target: str, typed: bool = False) -> int:
    lines = (link.line for link, each in wiki.links(source) if each.path == target and (link.rel or not typed))
    return next(lines, 1)


@rule("orphan", severity="warning", fix="orphans.list_orphans")
def orphan(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A page that no other page links to, or that no chain of links reaches from an entry page.

    Nobody comes across it, so nobody keeps it true. Entry pages are the indexes, a home page such as `Home.md`,
    menus such as `SUMMARY.md`, and pages written out in `nav:`. In a wiki with none, only pages that nothing links to
    are reported. Retired pages are exempt.

    Bad:
        ==> development/deploys.md
        # Deploys

    Good:
        ==> development/deploys.md
        # Deploys
        ==> development/index.md
        - [[deploys]]
    """
    # A write asks about its own few pages, which spares it the whole graph.
    asked = [page.path for page in pages if page.path in wiki.pages]
    if len(asked) < len(wiki.pages) and all(map(wiki.graph.is_reached, asked)):
        return
    why = " (the wiki has no entry page such as index.md or Home.md, so only pages with no link to them are reported)"
    for number, path in enumerate(wiki.orphans):
        note = "" if number or wiki.graph.has_entry_page else why
        cause = "only other orphans link here" if path in wiki.graph.linked_to else "no page links here"
        yield Problem(path, 1, f"{cause}; link to it from an index page{note}", "unreachable")


@rule("circular-dependency", severity="error")
def circular_dependency(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A cycle of `depends-on`, `extends` or `supersedes` links.

    No page in it can be read first, and of pages that supersede each other none is left.

    Bad:
        ==> development/queue.md
        DEPENDS_ON: [[workers]]
        ==> development/workers.md
        DEPENDS_ON: [[queue]]

    Good:
        ==> development/queue.md
        SEE: [[workers]]
        ==> development/workers.md
        DEPENDS_ON: [[queue]]
    """
    for cycle in wiki.graph.dependency_cycles:
        loop = cycle.loop
        message = f"these pages depend on each other: {' -> '.join(loop)}; make one of the links a plain one"
        yield Problem(
            loop[0], _find_link_line(wiki, loop[0], loop[1], typed=True), message, involves=tuple(cycle.pages)
        )


@rule("circular-link", severity="off", presets={"agentic": "info"})
def circular_link(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A loop of one-way plain links. Each group of connected loops is one finding.

    An agent that follows links goes round it without reaching the page that holds the answer. Two pages that
    link to each other are wanted, and index pages are no part of a loop.

    Bad:
        ==> development/a.md
        SEE: [[b]]
        ==> development/b.md
        SEE: [[c]]
        ==> development/c.md
        SEE: [[a]]

    Good:
        ==> development/a.md
        SEE: [[b]]
        ==> development/b.md
        SEE: [[a]], [[c]]
        ==> development/c.md
        SEE: [[b]]
    """
    for cycle in wiki.graph.find_one_way_cycles([path for path in wiki.live if not is_index(path)]):
        loop = cycle.loop
        others = f" (one loop among {len(cycle.pages)} pages)" if len(cycle.pages) >= len(loop) else ""
        message = f"a loop of one-way links: {' -> '.join(loop)}{others}"
        yield Problem(loop[0], _find_link_line(wiki, loop[0], loop[1]), message, "loop")


@rule("one-way-link", severity="off", presets={"agentic": "info"})
def one_way_link(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """A link from one domain into another with no link back.

    Whoever changes the second page cannot see that the first relies on it. A client's page is never asked
    for a link back from a shared one.

    Bad:
        ==> domains/frontend/cart.md
        SEE: [[orders]]
        ==> domains/backend/orders.md
        # Orders

    Good:
        ==> domains/frontend/cart.md
        SEE: [[orders]]
        ==> domains/backend/orders.md
        USED_BY: [[cart]]
    """
    linkage, place = wiki.graph.summaries, wiki.place
    domains = {path: domain for domain, paths in wiki.groups.by_domain.items() for path in paths}
    messages = {path: f"{path}, in the {domain} domain, has no link back" for path, domain in domains.items()}
    for page in pages:
        if own := domains.get(path := page.path):
            has_client = place(path).client
            for to, line in linkage[path].to.items():
                is_one_way = domains.get(to, own) != own and path not in linkage[to].to
                if is_one_way and (not has_client or may_link(place(to), place(path))):
                    yield Problem(path, line, messages[to], "", to)
