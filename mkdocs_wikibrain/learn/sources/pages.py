"""The one change that a source makes: its raw copy, its own page, and its claims on the pages that it touches."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...edit.operations.extend import raw_folder
from ...edit.operations.model import Extend, Keep, Operation, Supersede
from ...edit.operations.placement import find_free_path, slugify
from ...edit.text.body import EMPTY, section_span
from ...pages.model import Page
from ...pages.parse import Document, parse_page
from ...pages.text import MAX_PAGE_BYTES, one_line
from ...wiki.layout import is_index
from ...wiki.links.names import normalize_name
from ...wiki.links.paths import markdown_link
from ..escaping import MAY_REPEAT, as_text, first_words, items, join_blocks, link, section, show_title
from ..model.quotes import QuoteChecker, normalize_words
from ..proposer import Proposer
from ..rewording import can_reword, reword
from .digest import Claim, Digest
from .documents import Source

_MAX_SUBJECTS, _MAX_LISTED = 15, 10
# HTML, attribute lists and macros, snippets, and a link that may be a script.
_ACTIVE = re.compile(r"<[A-Za-z/!?]|\{|8<|\](?:\(|:)(?!\s*+(?:https?://|mailto:|[\w./#%?=-]*(?:[\s)]|$)))")


def _is_inert(text: str) -> bool:
    """Whether it can be kept as Markdown: the site would run nothing in it, and it claims to replace no page."""
    data = text.encode()
    return len(data) <= MAX_PAGE_BYTES and not _ACTIVE.search(text) and not _acts_on_pages(parse_page("raw.md", data))


def _acts_on_pages(page: Page) -> bool:
    return not page.readable or any(
        each.rel in ("supersedes", "superseded-by", "contradicts", "redirect") for each in page.relations
    )


class Compilation:
    def __init__(self, proposer: Proposer, source: Source, digest: Digest, code: str) -> None:
        self._proposer, self._wiki, self._source, self._digest = proposer, proposer.wiki, source, digest
        file_name = "" if "://" in source.origin else re.sub(r"\.\w{2,8}$", "", source.origin)
        named = source.title or digest.title or file_name or first_words(digest.summary, 8)
        self._title = one_line(named, 150) or f"Source {code}"
        slug, subjects = slugify(self._title), {normalize_name(each.subject) for each in digest.claims}
        if normalize_name(self._title) in subjects or proposer.page_named(self._title):
            self._title += f" (source {code[:4]})"
        suffix = "md" if _is_inert(source.text) else "txt"
        self._raw = f"{raw_folder(self._wiki, proposer.client)}/{digest.kind}s/{slug}-{code}.{suffix}"
        self._home = (
            proposer.home("source") if "source" in self._wiki.project.preset.homes else proposer.folder("sources")
        )
        # With the code, two sources of one title that wait for review do not want the same page.
        self._path = find_free_path(self._wiki, self._home, f"{slug}-{code[:4]}")
        self._claims: dict[str, list[Claim]] = defaultdict(list)
        self._titles: dict[str, str] = {}
        for claim in (each for each in digest.claims if normalize_name(each.subject)):
            if (path := self._place_subject(claim)) in self._claims or len(self._claims) < _MAX_SUBJECTS:
                self._claims[path].append(claim)

    def _place_subject(self, claim: Claim) -> str:
        proposer, title = self._proposer, one_line(claim.subject, 80)
        home = proposer.home("entity" if claim.is_entity else "concept", "reference")
        new = find_free_path(self._wiki, home, slugify(title))
        path = proposer.path_for(title, home)
        # A source's page tells of that source alone, whatever its title.
        path = new if path.startswith(f"{self._home}/") else path
        self._titles.setdefault(
            path, show_title(self._wiki, path) if path in self._wiki.files else proposer.titled(title)
        )
        return path

    def operations(self) -> list[Operation]:
        """The source page links to pages that come later in the list: only the whole change has to be sound."""
        revisions, retirements = list[Operation](), list[Operation]()
        replaced = self._find_replacements()
        for page, claims in replaced.items():
            if whole := next((each for each in claims if each.replaces and each.replaces.whole_page), None):
                successor = next(
                    (path for path, own in self._claims.items() if whole in own and path != page), self._path
                )
                self._claims.pop(page, None)
                retirements.append(Supersede(page, successor, whole.claim))
            else:
                revisions += self._revise_page(page, claims)
        pages = [each for path, claims in self._claims.items() for each in self._plan_subject(path, claims)]
        return [
            Keep(self._raw, self._source.text),
            self._compose_source_page(replaced),
            *revisions,
            *pages,
            *retirements,
        ]

    def _find_replacements(self) -> dict[str, list[Claim]]:
        """The claims that replace something which a page of this scope really says."""
        found, wiki = defaultdict(list), self._wiki
        for claim in self._digest.claims:
            if (old := claim.replaces) and old.page in wiki.live and self._proposer.owns(old.page):
                is_free = not (old.whole_page and is_index(old.page))
                if is_free and QuoteChecker(wiki.store.text(old.page), self._proposer.analyzer).has(old.quote):
                    found[old.page].append(claim)
        return found

    def _revise_page(self, page: str, claims: list[Claim]) -> Iterator[Operation]:
        """Replace each older claim in place. The source's page and the journal keep the old words."""
        body = old = Document(self._wiki.store.text(page)).body
        for claim in claims:
            assert claim.replaces
            pattern = r"\s+".join(map(re.escape, claim.replaces.quote.strip().rstrip(".").split()))
            if (found := re.search(pattern, body, re.I)) and can_reword(body, *found.span()):
                key = re.match(r"(?:- )?(?:[A-Z][A-Z0-9_]*: )?", found[0])
                new = f"{key[0] if key else ''}{as_text(claim.claim.rstrip('.'))} ({self._cite(page)})"
                body = body[: found.start()] + new + body[found.end() :]
                if claim in self._claims.get(page, ()):
                    self._claims[page].remove(claim)
        if page in self._claims and not self._claims[page]:
            del self._claims[page]
        yield from [reword(self._wiki, page, body)] if body != old else []

    def _cite(self, page: str) -> str:
        return markdown_link(page, self._path, self._title)

    def _compose_source_page(self, replaced: dict[str, list[Claim]]) -> Extend:
        wiki, digest, path = self._wiki, self._digest, self._path
        touched = [markdown_link(path, each, self._titles[each]) for each in self._claims]
        older = (
            f"{link(wiki, path, page)} said: {as_text(each.replaces.quote)}"
            for page, claims in replaced.items()
            for each in claims
            if each.replaces and not each.replaces.whole_page
        )
        content = self._compose_page(
            path,
            section(wiki, "Key points", items(map(_format_claim, digest.claims))),
            section(wiki, "Pages", items(touched or (link(wiki, path, each) for each in self._list_mentioned()))),
            section(wiki, "Replaces", items(older)),
            against=digest.counter_arguments,
            gaps=digest.data_gaps,
        )
        category = "source" if "source" in wiki.project.preset.homes else "reference"
        summary = one_line(digest.summary, 300)
        # Two versions of a document are two sources.
        content = content.replace("---\n", f"---\n{MAY_REPEAT}\n", 1)
        return Extend(self._title, content, path, category, (digest.kind,), (self._raw,), summary, "medium")

    def _list_mentioned(self) -> list[str]:
        words = normalize_words(self._source.text[:100_000])
        return [
            path
            for path in self._proposer.related(self._source.text)
            if normalize_words(self._wiki.title(path)) in words
        ]

    def _plan_subject(self, path: str, claims: list[Claim]) -> Iterator[Extend]:
        """Operations that work whether or not another source creates the page before this one is accepted."""
        wiki, title = self._wiki, self._titles[path]
        said = items(f"{_format_claim(each)} ({self._cite(path)})" for each in claims)
        content = self._compose_page(path, section(wiki, "Claims", said), against=[], gaps=[])
        summary = one_line(claims[0].claim, 300)
        yield Extend(title, content, path, None, (), (self._raw,), summary, "medium", addition=said, section="Claims")
        if path not in wiki.files or section_span(wiki.store.text(path), "Sources"):
            yield Extend(title, content, path, addition=self._format_raw_item(path), section="Sources")

    def _format_raw_item(self, path: str) -> str:
        origin = f": {as_text(self._source.origin)}" if self._source.origin else ""
        return items([markdown_link(path, self._raw, self._title) + origin])

    def _compose_page(self, path: str, *sections: str, against: list[str], gaps: list[str]) -> str:
        closing = {
            "Counter-arguments": items(map(as_text, against[:_MAX_LISTED])),
            "Data gaps": items(map(as_text, gaps[-_MAX_LISTED:])),
            "Sources": self._format_raw_item(path),
        }
        nothing = f"- {EMPTY}" if self._wiki.project.preset.agentic_format else EMPTY
        closed = (section(self._wiki, name, body or nothing) for name, body in closing.items())
        return join_blocks("---\nexplored: false\n---", *sections, *closed)


def _format_claim(claim: Claim) -> str:
    is_quote = normalize_words(claim.claim) == normalize_words(claim.quote)
    return as_text(claim.claim) + ("" if is_quote else f" “{as_text(one_line(claim.quote, 300))}”")
