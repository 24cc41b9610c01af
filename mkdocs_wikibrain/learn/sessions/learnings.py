"""Learnings: one file each in `.wikibrain/learnings/`, meant to be committed. No reader is ever given one."""

import datetime
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...pages.safety.redaction import redact
from ...pages.text import one_line
from ...settings.project import Project
from ...state.files import read_record, write_record
from ...state.folder import now, state_folder
from ..model.quotes import normalize_words
from ..proposer import digest
from .failed_calls import Failure
from .transcript import without_escapes

Kind = Literal["pitfall", "rule", "decision", "fact", "procedure", "contradiction", "confirmation"]

TENTATIVE = 0.5
# The limit for one session.
MAX_STATEMENTS = 200
_MAX_LENGTH = 1_500
_FAILURE_PREFIX = "error-"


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
    # The message or the file of notes that made it: the same words from there count once, in whichever session.
    origin: str = ""
    # The user asked for it to be remembered, so one session is enough.
    is_requested: bool = False
    # The error that it records. That is no lesson until it recurs.
    failure: Failure | None = None
    # When a pitfall is delivered: each is a field, such as WHEN_ERROR, and its pattern.
    triggers: tuple[tuple[str, str], ...] = ()

    @property
    def is_remark(self) -> bool:
        """Whether it comments on a page, rather than stating a lesson of its own."""
        return self.kind in ("contradiction", "confirmation")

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


def _clean(project: Project, text: str) -> str:
    hide_contacts = not project.settings.keep_contact_details
    return one_line(redact(without_escapes(text).encode(errors="replace").decode(), hide_contacts)[0], _MAX_LENGTH)


def make_learning(project: Project, says: Statement, session: str, agent: str | None, client: str | None) -> Learning:
    texts = ("summary", "details", "impact", "fix", "domain", "subject", "quote")
    says = replace(says, **{key: _clean(project, getattr(says, key)) for key in texts})
    name = digest(says.origin or session, client, says.kind, says.subject, normalize_words(says.summary))
    if failure := says.failure:
        fix = (failure.removed, failure.added, failure.edit)
        name = _FAILURE_PREFIX + digest(says.origin or session, client, failure.key, fix)
    return Learning(1, name, now(), session, agent and _clean(project, agent)[:80], client, says)


def save_new(project: Project, learnings: Iterable[Learning]) -> list[Learning]:
    """Returns those that were not there yet."""
    saved = []
    for learning in learnings:
        if not (file := state_folder(project, "learnings") / f"{learning.id}.json").exists():
            write_record(file, learning)
            saved.append(learning)
    return saved


def read_learnings(project: Project) -> list[Learning]:
    """Oldest first, without those that record an error."""
    return _read(project, is_failure=False)


def read_failures(project: Project) -> list[Learning]:
    """The learnings that record an error, oldest first."""
    return _read(project, is_failure=True)


def _read(project: Project, is_failure: bool) -> list[Learning]:
    files = (project.state_dir / "learnings").glob("[!.]*.json")
    wanted = (file for file in files if file.name.startswith(_FAILURE_PREFIX) == is_failure)
    return sorted((read_record(file, Learning) for file in wanted), key=lambda each: (each.time, each.id))
