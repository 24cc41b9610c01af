"""The side effects of a change: pages whose status, names or links change, even if their files do not."""

from collections.abc import Iterator

from ..pages.text import one_line
from ..recall.bundle import reading_lists
from ..recall.reader import Reader, agent_names
from ..settings.model import Agent
from ..wiki.layout import folder_of, inside, is_index, name_of, stem_of
from ..wiki.links.names import normalize_name
from ..wiki.scope import Scope
from ..wiki.wiki import ScopedWiki, Wiki
from .changeset import Changeset
from .reach import find_relinked, is_renamed


def find_altered_pages(changes: Changeset) -> dict[str, str]:
    """The pages that are not written but would be trusted or found differently, each with how."""
    found = (
        *_status_changes(changes),
        *_contradiction_changes(changes),
        *_taken_names(changes),
        *_captured_links(changes),
    )
    return {path: how for path, how in reversed(found) if path not in changes.files}


def _status_changes(changes: Changeset) -> Iterator[tuple[str, str]]:
    before, after = changes.before, changes.wiki
    for path in sorted((before.pages.keys() & after.pages.keys()) - (before.live.keys() & after.live.keys())):
        if before.status(path) != after.status(path):
            yield path, f"would be {after.status(path)}"
        elif (old := before.replacement(path)) != after.replacement(path) and old not in changes.moves:
            yield path, "would be replaced by another page than it is now"


def _contradiction_changes(changes: Changeset) -> Iterator[tuple[str, str]]:
    """Compared pair by pair, so that a new contradiction of an already contradicted page is still reported."""
    moved = changes.moves
    old = {(moved.get(one, one), moved.get(other, other)) for one, other in _contradictions(changes.before)}
    new = _contradictions(changes.wiki)
    yield from ((path, "would be in doubt, as contradicted") for pair in sorted(new - old) for path in pair)
    yield from ((path, "would lose a contradiction") for pair in sorted(old - new) for path in pair)


def _contradictions(wiki: Wiki) -> set[tuple[str, str]]:
    return {
        (path, other)
        for path in wiki.contradicted
        for other in wiki.related(path, "contradicts")
        if other in wiki.live and wiki.place(path).client == wiki.place(other).client
    }


def _names_of(wiki: Wiki, path: str) -> set[str]:
    if not (page := wiki.files.get(path)):
        return set()
    file_name = name_of(folder_of(path)) if is_index(path) else stem_of(path)
    return set(filter(str.strip, (file_name, page.meta.title, *page.meta.aliases)))


def _taken_names(changes: Changeset) -> Iterator[tuple[str, str]]:
    """Pages that lose a name to a changed page.

    Readers look pages up by name, so this matters even if no link uses it.
    """
    # Leave out other clients' names, or a writer could discover them by trial.
    scope = Scope.of(changes.actor.client)
    before, after = changes.before.scoped(scope), changes.wiki.scoped(scope)
    viewpoint = inside(before.settings.folders.clients, "?")
    for path in changes.files:
        for name in sorted(_names_of(after, path) - _names_of(before, changes.origins.get(path, path))):
            old, new = (wiki.resolver.named(viewpoint, name) for wiki in (before, after))
            if old.path not in before.pages or new.path == old.path:
                continue
            # Two pages often share a name, and a reader is then asked which is meant.
            if new.path or (path in changes.targets and before.layer(old.path) == "company"):
                yield old.path, f'would no longer be the page that "{one_line(name, 80)}" names'


def _captured_links(changes: Changeset) -> Iterator[tuple[str, str]]:
    before, after = changes.before, changes.wiki
    if not is_renamed(before, after, changes.files):
        return
    for path in find_relinked(before, after):
        if path not in before.pages or path not in after.pages:
            continue
        old, new = before.graph.summaries[path].to.keys(), after.graph.summaries[path].to.keys()
        if new != old and {changes.moves.get(each, each) for each in old} != new:
            yield path, "has a link that would lead elsewhere"


def instructs_others(changes: Changeset, agent: str) -> bool:
    """Whether the change alters what another agent is given whatever its task: its lessons, role or own pages."""
    before, after = changes.before, changes.wiki
    # The handoff is where agents leave notes for one another, whoever's reading list it is on.
    targets = set(changes.targets) - {f"{before.settings.folders.development}/handoff.md"}
    for path in targets:
        old, new = (
            {normalize_name(name) for name in page.meta.agents} if page else set[str]()
            for page in (before.files.get(changes.origins.get(path, path)), after.files.get(path))
        )
        # One of the agents that a page names may edit it, but not choose who else is given it.
        if (
            (old | new) - {normalize_name(agent)}
            and (normalize_name(agent) not in old or old != new)
            and path not in changes.moves
        ):
            return True
        if normalize_name(_owning_agent(before, path) or agent) != normalize_name(agent):
            return True
    scope = Scope.of(changes.actor.client)
    for name in before.settings.agents.keys() - {agent}:
        old, new = (_role(wiki.scoped(scope), name) - _role(wiki.scoped(scope), agent) for wiki in (before, after))
        if old - new or not (old | new).isdisjoint(targets):
            return True
    return False


def _role(wiki: ScopedWiki, name: str) -> set[str]:
    reader = Reader(wiki, name, wiki.settings.agents.get(name, Agent()), next(iter(wiki.scope.clients), None))
    return {each.path for each in reading_lists.role(reader)}


def _owning_agent(wiki: Wiki, path: str) -> str | None:
    """The agent in whose folder, or on whose page, a path lies. It may not be configured yet."""
    below = f"/{path.lower()}".partition("/agents/")[2]
    name = below.partition("/")[0] if "/" in below else stem_of(below)
    is_lessons = below == f"{name}/learnings.md"
    return name if is_lessons or (name and normalize_name(name) in map(normalize_name, agent_names(wiki))) else None
