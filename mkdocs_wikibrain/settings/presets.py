"""Presets are data: what a layout requires, and the severity of each rule."""

from msgspec import Struct

from .model import Level


class Preset(Struct, frozen=True):
    rules: dict[str, Level]
    required_layers: tuple[str, ...] = ()
    # Whether pages are written as capital headings and `KEY: value` fields.
    agentic_format: bool = False
    index_name: str = "index.md"
    # File names that are records in any folder.
    record_names: tuple[str, ...] = ()
    branches_are_domains: bool = False


_OPEN: dict[str, Level] = {
    "unreadable-page": "error",
    "invalid-frontmatter": "error",
    "invalid-metadata": "warning",
    "layout": "off",
    "client-leak": "error",
    "broken-link": "error",
    "broken-anchor": "warning",
    "ambiguous-link": "warning",
    "retired-link": "warning",
    "orphan": "warning",
    "url-collision": "warning",
    "circular-dependency": "error",
    "circular-link": "off",
    "one-way-link": "off",
    "stale": "warning",
    "undated": "info",
    "heading-format": "off",
    "field-format": "off",
    "incomplete-pitfall": "off",
    "prose": "off",
    "tag-format": "off",
    "oversized": "off",
    "duplicate-page": "off",
    "secret": "error",
}

_CURATED: dict[str, Level] = {
    **_OPEN,
    "invalid-metadata": "error",
    "tag-format": "warning",
    "oversized": "warning",
    "duplicate-page": "warning",
}

PRESETS = {
    "agentic": Preset(
        rules={
            **_CURATED,
            "layout": "error",
            "circular-link": "info",
            "one-way-link": "info",
            "heading-format": "error",
            "field-format": "error",
            "incomplete-pitfall": "error",
            "prose": "warning",
        },
        # A team with no clients has no folder for them.
        required_layers=("company", "development"),
        agentic_format=True,
    ),
    "open": Preset(rules=_OPEN),
}

RULE_NAMES = tuple(_OPEN)
