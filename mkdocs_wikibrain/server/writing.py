"""The tools and routes that write and review. One with no name is an HTTP route alone."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from ..brain import Brain
from ..edit.actor import UNNAMED_AGENT
from ..edit.formatting import log_line, proposal_line, result_lines, review_lines
from ..pages.meta.metadata import CONFIDENCE_WORDS
from .caller import Caller
from .tools import Tool


def who(caller: Caller) -> dict[str, Any]:
    """Whoever has not shown that they are a person is an agent."""
    agent = caller.agent or (None if caller.person else UNNAMED_AGENT)
    return {"agent": agent, "client": caller.client, "person": caller.person}


def as_agent(caller: Caller) -> Caller:
    """Over MCP it is a model that writes, even with a person's token."""
    return msgspec.structs.replace(caller, person=None)


class Write(Tool, kw_only=True):
    writes = True

    def arguments(self, caller: Caller) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | who(caller)

    def tell(self, brain: Brain, caller: Caller) -> str:
        return "\n".join(result_lines(self.run(brain, as_agent(caller))))


class Proposable(Write, kw_only=True):
    dry_run: bool = False
    context: str = ""


class Add(Proposable):
    """Add a page. Categories: architecture, decision, pattern, debugging, environment, session-log, reference,
    convention. A write may wait for review: say why in `context`. Any write takes `dry_run`, to show its diff."""

    name = "wiki_add"
    route = "POST /api/add"

    title: str
    content: str
    tags: tuple[str, ...] = ()
    category: str | None = None
    path: str | None = None
    sources: tuple[str, ...] = ()
    confidence: float | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.add(**self.arguments(caller))


class IngestedPage(Struct, forbid_unknown_fields=True):
    title: str
    content: str
    tags: tuple[str, ...] = ()
    category: str | None = None
    sources: tuple[str, ...] = ()
    confidence: str | None = None


class Ingest(Proposable):
    """Add a page, or extend the one with this title. `pages` takes several at once, all or none."""

    name = "wiki_ingest"
    route = "POST /api/ingest"

    title: str = ""
    content: str = ""
    tags: tuple[str, ...] = ()
    category: str | None = None
    sources: tuple[str, ...] = ()
    confidence: Literal["high", "medium", "low", "uncertain"] | None = None
    pages: tuple[IngestedPage, ...] = ()

    def run(self, brain: Brain, caller: Caller) -> Any:
        own = IngestedPage(self.title, self.content, self.tags, self.category, self.sources, self.confidence)
        pages = map(msgspec.structs.asdict, [own, *self.pages] if self.title or self.content else self.pages)
        sure = CONFIDENCE_WORDS.get(self.confidence or "")
        return brain.add_or_merge(pages, dry_run=self.dry_run, context=self.context, confidence=sure, **who(caller))


class Update(Proposable):
    """Replace a page's body or one section, or append to it. With `replace`, `content` takes the place of that text,
    which must occur once. `expected_hash` is wiki_read's sha256."""

    name = "wiki_update"
    route = "POST /api/update"

    page: str
    content: str
    section: str | None = None
    append: bool = False
    replace: str | None = None
    expected_hash: str | None = None
    confidence: float | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.update(**self.arguments(caller))


class Confirm(Proposable):
    """Record that a page still holds."""

    name = "wiki_confirm"
    route = "POST /api/confirm"

    page: str
    source: str | None = None
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.confirm(**self.arguments(caller))


class Move(Proposable):
    """Move a page to a new path, with its links."""

    name = "wiki_move"
    route = "POST /api/move"

    page: str
    to: str
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.move(**self.arguments(caller))


class Supersede(Proposable):
    """Mark a page as replaced by another."""

    name = "wiki_supersede"
    route = "POST /api/supersede"

    page: str
    by: str
    reason: str
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.supersede(**self.arguments(caller))


class Deprecate(Proposable):
    """Retire a page that no longer holds."""

    name = "wiki_deprecate"
    route = "POST /api/deprecate"

    page: str
    reason: str
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.deprecate(**self.arguments(caller))


class Delete(Proposable):
    """Move a page to the archive."""

    name = "wiki_delete"
    route = "POST /api/delete"

    page: str
    reason: str = ""
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.delete(**self.arguments(caller))


class Undo(Write):
    """Revert the last operation, if it was yours."""

    name = "wiki_undo"
    route = "POST /api/undo"

    dry_run: bool = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.undo(**self.arguments(caller))


class Review(Write):
    """List or show proposals; accept or reject others' if you are a reviewer."""

    name = "wiki_review"
    route = "POST /api/review"

    action: Literal["list", "show", "accept", "reject"]
    id: str = ""
    reason: str = ""
    # A person's own version of the page.
    text: str | None = None
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        if self.action == "list":
            return {"proposals": brain.proposals(**who(caller))}
        if self.action == "show":
            return brain.proposal(self.id, **who(caller))
        if self.action == "accept":
            return brain.accept(self.id, self.text, expected_hash=self.expected_hash, **who(caller))
        return brain.reject(self.id, self.reason, **who(caller))

    def tell(self, brain: Brain, caller: Caller) -> str:
        result = self.run(brain, as_agent(caller))
        if self.action == "list":
            return "\n".join(map(proposal_line, result["proposals"][:200])) or "Nothing waits for review."
        return "\n".join(review_lines(result) if self.action == "show" else result_lines(result))


class Log(Tool):
    """The latest changes to the wiki."""

    name = "wiki_log"
    route = "GET /api/log"

    limit: int = 20

    def run(self, brain: Brain, caller: Caller) -> Any:
        return {"entries": brain.log(min(self.limit, 200), agent=caller.agent, client=caller.client)}

    def tell(self, brain: Brain, caller: Caller) -> str:
        return "\n".join(map(log_line, self.run(brain, caller)["entries"])) or "The log is empty."


class Approve(Write):
    """Set `explored: true` on a page. For people only."""

    name = ""
    route = "POST /api/approve"

    page: str
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.approve(**self.arguments(caller))


class Purge(Write):
    """Remove a page and its prior versions for good. For people only."""

    name = ""
    route = "POST /api/purge"

    page: str
    expected_hash: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.delete(purge=True, **self.arguments(caller))


class History(Tool):
    """A page's prior versions, newest first."""

    name = ""
    route = "GET /api/history/{page}"

    page: str

    def run(self, brain: Brain, caller: Caller) -> Any:
        return {"versions": brain.history(self.page, **who(caller))}


class GetBrand(Tool):
    """The brand foundation of the client, or of the company."""

    name = ""
    route = "GET /api/brand"

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.brand(caller.client, agent=caller.agent)


class PutBrand(Write):
    """Replace the brand foundation of the client, or of the company. For people only."""

    name = ""
    route = "PUT /api/brand"

    voice_rules: tuple[str, ...] = ()
    banned_phrases: tuple[str, ...] = ()
    banned_words: tuple[str, ...] = ()
    positioning: str = ""
    icp_summary: str = ""
    banned_competitors_to_mention: tuple[str, ...] = ()
    house_style_examples: tuple[str, ...] = ()
    # Taken so that what GET gave can be sent back. The server sets both itself.
    updated_at: str = ""
    updated_by: str = ""

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.set_brand(msgspec.structs.asdict(self), **who(caller))


WRITING: tuple[type[Tool], ...] = (
    *(Add, Ingest, Update, Confirm, Move, Supersede, Deprecate, Delete, Undo, Review, Log),
    *(Approve, Purge, History, GetBrand, PutBrand),
)
