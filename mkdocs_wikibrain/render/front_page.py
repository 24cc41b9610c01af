"""What a site shows at `/` when its wiki has no index there."""

from collections.abc import Sequence

from ..pages.text import escape_markdown
from ..wiki.layout import is_index, stem_of
from ..wiki.links.names import normalize_name
from ..wiki.links.paths import markdown_link
from ..wiki.wiki import Wiki

FRONT_PAGE = "index.md"
_HOME_NAMES = (
    "index",
    "readme",
    "home",
    "homepage",
    "home-page",
    "start-here",
    "start",
    "welcome",
    "main",
    "dashboard",
)
_MAX_LISTED = 200


def find_home(wiki: Wiki, paths: Sequence[str]) -> str | None:
    """A page at the top with one of the usual names, less a number or a sign that sorts it first."""
    named = {normalize_name(stem_of(path)).lstrip("0123456789-+"): path for path in reversed(paths) if "/" not in path}
    return next((named[name] for name in (*_HOME_NAMES, normalize_name(wiki.project.site.name)) if name in named), None)


def contents_page(wiki: Wiki, paths: Sequence[str]) -> str:
    """The pages at the top, and each folder by its index or else its first page."""
    entries: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: (path.count("/"), not is_index(path), path)):
        entries.setdefault(path.partition("/")[0], path)
    links = [markdown_link(FRONT_PAGE, path, wiki.title(path) if path == top else top) for top, path in entries.items()]
    items = "".join(f"- {link}\n" for link in links[:_MAX_LISTED])
    return f"# {escape_markdown(wiki.project.site.name)}\n\n{items}"
