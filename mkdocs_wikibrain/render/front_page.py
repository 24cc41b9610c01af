"""What a site shows at `/` when its wiki has no index there."""

from collections.abc import Sequence

from ..pages.text import escape_markdown
from ..wiki.layout import is_index
from ..wiki.links.entry_pages import find_home_page
from ..wiki.links.paths import markdown_link
from ..wiki.wiki import Wiki

FRONT_PAGE = "index.md"
_MAX_LISTED = 200


def find_home(wiki: Wiki, paths: Sequence[str]) -> str | None:
    """The home page, if it is at the top, where its links hold at `/` too."""
    return find_home_page({path: wiki.files[path] for path in paths if "/" not in path})


def contents_page(wiki: Wiki, paths: Sequence[str]) -> str:
    """The pages at the top, and each folder by its index or else its first page. Any home page is embedded."""
    entries: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: (path.count("/"), not is_index(path), path)):
        entries.setdefault(path.partition("/")[0], path)
    links = [markdown_link(FRONT_PAGE, path, wiki.title(path) if path == top else top) for top, path in entries.items()]
    items = "".join(f"- {link}\n" for link in links[:_MAX_LISTED])
    home = find_home_page({path: wiki.files[path] for path in paths})
    embed = f"!{markdown_link(FRONT_PAGE, home, wiki.title(home))}\n\n" if home else ""
    return f"# {escape_markdown(wiki.project.site.name)}\n\n{embed}{items}"
