"""The options that a set-up passes to wikibrain, as they are written and read back."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct, structs


class Options(Struct, frozen=True):
    # A URL, or a path from the project's folder.
    wiki: str | None = None
    preset: str | None = None
    agent: str | None = None
    client: str | None = None

    def words(self) -> list[str]:
        return [word for name, value in structs.asdict(self).items() if value for word in (f"--{name}", value)]


FLAGS = tuple(f"--{name}" for name in Options.__struct_fields__)


def split_options(words: Sequence[str]) -> tuple[Options, list[str]]:
    """The options among the words of a command, and the other words."""
    words = [part for word in words for part in (word.split("=", 1) if word.startswith(FLAGS) else [word])]
    values = {flag[2:]: value for flag, value in pairwise(words) if flag in FLAGS}
    others = [word for before, word in pairwise(["", *words]) if before not in FLAGS and word not in FLAGS]
    for variable in ("${workspaceFolder}/", "$CLAUDE_PROJECT_DIR/"):
        values["wiki"] = values.get("wiki", "").removeprefix(variable)
    return Options(**{name: value for name, value in values.items() if value}), others
