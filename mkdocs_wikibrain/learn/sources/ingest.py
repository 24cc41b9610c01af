"""`ingest`: one source to one proposal."""

import hashlib

from msgspec.structs import asdict, replace

from ...edit.plan import sanitize
from ...edit.writer import Request, WriteResult
from ...errors import WikibrainError
from ...pages.safety.redaction import redact
from ...pages.text import normalise_line_ends
from ...recall.open_wiki import OpenWiki
from ...state.folder import now
from ...wiki.layout import stem_of
from ..model.client import model_for
from ..proposer import PRODUCT, Proposed, Proposer
from ..queue import Note, Queue
from ..sessions.transcript import Turn
from ..transcripts.files import MAX_BYTES
from .digest import Digest, complete_digest, digest_with_model, verify_digest
from .documents import Source
from .pages import Compilation


class IngestResult(WriteResult, frozen=True):
    # How many claims did not quote the source.
    dropped: int = 0


def ingest(proposer: Proposer, source: Source, supplied: Digest | None, note: Note | None) -> IngestResult:
    """`supplied` is the caller's own reading. If a model fails, the source is queued under `note`, if that is given."""
    wiki, project = proposer.wiki, proposer.wiki.project
    if len(source.text) > MAX_BYTES:
        raise WikibrainError("the source is past the limit of 200 MB; split it")
    plain = normalise_line_ends(source.text.encode(errors="replace").decode()).replace("\0", "").removeprefix("\ufeff")
    hides_contacts = not wiki.settings.keep_contact_details
    text, redacted = redact(plain.strip() + "\n", hides_contacts)
    if not text.strip():
        raise WikibrainError("the source has no text; a scanned PDF needs OCR first")
    code = hashlib.sha256(text.encode()).hexdigest()[:10]
    copies = (path for path in (*wiki.files, *wiki.attachments) if stem_of(path).endswith(f"-{code}"))
    kept, evidence = next((path for path in copies if wiki.place(path).raw), None), proposer.evidence
    if kept or f"source:{code}" in evidence["pending"] | evidence["rejected"]:
        return IngestResult("unchanged", kept, None, [], None, [], [], "")
    digest, dropped = Digest([]), 0
    if supplied:
        # Redact the digest too, since its quotes are checked against the redacted text.
        digest, dropped = verify_digest(sanitize(supplied, hides_contacts, [], eager=True), text, proposer)
    elif model := model_for(project, "ingest", proposer.client):
        try:
            digest, dropped = digest_with_model(model, proposer, text)
        except WikibrainError as error:
            if note is None:
                raise
            Queue(project).add(note, [Turn("notes", text)])
            raise WikibrainError(f"{error}. The source is queued for the next `wikibrain learn`") from None
    # File names are made of these, and a secret in a name would no longer be recognised.
    source = Source(text, *sanitize((source.origin, source.title), hides_contacts, redacted, eager=True))
    operations = Compilation(proposer, source, complete_digest(digest, text), code).operations()
    result = proposer.propose(operations, f"the source {source.origin or code}", [f"source:{code}"])
    return IngestResult(**asdict(replace(result, redacted=redacted + result.redacted)), dropped=dropped)


def source_note(source: Source, request: Request) -> Note:
    return Note(1, "", now(), "source", source.origin, agent=request.agent, client=request.client, title=source.title)


def ingest_queued(open_wiki: OpenWiki, queue: Queue, note: Note) -> list[Proposed]:
    proposer = Proposer(open_wiki, Request(note.agent, note.client, PRODUCT))
    ingest(proposer, Source("".join(turn.text for turn in queue.turns(note)), note.name, note.title), None, None)
    queue.drop(note)
    return proposer.proposed
