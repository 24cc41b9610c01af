"""A page's includes as edits of its text, with nothing in them that is secret, hidden, withheld or a draft."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...pages.model import Page
from ...pages.parse import Document, parse_page
from ...pages.safety.hidden import visible_text
from ...pages.safety.invisible import find_invisible
from ...pages.safety.secrets import Secret, find_secrets, without_overlaps, without_secrets
from ...pages.text import UnreadableError, splice
from ..layout import MARKDOWN_SUFFIXES
from ..links.rewrite import Edit, withhold
from ..loading.page_files import read_text
from ..scope import Scope
from ..wiki import Wiki
from .includes import Include, Includes, may_include

# A shorter line of a secret could be any text.
_SHORTEST_PART = 16


def find_includes(
    wiki: Wiki, path: str, document: Document, scope: Scope | None = None, skips: Callable[[Path], bool] | None = None
) -> list[Include]:
    """Only what `wiki` holds is pasted in, and of that only what `scope` admits."""
    if not may_include(wiki.project, document.text):
        return []
    if scope and wiki.scope:
        scope = Scope(scope.clients & wiki.scope.clients, scope.layers & wiki.scope.layers)
    includes = Includes(wiki.project, wiki.layout, path, scope or wiki.scope, skips)
    return list(includes.find(document.text, document.frontmatter.body_start))


def list_includes(wiki: Wiki, pages: Iterable[Page]) -> Iterator[tuple[str, int, Include]]:
    """Each include of these pages, with its page and line."""
    plugins = wiki.project.site.plugins
    for page in pages if plugins.snippets or plugins.include_markdown else ():
        if page.readable and (page.path in wiki.included or (not wiki.graph.is_saved and page.body.includes)):
            with suppress(UnreadableError):
                document = Document(wiki.store.text(page.path))
                for include in find_includes(wiki, page.path, document):
                    yield page.path, document.lines.line_at(include.start), include


def find_included_secrets(include: Include) -> list[Secret]:
    """Also the part of a secret that a range of lines cut from what marks it as one."""
    found = find_secrets(include.text)
    for text in (read_text(file) for file in include.files):
        for secret in find_secrets(text):
            for part in map(str.strip, text[secret.start : secret.end].split("\n")):
                if len(part) >= _SHORTEST_PART and (at := include.text.find(part)) >= 0:
                    found.append(Secret(secret.kind, at, at + len(part)))
    return without_overlaps(found)


def _is_left_out(wiki: Wiki, keeps_retired: bool, file: Path) -> bool:
    """Included text arrives without its page's banner, so it would pass for current."""
    docs = wiki.project.docs_dir
    path = file.relative_to(docs).as_posix() if file.is_relative_to(docs) else ""
    if path in wiki.pages:
        is_unsound = wiki.is_retired(path) or bool(wiki.files[path].meta.reported_wrong)
        return wiki.status(path) == "draft" or (is_unsound and not keeps_retired)
    if path and wiki.project.site.drafts.match(path):
        return True
    text = read_text(file) if file.name.endswith(MARKDOWN_SUFFIXES) else ""
    # Outside the wiki only frontmatter counts: a README's "Status: WIP" is about its project.
    if not (path or text.startswith(("---", "+++"))):
        return False
    status = parse_page(path or file.name, text.encode()).meta.status
    return status == "draft" or (status != "current" and not keeps_retired)


def include_edits(
    wiki: Wiki, path: str, document: Document, scope: Scope | None = None, *, keeps_retired: bool = False
) -> Iterator[Edit]:
    for include in find_includes(wiki, path, document, scope, partial(_is_left_out, wiki, keeps_retired)):
        if any(start <= include.start < end for start, end in document.structure.comments):
            continue
        text = without_secrets(include.text, find_included_secrets(include))[0].rstrip("\n")
        if any(start <= include.end - 1 < end for start, end in document.structure.code_blocks):
            text = splice(text, [(*each[:2], "") for each in find_invisible(text)])
        else:
            # The text is read without the indent of the list or admonition that holds it.
            indent = text[: len(text) - len(text.lstrip(" "))]
            lines = text.split("\n")
            indent = indent if all(line.startswith(indent) or not line.strip() for line in lines) else ""
            text = _as_shown(wiki, path, "\n".join(line.removeprefix(indent) for line in lines))
            text = "\n".join(line and indent + line for line in text.split("\n"))
        yield include.start, include.end, text


def paste_includes(wiki: Wiki, path: str, body: str) -> str:
    """For a page that people read, which keeps what it includes of a retired one."""
    if not may_include(wiki.project, body):
        return body
    return splice(body, include_edits(wiki, path, Document(body, has_frontmatter=False), keeps_retired=True))


def _as_shown(wiki: Wiki, path: str, markdown: str) -> str:
    document = Document(visible_text(markdown), has_frontmatter=False)
    leaking = (link for link in document.links if wiki.link_problem(path, link) == "leak")
    return splice(document.text, map(withhold, leaking))
