"""The Markdown that is served beside the site, with links that a plain HTTP client can follow."""

from msgspec.structs import replace

from ..pages.model import Link
from ..pages.parse import Document
from ..pages.safety.hidden import visible_text
from ..pages.text import splice
from ..wiki.layout import MARKDOWN_SUFFIXES
from ..wiki.links.paths import markdown_link
from ..wiki.links.repository import is_outside
from ..wiki.links.resolver import Target
from ..wiki.links.rewrite import Edit, to_relative_link, to_repository_link
from ..wiki.text.embeds import expand_embeds, has_embeds
from .publication import Publication


def served_paths(publication: Publication) -> list[str]:
    """Live and retired pages, and any draft, record or list of clients that they link to."""
    from ..wiki.links.graph_analysis import build_digraph, find_reachable

    wiki = publication.source
    shown = {path for path, page in wiki.files.items() if page.readable and publication.shows(path)}
    edges = {
        path: {target.path for _, target in wiki.links(path) if target.path in shown and not target.problem}
        for path in shown
    }
    starts = [path for path in publication.visible.pages if path in shown and wiki.status(path) != "draft"]
    return sorted(find_reachable(build_digraph(edges), starts))


def served_markdown(publication: Publication, path: str) -> str:
    if path not in publication.served:
        publication.served[path] = _render_served(publication, path)
    return publication.served[path]


def _render_served(publication: Publication, path: str) -> str:
    wiki, text = publication.source, publication.text(path)
    is_live = path in wiki.live
    # Before comments are removed: an include may name one as its start.
    own, text = text, expand_embeds(wiki, path, text).text if has_embeds(wiki, path) else text
    is_expanded = text != own
    if wiki.files[path].body.has_unseen:
        text = visible_text(text, Document(text).structure, notes_conflicts=True)
    if (
        is_live
        and not is_expanded
        and not any(_link_edit(publication, path, link, target) for link, target in wiki.links(path))
    ):
        return text
    document = Document(text)
    edits = [
        edit
        for link in document.links
        if (edit := _link_edit(publication, path, link, wiki.resolver.resolve(path, link)))
    ]
    if not is_live and path in wiki.pages:
        replacement = publication.visible.replacement(path)
        instead = (
            f" It is replaced by {markdown_link(path, replacement, wiki.title(replacement))}." if replacement else ""
        )
        start = document.frontmatter.body_start
        edits.append((start, start, f"> This page is not in force: its status is {wiki.status(path)}.{instead}\n\n"))
    return splice(text, edits)


def _link_edit(publication: Publication, path: str, link: Link, target: Target) -> Edit | None:
    if target.path and is_outside(target.path):
        wiki = publication.source
        return to_repository_link(wiki, link, target) or to_relative_link(wiki, path, link, target)
    if target.path and target.path.endswith(MARKDOWN_SUFFIXES) and target.path not in publication.source.files:
        # A page that another plugin generates exists only as HTML.
        url = publication.url_of(target.path)
        target = replace(target, path=url if url.endswith(".html") else f"{url}index.html")
    return to_relative_link(publication.source, path, link, target)
