"""A page's frontmatter in a form that a theme does not crash on."""

from html import escape
from typing import Any

from ..pages.model import Meta

_TYPES: dict[str, type | tuple[type, ...]] = {
    "hide": list,
    "search": dict,
    "template": str,
    "icon": str,
    "status": str,
    "subtitle": str,
    "description": str,
}


def sanitize_meta(meta: dict[Any, Any], parsed: Meta) -> dict[str, Any]:
    """Themes read these keys, and crash on a value of another type."""
    kept = {str(key): value for key, value in meta.items() if isinstance(value, _TYPES.get(key, object))}
    if kept.pop("title", None) is not None and parsed.title:
        # Themes write the title into HTML as it is.
        kept["title"] = escape(parsed.title, quote=False)
    if kept.pop("tags", None) is not None:
        kept["tags"] = [escape(tag) for tag in parsed.tags]
    if isinstance(search := kept.get("search"), dict):
        kept["search"] = {key: value for key, value in search.items() if isinstance(value, int | float)}
    for key in ("description", "subtitle", "author"):
        if isinstance(kept.get(key), str):
            kept[key] = escape(str(kept[key]))
    return kept
