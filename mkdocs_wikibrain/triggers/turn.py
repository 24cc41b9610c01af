"""One thing that happened in a conversation, in the same terms for every host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    # "start": the conversation has nothing yet, or nothing any more. "resume": it keeps what it had.
    # "compact": it loses what it had, and the host takes no answer.
    # "delegate" and "return" enclose the events of a subagent that the host does not name.
    Kind = Literal["start", "resume", "compact", "prompt", "before", "after", "delegate", "return", "end"]


class Turn:
    """A plain class, since the modules that make records are too slow to import on every tool call."""

    def __init__(
        self,
        kind: Kind,
        *,
        prompt: str = "",
        reads: Sequence[str] = (),
        edits: Sequence[str] = (),
        command: str = "",
        output: str = "",
        only_refusal: bool = False,
        root: str = "",
        changes: Sequence[str] = (),
        base: str = "HEAD",
    ) -> None:
        """`reads` and `edits` are files. With `only_refusal`, the host takes no answer that lets the call go on.

        After a call, `changes` are the paths from `root` in which it may have left the commit `base` behind.
        """
        self.root, self.changes, self.base = root, changes, base
        self.kind, self.prompt, self.command, self.output = kind, prompt, command, output
        self.reads, self.edits, self.only_refusal = reads, edits, only_refusal

    @property
    def files(self) -> list[str]:
        return [*self.reads, *self.edits]

    @property
    def is_tool_call(self) -> bool:
        return self.kind in ("before", "after")


def utf16_length(text: str) -> int:
    """The length of an answer as a host that is written in JavaScript counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2
