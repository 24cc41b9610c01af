"""What a writer may do: never, only by proposal, or directly."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from ..errors import ForbiddenError
from ..settings.model import Agent
from ..wiki.wiki import Wiki
from .actor import Actor
from .changeset import Changeset
from .conversion import is_converted
from .effects import find_altered_pages
from .instructions import instructs_others
from .operations.model import Approve, Operation, Purge, Rebrand

_HUMAN_ONLY = {Approve: "approve a page", Purge: "purge a page", Rebrand: "change a brand foundation"}
# The operations write these themselves.
_OWN_OPT_OUTS = ("retired-link", "missing-section")


def check_operations(actor: Actor, operations: Iterable[Operation]) -> None:
    for operation in operations:
        if actor.is_agent and (action := _HUMAN_ONLY.get(type(operation))):
            raise ForbiddenError(f"only a person can {action}")


def may_be_proposed(operations: Iterable[Operation]) -> bool:
    return _HUMAN_ONLY.keys().isdisjoint(map(type, operations))


def check_effects(changes: Changeset) -> None:
    """Refuse the changes that an agent may never make, even by proposal."""
    before, after, origins = changes.before, changes.wiki, changes.origins
    for path in _list_affected(changes):
        old = before.files.get(origins.get(path, path)) if path not in changes.moves else None
        new = after.files.get(path)
        # A brand foundation's links may be updated, if a person accepts the proposal.
        is_only_relinked = path in changes.files and path not in (*changes.targets, *changes.moves, *origins)
        is_only_reported = all(line.operation == "dispute" for line in changes.log) and bool(changes.log)
        if _is_brand(before, path) and not (is_only_relinked or is_only_reported):
            raise ForbiddenError("only a person can change a brand foundation")
        if before.place(path).raw and path in before.files:
            raise ForbiddenError(f"{path} is a raw source, and those never change")
        # A new page may say that it is unreviewed.
        if new and new.meta.explored not in ((old.meta.explored,) if old else (None, False)):
            raise ForbiddenError("only a person can change `explored`, with `wikibrain approve`")


def is_in_scope(changes: Changeset, actor: Actor) -> bool:
    return actor.scope is None or all(actor.sees(changes.before, path) for path in _list_affected(changes))


def may_apply(changes: Changeset, actor: Actor, right: Literal["write", "review"]) -> bool:
    """Whether every page that is written or altered is in scope and, for an agent, covered by this setting."""
    if not actor.is_agent or not is_in_scope(changes, actor):
        return is_in_scope(changes, actor)
    wiki = changes.before
    layers = getattr(wiki.settings.agents.get(actor.name, Agent()), right)
    # Changing another agent's instructions needs review: an agent may accept it, but not write it directly.
    if changes.files and (not layers or (right == "write" and instructs_others(changes, actor.name))):
        return False
    if any(_changes_enforcement(changes, path) or _answers_report(changes, path) for path in _list_affected(changes)):
        return False
    # A rewrite of a whole page can change its meaning in ways that no check finds.
    if right == "write" and any(is_converted(changes, path) for path in changes.files):
        return False
    attached = [path for path in changes.others if path in changes.wiki.attachments]
    for path in (*changes.files, *attached, *find_altered_pages(changes)):
        if not actor.sees(wiki, path):
            return False
        declared = {each.files[path].meta.layer for each in (wiki, changes.wiki) if path in each.files}
        layer = wiki.place(path).layer or "development"
        if "company" in (layer, *declared) or layer not in layers or _is_brand(wiki, path) or _opts_out(changes, path):
            return False
        # A change made in a client's scope reaches shared pages only through a person's review.
        if changes.actor.client and wiki.place(path).client != changes.actor.client:
            return False
    return True


def _changes_enforcement(changes: Changeset, path: str) -> bool:
    """Whether a page starts or ceases to be always on or to stop calls, or stops other calls than it did.

    Retiring such a page counts, and so does moving it to other readers.
    """
    old_path = changes.origins.get(path, path)
    return _read_enforcement(changes.before, old_path) != _read_enforcement(changes.wiki, changes.moves.get(path, path))


def _answers_report(changes: Changeset, path: str) -> bool:
    """Whether a page that was reported as wrong loses its label, or gets another."""
    old = changes.before.files.get(changes.origins.get(path, path))
    new = changes.wiki.files.get(changes.moves.get(path, path))
    return bool(old and new and old.meta.reported_wrong not in ("", new.meta.reported_wrong))


def _read_enforcement(wiki: Wiki, path: str) -> list[object]:
    triggers = wiki.files[path].meta.triggers if path in wiki.files else ()
    return [
        (each.always, each.stop and each.patterns, path in wiki.live, wiki.place(path).client)
        for each in triggers
        if each.always or each.stop
    ]


def _opts_out(changes: Changeset, path: str) -> bool:
    """Whether the change switches a rule off, which would take it past the gate unchecked."""
    pages = changes.before.files.get(changes.origins.get(path, path)), changes.wiki.files.get(path)
    if pages[1] and pages[1].meta.prose and not (pages[0] and pages[0].meta.prose):
        return True
    old, new = (
        Counter((each.rule, not each.line) for each in page.body.opt_outs) if page else Counter() for page in pages
    )
    return any(is_whole_page or rule not in _OWN_OPT_OUTS for rule, is_whole_page in new - old)


def _list_affected(changes: Changeset) -> list[str]:
    """The files that change, and the pages that their links or status retire or bring back."""
    before, after = changes.before, changes.wiki
    return [*changes.files, *sorted((before.live.keys() ^ after.live.keys()) - changes.files.keys())]


def _is_brand(wiki: Wiki, path: str) -> bool:
    return path.lower() == wiki.layout.brand_path(wiki.place(path).client).lower()
