"""Proposals: one file each in `.wikibrain/pending/`, meant to be committed. A rejected one moves to `rejected/`."""

import contextlib
import datetime
import hashlib
import re
from collections.abc import Iterable
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ...errors import NotFoundError, WikibrainError
from ...pages.text import one_line, printable
from ...settings.project import Project
from ...state.files import read_record, write_record
from ...state.folder import state_folder
from ...state.journal import STATE
from ...wiki.text.sections import name_key
from ...wiki.wiki import Wiki
from ..actor import UNNAMED_AGENT, Actor
from ..operations.model import Add, Operation


class Proposal(Struct, frozen=True, omit_defaults=True):
    format: int
    id: str
    time: Annotated[datetime.datetime, Meta(tz=True)]
    author: str
    # The client for which its author was working, or whose pages it changes. Only that scope may see it.
    client: str | None
    targets: tuple[str, ...]
    context: str
    confidence: float | None
    change: tuple[Operation, ...]
    # What the proposal rests on, such as the ids of learnings. With nothing new here, a rejected one stays rejected.
    evidence: tuple[str, ...] = ()
    rejected_by: str = ""
    rejected_because: str = ""


class _LearningHeader(Struct):
    format: int
    agent: str | None


def agent_mark(agent: str | None) -> str:
    """The evidence entry that says that a proposal rests partly on this agent's reports."""
    return f"agent:{agent or UNNAMED_AGENT}"


def agent_marks(project: Project, evidence: Iterable[str]) -> set[str]:
    """The agents that some evidence came from: those that it names, and those whose learnings it names."""
    marks = set()
    for mark in evidence:
        if mark.startswith("agent:"):
            marks.add(mark)
        elif learning := re.fullmatch(r"(?:remark:|episode:)?([0-9a-f]{16})", mark):
            with contextlib.suppress(FileNotFoundError):
                marks.add(
                    agent_mark(
                        read_record(project.state_dir / "learnings" / f"{learning[1]}.json", _LearningHeader).agent
                    )
                )
    return marks


def proposal_id(author: str, change: tuple[Operation, ...]) -> str:
    """The same change from the same author is the same proposal."""
    return hashlib.sha256(msgspec.json.encode([author, change])).hexdigest()[:10]


def journal_path(proposal: Proposal, folder: str = "pending") -> str:
    return f"{STATE}{folder}/{proposal.id}.json"


def save_proposal(project: Project, proposal: Proposal) -> None:
    write_record(state_folder(project, "pending") / f"{proposal.id}.json", proposal)


def scan_proposals(project: Project, folder: str = "pending") -> tuple[list[Proposal], dict[str, str]]:
    """The proposals, oldest first, and by id what is wrong with each one that cannot be read."""
    found, damaged = {}, {}
    for file in sorted((project.state_dir / folder).glob("[!.]*.json")):
        try:
            # The file's name is the id, so that a hand-edited one cannot name another file.
            proposal = msgspec.structs.replace(read_record(file, Proposal), id=file.stem)
            if folder == "pending" and not (proposal.change and proposal.targets):
                raise WikibrainError(f"{file} is damaged (it has no change or no target); restore it or remove it")
            # Times are to the second, and an agent makes several proposals in one.
            found[proposal.time, file.stat().st_mtime_ns, proposal.id] = proposal
        except FileNotFoundError:  # just reviewed by someone else
            continue
        except OSError as error:
            damaged[file.stem] = printable(f"{file} cannot be read: {error.strerror}")
        except WikibrainError as error:
            damaged[file.stem] = printable(str(error))
    return [found[key] for key in sorted(found)], damaged


def read_proposals(project: Project, folder: str = "pending") -> list[Proposal]:
    """Those that can be read, oldest first."""
    return scan_proposals(project, folder)[0]


def visible_proposals(wiki: Wiki, actor: Actor) -> list[Proposal]:
    def is_visible(proposal: Proposal) -> bool:
        return proposal.client in (None, actor.client) and all(actor.sees(wiki, path) for path in proposal.targets)

    return [each for each in read_proposals(wiki.project) if actor.scope is None or is_visible(each)]


def damaged_proposals(wiki: Wiki, actor: Actor) -> dict[str, str]:
    """A damaged one could be any client's, so a scoped reader is told of none."""
    return scan_proposals(wiki.project)[1] if actor.scope is None else {}


def find_overlaps(wiki: Wiki, actor: Actor, targets: Iterable[str], change: Iterable[Operation]) -> list[str]:
    """A note for each pending proposal in the actor's scope that changes the same page, or adds one with its title."""
    paths, titles = set(targets), _list_added_titles(change)
    return [
        describe_pending(each.id, each.author, next((path for path in each.targets if path in paths), each.targets[0]))
        for each in visible_proposals(wiki, actor)
        if paths.intersection(each.targets) or titles & _list_added_titles(each.change)
    ][:3]


def _list_added_titles(change: Iterable[Operation]) -> set[tuple[str, ...]]:
    return {name_key(each.title) for each in change if isinstance(each, Add)}


def describe_pending(name: str, author: str, path: str) -> str:
    return printable(f"pending proposal {name} by {one_line(author, 90)} already covers {path}")


def find_proposal(wiki: Wiki, actor: Actor, name: str) -> Proposal:
    """By its id, or by the start of it."""
    found = [each for each in visible_proposals(wiki, actor) if name and each.id.startswith(name)]
    for damaged, problem in damaged_proposals(wiki, actor).items() if name and not found else ():
        if damaged.startswith(name):
            raise WikibrainError(problem)
    if len(found) != 1:
        raise NotFoundError(f'there is no one pending proposal "{one_line(name, 40)}"; see `wikibrain review list`')
    return found[0]
