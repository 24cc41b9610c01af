"""How much each page is used. These figures feed health and upkeep: never ranking, the manifest or the gate."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct, field

from ...state.usage import Use, read_uses
from ..layout import is_index
from ..wiki import Wiki

HALF_LIFE_DAYS = 30
# One use two months ago is worth this much.
COLD = 0.25


class Usage(Struct):
    # Each read or injection counts 1 on its day, and half of that a month later.
    heat: float = 0.0
    last_used: datetime.date | None = None
    # By event: injected, read, followed, overridden, wrong, failed.
    counts: Counter[str] = field(default_factory=Counter)


def uses_in_scope(wiki: Wiki) -> Iterator[Use]:
    """Work for a client counts only in a scope that has that client."""
    scope = wiki.scope
    return (
        use for use in read_uses(wiki.project) if use.client is None or scope is None or use.client in scope.clients
    )


def measure_usage(wiki: Wiki) -> dict[str, Usage]:
    """For each live page, over the last year."""
    by_path: dict[str, Usage] = defaultdict(Usage)
    for use in uses_in_scope(wiki):
        day = use.time.date()
        heat = 0.5 ** (max(0, (wiki.today - day).days) / HALF_LIFE_DAYS)
        for path in use.pages:
            usage = by_path[path]
            usage.counts[use.event] += 1
            if use.event in ("injected", "read"):
                usage.heat, usage.last_used = usage.heat + heat, max(day, usage.last_used or day)
    usages = {path: by_path.pop(path, Usage()) for path in wiki.live}
    for old, usage in by_path.items():
        # A moved page keeps its past.
        if old in wiki.files and (new := wiki.resolver.named(old, f"/{old}").path) in usages:
            usages[new].heat += usage.heat
            usages[new].counts += usage.counts
            usages[new].last_used = max(filter(None, (usages[new].last_used, usage.last_used)), default=None)
    return usages


def measure_depth(wiki: Wiki, path: str) -> int:
    """How far down the tree a page is: 0 for the home page, or a client's."""
    return path.count("/") - 2 * bool(wiki.place(path).client) + (not is_index(path))
