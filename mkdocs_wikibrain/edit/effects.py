"""The side effects of a change: pages whose status, names or links change, even if their files do not."""

from collections.abc import Iterator

from ..pages.text import one_line
from ..wiki.layout import folder_of, inside, is_index, name_of, stem_of
from ..wiki.scope import Scope
from ..wiki.wiki import Wiki
from .changeset import Changeset
from .reach import find_relinked


def find_altered_pages(changes: Changeset) -> dict[str, str]:
    """The pages that are not written but would be trusted or found differently, each with how."""
    found = (
        *_compare_statuses(changes),
        *_compare_contradictions(changes),
        *_find_taken_names(changes),
        *_find_captured_links(changes),
    )
    return {path: how for path, how in reversed(found) if path not in changes.files}


def _compare_statuses(changes: Changeset) -> Iterator[tuple[str, str]]:
    before, after = changes.before, changes.wiki
    for path in sorted((before.pages.keys() & after.pages.keys()) - (before.live.keys() & after.live.keys())):
        if before.status(path) != after.status(path):
            yield path, f"would be {after.status(path)}"
        elif (old := before.replacement(path)) != after.replacement(path) and old not in changes.moves:
            yield path, "would be replaced by another page than it is now"


def _compare_contradictions(changes: Changeset) -> Iterator[tuple[str, str]]:
    """Compared pair by pair, so that a new contradiction of an already contradicted page is still reported."""
    moved = changes.moves
    old = {(moved.get(one, one), moved.get(other, other)) for one, other in _list_contradictions(changes.before)}
    new = _list_contradictions(changes.wiki)
    yield from ((path, "would be in doubt, as contradicted") for pair in sorted(new - old) for path in pair)
    yield from ((path, "would lose a contradiction") for pair in sorted(old - new) for path in pair)


def _list_contradictions(wiki: Wiki) -> set[tuple[str, str]]:
    return {
        (path, other)
        for path in wiki.contradicted
        for other in wiki.related(path, "contradicts")
        if other in wiki.live and wiki.place(path).client == wiki.place(other).client
    }


def _list_names(wiki: Wiki, path: str) -> set[str]:
    if not (page := wiki.files.get(path)):
        return set()
    file_name = name_of(folder_of(path)) if is_index(path) else stem_of(path)
    return set(filter(str.strip, (file_name, page.meta.title, *page.meta.aliases)))


def _find_taken_names(changes: Changeset) -> Iterator[tuple[str, str]]:
    """Pages that lose a name to a changed page.

    Readers look pages up by name, so this matters even if no link uses it.
    """
    # Leave out other clients' names, or a writer could discover them by trial.
    scope = Scope.of(changes.actor.client)
    before, after = changes.before.scoped(scope), changes.wiki.scoped(scope)
    viewpoint = inside(before.settings.folders.clients, "?")
    for path in changes.files:
        for name in sorted(_list_names(after, path) - _list_names(before, changes.origins.get(path, path))):
            old, new = (wiki.resolver.named(viewpoint, name) for wiki in (before, after))
            if old.path not in before.pages or new.path == old.path:
                continue
            # Two pages often share a name, and a reader is then asked which is meant.
            if new.path or (path in changes.targets and before.layer(old.path) == "company"):
                yield old.path, f'would no longer be the page that "{one_line(name, 80)}" names'


def _find_captured_links(changes: Changeset) -> Iterator[tuple[str, str]]:
    before, after = changes.before, changes.wiki
    for path in (relinked := find_relinked(before, after, changes.files)):
        if path not in before.pages or path not in after.pages:
            continue
        old, new = before.graph.summaries[path].to.keys(), after.graph.summarize(relinked)[path].to.keys()
        if new != old and {changes.moves.get(each, each) for each in old} != new:
            yield path, "has a link that would lead elsewhere"
