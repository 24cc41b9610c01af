"""Building under mkdocs-static-i18n, which runs the whole build again for each language after the first."""

import posixpath
from collections.abc import Callable
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from ..pages.parse import Document
from ..pages.text import splice
from ..wiki.layout import folder_of, inside
from ..wiki.links.paths import encode_url, relative_path
from ..wiki.links.translations import list_versions, split_locale
from ..wiki.wiki import Wiki


def is_later_language(config: MkDocsConfig) -> bool:
    return bool(getattr(config.plugins.get("i18n"), "building", False))


def localize_links(
    wiki: Wiki, path: str, markdown: str, files: Files, config: MkDocsConfig, url: Callable[[str, str], str]
) -> str:
    """Repoint the links to files that this language's build does not have.

    A page that stands in for a missing translation links to this language's pages. Any other page means the
    language that it names.
    """
    if not (i18n := wiki.project.site.plugins.i18n):
        return markdown
    language = getattr(config.plugins.get("i18n"), "current_language", i18n.locales[0])
    is_fallback, edits = (split_locale(i18n, path)[0] or i18n.locales[0]) != language, set()
    for link in Document(markdown, has_frontmatter=False).links:
        written = markdown[link.target_start : link.target_end].partition("#")[0]
        target = posixpath.normpath(inside(folder_of(path), unquote(written)))
        if link.kind == "html" or target in files.src_uris or not (target in wiki.files or target in wiki.attachments):
            continue
        own = next((each for each in list_versions(i18n, target) if each in files.src_uris), None)
        if own and (is_fallback or target not in wiki.files or not split_locale(i18n, target)[0]):
            address = encode_url(relative_path(path, own))
        else:
            address = url(path, target)
        edits.add((link.target_start, link.target_start + len(written), address))
    return splice(markdown, edits)
