"""The pages at which people start to read a wiki."""

import re
from collections.abc import Mapping

from ...pages.model import Page
from ..layout import INDEX_NAMES, is_index, stem_of
from .names import normalize_name

# In order of preference.
_HOME_NAMES = (
    *("index", "readme", "home", "homepage", "home-page", "start-here", "start", "welcome", "main-page", "main"),
    *("dashboard", "moc", "map-of-content", "contents", "table-of-contents", "overview", "introduction"),
    *("首页", "主页", "ホーム", "홈", "главная", "inicio", "início", "accueil", "startseite"),
)
# The menus of GitHub's wikis, Docsify, GitBook and mdBook, and Hugo's index.
_MENU_NAMES = ("_sidebar.md", "_Sidebar.md", "_navbar.md", "_Footer.md", "SUMMARY.md", "_index.md", "Readme.md")
_NUMBER = re.compile(r"^\d+-?")


def find_home_page(pages: Mapping[str, Page]) -> str | None:
    """The root's index, a page that says it is the home page, or one at the root with a usual name for that."""
    if index := next((name for name in INDEX_NAMES if name in pages), None):
        return index
    if marked := next((path for path, page in pages.items() if page.meta.is_home), None):
        return marked
    named = {_NUMBER.sub("", normalize_name(stem_of(path))): path for path in reversed(list(pages)) if "/" not in path}
    return next((named[name] for name in _HOME_NAMES if name in named), None)


def find_entry_pages(pages: Mapping[str, Page]) -> list[str]:
    """The home page, and every index and menu."""
    # A repository's README often stands beside the wiki's own home page.
    homes = {find_home_page(pages)}
    if "index.md" not in pages:
        homes.add(find_home_page({path: page for path, page in pages.items() if stem_of(path).lower() != "readme"}))
    return [path for path in pages if is_index(path) or path in homes or path.rpartition("/")[2] in _MENU_NAMES]
