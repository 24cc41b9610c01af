"""What an agent may do: never, only by proposal, or directly."""

from collections.abc import Iterable

from ..errors import ForbiddenError
from ..recall.standing import brand_path
from ..settings.model import Agent
from ..wiki.wiki import Wiki
from .actor import Actor
from .changeset import Changeset
from .operations import Approve, Operation, Purge, Rebrand

_FOR_PEOPLE = {Approve: "approve a page", Purge: "purge a page", Rebrand: "change a brand foundation"}


def check_operations(actor: Actor, operations: Iterable[Operation]) -> None:
    for operation in operations:
        if actor.is_agent and (deed := _FOR_PEOPLE.get(type(operation))):
            raise ForbiddenError(f"only a person can {deed}")


def check_effects(changes: Changeset) -> None:
    """What no setting allows an agent, even by proposal."""
    before, after = changes.before, changes.wiki
    origins = {new: old for old, new in changes.moves.items()}
    for path in _affected(changes):
        old = before.files.get(origins.get(path, path)) if path not in changes.moves else None
        new = after.files.get(path)
        if _is_brand(before, path) and (path in changes.targets or path not in changes.files):
            raise ForbiddenError("only a person can change a brand foundation")
        if before.place(path).raw and path in before.files:
            raise ForbiddenError(f"{path} is a raw source, and those never change")
        # A new page may say that it is unreviewed.
        if new and new.meta.explored not in ((old.meta.explored,) if old else (None, False)):
            raise ForbiddenError("only a person can change `explored`, with `wikibrain approve`")


def may_apply(changes: Changeset, actor: Actor, right: str) -> bool:
    """Whether an actor's `write` or `review` setting covers every page that is affected."""
    if not actor.is_agent:
        return True
    layers = getattr(changes.before.settings.agents.get(actor.name, Agent()), right)
    wiki = changes.before
    for path in _affected(changes):
        declared = {each.files[path].meta.layer for each in (wiki, changes.wiki) if path in each.files}
        layer = wiki.place(path).layer or "development"
        if (
            "company" in (layer, *declared)
            or layer not in layers
            or not actor.sees(wiki, path)
            or _is_brand(wiki, path)
        ):
            return False
        # What an agent knows while it works for a client reaches shared pages only past a person.
        if changes.actor.client and wiki.place(path).client != changes.actor.client:
            return False
    return True


def _affected(changes: Changeset) -> list[str]:
    """The files that change, and the pages that their links or status retire or bring back."""
    before, after = changes.before, changes.wiki
    return [*changes.files, *sorted((before.live.keys() ^ after.live.keys()) - changes.files.keys())]


def _is_brand(wiki: Wiki, path: str) -> bool:
    return path.lower() == brand_path(wiki, wiki.place(path).client).lower()
