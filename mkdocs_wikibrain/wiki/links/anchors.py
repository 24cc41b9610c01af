"""The ids that a page has on the built site, made by the site's own slugifier."""

import importlib
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, NamedTuple

from ...errors import WikibrainError
from ...pages.model import Heading, Page
from ...settings.site import Site, Slugs
from ...settings.yaml_file import PythonName
from .names import normalize_name

# Anchors that are not in the Markdown: the theme's, those of tabs and code lines, and text fragments.
_NOT_IN_SOURCE = re.compile(r"top$|__|:~:")
_SIGN = re.compile(r"[<>=≤≥≠]|!(?==)|(?<![\w-])-(?=\d)")
_ICON = re.compile(r"(?<!\w):[a-z0-9_+-]+:(?!\w)")
_GITHUB_OWN = re.compile(r"readme|L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?")
_OBSIDIAN_IGNORES = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]""")
# Sites pinned to an older pymdown-extensions name these, which it has replaced by options of `slugify`.
_FORMER_SLUGIFIERS: dict[str, dict[str, Any]] = {
    "pymdownx.slugs.uslugify": {"case": "lower"},
    "pymdownx.slugs.uslugify_encoded": {"case": "lower", "percent_encode": True},
    "pymdownx.slugs.uslugify_cased": {},
    "pymdownx.slugs.uslugify_cased_encoded": {"percent_encode": True},
    "pymdownx.slugs.gfm": {"case": "lower-ascii"},
    "pymdownx.slugs.gfm_encoded": {"case": "lower-ascii", "percent_encode": True},
}


class _Spellings(NamedTuple):
    """Each name of a page's headings, mapped to the heading's index."""

    site_ids: list[str]
    host_ids: list[str]
    by_id: dict[str, int]
    by_name: dict[str, set[int]]
    positional: set[str]


class Anchors:
    def __init__(self, site: Site) -> None:
        self._site = site
        # These caches are keyed by the hash of a page's bytes.
        self._spellings: dict[str, _Spellings] = {}
        self._ids: dict[str, frozenset[str]] = {}
        self._names: dict[str, dict[str, str]] = {}
        self._obsidian_names: dict[str, dict[str, str]] = {}

    def find(self, page: Page, anchor: str, by_name: bool) -> str | None:
        """The id that an anchor stands for. A wikilink may also name a heading or a `^block`."""
        if _NOT_IN_SOURCE.match(anchor) or anchor in self.ids(page):
            return anchor
        if anchor.startswith("^"):
            return next((f"^{name}" for name in page.body.block_ids if name.lower() == anchor[1:].lower()), None)
        name = anchor.rpartition("#")[2]
        if by_name and (named := self.heading_named(page, name)):
            return named
        is_bare = not self._site.is_mkdocs
        if (by_name or is_bare) and (named := self._find_as_obsidian(page, anchor)):
            return named
        if is_bare and (named := self._find_as_github(page, anchor)):
            return named
        if page.body.is_partly_generated:
            return self._heading_slug(name) if by_name and " " in name else anchor
        return None

    def _find_as_obsidian(self, page: Page, anchor: str) -> str | None:
        """By a heading's words. In `#Setup#Linux`, the last part names the heading."""
        if page.sha256 not in self._obsidian_names:
            pairs = list(zip(page.body.headings, self.heading_ids(page.body.headings), strict=True))
            self._obsidian_names[page.sha256] = {_as_obsidian(heading.text): own for heading, own in reversed(pairs)}
        names = self._obsidian_names[page.sha256]
        keys = map(_as_obsidian, (anchor, anchor.rpartition("#")[2]))
        return next((names[key] for key in keys if key and key in names), None)

    def _find_as_github(self, page: Page, anchor: str) -> str | None:
        """GitHub puts a prefix before each id, tries an anchor in lower case too, and has anchors of its own."""
        if _GITHUB_OWN.fullmatch(anchor):
            return anchor
        bare = anchor.removeprefix("user-content-")
        return next((each for each in (bare, bare.lower()) if each in self.ids(page)), None)

    def ids(self, page: Page) -> frozenset[str]:
        """Every id that the page's own text makes."""
        if page.sha256 not in self._ids:
            body = page.body
            headings = self.heading_ids(body.headings)
            ids = {*headings, *body.html_ids, *(f"^{name}" for name in body.block_ids)}
            if not self._site.is_mkdocs:
                ids.update(_make_code_host_ids(body.headings))
            elif self._site.tab_slugs.slugify:
                ids.update(self._make_tab_ids(page, headings, set(ids)))
            self._ids[page.sha256] = frozenset(ids)
        return self._ids[page.sha256]

    def heading_named(self, page: Page, name: str) -> str | None:
        if page.sha256 not in self._names:
            pairs = list(zip(page.body.headings, self.heading_ids(page.body.headings), strict=True))
            self._names[page.sha256] = {
                key: anchor
                for heading, anchor in reversed(pairs)
                for key in (normalize_name(heading.text), normalize_name(anchor))
                if key
            }
        return self._names[page.sha256].get(normalize_name(name))

    def heading_at(self, page: Page, anchor: str, by_name: bool) -> int | None:
        """The index of the heading that an anchor leads to."""
        return self._index_spellings(page).by_id.get(self.find(page, anchor, by_name) or "")

    def is_positional(self, page: Page, anchor: str) -> bool:
        """Whether it is an id such as `_1` or `setup_1`, which passes to another heading when one is added above."""
        return anchor in self._index_spellings(page).positional

    def lasting_id(self, page: Page, index: int, like: tuple[Page, str] | None = None) -> str | None:
        """A heading's id, unless it is positional. A bare folder has two styles of id; `like` shows which to use."""
        own = self._index_spellings(page)
        choices = [own.site_ids[index], *own.host_ids[index : index + 1]]
        if (
            like[1] not in self._index_spellings(like[0]).site_ids
            if like
            else not page.body.headings[index].text.isascii()
        ):
            choices.reverse()
        if page.body.headings[index].explicit_id == own.site_ids[index]:
            return own.site_ids[index]
        return None if choices[0] in own.positional or own.by_id.get(choices[0]) != index else choices[0]

    def respelled(self, page: Page, anchor: str) -> str | None:
        """The lasting id of the one heading that an anchor spells another way."""
        indexes = self._index_spellings(page).by_name.get(normalize_name(anchor), ())
        if len(indexes) != 1:
            return None
        (index,) = indexes
        signs = _SIGN.findall(anchor)
        return (
            None if signs and signs != _SIGN.findall(page.body.headings[index].text) else self.lasting_id(page, index)
        )

    def _index_spellings(self, page: Page) -> _Spellings:
        if page.sha256 not in self._spellings:
            headings = page.body.headings
            site_ids = self.heading_ids(headings)
            own = _Spellings(site_ids, [] if self._site.is_mkdocs else _make_code_host_ids(headings), {}, {}, set())
            for ids, make in ((own.site_ids, self.heading_ids), (own.host_ids, _make_code_host_ids)):
                for index, anchor in enumerate(ids):
                    own.by_id.setdefault(anchor, index)
                    # Alone on a page, a heading gets the id that does not depend on the others.
                    if [anchor] != make((headings[index],)) or re.fullmatch(r"[-_]*(?:_\d+)?", anchor):
                        own.positional.add(anchor)
                    for name in filter(None, (normalize_name(headings[index].text), normalize_name(anchor))):
                        own.by_name.setdefault(name, set()).add(index)
            self._spellings[page.sha256] = own
        return self._spellings[page.sha256]

    def heading_ids(self, headings: tuple[Heading, ...]) -> list[str]:
        from markdown.extensions.toc import unique

        uses_attributes = self._site.heading_attributes
        explicit = [heading.explicit_id if uses_attributes else "" for heading in headings]
        taken, counters = set(filter(None, explicit)), dict[str, int]()
        texts = [heading.text if uses_attributes else heading.full_text or heading.text for heading in headings]
        pairs = zip(explicit, texts, strict=True)
        return [own or unique(self._heading_slug(text), taken, counters) for own, text in pairs]

    def _make_tab_ids(self, page: Page, heading_ids: list[str], taken: set[str]) -> list[str]:
        from markdown.extensions.toc import unique

        slugs, heading_lines = self._site.tab_slugs, [heading.line for heading in page.body.headings]
        ids, counters = [], dict[str, int]()
        for line, label in page.body.tabs:
            above = bisect_left(heading_lines, line) if slugs.under_heading else 0
            prefix = heading_ids[above - 1] + slugs.separator if above else ""
            ids.append(unique(prefix[:500] + self._tab_slug(label), taken, counters))
        return ids

    @cached_property
    def _heading_slug(self) -> Callable[[str], str]:
        return make_slugifier(self._site.heading_slugs, self._site.has_icons)

    @cached_property
    def _tab_slug(self) -> Callable[[str], str]:
        return make_slugifier(self._site.tab_slugs, self._site.has_icons)


def make_slugifier(slugs: Slugs, has_icons: bool) -> Callable[[str], str]:
    function: Any = slugs.slugify or PythonName("markdown.extensions.toc.slugify")
    if isinstance(function, PythonName) and function.name in _FORMER_SLUGIFIERS:
        function = PythonName("pymdownx.slugs.slugify", _FORMER_SLUGIFIERS[function.name])
    try:
        if isinstance(named := function, PythonName):
            module, _, name = named.name.rpartition(".")
            function = getattr(importlib.import_module(module), name)
            function = function if named.call_with is None else function(**named.call_with)
        function("a", slugs.separator)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise WikibrainError(f"markdown_extensions: the slugify option cannot be used: {error}") from None

    @cache
    def slugify(text: str) -> str:
        return str(function(" ".join(_ICON.sub("", text).split()) if has_icons else text, slugs.separator))

    return slugify


def _as_obsidian(heading: str) -> str:
    return " ".join(_OBSIDIAN_IGNORES.sub(" ", heading).lower().split())


def _keep_mark(sign: re.Match[str]) -> str:
    """Python's `\\w` lacks the combining marks, which are the vowels of Hindi and Thai."""
    return sign[0] if unicodedata.category(sign[0]).startswith("M") else ""


def _make_code_host_ids(headings: tuple[Heading, ...]) -> list[str]:
    """The anchors of GitHub and GitLab, where a bare folder is read."""
    ids: list[str] = []
    counts: dict[str, int] = {}
    for heading in headings:
        slug = re.sub(r"[^\w -]", _keep_mark, (heading.full_text or heading.text).lower()).replace(" ", "-")
        counts[slug] = counts.get(slug, -1) + 1
        ids.append(f"{slug}-{counts[slug]}" if counts[slug] else slug)
    return ids
