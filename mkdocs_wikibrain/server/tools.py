"""What agents can ask for, as MCP tools and HTTP routes alike. Each class holds one request's arguments.

Every conversation pays for the tools' descriptions, so they are short: a test keeps them all under 2,500 tokens.
"""

from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from ..brain import Brain
from ..edit.actor import UNNAMED_AGENT
from ..edit.formatting import result_lines
from ..lint.formats import as_summary, limit_infos
from .caller import Caller

# Claude Code warns at 10,000 tokens of a tool's output, and cuts it at 25,000.
_USUAL_TOKENS, _MOST_TOKENS = 9_500, 20_000
_MOST_LINES = 200


class Tool(Struct, forbid_unknown_fields=True, kw_only=True):
    """A subclass's docstring is its description. One with an empty name is only an HTTP route."""

    name: ClassVar[str]
    route: ClassVar[str]
    writes: ClassVar[bool] = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        """The result as data, for HTTP."""
        raise NotImplementedError

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        """The result as text for a model."""
        raise NotImplementedError


def identify(caller: Caller) -> dict[str, Any]:
    """The caller as `Brain`'s keywords. A caller without a person's token counts as an agent."""
    agent = caller.agent or (None if caller.person else UNNAMED_AGENT)
    return {"agent": agent, "client": caller.client, "person": caller.person}


def as_agent(caller: Caller) -> Caller:
    """Over MCP the writer is a model, so it counts as an agent even with a person's token."""
    return msgspec.structs.replace(caller, person=None)


class Write(Tool, kw_only=True):
    writes = True

    def arguments(self, caller: Caller) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | identify(caller)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        return "\n".join(result_lines(self.run(brain, as_agent(caller))))


class Context(Tool):
    """Call before starting a task: what you must know for it (rules, pitfalls, pages), within a token budget."""

    name = "wiki_context"
    route = "POST /api/inject"

    task: str
    work_type: str | None = None
    tags: tuple[str, ...] = ()
    budget: int | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.inject(
            self.task, caller.agent, caller.client, self.budget, work_type=self.work_type, tags=self.tags
        )

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        self.budget = (
            min(brain.settings.budget, _USUAL_TOKENS) if self.budget is None else min(self.budget, _MOST_TOKENS)
        )
        return self.run(brain, caller).text or "The wiki has nothing for this task within the budget."


class Query(Tool):
    """Search the wiki by keywords. Gives pages and their matching lines."""

    name = "wiki_query"
    route = "GET /api/search"

    query: str
    tags: tuple[str, ...] = ()
    category: str | None = None
    layer: str | None = None
    limit: int = 10

    def run(self, brain: Brain, caller: Caller) -> Any:
        filters: dict[str, Any] = {"tags": self.tags, "category": self.category, "layer": self.layer}
        return {"results": brain.search(self.query, min(self.limit, 100), caller.client, agent=caller.agent, **filters)}

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        hits = self.run(brain, caller)["results"]
        return (
            "\n\n".join(f"{hit.path}: {hit.title}{' (stale)' if hit.stale else ''}\n{hit.snippet}" for hit in hits)
            or "No page matches."
        )


class Read(Tool):
    """Read a page by its path or title, or one section of it."""

    name = "wiki_read"
    route = "GET /api/pages/{page}"

    page: str
    section: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.read(self.page, self.section, agent=caller.agent, client=caller.client)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        from ..pages.tokenizer import count_tokens

        page = self.run(brain, caller)
        text = page.text
        if (tokens := count_tokens(text)) > _MOST_TOKENS:
            text = text[: len(text) * _MOST_TOKENS // tokens] + "\n[…cut: ask for one section at a time]"
        return "\n".join(filter(None, [f"Source: {page.path}", f"sha256: {page.sha256}", page.caution])) + f"\n\n{text}"


class ListPages(Tool):
    """List the pages in force."""

    name = "wiki_list"
    route = "GET /api/pages"

    tags: tuple[str, ...] = ()
    category: str | None = None
    layer: str | None = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        filters: dict[str, Any] = {"tags": self.tags, "category": self.category, "layer": self.layer}
        return {"pages": brain.pages(agent=caller.agent, client=caller.client, **filters)}

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        lines = [f"{page.path}: {page.label}" for page in self.run(brain, caller)["pages"]]
        return _truncate_lines(lines, "narrow the list, or use wiki_query") or "No pages."


class Lint(Tool):
    """Check the wiki for broken links, stale pages, contradictions and other faults."""

    name = "wiki_lint"
    route = "GET /api/lint"

    pages: tuple[str, ...] = ()

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.lint(self.pages or None, agent=caller.agent, client=caller.client, scoped=True)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        report = self.run(brain, caller)
        shown, remainders = limit_infos(sorted(report.findings, key=lambda each: each.severity != "error"))
        lines = [f"{each.path}:{each.line}: {each.severity} {each.rule}: {each.message}" for each in shown]
        return _truncate_lines([as_summary(report.summary), *lines, *remainders], "name some pages")


def _truncate_lines(lines: list[str], advice: str) -> str:
    more = [f"... and {len(lines) - _MOST_LINES:,} more; {advice}"] if len(lines) > _MOST_LINES else []
    return "\n".join([*lines[:_MOST_LINES], *more])


READING: tuple[type[Tool], ...] = (Context, Query, Read, ListPages, Lint)
