"""Inputs that wait to be read, and the archive of those that have been. Both are in `.wikibrain/transcripts/`."""

import contextlib
import datetime
import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import WikibrainError
from ..pages.safety.redaction import redact
from ..pages.text import one_line
from ..settings.project import Project
from ..state.files import read_record, write_record
from ..state.folder import now, state_folder
from .sessions.transcript import Turn, read_turns
from .transcripts.claude_code import find_subagents
from .transcripts.files import check_size

# A transcript up to this size is copied while the hook runs. A larger one is read where it lies, by `learn`.
_COPIED_AT_ONCE = 2 * 1024 * 1024


class Note(Struct, frozen=True, omit_defaults=True):
    """One input. Its redacted turns are beside it, unless `file` still points to the original."""

    format: int
    id: str
    time: datetime.datetime
    kind: Literal["transcript", "source"]
    name: str
    session: str = ""
    agent: str | None = None
    client: str | None = None
    file: str = ""
    title: str = ""
    # For notes, which have no session of their own: a hash of where the file was.
    origin: str = ""


def session_name(given: str) -> str:
    """Hashed where redaction would change it, so that two such sessions stay two."""
    name = one_line(given.encode(errors="replace").decode())
    return (
        name if len(name) <= 200 and redact(name, True)[0] == name else hashlib.sha256(name.encode()).hexdigest()[:16]
    )


class Queue:
    def __init__(self, project: Project) -> None:
        self._project = project

    def _open_folder(self, name: str) -> Path:
        (folder := state_folder(self._project, "transcripts") / name).mkdir(mode=0o700, exist_ok=True)
        return folder

    def capture(self, file: Path, session: str, agent: str | None, client: str | None) -> None:
        check_size(file)
        name, place = os.urandom(8).hex(), str(file.resolve())
        note = Note(1, name, now(), "transcript", file.name, session_name(session), agent, client, place)
        # Written first, so that the transcript is queued even if the host ends the hook while it copies.
        write_record(self._open_folder("queue") / f"{name}.json", note)
        if sum(map(os.path.getsize, filter(os.path.isfile, (file, *find_subagents(file))))) <= _COPIED_AT_ONCE:
            self.ensure_copy(note)

    def add(self, note: Note, turns: Iterable[Turn]) -> Note | None:
        """Queue a redacted copy, under an id that follows from its text. None if that has been read before."""
        hide_contacts, queue = not self._project.settings.keep_contact_details, self._open_folder("queue")
        digest, session = hashlib.sha256(repr((note.kind, note.client)).encode()), note.session
        with tempfile.NamedTemporaryFile(dir=queue, prefix=".", suffix=".wikibrain-partial", delete=False) as copy:
            try:
                for turn in turns:
                    text = redact(turn.text, hide_contacts)[0]
                    line = msgspec.json.encode(replace(turn, text=text, session="")) + b"\n"
                    digest.update(turn.session.encode() + line)
                    copy.write(line)
                    session = session or turn.session
                copy.close()
                name = digest.hexdigest()[:16]
                if (self._open_folder("archive") / f"{name}.json").exists():
                    return None
                os.replace(copy.name, queue / f"{name}.jsonl")
            finally:
                Path(copy.name).unlink(missing_ok=True)
        labels = {key: one_line(redact(getattr(note, key), False)[0], 300) for key in ("name", "title")}
        note = replace(note, id=name, file="", session=session_name(session) or name, **labels)
        if session:
            note = replace(note, origin="")
        if (record := queue / f"{name}.json").exists():
            # Prefer the session and agent that the hook recorded to those of a manual run.
            with contextlib.suppress(WikibrainError):
                earlier = self.open(record)
                note = replace(note, session=earlier.session, agent=note.agent or earlier.agent)
        write_record(record, note)
        return note

    def waiting(self) -> list[Path]:
        return sorted((self._project.state_dir / "transcripts" / "queue").glob("[!.]*.json"), key=os.path.getmtime)

    def open(self, record: Path) -> Note:
        return replace(read_record(record, Note), id=record.stem)

    def ensure_copy(self, note: Note) -> Note | None:
        """Copy the turns into the queue if the note still points to the original. None if they were read before."""
        if not note.file:
            return note
        record = self._open_folder("queue") / f"{note.id}.json"
        try:
            if not os.path.exists(note.file):
                raise WikibrainError(f"{note.file} was removed before it could be read")
            copy = self.add(note, read_turns(Path(note.file)))
        except WikibrainError:
            # It would be no more readable the next time.
            record.unlink(missing_ok=True)
            raise
        record.unlink(missing_ok=True)
        return copy

    def holds(self, note: Note) -> bool:
        return (self._open_folder("queue") / f"{note.id}.json").exists()

    def turns(self, note: Note) -> Iterator[Turn]:
        file = self._open_folder("queue") / f"{note.id}.jsonl"
        try:
            with file.open("rb") as lines:
                yield from map(msgspec.json.Decoder(Turn).decode, lines)
        except (msgspec.DecodeError, FileNotFoundError):
            raise WikibrainError(f"{file} is damaged or gone; remove {file.with_suffix('.json')}") from None

    def archive(self, note: Note) -> None:
        for name in (f"{note.id}.json", f"{note.id}.jsonl"):
            with contextlib.suppress(FileNotFoundError):
                os.replace(self._open_folder("queue") / name, self._open_folder("archive") / name)

    def drop(self, note: Note) -> None:
        for name in (f"{note.id}.json", f"{note.id}.jsonl"):
            (self._open_folder("queue") / name).unlink(missing_ok=True)

    def was_read(self, chunk: str) -> bool:
        """Whether a model has read this chunk, so it is not paid for again after a resumed session or a reached cap."""
        return (self._open_folder("read") / chunk).exists()

    def mark_read(self, chunk: str) -> None:
        (self._open_folder("read") / chunk).touch()
