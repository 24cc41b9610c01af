"""What a reader may see. `Wiki.scoped` applies it, before anything else looks at a page."""

import hashlib

from msgspec import Struct

from .layout import Place

SHARED_LAYERS = frozenset({"company", "development"})


class Scope(Struct, frozen=True):
    clients: frozenset[str] = frozenset()
    layers: frozenset[str] = SHARED_LAYERS

    @classmethod
    def of(cls, client: str | None) -> "Scope":
        return cls(frozenset([client] if client else []))

    def admits(self, place: Place) -> bool:
        if place.layer == "clients":
            return place.client in self.clients
        return place.layer is None or place.layer in self.layers


def may_link(source: Place, target: Place) -> bool:
    """Whether every reader of the source may also read the target."""
    return target.client is None or target.client == source.client or source.roster


def cache_key(scope: Scope | None) -> str:
    """Part of a file name, for a cache whose contents depend on the scope."""
    names = "/".join([*sorted(scope.layers), "", *sorted(scope.clients)]) if scope else ""
    return hashlib.sha256(names.encode()).hexdigest()[:12]
