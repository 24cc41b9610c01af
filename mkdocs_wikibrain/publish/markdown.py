"""The Markdown that is served beside the site, with links that a plain HTTP client can follow."""

from ..pages.parse import Document
from ..pages.text import splice
from ..wiki.graph import reachable
from ..wiki.paths import markdown_link
from ..wiki.rewrite import followable
from .publication import Publication


def served_paths(publication: Publication) -> list[str]:
    """Live and retired pages, and any draft or record that they link to."""
    wiki = publication.visible
    edges = {
        path: {target.path for _, target in wiki.links(path) if target.path in wiki.files and not target.problem}
        for path in wiki.files
    }
    starts = [path for path in wiki.pages if wiki.status(path) != "draft"]
    return sorted(path for path in reachable(edges, starts) if wiki.files[path].readable)


def served_markdown(publication: Publication, path: str) -> str:
    wiki, text = publication.whole, publication.text(path)
    is_live = path in wiki.live
    if is_live and not any(followable(wiki, path, link, target) for link, target in wiki.links(path)):
        return text
    document = Document(text)
    edits = [
        edit for link in document.links if (edit := followable(wiki, path, link, wiki.resolver.resolve(path, link)))
    ]
    if not is_live and path in wiki.pages:
        replacement = publication.visible.replacement(path)
        instead = (
            f" It is replaced by {markdown_link(path, replacement, wiki.title(replacement))}." if replacement else ""
        )
        start = document.frontmatter.body_start
        edits.append((start, start, f"> This page is not in force: its status is {wiki.status(path)}.{instead}\n\n"))
    return splice(text, edits)
