"""Lessons that several clients' sessions have in common. They span scopes, so only a person is told of them."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from . import similarity
from .learnings import Statement


class SharedLesson(Struct, frozen=True):
    """One lesson, in the words of each client that has it."""

    kind: str
    clients: list[str]
    wordings: list[str]


class ClientLesson(Struct, frozen=True):
    client: str
    says: Statement
    features: similarity.Features


def find_shared_lessons(
    lessons: Sequence[ClientLesson], is_shared_already: Callable[[ClientLesson], bool]
) -> Iterator[SharedLesson]:
    if len({each.client for each in lessons}) < 2:
        return
    for members in similarity.group_similar([each.features for each in lessons], {}):
        group = {lessons[n].client: lessons[n] for n in members}
        if len(clients := sorted(group)) > 1 and not any(map(is_shared_already, group.values())):
            yield SharedLesson(group[clients[0]].says.kind, clients, [group[each].says.summary for each in clients])
