"""A page's `when`, and the keys with which other tools' rule files say the same."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from ...errors import did_you_mean
from ...triggers.globs import expand_braces
from ...triggers.shell import split_commands
from ...triggers.table import KINDS
from ..model import Fault, Trigger
from ..text import LineIndex, one_line
from .lists import split_list
from .metadata import normalize_key
from .values import Value

MAX_PATTERNS = 200
MAX_PATTERN_LENGTH = 500

FILE_KEYS = ("paths", "globs", "applyto", "apply_to")
_ALWAYS_KEYS = ("alwaysapply", "always_apply")
_KEYS = ("always", *KINDS, "stop")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_REGEX = re.compile(r"^\^|\\[dwsb.]|\.\+|\(\?|\([^()]*\|[^()]*\)|[\w)]\$$")
_NESTED_KEY = re.compile(r"(?:^[ \t]*|, *(?=(?:always|files|commands|errors|prompts|stop):))(\w+):(?=\s|$)", re.M)


class TriggerReader:
    """Collects a page's triggers and what is wrong with them. A bad pattern is dropped, and the others still work."""

    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._count = 0
        self._is_doubtful = False

    def report(self, line: int, message: str) -> None:
        self.faults.append(Fault("invalid-trigger", line, message, is_doubtful=self._is_doubtful))

    def check_patterns(self, kind: str, key: str, patterns: Iterable[str], line: int) -> list[str]:
        kept = []
        for pattern in map(one_line, patterns):
            self._count += 1
            if self._count == MAX_PATTERNS + 1:
                self.report(line, f"the page is past the limit of {MAX_PATTERNS} trigger patterns; use wider ones")
            if self._count > MAX_PATTERNS:
                break
            if cause := _find_fault(kind, pattern):
                self.report(line, f'{key} "{one_line(pattern, 60)}" {cause}')
            else:
                kept.append(pattern)
        return kept

    def read_frontmatter(self, frontmatter: dict[str, Value], lines: LineIndex) -> list[Trigger]:
        found: dict[str, Any] = {}
        first_line = 0
        for written, value in frontmatter.items():
            key = normalize_key(written)
            if value.data is None or key not in ("when", *FILE_KEYS, *_ALWAYS_KEYS):
                continue
            first_line = first_line or lines.line_at(value.start)
            self._is_doubtful = not _is_meant_as_trigger(key, value)
            if key == "when":
                self._read_when(value, lines, found)
            elif key in _ALWAYS_KEYS:
                self._read_key("always", written, value, lines, found)
            elif key.startswith("apply") and {"**", "**/*"}.intersection(split_list(str(value.plain()))):
                found["always"] = True  # which is what it means to Copilot
            elif key != "paths" or _is_text_or_list(value):  # OpenAPI's `paths` is a mapping
                self._read_key("files", written, value, lines, found)
        self._is_doubtful = False
        if found.get("files") and all(each.startswith("!") for each in found["files"]):
            self.report(first_line, 'the file patterns are all exceptions; put one such as "**" before them')
            del found["files"]
        if found.get("stop") and not (found.get("files") or found.get("commands")):
            self.report(first_line, "when.stop refuses an edit or a command, so it needs files or commands")
            del found["stop"]
        return [Trigger(**found, line=first_line)] if any(found.values()) else []

    def _read_when(self, when: Value, lines: LineIndex, found: dict[str, Any]) -> None:
        entries = _salvage_mapping(when) if isinstance(when.data, str) else when.data
        if not isinstance(entries, dict) or (not entries and isinstance(when.data, str)):
            # Notes of a meeting use `when` for its date.
            if not (isinstance(when.data, str) and re.search(r"\d{4}|\d:\d\d", when.data)):
                self.report(lines.line_at(when.start), f"when must be a mapping with any of {', '.join(_KEYS)}")
            return
        for written, value in entries.items():
            if (key := normalize_key(written)) in _KEYS:
                self._read_key(key, f"when.{key}", value, lines, found)
            else:
                advice = did_you_mean("files" if key in FILE_KEYS else key[:40], _KEYS) or f"; use {', '.join(_KEYS)}"
                self.report(lines.line_at(value.start), f"when.{one_line(written, 40)} is not known{advice}")

    def _read_key(self, kind: str, key: str, value: Value, lines: LineIndex, found: dict[str, Any]) -> None:
        line = lines.line_at(value.start)
        if kind not in KINDS:
            if (flag := _FLAGS.get(str(value.data).lower())) is None:
                self.report(line, f"{key} must be true or false")
            found[kind] = bool(flag or found.get(kind))
            return
        for item in value.data if isinstance(value.data, list) else [value]:
            line = lines.line_at(item.start)
            if (text := _read_text(item, may_hold_colon=item is not value and kind != "files")) is None:
                self.report(line, f"{key} must be text or a list of texts")
                continue
            patterns = split_list(text) if kind == "files" else [text]
            # Cursor writes `globs: ""` for a rule that has none.
            if patterns or item is not value or key.startswith("when."):
                found[kind] = (*found.get(kind, ()), *self.check_patterns(kind, key, patterns or [""], line))


def _is_meant_as_trigger(key: str, value: Value) -> bool:
    """Pages also use these keys for other things, such as `when: every spring` or `paths: [~/.config]`."""
    if key == "when":
        entries = (_salvage_mapping(value) or [value.data]) if isinstance(value.data, str) else value.data
        names = [normalize_key(each) for each in entries if isinstance(each, str)]
        if any(get_close_matches(name[:40], (*_KEYS, *FILE_KEYS), cutoff=0.8) for name in names):
            return True
    return "*" in str(value.plain())


def _read_text(value: Value, may_hold_colon: bool) -> str | None:
    # To YAML, an unquoted `TypeError: x is undefined` in a list is a mapping.
    if may_hold_colon and isinstance(value.data, dict) and len(value.data) == 1:
        ((key, rest),) = value.data.items()
        return None if isinstance(rest.data, list | dict) else f"{key}: {rest.data or ''}"
    return None if isinstance(value.data, list | dict) else value.data or ""


def _is_text_or_list(value: Value) -> bool:
    items = value.data if isinstance(value.data, list) else [value]
    return not any(isinstance(item.data, list | dict) for item in items)


def _salvage_mapping(value: Value) -> dict[str, Value]:
    """The keys of a `when` that YAML rejects, as it does for an unquoted `*.sql`."""
    text = value.data[1:-1] if value.data.startswith("{") and value.data.endswith("}") else value.data
    _, *pieces = _NESTED_KEY.split(text)
    entries = {}
    for key, piece in zip(pieces[::2], pieces[1::2], strict=True):
        written = re.sub(r"(?<=\s)#\s.*", "", piece).strip()
        if written.startswith(("- ", "[", '"', "'")):
            items = split_list(written, at_commas=written[0] != "-")
            entries[key] = Value([Value(item, value.start, value.end) for item in items], value.start, value.end)
        else:
            entries[key] = Value(written, value.start, value.end)
    return entries


def _find_fault(kind: str, pattern: str) -> str:
    if not pattern.strip("!/" if kind == "files" else ""):
        return "is empty; write a pattern, in quotes if it starts with ! or #"
    if len(pattern) > MAX_PATTERN_LENGTH:
        return f"is past the limit of {MAX_PATTERN_LENGTH} characters; shorten it"
    # A list of files has been split at its commas, but other patterns may hold a quotation of their own.
    quoted_ends = (pattern.startswith("“"), pattern.endswith("”"))
    if any(quoted_ends) if kind == "files" else all(quoted_ends):
        return 'is in curly quotes, which would have to match too; write straight ones (")'
    if kind in ("errors", "prompts"):
        is_regex = re.search(r"\w ?\.[*+] ?\w|\\[dws][+*]|^\^.*\$$|^\(\?i\)", pattern)
        return "looks like a regular expression; write a part of the text as it is" if is_regex else ""
    if _REGEX.search(pattern) or (kind == "commands" and re.search(r"(?:^| )\.\*(?: |$)", pattern)):
        return "looks like a regular expression; write literal text, with * for what varies"
    if kind == "commands":
        return "" if split_commands(pattern) else "names no program"
    return _find_glob_fault(pattern)


def _find_glob_fault(pattern: str) -> str:
    bare = re.sub(r"\\.", "", pattern)
    if re.match(r"!?(?:~/|[A-Za-z]:[\\/])", pattern) or ".." in pattern.split("/"):
        return "is outside the repository; write the path from its root"
    if re.search(r"\w\\[\w*]", pattern):
        return "has a backslash; separate folders with /"
    for opener, closer in ("{}", "[]"):
        if bare.count(opener) > bare.count(closer):
            return f"has a {opener} that is never closed; close it, or write \\{opener}"
    try:
        expand_braces(pattern)
    except ValueError as cause:
        return str(cause)
    return ""
