"""`maintain`: every step of upkeep in turn. A step that fails does not stop the others."""

import contextlib
from collections.abc import Iterator

from msgspec import Struct

from ...edit.writer import Request, Writer
from ...errors import WikibrainError
from ...lint.finding import Finding, Summary
from ...lint.run import lint
from ...recall.open_wiki import OpenWiki
from ...wiki.scope import Scope
from ..model.spending import Cost, spent_this_month
from ..proposer import PRODUCT, Proposed, Proposer
from ..sessions.learner import Learner
from ..sessions.synthesis import synthesize
from .last_run import read_last_run, save_last_run
from .records import stale_by_owner, write_records
from .suggestions import Suggestions
from .walk import walk
from .webhook import post_updates


class Maintenance(Struct):
    summary: Summary
    # Whether a finding is at or above `fail_on`.
    failed: bool
    # How many queued inputs were read, and how many learnings they gave.
    inputs: int
    learnings: int
    proposals: list[Proposed]
    warnings: list[str]
    errors: list[str]
    written: list[str] = []
    stale: dict[str, list[str]] = {}
    walked: list[str] = []
    posted: int = 0
    # On models this month, for all clients together.
    spent: Cost = Cost()
    # How many lessons wait for further sessions, or for a person to promote them.
    waiting: int = 0


def maintain(open_wiki: OpenWiki, with_walk: bool) -> Maintenance:
    if with_walk and not open_wiki.refresh().settings.model:
        raise WikibrainError("--walk needs a model; set `model:` in the plugin's entry")
    learner, errors = Learner(open_wiki, None, None), list[str]()

    @contextlib.contextmanager
    def step() -> Iterator[None]:
        try:
            yield
        except WikibrainError as error:
            errors.extend({str(error)} - {*errors})

    learner.read_queue()
    learned = learner.result
    proposals, warnings = learned.proposals, learned.warnings
    errors += learned.errors
    waiting = 0
    with step():
        synthesis = synthesize(open_wiki)
        # Only a count: this output may end up in a log that others read.
        waiting = sum(each.status == "waiting" for each in synthesis.lessons)
        proposals, warnings = proposals + synthesis.proposals, warnings + synthesis.warnings
    whole = open_wiki.wiki
    report, project, last_run = lint(whole), whole.project, read_last_run(whole.project)
    last_run.walked = {path: each for path, each in last_run.walked.items() if path in whole.live}
    result = Maintenance(
        report.summary,
        report.failed,
        learned.inputs,
        len(learned.learnings),
        proposals,
        warnings,
        errors,
        waiting=waiting,
    )
    unknown = sorted(whole.settings.client_webhooks.keys() - set(whole.clients))
    result.warnings += [f'setting client_webhooks: there is no client "{name}"' for name in unknown]
    findings, down = dict[str | None, list[Finding]](), set[str]()
    for client in (None, *(each for each in whole.clients if not whole.is_retired_client(each))):
        wiki = whole.scoped(Scope.of(client))
        own = [path for path in wiki.files if wiki.place(path).client == client]
        # Within the scope, so that no message tells of another client.
        findings[client] = lint(wiki, own).findings if whole.clients else report.findings
        proposer = Proposer(open_wiki, Request(client=client, person=PRODUCT))
        with step():
            Suggestions(proposer, findings[client]).propose()
        if with_walk:
            walked, faults = walk(proposer, findings[client], last_run, down)
            result.walked += walked
            errors += faults
        with step():
            result.posted += post_updates(wiki, client, findings[client], last_run)
        save_last_run(project, last_run)
        result.proposals += proposer.proposed
        result.warnings += proposer.refused
        result.spent += spent_this_month(project, client)
        for owner, paths in stale_by_owner(wiki, client).items():
            result.stale.setdefault(owner, []).extend(paths)
    with step():
        result.written = Writer(open_wiki, Request()).edit(lambda changes: write_records(changes, findings)).changed
    return result
