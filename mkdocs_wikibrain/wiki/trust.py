"""How far a page can be trusted. Computed when read, never by rewriting the page."""

from ..pages.model import Meta
from .wiki import Wiki

_MOST = 0.95
_LEAST = 0.1


def base_confidence(meta: Meta) -> float | None:
    """What the page's evidence is worth before time wears it down. None if it offers none."""
    if meta.confidence is not None:
        base = meta.confidence
    elif meta.sources:
        base = min(_MOST, 0.3 + 0.2 * (meta.sources - 1))
    else:
        return None
    return round(max(base, min(_MOST, base + 0.1 * meta.corroborations)), 2)


def confidence(wiki: Wiki, path: str) -> float | None:
    if (base := base_confidence(wiki.files[path].meta)) is None:
        return None
    if wiki.status(path) == "superseded":
        return 0.05
    worn = max(min(base, _LEAST), base - 0.02 * weeks_since_confirmed(wiki, path))
    return round(worn * (0.6 if path in wiki.contradicted else 1), 2)


def weeks_since_confirmed(wiki: Wiki, path: str) -> float:
    return (wiki.age(path) or 0) / 7
