"""What agents can ask for, as MCP tools and HTTP routes alike. Each class holds one request's arguments.

Every conversation pays for the tools' descriptions, so they are short: a test keeps them all under 3,500 tokens.
"""

import contextlib
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Struct

from ..brain import Brain
from ..edit.actor import UNNAMED_AGENT
from ..edit.formatting import result_lines
from ..edit.operations.model import PageName, doc
from ..edit.operations.placement import slugify
from ..edit.review.proposals import describe_pending
from ..errors import NotFoundError, WikibrainError
from ..lint.formats import as_summary, limit_infos
from ..wiki.layout import stem_of
from .caller import Caller
from .limits import MAX_TOKENS, cut_to_fit, measure_fill, select_part

# Claude Code warns at 10,000 tokens of a tool's output.
_USUAL_TOKENS = 9_500
_MOST_LINES = 200
_WARNING_BYTES = 1_000

Tags = Annotated[tuple[str, ...], doc("Filter by tags")]
Category = Annotated[str | None, doc("Filter by category")]
Layer = Annotated[str | None, doc("company, development or clients")]
DryRun = Annotated[bool, doc("Only show the diff")]


class Tool(Struct, forbid_unknown_fields=True, kw_only=True):
    """A subclass's docstring is its description. One with an empty name is only an HTTP route."""

    name: ClassVar[str]
    route: ClassVar[str]
    # Whether it needs a token that may write.
    writes: ClassVar[bool] = False
    # Whether it stores something although any token may call it.
    records: ClassVar[bool] = False
    # Whether it can replace or remove text, for an agent whose changes need no review.
    overwrites: ClassVar[bool] = False
    # Whether MCP gives a long result in parts. Other results are cut.
    is_paged: ClassVar[bool] = False
    # Whether it only searches, so that a worker process may run it.
    searches: ClassVar[bool] = False

    def run(self, brain: Brain, caller: Caller) -> Any:
        """The result as data, for HTTP."""
        raise NotImplementedError

    def run_as_json(self, brain: Brain, caller: Caller) -> bytes:
        return msgspec.json.encode(self.run(brain, caller))

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        """The result as text for a model."""
        raise NotImplementedError

    def run_to_fit(self, brain: Brain, caller: Caller, part: int) -> str:
        """As much of that text as a host takes at once."""
        text = self.run_as_text(brain, caller)
        return select_part(text, part) if self.is_paged else cut_to_fit(text)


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
    """Call before a task: the rules, pitfalls and pages for it."""

    name = "wiki_context"
    route = "POST /api/inject"
    searches = True

    task: Annotated[str | None, doc("What you are about to do")] = None
    file: Annotated[str | None, doc("A file you will edit, from the repository's root")] = None
    command: Annotated[str | None, doc("A command you will run")] = None
    error: Annotated[str | None, doc("An error you got")] = None
    work_type: Annotated[str | None, doc("Adds its reading list")] = None
    tags: Annotated[tuple[str, ...], doc("Topics to favour")] = ()
    budget: Annotated[int | None, doc("Most tokens")] = None

    def run(self, brain: Brain, caller: Caller, record: bool = True) -> Any:
        if (self.task, self.file, self.command, self.error) == (None,) * 4:
            raise WikibrainError("give a `task`, or a `file`, `command` or `error`")
        reader: dict[str, Any] = {"agent": caller.agent, "client": caller.client, "permitted_clients": caller.clients}
        arguments: dict[str, Any] = {**msgspec.structs.asdict(self), "task": self.task or ""}
        return brain.inject(**arguments, **reader, record=record)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        self.budget = min(brain.settings.budget, _USUAL_TOKENS) if self.budget is None else min(self.budget, MAX_TOKENS)
        # A smaller budget drops the least useful passages, where a cut would drop the last ones.
        while (fill := measure_fill((bundle := self.run(brain, caller, record=False)).text, _WARNING_BYTES)) > 1:
            self.budget = int(min(self.budget, bundle.tokens) / fill * 0.97)
        bundle = self.run(brain, caller)
        # The text itself marks the pages that were cut, and every result ends with the notices.
        unsaid = ("cut to fit", *brain.notices)
        warnings = [f"warning: {each}" for each in bundle.warnings if not each.startswith(unsaid)]
        return "\n".join([bundle.text or "The wiki has nothing for this task within the budget.", *warnings])


class Query(Tool):
    """Search the wiki."""

    name = "wiki_query"
    route = "GET /api/search"
    searches = True

    query: Annotated[str, doc("Keywords")]
    tags: Tags = ()
    category: Category = None
    layer: Layer = None
    limit: Annotated[int, doc("Most pages")] = 10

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
    """Read a page."""

    name = "wiki_read"
    route = "GET /api/pages/{page}"
    is_paged = True

    page: PageName
    section: Annotated[str | None, doc("Only this heading")] = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        return brain.read(self.page, self.section, agent=caller.agent, client=caller.client)

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        try:
            page = self.run(brain, caller)
        except NotFoundError as error:
            # The page may be one that has been proposed, and not yet accepted.
            pending = _list_pending(brain, caller, self.page, slugify(self.page))
            raise NotFoundError("; ".join([str(error), *pending])) from None
        header = [f"Source: {page.path}", f"sha256: {page.sha256}", page.caution]
        top = "\n".join(filter(None, [*header, *_list_pending(brain, caller, page.path)]))
        return f"{top}\n\n{page.text}" + (f"\n{page.embedded_note}" if page.embedded else "")


def _list_pending(brain: Brain, caller: Caller, path: str, stem: str | None = None) -> list[str]:
    # A published site has no proposals, and a damaged one is no reason to withhold a page.
    with contextlib.suppress(WikibrainError):
        return [
            describe_pending(proposal.id, proposal.author, target)
            for proposal in brain.proposals(**identify(caller))
            for target in proposal.targets
            if target == path or stem_of(target) == stem
        ][:3]
    return []


class ListPages(Tool):
    """List the pages in force."""

    name = "wiki_list"
    route = "GET /api/pages"

    tags: Tags = ()
    category: Category = None
    layer: Layer = None

    def run(self, brain: Brain, caller: Caller) -> Any:
        filters: dict[str, Any] = {"tags": self.tags, "category": self.category, "layer": self.layer}
        return {"pages": brain.pages(agent=caller.agent, client=caller.client, **filters)}

    def run_as_text(self, brain: Brain, caller: Caller) -> str:
        lines = [f"{page.path}: {page.label}" for page in self.run(brain, caller)["pages"]]
        return _truncate_lines(lines, "narrow the list, or use wiki_query") or "No pages."


class Lint(Tool):
    """Find broken links, stale pages and other faults."""

    name = "wiki_lint"
    route = "GET /api/lint"

    pages: Annotated[tuple[str, ...], doc("Paths; default all")] = ()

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
