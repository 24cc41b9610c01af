"""Reviewing proposals. Each is planned again on the wiki as it is now, so what is shown is what would be written."""

import datetime
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import asdict, replace

from ...errors import ConflictError, ForbiddenError, RefusedError, WikibrainError
from ...lint.finding import Finding
from ...lint.rules.trust import contradiction
from ...lint.run import run_rules
from ...pages.safety.redaction import redact
from ...pages.text import one_line, printable
from ...publish.publication import client_names_pattern
from ...settings.model import Agent
from ...state.files import record_bytes
from ...wiki.links.names import normalize_name
from ...wiki.scope import Scope
from ...wiki.wiki import Wiki
from .. import plan, policy
from ..actor import Actor
from ..changeset import Changeset, LogLine
from ..checks import check_changeset, find_new_findings, refuse_failing
from ..effects import find_altered_pages
from ..operations.model import Add, Deprecate, Extend, Keep, Move, Operation, Update
from ..operations.update import CONFLICT_MARK, MergeError
from ..text.frontmatter import stamp
from ..writer import OUT_OF_SCOPE, Writer, WriteResult
from .diffs import full_diff
from .proposals import Proposal, agent_mark, agent_marks, find_proposal, journal_path


class ProposalInfo(Struct, frozen=True):
    id: str
    time: datetime.datetime
    author: str
    client: str | None
    operations: list[str]
    targets: tuple[str, ...]
    context: str
    confidence: float | None


class Review(ProposalInfo, frozen=True):
    diff: str
    # The first target as it would be, for a reviewer who wants to edit it. Both sides of a conflict are marked.
    text: str
    # Its hash as it is now, to accept an edited text only if nobody has changed the page meanwhile.
    sha256: str | None
    findings: list[Finding]
    related: list[str]
    warnings: list[str]
    # Why it cannot be applied as it stands, if it cannot.
    conflict: str | None
    # In a conflict, the text as its author wrote it, which the diff may no longer hold.
    proposed: str = ""
    # Those of "accept", "edit" and "reject" that would work for this reviewer.
    actions: tuple[str, ...] = ()


def summarize_proposal(proposal: Proposal) -> ProposalInfo:
    names = [operation.name for operation in proposal.change]
    return ProposalInfo(
        proposal.id,
        proposal.time,
        printable(proposal.author),
        proposal.client,
        names,
        tuple(map(printable, proposal.targets)),
        printable(proposal.context),
        proposal.confidence,
    )


def show(writer: Writer, name: str) -> Review:
    with writer.session() as empty:
        return build_review(empty, find_proposal(empty.before, empty.actor, name))


def build_review(empty: Changeset, proposal: Proposal) -> Review:
    wiki, reviewer, conflict = empty.before, empty.actor, None
    try:
        changes = _plan_proposal(empty, proposal)
    except WikibrainError as error:
        conflict, changes = error, _plan_ignoring_conflicts(empty, proposal)
    target = _get_first_target(changes, proposal)
    text = conflict.text if isinstance(conflict, MergeError) and len(proposal.change) == 1 else changes.text(target)
    diff = printable(full_diff(changes, reviewer))
    added = "\n".join(line[1:] for line in diff.split("\n") if line.startswith("+") and not line.startswith("+++"))
    similar = empty.search(f"{changes.wiki.title(target)} {added[:5000]}", proposal.client)
    related = [
        path
        for path in dict.fromkeys([*similar, *wiki.graph.inbound.get(target, ())[:5]])
        if path not in proposal.targets and reviewer.sees(wiki, path)
    ]
    findings = find_new_findings(changes, reviewer)
    is_refused = False
    try:
        refuse_failing(changes, findings)
    except RefusedError:
        is_refused = True
    except ConflictError as error:
        conflict = conflict or error
    findings += [each for each in _find_contradictions(changes, reviewer) if each not in findings]
    return Review(
        **asdict(summarize_proposal(proposal)),
        diff=diff,
        text=_escape_new_lines(
            reviewer.redact_page(wiki, target, text), wiki.store.text(target) if target in wiki.files else ""
        ),
        sha256=page.sha256 if (page := wiki.files.get(_find_edited_page(proposal))) else None,
        findings=[replace(each, message=printable(each.message)) for each in findings],
        related=related,
        warnings=list(map(printable, _list_warnings(changes, proposal, reviewer))),
        conflict=printable(str(conflict)) if conflict else None,
        proposed=printable("\n\n".join(filter(None, map(_format_operation, proposal.change)))) if conflict else "",
        actions=_list_actions(empty, changes, proposal, has_conflict=bool(conflict), is_refused=is_refused),
    )


def _format_operation(operation: Operation) -> str:
    match operation:
        case Update(replace=str(old)):
            return f"In place of:\n{old}\n\nWrite:\n{operation.content}"
        case Update(section=str(section)):
            return f"In the section {section}:\n{operation.content}"
        case Extend():
            return operation.addition or operation.content
        case Update() | Add():
            return operation.content
        case Keep():
            return operation.text
    fields = {key: value for key, value in asdict(operation).items() if value}
    return f"{operation.name}: " + ", ".join(f"{key} {value}" for key, value in fields.items())


def _list_actions(
    empty: Changeset, changes: Changeset, proposal: Proposal, *, has_conflict: bool, is_refused: bool
) -> tuple[str, ...]:
    reviewer = empty.actor
    may_review = _succeeds(lambda: _check_reviewer(changes, proposal, reviewer))
    may_write = may_review and policy.is_in_scope(changes, reviewer)

    def plan_an_edit() -> None:
        # An edit settles a clash in the text, but not a page that is gone or a path that is taken.
        refuse_failing(_plan_proposal(empty, proposal, changes.text(_get_first_target(changes, proposal))), [])

    works = {
        "accept": may_write and not (has_conflict or is_refused),
        "edit": may_write and not reviewer.is_agent and (not has_conflict or _succeeds(plan_an_edit)),
        "reject": may_review,
    }
    return tuple(action for action, is_possible in works.items() if is_possible)


def _succeeds(attempt: Callable[[], None]) -> bool:
    try:
        attempt()
    except WikibrainError:
        return False
    return True


def _get_first_target(changes: Changeset, proposal: Proposal) -> str:
    return (changes.targets or proposal.targets)[0]


def _find_contradictions(changes: Changeset, reviewer: Actor) -> list[Finding]:
    """Those that the proposal's pages would be part of, on either side. They are info, which no write reports."""
    if not changes.files:
        return []
    found = run_rules(reviewer.view(changes.wiki), changes.targets, names=(contradiction.name,))
    return [finding for finding, _ in found]


def _escape_new_lines(text: str, old: str) -> str:
    """Make only the new lines printable. Existing lines stay as they are, since this text may replace the page."""
    known = set(old.split("\n"))
    return "\n".join(line if line in known else printable(line) for line in text.split("\n"))


def _find_edited_page(proposal: Proposal) -> str:
    """The page that a reviewer's own text would replace, at the path that it has until then."""
    first = proposal.change[0]
    return first.page if isinstance(first, Move | Deprecate) else proposal.targets[0]


def _identify_author(wiki: Wiki, proposal: Proposal) -> Actor:
    """A proposal is planned in its author's scope, whoever reviews it."""
    is_agent, name = proposal.author.startswith("agent:"), proposal.author.removeprefix("agent:")
    layers = (wiki.settings.agents.get(name, Agent()) if is_agent else Agent()).layers
    return Actor(name, is_agent, proposal.client, replace(Scope.of(proposal.client), layers=frozenset(layers)))


def _plan_proposal(empty: Changeset, proposal: Proposal, edited: str | None = None) -> Changeset:
    changes = Changeset(empty.before, _identify_author(empty.before, proposal), empty.search)
    # The file may have come through git from anywhere, so it is held to the same rules as a new request.
    policy.check_operations(replace(changes.actor, is_agent=True), proposal.change)
    change = [plan.sanitize(each, False, []) for each in proposal.change]
    if edited is not None and isinstance(change[0], Update):
        # The reviewer's text settles any conflict.
        change[0] = Update(change[0].page, edited)
    plan.stage(changes, change)
    if edited is not None:
        changes.put(
            changes.targets[0], stamp(edited, day=changes.wiki.today) if isinstance(change[0], Update) else edited
        )
    plan.complete(changes)
    if changes.actor.is_agent and edited is None:
        policy.check_effects(changes)
    return changes


def _plan_ignoring_conflicts(empty: Changeset, proposal: Proposal) -> Changeset:
    """For a proposal in conflict: what it would do to its page, if later edits were overwritten."""
    forced = tuple(replace(each, base=None) if isinstance(each, Update) else each for each in proposal.change)
    try:
        return _plan_proposal(empty, replace(proposal, change=forced))
    except WikibrainError:
        return empty


def _list_warnings(changes: Changeset, proposal: Proposal, reviewer: Actor) -> list[str]:
    wiki, warnings = changes.before, list(changes.warnings)
    warnings += [
        f"{path} {how}" for path, how in sorted(find_altered_pages(changes).items()) if reviewer.sees(wiki, path)
    ]
    # A scoped reviewer learns of no client but its own.
    clients = reviewer.view(wiki).clients
    for path in (path for path in changes.targets if not wiki.place(path).client):
        if proposal.client:
            warnings.append(f"{path} is shared, and this was proposed during work for {proposal.client}")
        old = set(wiki.store.text(path).split("\n")) if path in wiki.files else set()
        new = "\n".join([path, *(line for line in changes.text(path).split("\n") if line not in old)])
        named = [client for client in clients if client_names_pattern(wiki, [client]).search(new)]
        warnings += [f"{path} is shared, and the new text names the client {client}" for client in named]
    return warnings


def _supplied_evidence(wiki: Wiki, proposal: Proposal, agent: str) -> bool:
    # A learning has the name as its report spelled it, and redacted.
    own = {normalize_name(agent_mark(name)) for name in (agent, redact(agent, contact_details=True)[0])}
    return not own.isdisjoint(map(normalize_name, agent_marks(wiki.project, proposal.evidence)))


def _check_reviewer(changes: Changeset, proposal: Proposal, reviewer: Actor) -> None:
    if reviewer.is_agent and reviewer.label == proposal.author:
        raise ForbiddenError("an agent cannot review its own proposal")
    if reviewer.is_agent and _supplied_evidence(changes.before, proposal, reviewer.name):
        raise ForbiddenError("an agent cannot review a proposal that rests on its own evidence")
    if reviewer.is_agent and not (changes.files and policy.may_apply(changes, reviewer, "review")):
        raise ForbiddenError("this proposal needs a person, or an agent whose `review` setting covers its layer")


def accept(writer: Writer, name: str, edited: str | None, expected_hash: str | None = None) -> WriteResult:
    with writer.session() as empty:
        reviewer = empty.actor
        proposal = find_proposal(empty.before, reviewer, name)
        if edited is not None and reviewer.is_agent:
            raise ForbiddenError("an agent's edit would itself be unreviewed; reject this, and propose another")
        if edited is not None and not edited.strip():
            raise ConflictError("the edited page is empty; to drop the proposal, reject it")
        if edited is not None and CONFLICT_MARK in edited.splitlines():
            raise ConflictError("the edited page still has the marks of a conflict; keep one side of each")
        if expected_hash:
            empty.find(_find_edited_page(proposal), expected_hash)
        changes = _plan_proposal(empty, proposal, edited and writer.sanitize(empty, edited, from_outside=False))
        _check_reviewer(changes, proposal, reviewer)
        if not policy.is_in_scope(changes, reviewer):
            raise ForbiddenError(OUT_OF_SCOPE)
        changes.others[journal_path(proposal)] = None
        if proposal.evidence:
            changes.others[journal_path(proposal, "accepted")] = record_bytes(replace(proposal, change=()))
        note = f" (proposal {proposal.id} by {proposal.author}, accepted)"
        changes.log = [line._replace(details=one_line(line.details, 450) + note) for line in changes.log]
        changes.explain(plan.sanitize(proposal.context, False, []), proposal.client)
        return writer.commit(changes, reviewer, check_changeset(changes, reviewer))


def reject(writer: Writer, name: str, reason: str) -> WriteResult:
    with writer.session() as changes:
        reviewer = changes.actor
        proposal = find_proposal(changes.before, reviewer, name)
        if reviewer.is_agent:
            _check_reviewer(_plan_ignoring_conflicts(changes, proposal), proposal, reviewer)
        reason = one_line(writer.sanitize(changes, reason, reviewer.is_agent), 500)
        changes.others[journal_path(proposal)] = None
        rejected = replace(proposal, rejected_by=reviewer.label, rejected_because=reason)
        changes.others[journal_path(proposal, "rejected")] = record_bytes(rejected)
        changes.targets += proposal.targets
        details = f"proposal {proposal.id} by {proposal.author} for {', '.join(proposal.targets)}"
        changes.log.append(LogLine(proposal.client, "reject", details + (f": {reason}" if reason else "")))
        return writer.commit(changes, reviewer, [])
