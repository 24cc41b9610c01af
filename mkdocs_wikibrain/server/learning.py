"""The tools and routes that take in what an agent has read or found. They take text: never a path or a URL."""

from typing import Any, Literal

import msgspec

from ..brain import Brain
from ..errors import ForbiddenError
from ..learn.formatting import ingest_lines, learn_lines
from ..learn.sessions.agent_report import ReportedLearning
from ..learn.sources.digest import Claim
from .caller import Caller
from .tools import Tool, Write, as_agent, identify


class Learn(Tool):
    """Report what this session taught. type: pitfall, rule, decision, fact, procedure. confidence: 0 to 1.
    Contradictions and confirmations of the wiki: {page, summary}."""

    name = "wiki_learn"
    route = "POST /api/learn"
    writes = True

    session_id: str | int = ""
    agent: str | None = None
    learnings: tuple[ReportedLearning, ...] = ()
    contradictions: tuple[dict[str, Any] | str, ...] = ()
    confirmations: tuple[dict[str, Any] | str, ...] = ()

    def run(self, brain: Brain, caller: Caller) -> Any:
        # The caller's own name comes first: with a token, it is the only one that is known to be true.
        return brain.add_learnings(msgspec.to_builtins(self), agent=caller.agent or self.agent, client=caller.client)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        result = self.run(brain, caller)
        return "\n".join([*learn_lines(result), *result.warnings])


class Crystal(Write):
    """File finished research. With `decision`, it is a precedent for later tasks."""

    name = "wiki_crystal"
    route = "POST /api/crystal"

    topic: str
    question: str = ""
    findings: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()
    contradictions: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    decision: str = ""
    dry_run: bool = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        parts = msgspec.to_builtins(self)
        return brain.crystal(parts.pop("topic"), parts, dry_run=parts.pop("dry_run"), **identify(caller))


class Source(Write):
    """Compile a source's text into the wiki. Each claim needs an exact quote from it."""

    name = "wiki_source"
    route = "POST /api/source"

    text: str
    title: str = ""
    summary: str = ""
    claims: tuple[Claim, ...] = ()
    counter_arguments: tuple[str, ...] = ()
    data_gaps: tuple[str, ...] = ()
    dry_run: bool = False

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
