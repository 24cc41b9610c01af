"""A page at `/` for a site that has no index.md: its home page, or else a list of what it holds."""

import json
from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from ..pages.meta.frontmatter import read_frontmatter
from ..publish.publication import Publication
from ..render.front_page import FRONT_PAGE, contents_page, find_home


def add_front_page(files: Files, config: MkDocsConfig, publication: Publication) -> str | None:
    """Returns the page whose text was put at `/`, if any. It keeps its own address too."""
    built = {file.src_uri: file for file in files if file.inclusion is not InclusionLevel.EXCLUDED}
    is_taken = "index.html" in config.theme.static_templates or any(
        file.dest_uri == "index.html" or (file.name == "index" and "/" not in path and file.is_documentation_page())
        for path, file in built.items()
    )
    if is_taken or files.get_file_from_path(FRONT_PAGE) or "i18n" in config.plugins:
        return None
    wiki = publication.visible
    paths = [path for path in wiki.live if path in built and publication.shows(path)]
    if home := find_home(wiki, paths):
        text = publication.text(home)
        body = text[read_frontmatter(text).body_start :]
    else:
        body = contents_page(wiki, paths)
    title = wiki.title(home) if home else wiki.project.site.name
    top = f"---\ntitle: {json.dumps(escape(title, quote=False), ensure_ascii=False)}\nsearch: {{exclude: true}}\n---\n"
    files.append(File.generated(config, FRONT_PAGE, content=top + body, inclusion=InclusionLevel.NOT_IN_NAV))
    return home
