"""The tools and routes that write and review. Those of the operations are derived in operations.py."""

from typing import Annotated, Any, Literal

import msgspec

from ..brain import Brain
from ..edit.formatting import log_line, proposal_line, result_lines, review_lines
from ..edit.operations.model import doc
from ..pages.model import Brand
from .caller import Caller
from .operations import OPERATION_TOOLS, add_fields, copy_fields
from .tools import DryRun, Tool, Write, as_agent, identify


class Undo(Write):
    """Revert the last operation, if it was yours."""

    name = "wiki_undo"
    route = "POST /api/undo"
    overwrites = True

    dry_run: DryRun = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.undo(**self.arguments(caller))


class Review(Write):
    """List or show proposals; accept or reject others' if you are a reviewer."""

    name = "wiki_review"
    route = "POST /api/review"
    overwrites = True
    is_paged = True

    action: Annotated[Literal["list", "show", "accept", "reject"], doc("What to do")]
    id: Annotated[str, doc("The proposal")] = ""
    reason: Annotated[str, doc("Why you reject it")] = ""
    text: Annotated[str | None, doc("A person's own version of the page")] = None
    expected_hash: Annotated[str | None, doc("The sha256 that `show` gave")] = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        if self.action == "list":
            damaged = brain.damaged_proposals(**identify(caller))
            return {"proposals": brain.proposals(**identify(caller))} | ({"damaged": damaged} if damaged else {})
        if self.action == "show":
            return brain.proposal(self.id, **identify(caller))
        if self.action == "accept":
            return brain.accept(self.id, self.text, expected_hash=self.expected_hash, **identify(caller))
        return brain.reject(self.id, self.reason, **identify(caller))

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        result = self.run(brain, as_agent(caller))
        if self.action == "list":
            return "\n".join(map(proposal_line, result["proposals"])) or "Nothing waits for review."
        return "\n".join(review_lines(result) if self.action == "show" else result_lines(result))


class Log(Tool):
    """The latest changes to the wiki."""

    name = "wiki_log"
    route = "GET /api/log"

    limit: Annotated[int, doc("Most entries")] = 20

    def run(self, brain: Brain, caller: Caller) -> Any:
        return {"entries": brain.log(min(self.limit, 200), agent=caller.agent, client=caller.client)}

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        return "\n".join(map(log_line, self.run(brain, caller)["entries"])) or "The log is empty."


class History(Tool):
    """A page's prior versions, newest first."""

    name = ""
    route = "GET /api/history/{page}"

    page: str

    def run(self, brain: Brain, caller: Caller) -> Any:
        return {"versions": brain.history(self.page, **identify(caller))}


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

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.set_brand(msgspec.structs.asdict(self), **identify(caller))


WRITING: tuple[type[Tool], ...] = (
    *OPERATION_TOOLS,
    *(Undo, Review, Log, History, GetBrand),
    # It takes `updated_at` and `updated_by` so that what GET gave can be sent back. The server sets both itself.
    add_fields(PutBrand, copy_fields(msgspec.structs.fields(Brand))),
)
