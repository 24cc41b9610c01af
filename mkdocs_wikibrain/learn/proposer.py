"""Making proposals in one scope, and never the same one twice."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import msgspec
from msgspec import Struct

from ..edit.actor import UNNAMED_AGENT, actor_of
from ..edit.operations.model import Operation
from ..edit.operations.placement import find_category_folder, find_free_path, slugify
from ..edit.review.proposals import agent_mark, agent_marks, read_proposals
from ..edit.writer import Request, Writer, WriteResult
from ..errors import WikibrainError
from ..recall.index.analyzer import analyzer_for
from ..recall.open_wiki import OpenWiki
from ..wiki.layout import inside
from ..wiki.links.names import normalize_name

# The author of what no one person or agent asked for.
PRODUCT = "wikibrain"


class Proposed(Struct, frozen=True):
    id: str
    path: str
    client: str | None
    reason: str


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


class Proposer:
    def __init__(self, open_wiki: OpenWiki, request: Request) -> None:
        self.open_wiki, self.client = open_wiki, request.client
        # Restrict even a local user to the scope, so that no other client's page can get in.
        name = None if request.agent else request.person or actor_of(open_wiki.wiki).name
        self._request = msgspec.structs.replace(request, person=name)
        self.wiki = actor_of(open_wiki.wiki, request.agent, request.client, name).view(open_wiki.wiki)
        is_unnamed = request.agent == UNNAMED_AGENT and request.agent not in self.wiki.settings.agents
        self.reader_name = None if is_unnamed else request.agent
        self.analyzer = analyzer_for(self.wiki.settings.language)
        self.proposed: list[Proposed] = []
        # What the write path turned down, and why.
        self.refused: list[str] = []
        # The agents whose reports went into whatever is proposed from now on.
        self.contributors: set[str | None] = set()

    @cached_property
    def evidence(self) -> dict[str, set[str]]:
        """What the scope's earlier proposals rested on, by what became of them."""
        found: dict[str, set[str]] = {}
        for outcome in ("pending", "accepted", "rejected"):
            own = (each for each in read_proposals(self.wiki.project, outcome) if each.client == self.client)
            found[outcome] = {mark for proposal in own for mark in proposal.evidence}
        return found

    def is_new(self, mark: str) -> bool:
        return not any(mark in marks for marks in self.evidence.values())

    def propose(
        self,
        operations: Sequence[Operation],
        reason: str,
        evidence: Iterable[str],
        confidence: float | None = None,
        contributors: Iterable[str | None] = (),
    ) -> WriteResult:
        """Neither the `contributors`, nor the agents whose learnings are in the evidence, may review it."""
        marks, request = tuple(evidence), msgspec.structs.replace(self._request, context=reason, confidence=confidence)
        marks += tuple(
            sorted({*map(agent_mark, (*contributors, *self.contributors)), *agent_marks(self.wiki.project, marks)})
        )
        result = Writer(self.open_wiki, request).write(operations, propose=True, evidence=marks)
        if result.proposal and result.path:
            self.evidence["pending"].update(marks)
            self.proposed.append(Proposed(result.proposal, result.path, self.client, reason))
        return result

    def offer(
        self,
        operations: Sequence[Operation],
        reason: str,
        evidence: Sequence[str],
        confidence: float | None = None,
        contributors: Iterable[str | None] = (),
    ) -> None:
        """Like `propose`, but it does nothing without new evidence, and records a refusal instead of raising."""
        try:
            if any(map(self.is_new, evidence)):
                self.propose(operations, reason, evidence, confidence, contributors)
        except WikibrainError as error:
            self.refused.append(f"{reason}: {error}")

    def related(self, text: str) -> list[str]:
        """The live pages that match a text best."""
        paths = Writer(self.open_wiki, self._request).related(text[:5000], self.client)
        return [path for path in paths if path in self.wiki.live and not self.wiki.is_episode(path)]

    def page_about(self, text: str) -> str | None:
        """The best match, if it has most of the text's words."""
        terms, best = set(self.analyzer.query_terms(text)), next(iter(self.related(text)), None)
        return (
            best
            if best and 2 * len(terms & set(self.analyzer.terms(self.wiki.store.text(best)))) > len(terms)
            else None
        )

    def owns(self, path: str) -> bool:
        """Whether what is learned in this scope may go into the page."""
        place = self.wiki.place(path)
        return place.client == self.client and not place.roster and path != self.wiki.layout.brand_path(self.client)

    def titled(self, title: str) -> str:
        """The title for a new page. A client's gets a suffix, so that it never collides with a shared page's."""
        return f"{title} ({self.client})" if self.client else title

    def page_named(self, name: str) -> str | None:
        """A live page with this title or alias. The scope's own comes before a shared one."""
        paths = [path for each in (name, self.titled(name)) for path in self._by_name.get(normalize_name(each), ())]
        return min(paths, key=lambda path: not self.owns(path), default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, page in self.wiki.live.items():
            for name in filter(None, map(normalize_name, (self.wiki.title(path), *page.meta.aliases))):
                found.setdefault(name, []).append(path)
        return found

    def path_for(self, title: str, folder: str) -> str:
        """The scope's own page with this title, or else a place for one."""
        existing = self.page_named(title)
        return existing if existing and self.owns(existing) else find_free_path(self.wiki, folder, slugify(title))

    def home(self, *categories: str) -> str:
        """The folder of the first category that the preset has."""
        return find_category_folder(
            self.wiki, next(filter(self.wiki.project.preset.homes.__contains__, categories)), self.client
        )

    def folder(self, name: str) -> str:
        """A folder of the development layer, or its like in a client's folder or in a wiki without layers."""
        wiki = self.wiki
        top = wiki.settings.folders.development if wiki.project.preset.required_layers else ""
        return inside(wiki.layout.client_folder(self.client) or top, name)
