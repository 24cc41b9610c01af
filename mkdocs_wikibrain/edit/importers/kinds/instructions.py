"""CLAUDE.md, AGENTS.md and GEMINI.md, which apply to the folder that holds them."""

from pathlib import PurePosixPath

from ..model import Placement

_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "AGENT.md", "GEMINI.md")


def place(path: PurePosixPath, text: str) -> Placement | None:
    # In a docs folder, `agents.md` is a page about agents.
    is_respelled = len(path.parts) == 1 and path.name.lower() in map(str.lower, _NAMES)
    if path.name not in _NAMES and not is_respelled:
        return None
    folders = path.parent.parts[:-1] if path.parent.name in (".claude", ".gemini") else path.parent.parts
    base, name = "/".join(folders), "-".join((*folders, path.stem))
    title = f"{path.name} in {base}" if base else path.name
    return Placement("instructions", "convention", (name,), title, base, is_standing=True, has_imports=True)
