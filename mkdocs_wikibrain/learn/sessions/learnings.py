"""Learnings: one file each in `.wikibrain/learnings/`, meant to be committed. No reader is ever given one."""

import datetime
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...pages.redaction import redact
from ...pages.text import one_line
from ...settings.project import Project
from ...state.files import read_record, write_record
from ...state.folder import now, state_folder
from ..model.quotes import words_of
from ..proposer import digest

Kind = Literal["pitfall", "rule", "decision", "fact", "procedure", "contradiction", "confirmation"]

TENTATIVE = 0.5
_LONGEST = 1_500


class Statement(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    summary: str
    confidence: float
    details: str = ""
    impact: str = ""
    fix: str = ""
    domain: str = ""
    # What a fact is about; the page that a contradiction or a confirmation is about.
    subject: str = ""
    quote: str = ""
    # The id of an earlier learning that a model took for the same.
    same_as: str = ""
    # The message that made it, where that has an id of its own.
    origin: str = ""

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.summary, self.impact, self.fix, self.details)))


class Learning(Struct, frozen=True):
    format: int
    id: str
    time: datetime.datetime
    session: str
    agent: str | None
    client: str | None
    says: Statement


def learning_of(project: Project, says: Statement, session: str, agent: str | None, client: str | None) -> Learning:
    def clean(text: str) -> str:
        return one_line(redact(text.encode(errors="replace").decode(), hide_contacts)[0], _LONGEST)

    hide_contacts = not project.settings.keep_contact_details
    texts = ("summary", "details", "impact", "fix", "domain", "subject", "quote")
    says = replace(says, **{key: clean(getattr(says, key)) for key in texts})
    name = digest(says.origin or session, client, says.kind, says.subject, words_of(says.summary))
    # The session's id is hashed where redaction would change it, so that two such sessions stay two.
    session = session if clean(session) == session else digest(session.encode(errors="replace"))
    return Learning(1, name, now(), session, agent, client, says)


def save_new(project: Project, learnings: Iterable[Learning]) -> list[Learning]:
    """Returns those that were not there yet."""
    saved = []
    for learning in learnings:
        if not (file := state_folder(project, "learnings") / f"{learning.id}.json").exists():
            write_record(file, learning)
            saved.append(learning)
    return saved


def read_learnings(project: Project) -> list[Learning]:
    """Oldest first."""
    files = (project.state_dir / "learnings").glob("[!.]*.json")
    return sorted((read_record(file, Learning) for file in files), key=lambda each: (each.time, each.id))
