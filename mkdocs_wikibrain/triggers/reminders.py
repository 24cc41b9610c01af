"""When a session is due a reminder to report a lesson. Its state is a few small files, so that no wiki is loaded."""

from __future__ import annotations

import contextlib
import json
import os
import re
import time
import zlib

from .cache import file_stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from .turn import Turn

    Occasion = Literal["request", "correction"]

MAX_REMINDERS = 2
# A later command is compared with this many failed ones, for this many seconds. A longer command is a script.
_MAX_FAILURES, _MAX_AGE, _MAX_COMMAND = 5, 900, 2000
# Where the exit status is hidden, a short output that opens with one of these words may be a failure.
_MAX_COMPLAINT = 4000
_COMPLAINTS = ("error", "fatal", "unknown", "unrecognized", "invalid", "illegal", "not found", "no matches", "denied")
_FILTERS = ("grep", "rg", "sort", "uniq", "cut")


class Reminders:
    def __init__(self, folder: str, conversation: str) -> None:
        """A subagent has its own failed commands, and shares its session's allowance."""
        session = file_stem(conversation.partition("\0")[0])
        self._slots = [os.path.join(folder, f"{session}.reminder{n}") for n in range(MAX_REMINDERS) if conversation]
        self._file = os.path.join(folder, f"{file_stem(conversation)}.failures")

    def observe(self, turn: Turn) -> Occasion | None:
        """Why the turn is due a reminder, if it is. A failed command is noted. Calling it again changes nothing."""
        if not (turn.prompt or 0 < len(turn.ran) <= _MAX_COMMAND) or all(map(os.path.exists, self._slots)):
            return None
        if turn.prompt:
            from .requests import asks_to_remember

            return "request" if asks_to_remember(turn.prompt) else None
        failures = self._read()
        if turn.has_failed or (turn.has_failed is None and _reads_as_failure(turn)):
            self._note_failure(turn, failures)
        elif failures:
            command = _mask(turn.ran)
            if any(failed == command for failed, _, _ in failures):
                # It works unchanged, so its form was not the cause.
                self._write([each for each in failures if each[0] != command])
            elif any(_corrects(failed, command, blamed) for failed, blamed, _ in failures):
                return "correction"
        return None

    def take(self, occasion: Occasion) -> bool:
        """Use up one of the session's reminders. False if none is left, or if it cannot be counted."""
        if occasion == "correction":
            try:
                # Of parallel calls, only one gets past this.
                os.remove(self._file)
            except OSError:
                return False
        for slot in self._slots:
            with contextlib.suppress(OSError), open(slot, "x"):
                return True
        return False

    def _note_failure(self, turn: Turn, failures: list[tuple[str, str, float]]) -> None:
        from .failures import error_signatures, named_words

        # A lint finding is fixed in the code, not in the command.
        if (signatures := error_signatures(turn.output)) and signatures[0].kind != "lint":
            command = _mask(turn.ran)
            # No output is stored: only its kind, and which of the command's own words it names.
            blamed = " ".join(
                [signatures[0].kind, *sorted(_split_words(command) & named_words(_mask(signatures[0].line)))]
            )
            self._write([*(each for each in failures if each[0] != command), (command, blamed, time.time())])

    def _read(self) -> list[tuple[str, str, float]]:
        try:
            with open(self._file, "rb") as file:
                return [(str(a), str(b), at) for a, b, at in json.load(file) if at > time.time() - _MAX_AGE]
        except (OSError, ValueError, TypeError):
            return []

    def _write(self, failures: list[tuple[str, str, float]]) -> None:
        # A torn write reads as no failures, which only costs a reminder.
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(self._file), 0o700, exist_ok=True)
            with open(self._file, "w", encoding="ascii") as file:
                json.dump(failures[-_MAX_FAILURES:], file)


def _corrects(failed: str, command: str, blamed: str) -> bool:
    """Stricter than `learn`, which can wait for a second session to agree."""
    from .corrections import find_correction
    from .programs import main_calls

    if (change := find_correction(failed, command, blamed)) is None:
        return False
    kind, *named = blamed.split(" ")
    calls = [each for each in main_calls(failed) if each[0] not in _FILTERS] or main_calls(failed)
    if change.failed not in calls:
        return False
    if not set(named).isdisjoint(change.removed):
        return True
    if "&&" in change.worked:
        return kind != "work" and len(calls) == 1
    # A test also passes because the code has changed, so only another way to start it counts.
    return kind != "work" or change.worked[0] != change.failed[0]


def _reads_as_failure(turn: Turn) -> bool:
    opening = turn.output[:300].lower()
    return len(turn.output) <= _MAX_COMPLAINT and any(each in opening for each in _COMPLAINTS) and turn.is_attempt


def _split_words(text: str) -> set[str]:
    return set(re.findall(r"[\w.:/-]*\w", text))


def _mask(text: str) -> str:
    """With a checksum in place of each word that could be a key."""

    def replace(found: re.Match[str]) -> str:
        word = found[0]
        is_plain = word.isalpha() and word.islower() and len(word) < 16
        return word if is_plain else f"0{zlib.crc32(ascii(word).encode()):08x}"

    return re.sub(r"\w{8,}+(?!=\S)", replace, text)
