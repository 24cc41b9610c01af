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

# Programs that only show what is already written down.
_DISPLAYS = ("cat", "sed", "head", "tail", "nl", "less", "bat", "grep", "rg", "echo", "printf", "cd", "wikibrain")
_GIT_DISPLAYS = ("log", "show", "diff", "grep", "blame")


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
        # After a call: its command, the full paths of the files that it showed, and whether it failed (None: unknown).
        self.ran = ""
        self.opened: Sequence[str] = ()
        self.has_failed: bool | None = False

    @property
    def files(self) -> list[str]:
        return [*self.reads, *self.edits]

    @property
    def is_tool_call(self) -> bool:
        return self.kind in ("before", "after")

    @property
    def takes_answer(self) -> bool:
        return self.kind not in ("compact", "delegate", "return", "end")

    @property
    def is_attempt(self) -> bool:
        """Whether an error in the output has just happened, and is not quoted from a file, a search or a log."""
        if self.has_failed or not self.ran:
            return bool(self.has_failed)
        from .shell import split_commands

        return any(
            program not in _DISPLAYS and not (program == "git" and any(each in _GIT_DISPLAYS for each in words[:3]))
            for program, *words in split_commands(self.ran)
        )


def utf16_length(text: str) -> int:
    """The length of an answer as a host that is written in JavaScript counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2
