"""`learn`: turning files, the queue or an agent's report into learnings and episodes."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import replace

from ...edit.actor import UNNAMED_AGENT, actor_of
from ...edit.writer import Request
from ...errors import ConflictError, ForbiddenError, WikibrainError
from ...recall.open_wiki import OpenWiki
from ...recall.reader import agent_names
from ...settings.project import Project
from ...state.folder import now, state_folder
from ...wiki.links.names import normalize_name
from ..model.client import DeclinedError, UnavailableError, model_for
from ..proposer import PRODUCT, Proposed, Proposer, digest
from ..queue import Note, Queue, session_name
from ..sources.ingest import ingest_queued
from ..transcripts.files import check_size
from .agent_report import AgentReport, read_report, read_statements
from .episode import propose_episode
from .learnings import MAX_STATEMENTS, Learning, Statement, make_learning, read_failures, read_learnings, save_new
from .model_extraction import attach_page, extract_with_model, format_turns
from .scan import SessionScan
from .transcript import read_turns

LOOKED_FOR = (
    'looked for PITFALL:, RULE: and DECISION: fields, for requests such as "remember this" or "from now on" '
    "with the rule in the same message, and for failed commands with a specific error"
)


class LearnResult(Struct):
    # The inputs that were read, and those that had been read before.
    inputs: int = 0
    repeated: int = 0
    learnings: list[Learning] = []
    # What a model could not quote, and remarks on pages that do not exist.
    dropped: int = 0
    proposals: list[Proposed] = []
    warnings: list[str] = []
    # Why an input is still queued.
    errors: list[str] = []
    # The errors of tool calls that were noted, in case they recur.
    failures: int = 0
    # What was looked for, if nothing was found.
    note: str = ""


@contextlib.contextmanager
def lock_learning(project: Project) -> Iterator[None]:
    """Two runs at once would each pay a model for the same input, and each make the same proposal."""
    try:
        lock = FileLock(state_folder(project) / "learn.lock").acquire(600)
    except Timeout:
        raise ConflictError("another run has been learning for ten minutes; try again when it is done") from None
    with lock:
        yield


class Learner:
    def __init__(self, open_wiki: OpenWiki, agent: str | None, client: str | None) -> None:
        self._open_wiki, self._agent, self._client = open_wiki, agent, client
        self._project = open_wiki.refresh().project
        actor_of(open_wiki.wiki, agent, client)
        self._queue, self.result = Queue(self._project), LearnResult()

    def read_files(self, files: Iterable[Path]) -> None:
        """All are checked and queued before any is read."""
        reports, notes = list[AgentReport](), dict[str, Note]()
        for file in files:
            check_size(file)
            if (parsed := read_report(file)) is not None:
                reports += parsed
                continue
            name, origin = file.name.encode(errors="replace").decode(), digest(bytes(file.resolve()))
            blank = Note(1, "", now(), "transcript", name, agent=self._agent, client=self._client, origin=origin)
            if (note := self._queue.add(blank, read_turns(file))) and note.id not in notes:
                notes[note.id] = note
            else:
                self.result.repeated += 1
        for report in reports:
            self.take(report)
        self._read_all(notes.values())

    def read_queue(self) -> None:
        """With an agent or a client named, only what was queued for them."""
        notes = []
        for record in self._queue.waiting():
            try:
                notes.append(self._queue.open(record))
            except WikibrainError as error:
                self.result.errors.append(str(error))
        self._read_all(
            each for each in notes if self._agent in (None, each.agent) and self._client in (None, each.client)
        )

    def take(self, parsed: AgentReport, is_from_agent: bool = False) -> None:
        """Record an agent's report. It may name a client only if its sender could have chosen that client."""
        if parsed.client and parsed.client != self._client and (self._client or is_from_agent):
            raise ForbiddenError("these learnings name a client other than the one that is being worked for")
        agent, client = self._agent or parsed.agent, parsed.client or self._client
        statements = list(read_statements(parsed))
        # An agent's episode is restricted to its layers, and that agent may not accept it.
        proposer = self._make_proposer(client, self._agent if is_from_agent else None)
        session = session_name("" if parsed.session_id is None else str(parsed.session_id))
        before = len(self.result.learnings)
        learnings = self._record(proposer, statements, session or digest(ascii(statements)), agent)
        if learnings and len(self.result.learnings) == before:
            self.result.repeated += 1
        else:
            self.result.inputs += 1
        self._finish(proposer, learnings, "", [])

    def _make_proposer(self, client: str | None, agent: str | None = None) -> Proposer:
        return Proposer(self._open_wiki, Request(agent, client, PRODUCT))

    def _read_all(self, notes: Iterable[Note]) -> None:
        waiting = list(notes)
        for done, note in enumerate(waiting, 1):
            try:
                if copy := self._queue.ensure_copy(note):
                    self._read(note := copy)
                else:
                    self.result.repeated += 1
            except WikibrainError as error:
                is_down = isinstance(error, UnavailableError)
                others = f", with {len(waiting) - done} more" if is_down and done < len(waiting) else ""
                queued = f". It stays queued{others}" if self._queue.holds(note) else ""
                self.result.errors.append(f"{note.name}: {error}{queued}")
                if is_down:
                    return

    def _read(self, note: Note) -> None:
        if note.kind == "source":
            self.result.proposals += ingest_queued(self._open_wiki, self._queue, note)
            self.result.inputs += 1
            return
        scan = SessionScan(self._open_wiki.wiki, self._queue.turns(note))
        # A session that also reported through `wiki_learn` is still one session.
        note = replace(note, session=session_name(scan.reported_as) or note.session)
        if len(clients := scan.clients | self._find_named_clients(note)) > 1:
            self._queue.drop(note)
            raise ForbiddenError("the session was given pages of more than one client, so nothing is learned from it")
        # A session that was given a client's pages worked for that client, whether or not anyone said so.
        proposer = self._make_proposer(next(iter(clients), None))
        stated = [replace(each, origin=each.origin or note.origin) for each in scan.stated(proposer)]
        self._record(proposer, stated, note.session, note.agent)
        failures = [
            make_learning(self._project, each, note.session, self._respell_agent(proposer, note.agent), proposer.client)
            for each in scan.failures()
        ]
        self.result.failures += len(save_new(self._project, failures))
        self.result.warnings += scan.unread
        if scan.is_cut_short:
            self.result.warnings.append(f"{note.name}: only its first {MAX_STATEMENTS} statements were taken; split it")
        if model := model_for(self._project, "learn", proposer.client):
            for chunk in model.split_into_chunks(format_turns(self._queue.turns(note))):
                if not self._queue.was_read(mark := digest(note.session, proposer.client, chunk)):
                    earlier = [each for each in read_learnings(self._project) if each.client == proposer.client]
                    try:
                        found, dropped = extract_with_model(model, proposer, chunk, earlier)
                    except DeclinedError as error:
                        # The part counts as read, or it would be paid for again on every run.
                        self.result.warnings.append(f"{note.name}: {error}. That part is passed over")
                        found, dropped = [], 0
                    self.result.dropped += dropped
                    self._record(proposer, found, note.session, note.agent)
                    self._queue.mark_read(mark)
        # Include the learnings of an earlier run that stopped halfway.
        own = [
            each
            for each in read_learnings(self._project)
            if (each.session, each.client) == (note.session, proposer.client)
        ]
        self._finish(proposer, own, scan.topic, scan.touched(proposer))
        self._queue.archive(note)
        self.result.note = "" if self.result.learnings else LOOKED_FOR
        self.result.inputs += 1

    def _find_named_clients(self, note: Note) -> set[str]:
        """The input's client; or else the client of an earlier reading of its session, so that reading it again cannot
        move its learnings to the shared scope.
        """
        if note.client:
            return {note.client}
        earlier = (*read_learnings(self._project), *read_failures(self._project))
        return {each.client for each in earlier if each.client and each.session == note.session}

    def _record(self, proposer: Proposer, found: list[Statement], session: str, agent: str | None) -> list[Learning]:
        placed = [each for statement in found if (each := attach_page(proposer, statement))]
        self.result.dropped += len(found) - len(placed)
        agent = self._respell_agent(proposer, agent)
        learnings = [make_learning(self._project, each, session, agent, proposer.client) for each in placed]
        self.result.learnings += save_new(self._project, learnings)
        return learnings

    def _respell_agent(self, proposer: Proposer, agent: str | None) -> str | None:
        """The agent's own name, so that its lessons are injected for it however a report spells it."""
        if not agent or agent == UNNAMED_AGENT:
            return None
        return {normalize_name(name): name for name in agent_names(proposer.wiki)}.get(normalize_name(agent), agent)

    def _finish(self, proposer: Proposer, learnings: list[Learning], topic: str, touched: list[str]) -> None:
        replaced = propose_episode(proposer, learnings, topic, touched)
        self.result.proposals = [each for each in self.result.proposals if each.id not in replaced] + proposer.proposed
        self.result.warnings += proposer.refused
