"""`Brain`'s methods that learn from sessions and sources. They only propose changes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Unpack, get_args

import msgspec

import mkdocs_wikibrain as api

from ..errors import WikibrainError, did_you_mean
from ..pages.text import MAX_PAGE_BYTES, normalise_line_ends
from ..recall.open_wiki import OpenWiki
from ..recall.search.query import check_length
from .base import as_names
from .reading import Reading
from .writing import ActorOptions

if TYPE_CHECKING:
    from ..learn.proposer import Proposer

T = TypeVar("T")

Form = Literal["markdown", "table", "summary"]
FORMS = get_args(Form)
_ASK_TOKENS = 6_000


class Learning(Reading):
    def learn(
        self, files: Iterable[str | os.PathLike[str]] = (), *, agent: str | None = None, client: str | None = None
    ) -> api.LearnResult:
        """Read transcripts, notes or learnings as JSON; with no files, the queue.

        An input that a model failed on stays queued, and the result's `errors` say why.
        """
        from ..learn.sessions.learner import Learner, lock_learning

        paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
        with lock_learning(self._wiki.project):
            learner = Learner(self._local, agent, client)
            learner.read_files(paths) if paths else learner.read_queue()
        return learner.result

    def add_learnings(
        self, report: Mapping[str, Any], *, agent: str | None = None, client: str | None = None
    ) -> api.LearnResult:
        """Take what an agent found in one session: `session_id`, `learnings`, `contradictions`, `confirmations`."""
        from ..learn.sessions.agent_report import parse_report
        from ..learn.sessions.learner import Learner

        learner = Learner(self._local, agent, client)
        learner.take(parse_report(dict(report), "the report"), is_from_agent=True)
        return learner.result

    def synthesize(self, *, client: str | None = None, promote: Iterable[str] = ()) -> api.Synthesis:
        """Propose what several sessions agree on, and flag what they dispute: in every scope, or for one client.

        The lessons whose ids are in `promote` are proposed at once. With no `client` the result spans all clients,
        so it is for a person only.
        """
        from ..learn.sessions.learner import lock_learning
        from ..learn.sessions.synthesis import synthesize

        self.check_scope(client=client)
        with lock_learning(self._wiki.project):
            return synthesize(self._local, client, as_names(promote))

    def crystal(
        self, topic: str, notes: str | Mapping[str, Any] = "", *, dry_run: bool = False, **who: Unpack[ActorOptions]
    ) -> api.WriteResult:
        """File finished research or a decision: from notes, from its parts by name, or else from the learnings."""
        from ..learn import crystal

        check_length(topic)
        proposer = _create_proposer(self._local, who, dry_run)
        if not isinstance(notes, str):
            parts = _convert(notes, crystal.Crystal)
        elif len(notes) > MAX_PAGE_BYTES:
            raise WikibrainError("the notes are past the limit of 2 MB; ingest them as a source")
        elif notes.strip():
            parts = crystal.from_notes(proposer, normalise_line_ends(notes))
        else:
            parts = crystal.from_learnings(proposer, topic)
            # These came from learnings, and must not count as further ones.
            return crystal.file_crystal(proposer, topic, parts, learn_from=False)
        return crystal.file_crystal(proposer, topic, parts, learn_from=not dry_run)

    def ingest(
        self,
        text: str | None = None,
        *,
        file: str | os.PathLike[str] | None = None,
        url: str | None = None,
        title: str = "",
        reading: Mapping[str, Any] | None = None,
        dry_run: bool = False,
        **who: Unpack[ActorOptions],
    ) -> api.IngestResult:
        """Propose a source's raw copy, its page, and its claims on other pages. `text` is never taken for a path.

        `reading` replaces the model's analysis: `claims` (with quotes), `summary`, `counter_arguments`, `data_gaps`.
        """
        from ..edit.writer import Request
        from ..learn.sources import documents
        from ..learn.sources.digest import Digest
        from ..learn.sources.ingest import ingest, source_note

        if [text, file, url].count(None) != 2:
            raise WikibrainError("give one source: its text, a file or a URL")
        proposer, digest = (
            _create_proposer(self._local, who, dry_run),
            None if reading is None else _convert(reading, Digest),
        )
        if file is not None:
            source = documents.from_file(Path(file))
        else:
            source = documents.Source(text or "") if url is None else documents.from_url(url)
        source = source._replace(title=title or source.title)
        return ingest(proposer, source, digest, None if dry_run else source_note(source, Request(**who)))

    def ask(
        self, question: str, form: Form = "markdown", *, save: bool = False, **who: Unpack[ActorOptions]
    ) -> api.Answer:
        """An answer from the wiki alone, with checked citations; with no model, the best passages."""
        from ..learn import ask
        from ..learn.model.client import model_for

        check_length(question)
        if form not in FORMS:
            raise WikibrainError(f'there is no form "{form}"{did_you_mean(form, FORMS)}')
        proposer = _create_proposer(self._local, who, dry_run=False) if save else None
        agent, client = proposer.reader_name if proposer else who.get("agent"), who.get("client")
        reader, searcher = self._open(client).reader_and_searcher(agent, client)
        model = model_for(reader.wiki.project, "ask", client)
        budget = min(_ASK_TOKENS, model.portion_tokens) if model else None
        bundle = self.inject(question, agent, client, budget, record=False)
        if model and self.search(question, 1, client, agent=agent):
            cited, dropped = ask.answer_with_model(model, reader, question, bundle)
        else:
            cited, dropped = ask.best_passages(reader, searcher, question, bundle), 0
        self._record(reader, "injected", list(dict.fromkeys(each.path for each in cited)))
        saved = ask.save(proposer, reader, question, cited, form) if proposer and cited else None
        return ask.Answer(question, bool(cited), ask.format_answer(reader, cited, form), cited, dropped, saved)

    def maintain(self, *, walk: bool = False) -> api.Maintenance:
        """Read the queue, synthesize, lint, write the reports, propose upkeep and post news. `walk` needs a model."""
        from ..learn.sessions.learner import lock_learning
        from ..learn.upkeep.maintain import maintain

        with lock_learning(self._wiki.project):
            return maintain(self._local, walk)


def _create_proposer(open_wiki: OpenWiki, who: ActorOptions, dry_run: bool) -> Proposer:
    from ..edit.writer import Request
    from ..learn.proposer import Proposer

    open_wiki.refresh()
    return Proposer(open_wiki, Request(dry_run=dry_run, **who))


def _convert(value: Mapping[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise WikibrainError(f"the request is not valid: {error}") from None
