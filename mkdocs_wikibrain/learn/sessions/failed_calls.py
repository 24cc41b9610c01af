"""The errors of a session's tool calls, and what then worked."""

import re
import shlex
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from ...pages.safety.redaction import redact
from ...pages.text import one_line
from ...triggers.corrections import Correction, find_correction
from ...triggers.failures import MAX_OUTPUT, error_signatures, hides_failure, named_words, without_variables
from ...triggers.programs import changes_state, command_name, main_calls
from ...triggers.shell import split_commands
from ..transcripts.messages import Call, Message, text_at

# How many calls later a command or an edit may still be the fix.
_WINDOW = 8
_MAX_QUOTE = 160
# Only other MCP servers' errors are lessons. The host's own tools, and ours, explain theirs.
_OTHERS_TOOL = re.compile(r"mcp_(?!.*wikibrain)")
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace")
_COMPILES = re.compile(r"(?:go (?:build|vet)|cargo (?:build|check)|(?:dotnet|swift) build|tsc|javac|gcc|clang|rustc)\b")
# Silencing a linter is no example to follow.
_SUPPRESSION = re.compile(r"nolint|noqa|nosec|(?:#|//|/\*).*(?:disable|ignore)")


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
    # What happened since: whether a file was edited, and the last command that may have changed something.
    is_edited: bool = False
    last_change: list[str] = []


class FailureTracker:
    """Follows the results of one conversation's calls."""

    def __init__(self) -> None:
        self._open: list[_Open] = []

    def follow(self, result: Message) -> tuple[Failure, ...]:
        """The errors in this result; or those that it fixed, now with their fix."""
        call, fixed = result.call, []
        has_failed = (result.has_failed is False and hides_failure(call.command, result.text)) or result.has_failed
        for each in self._open if has_failed is False else ():
            fix = _find_edit_fix(each, call) if each.failure.kind == "lint" else _find_command_fix(each, result)
            fixed += [fix] if fix else []
            is_retry = bool(call.command) and call.command == each.command
            each.calls_left = 0 if fix or is_retry else each.calls_left - bool(call.command)
            changes = [words for words in main_calls(call.command[:MAX_OUTPUT]) if changes_state(words)]
            each.last_change = changes[-1] if changes else each.last_change
        for each in self._open:
            each.is_edited |= call.tool in _EDITORS or call.command.startswith("apply_patch")
        self._open = [each for each in self._open[-20:] if each.calls_left > 0]
        if not has_failed or not (call.command or _OTHERS_TOOL.match(call.tool)):
            return tuple(fixed)
        text = result.text
        output = _redact(text if len(text) <= 2 * MAX_OUTPUT else f"{text[:MAX_OUTPUT]}\n{text[-MAX_OUTPUT:]}")
        command, found = _redact(call.command[:MAX_OUTPUT]), []
        for signature in error_signatures(output):
            name = _name_failed_command(command, output) if command else call.tool
            kind = "work" if signature.kind == "error" and _COMPILES.match(name) else signature.kind
            found.append(Failure(kind, signature.key, signature.phrase, _quote(signature.line), name))
            below = output.partition(signature.line)[2].split("\n")[1:2] if signature.kind == "lint" else []
            self._open.append(_Open(found[-1], call.command, signature.line, "".join(below).strip()))
        return tuple(found)


def _find_edit_fix(failed: _Open, call: Call) -> Failure | None:
    """An edit that rewrote just the line that the linter showed."""
    old, new = (text_at(call.arguments, key) for key in ("old_string", "new_string"))
    if len(failed.source) < 10 or failed.source not in old or _SUPPRESSION.search(new):
        return None
    kept = set(map(str.strip, old.split("\n")))
    written = [line for line in map(str.strip, _redact(new).split("\n")) if line not in kept]
    if len(written) != 1:
        return None
    before, after = _quote_code(failed.source), _quote_code(written[0])
    is_rewritten = before.split()[:1] == after.split()[:1] or SequenceMatcher(None, before, after).ratio() > 0.75
    return replace(failed.failure, edit=(before, after)) if is_rewritten else None


def _find_command_fix(failed: _Open, result: Message) -> Failure | None:
    command, failure = result.call.command, failed.failure
    # Through a pipe, a command that failed again still ends with 0.
    if not command or not failed.command or failure.phrase in result.text:
        return None
    if command == failed.command and failed.last_change and not failed.is_edited:
        command = f"{shlex.join(failed.last_change)} && {command}"
    correction = find_correction(_redact(failed.command), _redact(command), failed.line)
    # After an edit, it is the edit that helped, unless the error names what the command now goes without.
    if not correction or (failed.is_edited and named_words(failed.line).isdisjoint(correction.removed)):
        return None
    name, worked = " ".join(command_name(correction.failed)), _describe_working_form(correction)
    return replace(
        failure, command=name, removed=tuple(correction.removed), added=tuple(correction.added), worked=worked
    )


def _name_failed_command(line: str, output: str) -> str:
    """Of several commands, the last that the output names; or else the first."""
    names = [command_name(words) for words in main_calls(line) or split_commands(line)[:1]]
    named = (each for each in reversed(names) if re.search(rf"\b{re.escape(each[-1])}\b", output))
    return _quote(" ".join(next(named, names[0] if names else [])))


def _describe_working_form(correction: Correction) -> str:
    """The command's name, options and changed words. Other arguments belong to the task, and may be private."""
    wrappers = correction.worked[: max(len(correction.worked) - len(correction.failed), 0)]
    shown: list[str] = []
    kept = {*command_name(correction.worked), *command_name(correction.failed), *correction.added, "&&"}
    # These paths are part of the fix, as in `source .venv/bin/activate` or `./gradlew`.
    programs = [*wrappers, correction.worked[0]]
    kept.update(each for each in programs if re.fullmatch(r"(?!\.\.)[\w.][\w./-]{0,40}", each))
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


def _quote_code(line: str) -> str:
    return one_line(re.sub(r'"[^"]*"|\'[^\']*\'', '"…"', line), _MAX_QUOTE)
