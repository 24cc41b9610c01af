"""The last survey's results, and whether a wiki has code to survey. Nothing here runs git."""

from msgspec import Struct

from ...state.cache import read_cache, write_cache
from ..wiki import Wiki
from .heads import find_root
from .model import Drift


class PageDrift(Struct, frozen=True, array_like=True, gc=False):
    sha256: str
    # Stands for the state of its repositories. Empty for a page that was not checked.
    state: str = ""
    drift: tuple[Drift, ...] = ()
    # The root of each repository that it depends on, and what `read_head` gave.
    heads: tuple[tuple[str, str], ...] = ()


def read_results(wiki: Wiki) -> dict[str, PageDrift]:
    return read_cache(wiki.project.cache_dir / "drift", dict[str, PageDrift]) or {}


def write_results(wiki: Wiki, results: dict[str, PageDrift]) -> None:
    write_cache(wiki.project.cache_dir / "drift", results)


def has_code(wiki: Wiki) -> bool:
    settings = wiki.settings
    is_set = settings.code or any(each.code for each in settings.paths.values())
    return wiki.project.known_dates is None and bool(is_set or find_root(wiki.project.docs_dir))
