"""The one write path: lock, read the wiki afresh, plan, check, and then commit or propose."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..errors import ConflictError, ForbiddenError, WikibrainError
from ..lint.finding import Finding
from ..pages.safety.secrets import redact_secrets
from ..pages.text import one_line
from ..recall.open_wiki import OpenWiki
from ..recall.search.query import read_query
from ..recall.search.ranking import rank
from ..state.folder import now
from ..state.journal import STATE, Entry, FileChange, FileChangedError, Journal, sha256_of
from ..wiki.layout import name_of
from . import plan, policy
from .actor import Actor, actor_of
from .changeset import Changeset
from .checks import check_changeset, find_new_findings, refuse_failing
from .git.merge_setup import add_attributes, mark_lists, register_driver
from .log import append_to_logs, include_excluded_records
from .operations.model import Operation, Rebrand, Update
from .operations.placement import check_no_symlink
from .review.diffs import full_diff
from .review.proposals import Proposal, find_overlaps, proposal_id, save_proposal
from .review.undo import stage_undo

OUT_OF_SCOPE = "this would change pages outside the writer's scope; a person can do it at the wiki's folder"
_ATTEMPTS = 8


class WriteResult(Struct, frozen=True):
    status: Literal["written", "proposed", "unchanged", "dry-run"]
    # The page that the operation is about, and its hash now, to give as the next write's expected hash.
    path: str | None
    sha256: str | None
    # Every file that changes, of those that the writer may see.
    changed: list[str]
    # The id of the proposal, for a change that waits for review.
    proposal: str | None
    # The kind of each thing that was taken out of the text.
    redacted: list[str]
    # The lint warnings that the change causes.
    findings: list[Finding]
    # Only for a dry run.
    diff: str
    # What the author should know of the change, such as that it removes most of a page.
    warnings: list[str] = []


class Request(Struct, frozen=True):
    """Who asks for a write, and how."""

    agent: str | None = None
    client: str | None = None
    person: str | None = None
    dry_run: bool = False
    # Why it is made, and for a proposal, how sure its author is.
    context: str = ""
    confidence: float | None = None

    def __post_init__(self) -> None:
        if self.confidence is not None and not 0 <= self.confidence <= 1:
            raise WikibrainError(f"confidence must be from 0 to 1, not {self.confidence}")


class Writer:
    def __init__(self, open_wiki: OpenWiki, request: Request) -> None:
        self.open_wiki, self.request = open_wiki, request
        self.journal = Journal(open_wiki.project, open_wiki.notices)
        self.redacted: list[str] = []

    @contextlib.contextmanager
    def session(self) -> Iterator[Changeset]:
        """An empty changeset on the wiki as it is now, which no other writer can change until the block ends."""
        try:
            with contextlib.nullcontext() if self.request.dry_run else self.journal.locked():
                wiki = include_excluded_records(self.open_wiki.refresh())
                request = self.request
                yield Changeset(wiki, actor_of(wiki, request.agent, request.client, request.person), self.related)
        except OSError as error:
            raise WikibrainError(f"nothing was written: {error.strerror or error}") from None

    def related(self, text: str, client: str | None) -> list[str]:
        reader, searcher = self.open_wiki.reader_and_searcher(
            None, client if client in self.open_wiki.wiki.clients else None
        )
        query = read_query(text, searcher, reader.wiki.settings.synonyms)
        return [match.page.path for match in rank(reader.wiki, searcher, query)[:5]]

    def write(
        self, operations: Sequence[Operation], *, propose: bool = False, evidence: tuple[str, ...] = ()
    ) -> WriteResult:
        """Apply all the operations or none. With `propose`, even a person's go to review."""
        # Never retry a replacement: it would overwrite the hand edit that interrupted it.
        replaces = any(map(_overwrites, operations))
        return self.retry(lambda: self._write(operations, propose, evidence), 1 if replaces else _ATTEMPTS)

    def retry(self, attempt: Callable[[], WriteResult], attempts: int = _ATTEMPTS) -> WriteResult:
        """Retry while a hand edit lands between planning and committing."""
        redacted = list(self.redacted)
        for _ in range(attempts - 1):
            with contextlib.suppress(FileChangedError):
                return attempt()
            self.redacted = list(redacted)
        return attempt()

    def _write(self, operations: Sequence[Operation], propose: bool, evidence: tuple[str, ...]) -> WriteResult:
        with self.session() as changes:
            actor = changes.actor
            policy.check_operations(actor, operations)
            from_outside = actor.is_agent or propose
            resolved = plan.stage(changes, [self.sanitize(changes, each, from_outside) for each in operations])
            plan.complete(changes)
            if from_outside:
                policy.check_effects(changes)
            findings = check_changeset(changes, actor)
            if actor.is_agent:
                changes.warnings += find_overlaps(changes.before, actor, changes.targets, resolved)
            is_direct = not propose and policy.may_apply(changes, actor, "write")
            if not is_direct and not policy.may_be_proposed(operations):
                raise ForbiddenError(OUT_OF_SCOPE)
            context = one_line(self.sanitize(changes, self.request.context, from_outside=True), 2000)
            if is_direct or self.request.dry_run or changes.is_empty:
                changes.explain(context, actor.client)
                return self.commit(changes, actor, findings)
            proposal = self._make_proposal(changes, resolved, context, evidence)
            save_proposal(changes.before.project, proposal)
            return replace(self._make_result("proposed", changes, actor, findings), proposal=proposal.id, sha256=None)

    def edit(self, stage: Callable[[Changeset], None]) -> WriteResult:
        """For the product's own edits, such as fixes and reports, which a person's command sets off."""
        with self.session() as changes:
            if changes.actor.is_agent:
                raise ForbiddenError("only a person can do this")
            stage(changes)
            plan.complete(changes)
            if not policy.is_in_scope(changes, changes.actor):
                raise ForbiddenError(OUT_OF_SCOPE)
            findings = check_changeset(changes, changes.actor)
            if not self.request.dry_run:
                add_attributes(changes.before.project)
            return self.commit(changes, changes.actor, findings)

    def undo(self) -> WriteResult:
        with self.session() as changes:
            number = stage_undo(changes, self.journal)
            # Restored files may have their old findings back, but a link added since must not be left broken.
            refuse_failing(
                changes, [each for each in find_new_findings(changes, changes.actor) if each.path not in changes.files]
            )
            return self.commit(changes, changes.actor, [], undoes=number)

    def sanitize(self, changes: Changeset, value: plan.T, from_outside: bool) -> plan.T:
        return plan.sanitize(
            value, from_outside and not changes.before.settings.keep_contact_details, self.redacted, eager=from_outside
        )

    def _make_proposal(
        self, changes: Changeset, resolved: list[Operation], context: str, evidence: tuple[str, ...]
    ) -> Proposal:
        request, actor = self.request, changes.actor
        change = tuple(
            replace(each, base=redact_secrets(each.base)[0]) if isinstance(each, Update) and each.base else each
            for each in resolved
        )
        client = actor.client or next((line.client for line in changes.log if line.client), None)
        name = proposal_id(f"{actor.label} {client}", change)
        return Proposal(
            1, name, now(), actor.label, client, tuple(changes.targets), context, request.confidence, change, evidence
        )

    def commit(
        self, changes: Changeset, actor: Actor, findings: list[Finding], undoes: int | None = None
    ) -> WriteResult:
        if self.request.dry_run:
            return replace(
                self._make_result("dry-run", changes, actor, findings), diff=full_diff(changes, actor), sha256=None
            )
        register_driver(changes.before.project)
        if changes.is_empty:
            return self._make_result("unchanged", changes, actor, findings)
        time, first = now(), changes.log[0]
        # Each file is read once, so that the journal checks it against the bytes that were added to.
        read = functools.cache(self.journal.current)
        logs = append_to_logs(changes, read, time, actor.label)
        contents = {**changes.files, **changes.others, **logs}
        files = tuple(
            self._describe_file_change(changes, path, data, path in logs, read) for path, data in contents.items()
        )
        entry = Entry(1, time, first.operation, actor.label, first.client, one_line(first.details, 600), files)
        more = {"moves": changes.origins, "purges": tuple(changes.purges), "undoes": undoes, "targets": first.paths}
        try:
            self.journal.commit(replace(entry, **more), contents)
        except FileChangedError as error:
            if actor.scope and not actor.sees(changes.before, error.path):
                raise FileChangedError("a file outside this scope") from None
            raise
        except ConflictError:
            if actor.scope:
                raise ConflictError("a hand edit came in between, and the write was set aside; ask a person") from None
            raise
        mark_lists(changes.before.project, changes.files)
        self.open_wiki.note_write()
        return self._make_result("written", changes, actor, findings)

    def _describe_file_change(
        self, changes: Changeset, path: str, data: bytes | None, is_logged_to: bool, read: Callable[[str], bytes | None]
    ) -> FileChange:
        wiki = changes.before
        if not path.startswith(STATE):
            check_no_symlink(wiki, path)
        if path in changes.files and path not in changes.purges:
            # The bytes that the plan was made from: a hand edit since then must not be overwritten.
            before = wiki.files[path].sha256 if path in wiki.files else None
        else:
            before = sha256_of(read(path))
        # A node's record that is made or moved with the node is undone with it.
        is_new_record = before is None and name_of(path) in wiki.project.preset.record_names
        is_log = is_logged_to and path not in changes.files and not is_new_record
        return FileChange(path, before, sha256_of(data), is_log, len(data or b""))

    def _make_result(
        self,
        status: Literal["written", "proposed", "unchanged", "dry-run"],
        changes: Changeset,
        actor: Actor,
        findings: list[Finding],
    ) -> WriteResult:
        path = next(iter(changes.targets), None)
        page = changes.wiki.files.get(path or "")
        changed = sorted(each for each in changes.files if actor.sees(changes.before, each))
        sha256 = page.sha256 if page else None
        return WriteResult(status, path, sha256, changed, None, self.redacted, findings, "", list(changes.warnings))


def _overwrites(operation: Operation) -> bool:
    if isinstance(operation, Update):
        return not operation.append and operation.replace is None
    return isinstance(operation, Rebrand)
