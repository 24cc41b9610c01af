"""The tools and routes of upkeep."""

from typing import Annotated, Any, Literal

from ..brain import Brain
from ..edit.operations.model import PageName, Reason, doc
from .caller import Caller
from .tools import Tool


class Feedback(Tool):
    """Report what you did with a page's guidance."""

    name = "wiki_feedback"
    route = "POST /api/feedback"
    records = True

    page: PageName
    verdict: Annotated[Literal["followed", "overridden", "wrong"], doc("What happened")]
    note: Reason = ""

    def run(self, brain: Brain, caller: Caller) -> Any:
        path = brain.feedback(
            self.page,
            self.verdict,
            self.note,
            agent=caller.agent,
            client=caller.client,
            scoped=True,
            person=caller.person,
            propose=caller.may_write,
        )
        return {"path": path, "verdict": self.verdict}

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        return f"recorded for {self.run(brain, caller)['path']}"


class Health(Tool):
    """The figures of the wiki's health, within the caller's scope."""

    name = ""
    route = "GET /api/health"

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.health(agent=caller.agent, client=caller.client, scoped=True)


UPKEEP: tuple[type[Tool], ...] = (Feedback, Health)
