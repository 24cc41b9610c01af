"""The tools and routes that take in what an agent has read or found. They take text: never a path or a URL."""

from typing import Annotated, Any, Literal

import msgspec

from ..brain import Brain
from ..edit.operations.model import doc
from ..errors import ForbiddenError
from ..learn.formatting import ingest_lines, learn_lines
from ..learn.sessions.agent_report import ReportedLearning
from ..learn.sources.digest import Claim
from .caller import Caller
from .tools import DryRun, Tool, Write, as_agent, identify


class Learn(Tool):
    """Report what this session taught."""

    name = "wiki_learn"
    route = "POST /api/learn"
    writes = True

    session_id: Annotated[str | int, doc("This session")] = ""
    agent: Annotated[str | None, doc("Your name")] = None
    learnings: Annotated[
        tuple[ReportedLearning, ...], doc("type: pitfall, rule, decision, fact or procedure; confidence: 0.8+ counts")
    ] = ()
    contradictions: Annotated[tuple[dict[str, Any] | str, ...], doc("Wrong pages: {page, summary}")] = ()
    confirmations: Annotated[tuple[dict[str, Any] | str, ...], doc("Right pages: {page, summary}")] = ()

    def run(self, brain: Brain, caller: Caller) -> Any:
        # The caller's own name comes first: with a token, it is the only one that is known to be true.
        return brain.add_learnings(msgspec.to_builtins(self), agent=caller.agent or self.agent, client=caller.client)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        result = self.run(brain, caller)
        return "\n".join([*learn_lines(result), *result.warnings])


class Crystal(Write):
    """File finished research."""

    name = "wiki_crystal"
    route = "POST /api/crystal"

    topic: Annotated[str, doc("Page title")]
    question: Annotated[str, doc("What was asked")] = ""
    findings: Annotated[tuple[str, ...], doc("What was found")] = ()
    entities: Annotated[tuple[str, ...], doc("Things involved")] = ()
    lessons: Annotated[tuple[str, ...], doc("Advice")] = ()
    contradictions: Annotated[tuple[str, ...], doc("Conflicts found")] = ()
    open_questions: Annotated[tuple[str, ...], doc("Still unknown")] = ()
    decision: Annotated[str, doc("Becomes a precedent")] = ""
    dry_run: DryRun = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        parts = msgspec.to_builtins(self)
        return brain.crystal(parts.pop("topic"), parts, dry_run=parts.pop("dry_run"), **identify(caller))


class Source(Write):
    """Compile a source's text into the wiki."""

    name = "wiki_source"
    route = "POST /api/source"

    text: Annotated[str, doc("The full text")]
    title: Annotated[str, doc("Its title")] = ""
    summary: Annotated[str, doc("Its gist")] = ""
    claims: Annotated[
        tuple[Claim, ...], doc("Each with an exact quote; `replaces` names wiki text that it outdates")
    ] = ()
    counter_arguments: Annotated[tuple[str, ...], doc("The case against")] = ()
    data_gaps: Annotated[tuple[str, ...], doc("What it omits")] = ()
    dry_run: DryRun = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        reading = {key: value for key, value in msgspec.to_builtins(self).items() if key not in ("text", "dry_run")}
        return brain.ingest(
            self.text,
            title=self.title,
            reading=reading if self.claims else None,
            dry_run=self.dry_run,
            **identify(caller),
        )

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        return "\n".join(ingest_lines(self.run(brain, as_agent(caller))))


class Ask(Tool):
    """An answer from the wiki, with checked citations."""

    name = ""
    route = "POST /api/ask"

    question: str
    form: Literal["markdown", "table", "summary"] = "markdown"
    save: bool = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        if self.save and not caller.may_write:
            raise ForbiddenError("this token may only read")
        asker = identify(caller) if self.save else {"agent": caller.agent, "client": caller.client}
        return brain.ask(self.question, self.form, save=self.save, **asker)


LEARNING: tuple[type[Tool], ...] = (Learn, Crystal, Source, Ask)
