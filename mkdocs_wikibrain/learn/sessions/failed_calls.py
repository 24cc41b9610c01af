"""The errors of a session's tool calls, and what then worked."""

import re

from msgspec import Struct
from msgspec.structs import replace

from ...pages.safety.redaction import redact
from ...pages.text import one_line
from ...triggers.failures import (
    MAX_OUTPUT,
    Correction,
    command_name,
    error_signatures,
    find_correction,
    main_calls,
    without_variables,
)
from ..transcripts.messages import Message, text_at

# How many calls later a command or an edit may still be the fix.
_WINDOW = 8
_MAX_QUOTE = 160
# An error of the host's own tools is the host's to explain, and it does. Ours are no lesson either.
_OTHERS_TOOL = re.compile(r"mcp_(?!.*wikibrain)")


class Failure(Struct, frozen=True, omit_defaults=True):
    """All its text is redacted, and has no paths, ids or numbers."""

    # `kind`, `key` and `phrase` are those of the error's signature.
    kind: str
    key: str
    phrase: str
    message: str
    # The program with its subcommands, or the tool.
    command: str
    # The words that another form of the command, which worked, went without and added.
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    # That form; or else a line that a linter named, and what an edit made of it.
    worked: str = ""
    edit: tuple[str, ...] = ()

    @property
    def has_fix(self) -> bool:
        return bool(self.worked or self.edit)


class _Open(Struct):
    failure: Failure
    command: str
    line: str
    # The line of code that a linter showed below its finding.
    source: str
    calls_left: int = _WINDOW


class FailureTracker:
    """Follows the results of one conversation's calls."""

    def __init__(self) -> None:
        self._open: list[_Open] = []

    def follow(self, result: Message) -> tuple[Failure, ...]:
        """The errors in this result; or those that it fixed, now with their fix."""
        call, fixed = result.call, []
        for each in self._open if result.has_failed is not True else ():
            if fix := self._fix(each, result):
                fixed.append(fix)
            is_retry = call.command and call.command == each.command and result.has_failed is False
            each.calls_left = 0 if fix or is_retry else each.calls_left - bool(call.command)
        self._open = [each for each in self._open[-20:] if each.calls_left > 0]
        if not result.has_failed or not (call.command or _OTHERS_TOOL.match(call.tool)):
            return tuple(fixed)
        text = result.text
        output = _redact(text if len(text) <= 2 * MAX_OUTPUT else f"{text[:MAX_OUTPUT]}\n{text[-MAX_OUTPUT:]}")
        command, found = _redact(call.command[:MAX_OUTPUT]), []
        for signature in error_signatures(output):
            name = _failed_command(command, output) or call.tool
            found.append(Failure(signature.kind, signature.key, signature.phrase, _quote(signature.line), name))
            below = output.partition(signature.line)[2].split("\n")[1:2] if signature.kind == "lint" else []
            self._open.append(_Open(found[-1], call.command, signature.line, "".join(below).strip()))
        return tuple(found)

    def _fix(self, failed: _Open, result: Message) -> Failure | None:
        if result.has_failed is None:
            return None
        if failed.failure.kind == "lint":
            old, new = (text_at(result.call.arguments, key) for key in ("old_string", "new_string"))
            if len(failed.source) < 10 or failed.source not in old:
                return None
            kept = set(map(str.strip, old.split("\n")))
            written = [line for line in map(str.strip, _redact(new).split("\n")) if line not in kept]
            return (
                replace(failed.failure, edit=(_code(failed.source), _code(written[0]))) if len(written) == 1 else None
            )
        # Through a pipe, a command that failed again still ends with 0.
        if not result.call.command or failed.failure.phrase in result.text:
            return None
        if correction := find_correction(_redact(failed.command), _redact(result.call.command), failed.line):
            return replace(
                failed.failure,
                command=" ".join(command_name(correction.failed)),
                removed=tuple(correction.removed),
                added=tuple(correction.added),
                worked=_working_form(correction),
            )
        return None


def _failed_command(line: str, output: str) -> str:
    """Of several commands, the last that the output names; or else the first."""
    names = [command_name(words) for words in main_calls(line)]
    named = (each for each in reversed(names) if re.search(rf"\b{re.escape(each[-1])}\b", output))
    return _quote(" ".join(next(named, names[0] if names else [])))


def _working_form(correction: Correction) -> str:
    """The command's name, options and changed words. Other arguments belong to the task, and may be private."""
    kept, shown = {*command_name(correction.worked), *correction.added}, list[str]()
    for word in correction.worked:
        name, equals, value = word.partition("=")
        if name.removeprefix("./") in kept or re.fullmatch(r"--?[A-Za-z][\w-]*", name):
            is_setting = name in correction.added and re.fullmatch(r"[\w.]{1,12}", value)
            shown.append(word if is_setting or not equals else f"{name}=…")
        elif shown[-1:] != ["…"]:
            shown.append("…")
    return one_line(" ".join(shown), _MAX_QUOTE)


def _redact(text: str) -> str:
    return redact(text.encode(errors="replace").decode(), True)[0]


def _quote(text: str) -> str:
    return one_line(without_variables(text), _MAX_QUOTE)


def _code(line: str) -> str:
    return one_line(re.sub(r'"[^"]*"|\'[^\']*\'', '"…"', line), _MAX_QUOTE)
