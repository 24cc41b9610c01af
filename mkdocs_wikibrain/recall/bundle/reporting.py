"""What an agent is told about reporting lessons.

It is stated as facts, because text that reads as a command can trip a host's defences against prompt injection.
"""

import re

from ..reader import Reader

_HOW = "the tool wiki_learn takes it, for a person to review"
_OCCASIONS = {
    "request": ("The user asked for something to be remembered. If it holds beyond this task", 'type: "rule", summary'),
    "correction": (
        "A command that failed now works in another form. If another session would make the same mistake",
        'type: "pitfall", summary, fix',
    ),
}


def format_invitation(reader: Reader) -> str:
    """For a session's start."""
    settings, lines = reader.wiki.settings, []
    if settings.capture:
        lines.append(
            "When a session teaches something lasting (a rule from the user, or an error and its fix), "
            f"{_HOW}: learnings: [{{type, summary, fix, confidence}}], with 0.9 for what it saw for itself."
        )
    # From work for a client, a shared page changes only through review.
    if "development" in reader.agent.write and "development" in reader.agent.layers and not reader.client:
        path = f"{settings.folders.development}/handoff.md"
        tool = "wiki_update" if path in reader.wiki.live else "wiki_add"
        lines.append(f"This agent can keep {path} current with {tool}; the next session starts with that page.")
    return "\n".join([*lines, "\n"]) if lines else ""


def format_reminder(occasion: str, session: str) -> str:
    """With the session's id, a report and the session's transcript count as one session."""
    when, fields = _OCCASIONS[occasion]
    named = f'session_id: "{session}", ' if re.fullmatch(r"[\w-]{1,64}", session) else ""
    return f"From the wiki: {when}, {_HOW}: {named}learnings: [{{{fields}, confidence: 0.9}}].\n\n"
