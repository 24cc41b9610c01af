"""GitHub Copilot's instructions."""

from pathlib import PurePosixPath

from ..model import Placement
from .paths import split_at

_SUFFIX = ".instructions.md"


def place(path: PurePosixPath, text: str) -> Placement | None:
    if path.name == "copilot-instructions.md":
        above = found[0] if (found := split_at(path, ".github")) else ()
        name = "-".join((*above, path.stem))
        return Placement("copilot", "convention", (name,), base="/".join(above), is_standing=True)
    if not path.name.endswith(_SUFFIX):
        return None
    above, below = split_at(path, ".github", "instructions") or ((), ())
    return Placement(
        "copilot", "convention", (*above, *below[:-1], path.name.removesuffix(_SUFFIX)), base="/".join(above)
    )
