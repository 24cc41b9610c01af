"""Telling a reader that the task names a client whose pages were not searched."""

import re
from collections.abc import Collection

from ...wiki.wiki import Wiki
from ..reader import Reader
from ..search.word_ranks import word_rank

# A name up to this rank is an everyday word too, as "example" and "target" are.
_COMMON_RANK = 4000


def client_hints(wiki: Wiki, reader: Reader, task: str, permitted: Collection[str] | None) -> list[str]:
    """`wiki` is unscoped. A hint shows that a client exists, so only one that the reader could ask for is named."""
    if reader.client:
        return []
    is_restricted = bool(reader.name and wiki.settings.agents)
    return [
        f'the task names the client "{client}", whose pages were not searched; ask again with --client {client}'
        for client in sorted(wiki.clients)
        if (permitted is None or client in permitted)
        and (not is_restricted or reader.agent.works_for(client))
        and _names(task, client)
    ]


def _names(task: str, client: str) -> bool:
    """The folder `acme-corp` is named by "Acme Corp's", but not by "acme-corporation"."""
    name = r"[\s_.-]?".join(map(re.escape, re.split(r"[\s_.-]+", client)))
    if not re.search(rf"(?<![a-z0-9]){name}(?![a-z0-9])", task, re.I):
        return False
    if not (client.isascii() and client.isalpha()) or word_rank(client.lower()) > _COMMON_RANK:
        return True
    # An everyday word must be written as a name: with a capital inside a sentence, or beside "client".
    return bool(re.search(rf"(?i)\w,? (?-i:(?=[A-Z])){name}\b|\bclients?\W+{name}\b|\b{name}\W+client\b", task))
