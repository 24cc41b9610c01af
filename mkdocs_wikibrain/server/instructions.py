"""What the MCP server tells an agent about using the wiki, and about the format of its pages."""

from ..settings.model import Settings
from ..settings.presets import PRESETS

# Hosts may hide the tools' descriptions until a tool is searched for, but they always show this.
_USAGE = (
    "The team's wiki: its rules, pitfalls and decisions. Before starting a task, call wiki_context with the task. "
    "wiki_query searches and wiki_read opens a page. Cite the pages that you rely on."
)
_TRIGGERS = (
    "To say when a page applies, give it frontmatter `when: {files, commands, errors, prompts}`, or give one section "
    "or pitfall WHEN_FILE:, WHEN_COMMAND:, WHEN_ERROR: or WHEN_PROMPT: lines."
)


def write_instructions(settings: Settings) -> str:
    return f"{_USAGE} To record something, use wiki_add or wiki_update. {describe_format(settings)} {_TRIGGERS}"


def describe_format(settings: Settings) -> str:
    preset = PRESETS[settings.preset]
    sentences = ["Page format: Markdown; frontmatter and title are added; link as [[Title]]."]
    if preset.agentic_format:
        sentences.append(
            "Headings like `## REDIS:KEY_NAMES`; `KEY: value` lines, no prose; `PITFALL:` needs `IMPACT:` and `FIX:`."
        )
    if preset.generated_sections:
        sentences.append(f"Give `sources`, and the sections {', '.join(preset.generated_sections)}.")
    if preset.pages_are_folders:
        sentences.append(f"Each page is a folder's {preset.index_name}, on one topic.")
    return " ".join(sentences)
