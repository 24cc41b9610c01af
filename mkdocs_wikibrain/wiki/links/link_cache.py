"""Where each page's links lead, in brief. It is cached, so that a lint after a small change resolves few links."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from posixpath import normpath
from urllib.parse import unquote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...pages.model import Page
from ...state.cache import read_cache, write_cache
from ...workers.batches import in_batches
from ..layout import INDEX_NAMES, LOCALE, MARKDOWN_SUFFIXES, folder_of, is_index
from ..scope import Scope, cache_key
from .names import normalize_name, without_suffix
from .page_links import PageLinks
from .resolver import BY_NAME

# Below this many pages, resolving their links again is quicker than writing the cache.
_WORTH_SAVING = 20
_ANY_NAME = ""
_SUFFIX_WORDS = {"html", *(suffix[1:] for suffix in MARKDOWN_SUFFIXES)}


class LinkSummary(Struct, frozen=True, array_like=True, gc=False):
    sha256: str
    # The other pages that it links to, each with the line of the first link.
    to: dict[str, int]
    # The positions of the links that do not lead straight to a file of the wiki, and to an anchor that is there.
    unsound: tuple[int, ...]
    # The files whose anchors it links to. If one changes, `unsound` is computed again.
    anchored: tuple[str, ...]
    cites_source: bool
    # The page's own names, and the names that its links use. When a name changes, links that use it are redone.
    answers: tuple[str, ...]
    asks: tuple[str, ...]

    @property
    def is_sound(self) -> bool:
        return not self.unsound


class _Cached(Struct):
    setting: bytes = b""
    by_path: dict[str, LinkSummary] = {}


def summarize_links(links: PageLinks, scope: Scope | None, is_saved: bool) -> dict[str, LinkSummary]:
    """For every Markdown file. Each scope has a cache of its own, since a name may fit other pages there."""
    cache_file = links.project.cache_dir / f"links-{cache_key(scope)}"
    setting = _hash_settings(links)
    cached = read_cache(cache_file, _Cached) or _Cached()
    known = cached.by_path if cached.setting == setting else {}
    paths = sorted(_find_outdated(known, links.files))
    batches = in_batches("Following links", partial(_summarize_batch, links), paths)
    known.update(zip(paths, (each for batch in batches for each in _unpack(batch)), strict=True))
    known = known if len(known) == len(links.files) else {path: known[path] for path in links.files}
    if len(paths) >= _WORTH_SAVING and (is_saved or cached.setting in (setting, b"")):
        write_cache(cache_file, _Cached(setting, known))
    return known


def _find_outdated(known: dict[str, LinkSummary], files: Mapping[str, Page]) -> set[str]:
    """The files whose links may lead elsewhere now than when the `known` summaries were made."""
    changed = {path for path, page in files.items() if path not in known or known[path].sha256 != page.sha256}
    if not known:
        return changed
    touched = changed | (known.keys() - files.keys())
    anchoring = [path for path, each in known.items() if not touched.isdisjoint(each.anchored)] if touched else []
    return changed.union(anchoring, find_followers(known, files, touched)) & files.keys()


def find_followers(known: Mapping[str, LinkSummary], files: Mapping[str, Page], touched: Iterable[str]) -> set[str]:
    """The files with a link that may lead to another file, now that those at `touched` have changed, come or gone."""
    renamed, names = set[str](), {_ANY_NAME}
    for path in touched:
        old, new = known[path].answers if path in known else (), _list_own_names(files[path]) if path in files else ()
        if old != new:
            renamed.add(path)
            names.update(old, new)
    found = {path for path, each in known.items() if not names.isdisjoint(each.asks)} if renamed else set()
    if were_there := renamed & known.keys():
        found.update(path for path, each in known.items() if not were_there.isdisjoint(each.to))
    # A link to the top of the wiki may spell it as the site's address, or as the name of the docs folder.
    if not renamed.isdisjoint(INDEX_NAMES):
        found.update(path for path, each in known.items() if each.unsound)
    return found


def _hash_settings(links: PageLinks) -> bytes:
    """A hash of what can turn any link: the settings, the site's options, the attachments and a blog's posts."""
    # The nav decides nothing here, and a set is printed in another order by each process.
    site = repr(replace(links.project.site, nav=frozenset()))
    inputs = [site, links.project.settings, sorted(links.attachments), (links.project.docs_dir / ".obsidian").is_dir()]
    if blogs := links.project.site.plugins.blogs:
        from .blog import is_post

        # Any edit of a post can change the blog's addresses.
        inputs += [page.sha256 for path, page in links.files.items() if any(is_post(blog, path) for blog in blogs)]
    return hashlib.sha256(msgspec.msgpack.encode(inputs)).digest()


@lru_cache(maxsize=20_000)
def _normalize_last_name(written: str) -> str:
    """The end of a path or a title, however it is spelled. For `..` and the like it is _ANY_NAME."""
    last = written.rstrip("/").rpartition("/")[2]
    words = normalize_name(without_suffix(last.removesuffix(".html"))).split("-")
    # `[[claude-md]]` leads to the title "CLAUDE.md", so a suffix is dropped however it is joined on.
    while len(words) > 1 and words[-1] in _SUFFIX_WORDS:
        words.pop()
    return "-".join(words)


def _list_own_names(page: Page) -> tuple[str, ...]:
    meta, path = page.meta, page.path
    own = [path, folder_of(path), "index"] if is_index(path) else [path]
    # A link to `b.md` may lead to its translation `b.fr.md`.
    neutral, _, suffix = without_suffix(path).rpartition(".")
    own += [neutral, folder_of(path)] if neutral and LOCALE.fullmatch(suffix) else []
    names = (
        *map(_normalize_last_name, own),
        *(_normalize_last_name(each) for each in (meta.title, *meta.aliases) if each),
    )
    # The last item is no real name. It makes a new title, alias, status or redirect count as a rename.
    return *names, f"/{meta.title}/{meta.aliases}/{meta.status}/{meta.redirect and page.sha256}"


def _list_linked_names(written: str, is_by_name: bool) -> tuple[str, ...]:
    location = written.partition("#")[0]
    if is_by_name:
        return tuple(map(_normalize_last_name, {location.strip(), written}))
    return (_normalize_last_name(unquote(location.partition("?")[0])),)


_unpack = msgspec.msgpack.Decoder(list[LinkSummary]).decode


def _summarize_batch(links: PageLinks, paths: Sequence[str]) -> bytes:
    return msgspec.msgpack.encode([summarize_page(links, path) for path in paths])


def summarize_page(links: PageLinks, path: str) -> LinkSummary:
    files, pages, find = links.files, links.pages, links.anchors.find
    to, anchored, unsound, cites = dict[str, int](), list[str](), list[int](), False
    asks, folder = set[str](), f"/{folder_of(path)}".rstrip("/")
    plugins = links.project.site.plugins
    has_added_paths = plugins.i18n or plugins.blogs or plugins.redirects
    for position, (link, target) in enumerate(links.of(path) if path in pages or files[path].meta.redirect else ()):
        other, location = target.path or "", link.target.partition("#")[0]
        is_sound = not (target.problem or target.via)
        # An exact relative link changes only if its page goes, and `to` already tracks that.
        is_exact = link.kind == "markdown" and other in pages and normpath(f"{folder}/{location}") == f"/{other}"
        # With translations, it may also pass to a new one.
        if location and (not is_exact or plugins.i18n):
            asks.update(_list_linked_names(link.target, link.kind in BY_NAME))
        if other in pages:
            if link.kind != "definition" and other != path:
                to.setdefault(other, link.line)
        else:
            # The cache cannot know whether a file outside the wiki exists.
            is_sound = is_sound and (other in files or other in links.attachments)
            cites = cites or links.layout.place(other).raw
        if target.anchor and other in files:
            anchored.append(other)
            is_sound = is_sound and bool(find(files[other], target.anchor, link.kind in BY_NAME))
        if not is_sound:
            unsound.append(position)
            # A redirect, or a plugin that adds addresses, can make it lead to a page of any name.
            if target.via or has_added_paths or (target.problem == "missing" and target.candidates[0] in files):
                asks.add(_ANY_NAME)
        cites = cites or link.rel == "source"
    return LinkSummary(
        files[path].sha256, to, tuple(unsound), tuple(anchored), cites, _list_own_names(files[path]), tuple(asks)
    )
