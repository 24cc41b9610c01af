"""How far a page can be trusted. Computed when read, never by rewriting the page."""

from ...pages.model import Meta
from ...settings.model import Settings
from ..wiki import Wiki

_MOST = 0.95
_LEAST = 0.1


def base_confidence(meta: Meta) -> float | None:
    """The confidence that the page's evidence gives, before decay. None if it offers none."""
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
    """For a page that was never confirmed, since it was last updated."""
    confirmed = wiki.files[path].meta.confirmed
    days = (
        (wiki.today - confirmed).days
        if confirmed and not wiki.freshness.is_in_future(confirmed)
        else wiki.freshness.age(path)
    )
    return max(0, days or 0) / 7


def retention(wiki: Wiki, path: str) -> float | None:
    """How much is left since an update or a confirmation last reinforced the page. None if it has no date."""
    return retention_at(wiki.freshness.age(path), wiki.files[path].meta, wiki.settings)


def retention_at(age: int | None, meta: Meta, settings: Settings) -> float | None:
    if age is None:
        return None
    category = meta.category.lower()
    rate = next(
        (rate for name, rate in settings.retention_rates.items() if name.lower() == category), settings.retention_rate
    )
    return float(max(0.05, (1 - rate) ** (age / 7)))


def retention_verdict(kept: float) -> str:
    return "active" if kept > 0.7 else "review soon" if kept > 0.4 else "flagged" if kept > 0.2 else "deprioritised"
