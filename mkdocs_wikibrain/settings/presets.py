"""Presets are data: what a layout requires, and the severity of each rule."""

from msgspec import Struct

from .model import Level

CATEGORIES = (
    *("architecture", "decision", "pattern", "debugging"),
    *("environment", "session-log", "reference", "convention"),
)


class Preset(Struct, frozen=True):
    rules: dict[str, Level]
    # The folder for new pages of each category. A client's are in the same place under its own folder.
    homes: dict[str, str]
    usual_category: str = "reference"
    required_layers: tuple[str, ...] = ()
    # Whether pages are written as capital headings and `KEY: value` fields.
    agentic_format: bool = False
    index_name: str = "index.md"
    # File names that are records in any folder.
    record_names: tuple[str, ...] = ()
    # Whether every page is a folder with an index, and each top-level branch a domain.
    pages_are_folders: bool = False
    branches_are_domains: bool = False
    # The sections that a page compiled from sources must have.
    generated_sections: tuple[str, ...] = ()


_OPEN: dict[str, Level] = {
    "unreadable-page": "error",
    "invalid-frontmatter": "error",
    "invalid-metadata": "warning",
    "layout": "off",
    "client-leak": "error",
    "client-mention": "info",
    "unguarded-clients": "info",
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
    "merge-conflict": "error",
    "hidden-text": "error",
    "contradiction": "info",
    "outdated-version": "info",
    "outdated-summary": "info",
    "low-confidence": "off",
    "low-retention": "off",
    "low-quality": "off",
    "missing-summary": "off",
    "unlinked-mention": "off",
    "missing-page": "info",
    "banned-phrase": "warning",
    "missing-section": "off",
    "thin-frame": "off",
    "missing-crosslink": "off",
}

_CURATED: dict[str, Level] = {
    **_OPEN,
    "invalid-metadata": "error",
    "tag-format": "warning",
    "oversized": "warning",
    "duplicate-page": "warning",
    "low-confidence": "info",
    "low-retention": "info",
    "low-quality": "info",
    "missing-summary": "info",
    "unlinked-mention": "info",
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
        homes={
            "architecture": "development/architecture",
            "decision": "development/decisions",
            "pattern": "development/patterns",
            "debugging": "development/debugging",
            "environment": "development/environment",
            "session-log": "company/sessions",
            "reference": "development/reference",
            "convention": "development/standards",
        },
        # A team with no clients has no folder for them.
        required_layers=("company", "development"),
        agentic_format=True,
    ),
    "compiled": Preset(
        rules={**_CURATED, "missing-section": "warning"},
        homes={
            **dict.fromkeys((*CATEGORIES, "concept"), "concepts"),
            **dict.fromkeys(("environment", "entity"), "entities"),
            **dict.fromkeys(("architecture", "decision", "synthesis"), "syntheses"),
            **dict.fromkeys(("session-log", "output"), "outputs"),
            "source": "sources",
        },
        generated_sections=("Counter-arguments", "Data gaps", "Sources"),
    ),
    "fractal": Preset(
        rules={**_CURATED, "thin-frame": "info", "missing-crosslink": "info"},
        homes={
            **{category: category for category in CATEGORIES},
            **{category: f"{category}s" for category in ("decision", "pattern", "convention")},
            "session-log": "sessions",
        },
        index_name="INDEX.md",
        record_names=("SOURCES.md", "METADATA.md"),
        pages_are_folders=True,
        branches_are_domains=True,
    ),
    "open": Preset(rules=_OPEN, homes=dict.fromkeys(CATEGORIES, "")),
}

RULE_NAMES = tuple(_OPEN)
