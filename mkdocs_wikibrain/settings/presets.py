"""Presets are data: what a layout requires. Each rule's own record has its severity in each preset."""

from msgspec import Struct

CATEGORIES = (
    *("architecture", "decision", "pattern", "debugging"),
    *("environment", "session-log", "reference", "convention"),
)


class Preset(Struct, frozen=True):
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


PRESETS = {
    "agentic": Preset(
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
    "open": Preset(homes=dict.fromkeys(CATEGORIES, "")),
}
