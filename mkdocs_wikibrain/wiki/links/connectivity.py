"""The shape of a wiki's links: orphans and dependency cycles."""

from ..layout import is_index
from ..wiki import Wiki
from .graph import reachable

DEPENDENCIES = ("depends-on", "extends", "supersedes")


def orphans(wiki: Wiki) -> list[str]:
    """Pages in use that no chain of links reaches from an index page or from the nav."""
    in_nav = {wiki.resolver.named("", f"/{path}").path for path in wiki.project.site.nav}
    found = reachable(wiki.outbound, (path for path in wiki.pages if is_index(path) or path in in_nav))
    return [
        path for path, page in wiki.pages.items() if path not in found and page.readable and not wiki.is_retired(path)
    ]


def dependencies(wiki: Wiki) -> dict[str, set[str]]:
    edges: dict[str, set[str]] = {}
    for path in [path for path, page in wiki.pages.items() if page.relations]:
        targets = edges.setdefault(path, set())
        for link, target in wiki.links(path):
            # One section of a page may depend on another.
            is_own_section = target.path == path and target.anchor
            if link.rel in DEPENDENCIES and target.path in wiki.pages and not (target.problem or is_own_section):
                targets.add(target.path)
        for newer in wiki.related(path, "superseded-by"):
            edges.setdefault(newer, set()).add(path)
    return edges
