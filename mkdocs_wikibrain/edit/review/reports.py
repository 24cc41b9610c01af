"""Reports that a page is wrong, as entries for review: one for each page and scope, however many report it."""

from msgspec.structs import replace

from ...pages.safety.hidden import visible_line
from ...pages.text import one_line, short_hash
from ...state.folder import now
from .. import plan
from ..operations.model import Dispute
from ..writer import Writer
from .proposals import Proposal, proposal_id, read_proposals, save_proposal

_MAX_CONTEXT = 2000
_MAX_EVIDENCE = 100


def report_wrong(writer: Writer, path: str, note: str) -> None:
    with writer.session() as changes:
        wiki, actor = changes.before, changes.actor
        # No agent is given a page that is not live, and one that cannot be edited already has an error.
        if path not in wiki.live or changes.obstacle(path):
            return
        note = one_line(visible_line(writer.sanitize(changes, note, from_outside=True)))
        (operation,) = plan.stage(changes, [Dispute(path, note)])
        client = actor.client or wiki.place(path).client

        def read_reports(folder: str) -> list[Proposal]:
            return [
                each
                for each in read_proposals(wiki.project, folder)
                if (each.client, each.targets) == (client, (path,)) and Dispute in map(type, each.change)
            ]

        # A rejected report stays rejected until its page or its note is another.
        mark = f"report:{short_hash(f'{wiki.files[path].sha256} {note.casefold()}')}"
        label = wiki.files[path].meta.reported_wrong
        adds_nothing = label and isinstance(operation, Dispute) and operation.note in label
        if adds_nothing or any(mark in each.evidence for each in read_reports("rejected")):
            return
        # An agent named in the evidence cannot review the entry.
        evidence = (mark, actor.label) if actor.is_agent else (mark,)
        if pending := read_reports("pending"):
            proposal = pending[0]
            if note not in proposal.context:
                context = one_line(f"{proposal.context} | {actor.label}: {note}", _MAX_CONTEXT)
                proposal = replace(proposal, context=context)
            known = proposal.evidence
            new = [each for each in evidence if each not in known and (each != mark or len(known) < _MAX_EVIDENCE)]
            # The first note is the label's, so that a later report cannot change what a reviewer has just read.
            proposal = replace(proposal, evidence=(*known, *new))
        else:
            name = proposal_id(f"{actor.label} {client} {mark}", (operation,))
            context = f"reported as wrong: {note}" if note else "reported as wrong"
            proposal = Proposal(1, name, now(), actor.label, client, (path,), context, None, (operation,), evidence)
        save_proposal(wiki.project, proposal)
