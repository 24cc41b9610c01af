"""The injection manifest: what an agent with nothing but HTTP and JSON needs to choose its reading."""

import datetime
import hashlib
import posixpath
from collections import Counter
from collections.abc import Iterable
from typing import Literal
from urllib.parse import quote

from msgspec import Struct

from ..lint.finding import Finding
from ..pages.model import Page, Priority
from ..pages.safety.hidden import visible_line
from ..pages.tokenizer import TOKENIZER, count_each
from ..recall.bundle.reading_lists import TIERS, Reading, Tier, agent_readings, domain_readings, within_budget
from ..recall.reader import agent_names, reader_of
from ..settings.model import Agent
from ..state.mirror import MIRROR_NAME
from ..triggers.table import KINDS
from ..wiki.metrics.confidence import confidence
from ..wiki.notes import Note
from ..wiki.scope import Scope
from ..wiki.wiki import Wiki
from .publication import Publication

SCHEMA_NAME = "injection-manifest.schema.json"


class ManifestLink(Struct):
    """`to` is a page's path. `rel` is the link's type, or null for a plain link."""

    to: str
    rel: str | None


class Patterns(Struct, omit_defaults=True):
    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()


class SectionWhen(Patterns, omit_defaults=True, kw_only=True):
    """The triggers of a section, or of one pitfall in it. `section` is its heading."""

    section: str


class When(Patterns, omit_defaults=True):
    """When a page applies. `files` are as in .gitignore, with braces. A key that is false or empty is left out."""

    always: bool = False
    stop: bool = False
    sections: tuple[SectionWhen, ...] = ()


class ManifestPage(Struct):
    """A page in force. `sha256` and `tokens` describe the bytes at `markdown`; `url` is the page for people."""

    path: str
    title: str
    summary: str
    layer: str | None
    domain: str | None
    tags: tuple[str, ...]
    agents: tuple[str, ...]
    priority: Priority
    status: Literal["current"]
    updated: datetime.date | None
    stale: bool
    stale_after: datetime.date | None
    confidence: float | None
    tokens: int
    sha256: str
    url: str
    markdown: str
    links: list[ManifestLink]
    when: When | None = None
    notes: tuple[Note, ...] = ()


class ReadingList(Struct):
    """Paths in priority order, and the sum of their tokens, which is within the budget."""

    pages: list[str]
    tokens: int


class AgentReadingList(ReadingList):
    """An agent, and the paths that it should read in priority order, within the budget."""

    role: str
    team: str
    domains: tuple[str, ...]


class RetiredPage(Struct):
    """A page that must not be acted on, with the path of the page that replaces it."""

    path: str
    title: str
    superseded_by: str | None


class ManifestHealth(Struct):
    """Counts over this manifest's scope alone."""

    pages: int
    stale: int
    stale_ratio: float
    orphans: int
    errors: int
    warnings: int
    drifted: int = 0


class Manifest(Struct):
    """The pages of one scope: the shared layers, or one client. URLs are relative to the manifest."""

    format: Literal[1]
    generated: datetime.date
    tokenizer: str
    budget: int
    priority: tuple[Tier, ...]
    schema: str
    pages: list[ManifestPage]
    agents: dict[str, AgentReadingList]
    domains: dict[str, ReadingList]
    work_types: dict[str, str]
    retired: list[RetiredPage]
    mirror: str
    mirror_sha256: str
    health: ManifestHealth


class Manifests:
    """Builds the manifest of each scope from what they have in common."""

    def __init__(
        self, publication: Publication, markdown: dict[str, str], findings: list[Finding], suffix: str = ""
    ) -> None:
        self._publication, self._markdown, self._suffix = publication, markdown, suffix
        self._findings = list(filter(publication.counts, findings))
        self.tokens = dict(zip(markdown, count_each(list(markdown.values())), strict=True))
        self._orphans = publication.source.orphans

    def build(self, client: str | None, mirror: bytes) -> Manifest:
        wiki = self._publication.source.scoped(Scope.of(client))
        base = wiki.layout.client_folder(client)
        own = [path for path in wiki.pages if wiki.place(path).client == client]
        pages = [self._page(wiki, path, base) for path in own if path in wiki.live]
        domains = {
            domain: self._reading_list(wiki, domain_readings(wiki, domain), client)
            for domain in sorted({page.domain for page in pages if page.domain})
        }
        return Manifest(
            format=1,
            generated=wiki.today,
            tokenizer=TOKENIZER,
            budget=wiki.settings.budget,
            priority=TIERS,
            schema=relative_url(base, SCHEMA_NAME),
            pages=pages,
            agents=self._agents(client),
            domains=domains,
            work_types=dict(sorted(wiki.settings.work_types.items())),
            retired=[
                RetiredPage(path, wiki.title(path), wiki.replacement(path)) for path in own if wiki.is_retired(path)
            ],
            mirror=MIRROR_NAME,
            mirror_sha256=hashlib.sha256(mirror).hexdigest(),
            health=self._health(wiki, pages, client),
        )

    def _page(self, wiki: Wiki, path: str, base: str) -> ManifestPage:
        meta = wiki.files[path].meta
        links = {
            (target.path, link.rel or None): None
            for link, target in wiki.links(path)
            if target.path in wiki.pages and target.path != path and not target.problem and link.kind != "definition"
        }
        return ManifestPage(
            path=path,
            title=wiki.title(path),
            summary=meta.summary,
            layer=wiki.layer(path),
            domain=wiki.domain(path),
            tags=meta.tags,
            agents=meta.agents,
            priority=meta.priority,
            status="current",
            updated=wiki.freshness.updated(path),
            stale=wiki.freshness.is_stale(path),
            stale_after=wiki.freshness.fresh_until(path),
            confidence=confidence(wiki, path),
            tokens=self.tokens[path],
            sha256=hashlib.sha256(self._markdown[path].encode()).hexdigest(),
            url=relative_url(base, self._publication.url_of(path)),
            markdown=relative_url(base, path + self._suffix),
            links=[ManifestLink(to, rel) for to, rel in links],
            when=_when(wiki.files[path]),
            notes=self._publication.notes_of(path),
        )

    def _agents(self, client: str | None) -> dict[str, AgentReadingList]:
        whole = self._publication.source
        lists = {}
        for name in agent_names(whole):
            agent = whole.settings.agents.get(name, Agent())
            if client is None or not whole.settings.agents or agent.works_for(client):
                reader = reader_of(whole, name, client)
                chosen = self._reading_list(reader.wiki, agent_readings(reader), client)
                lists[name] = AgentReadingList(chosen.pages, chosen.tokens, agent.role, agent.team, agent.domains)
        return lists

    def _reading_list(self, wiki: Wiki, readings: Iterable[Reading], client: str | None) -> ReadingList:
        own = (each for each in readings if wiki.place(each.path).client == client)
        paths = [each.path for each in within_budget(wiki, own, self.tokens)]
        return ReadingList(paths, sum(self.tokens[path] for path in paths))

    def _health(self, wiki: Wiki, pages: list[ManifestPage], client: str | None) -> ManifestHealth:
        def is_own(path: str) -> bool:
            return wiki.place(path).client == client and not wiki.place(path).roster

        severities = Counter(finding.severity for finding in self._findings if is_own(finding.path))
        stale = sum(page.stale for page in pages)
        ratio = round(stale / len(pages), 4) if pages else 0.0
        lost = sum(map(is_own, self._orphans))
        drifted = sum(self._publication.notes.has_drifted(page.path) for page in pages)
        return ManifestHealth(len(pages), stale, ratio, lost, severities["error"], severities["warning"], drifted)


def _when(page: Page) -> When | None:
    whole = [each for each in page.meta.triggers if each.span is None]
    sections = tuple(
        SectionWhen(**each.patterns, section=_heading_above(page, each.span[0]))
        for each in page.meta.triggers
        if each.span
    )
    files, commands, errors, prompts = (
        tuple(pattern for each in whole for pattern in each.patterns.get(kind, ())) for kind in KINDS
    )
    when = When(files, commands, errors, prompts, page.meta.is_always_on, any(each.stop for each in whole), sections)
    return when if page.meta.triggers else None


def _heading_above(page: Page, line: int) -> str:
    return visible_line(next((each.text for each in reversed(page.body.headings) if each.line <= line), ""))


def relative_url(base: str, location: str) -> str:
    """From the folder `base` to a location; both start at the site's root."""
    relative = posixpath.relpath(f"/{location}", f"/{base}")
    return quote(relative + ("/" if location[-1:] in ("", "/") else ""))
