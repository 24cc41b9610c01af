"""Whether a file's text has a name, a target or a value. These are habits of many languages, and no parser."""

import io
import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import Literal, NamedTuple

from ...pages.model import Reference
from ...pages.references import LITERAL, is_compound

# Prose, data, and what tools generate: a name in one of these says nothing about the code.
_NOT_CODE = re.compile(
    r"(?:\.(?:mdx?|mdc|markdown|rst|adoc|txt|log|lock|sum|map|svg|csv|tsv|jsonl|snap|po|patch|diff|ipynb|png|jpe?g|gif|pdf"
    r"|min\.js|min\.css)(?<!CMakeLists\.txt)|-lock\.(?:json|yaml)|(?:^|/)(?:CHANGELOG|CHANGES|NEWS|README|LICENSE))$"
    r"|(?:^|/)(?:node_modules|vendor|third_party|\.wikibrain)/",
    re.I,
)
# `issues.jsonl.bak` is data, as `issues.jsonl` is.
_COPY_SUFFIX = re.compile(r"(?:\.(?:bak|backup|new|old|orig|tmp)|~)$", re.I)
_INCIDENTAL = re.compile(
    r"(?:^|/)(?:tests?|__tests__|spec|e2e|testdata|fixtures?|examples?|samples?|templates?|node_modules|vendor)/"
    r"|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$"
)
_TARGET_FILES = {
    "make": re.compile(r"(?:^|/)(?:GNUm|[Mm])akefile[^/]*$|\.mk$"),
    "just": re.compile(r"(?:^|/)\.?[Jj]ustfile$|\.just$"),
    "npm": re.compile(r"(?:^|/)package\.json$"),
}
_WORDS_ONLY = bytes(code if chr(code).isalnum() or code == 95 else 32 for code in range(128)) + b" " * 128
_COMMENT = re.compile(r"^\s*(?:#(?!\s*define|\[|[\w-]+ *\{)|//|/\*|\*(?:\s|$)|--\s|<!--|;;)|\s(?:#|//)\s")
_KEYWORDS = (
    r"def|defp|defmodule|class|func|function\*?|fn|fun|sub|type|interface|struct|enum|trait|module|object|record"
    r"|protocol|const|let|var|val|define|macro_rules!|(?i:table|view|exists|procedure)"
)
_MAX_LINE = 1000


class Probe(NamedTuple):
    """A question that one file can answer with yes."""

    # "name" is any use outside a comment, and "setting" is a name that is given any value.
    kind: Literal["name", "definition", "target", "value", "setting"]
    name: str
    detail: str = ""

    @property
    def word(self) -> bytes:
        """A file without this word cannot answer yes."""
        return max(words_in(self.name.encode()), key=lambda each: (len(each), each), default=b"")


def make_probe(reference: Reference) -> Probe:
    if reference.kind == "value":
        return Probe("value", reference.name, normalise_value(reference.detail))
    return (
        Probe("target", reference.name, reference.detail)
        if reference.kind == "target"
        else Probe("name", reference.name)
    )


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_WORDS_ONLY).split()


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(_COPY_SUFFIX.sub("", path))


def is_incidental(path: str) -> bool:
    """Tests and examples are full of made-up names and values."""
    return bool(_INCIDENTAL.search(path))


def holds(probe: Probe, path: str, data: bytes | None) -> bool:
    if not data or probe.word not in data:
        return False
    if probe.kind == "target":
        return bool(_TARGET_FILES[probe.detail].search(path)) and probe.name in _read_targets(probe.detail, data)
    if probe.kind == "name":
        return any(_find_lines(probe.name, data))
    if probe.kind == "definition":
        return any(_defines(probe.name, line) for _, line in _find_lines(probe.name, data))
    values = {} if is_incidental(path) else read_values(probe.name, data)
    return probe.detail in values if probe.kind == "value" else bool(values)


def provides(probe: Probe, path: str, data: bytes | None) -> bool:
    """Stricter than `holds`: the name is the repository's own, and not a library's that it happened to use."""
    if probe.kind != "name" or not data:
        return holds(probe, path, data)
    name = probe.name
    if not is_compound(name):
        declared = re.compile(rf"\b(?:{_KEYWORDS})\s+(?:\([^()]*\)\s*)?{name}\b")
        return not is_incidental(path) and any(declared.search(line) for _, line in _find_lines(name, data))
    # An environment variable, a key or a column is only ever named in a string.
    quoted = re.compile(rf"""["'`](?:[\w-]+\.)*{name}["'`,]|(?:env\.|\$\{{?){name}\b""")
    return any(
        _defines(name, line) or (quoted.search(line) and not is_incidental(path)) for _, line in _find_lines(name, data)
    )


def _find_lines(name: str, data: bytes) -> Iterator[tuple[int, str]]:
    """The start and text of each line that has the name as a word outside a comment."""
    word, at = name.encode(), 0
    while word and (at := data.find(word, at)) >= 0:
        after = at + len(word)
        if not words_in(data[max(at - 1, 0) : at] + data[after : after + 1]):
            start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
            after = len(data) if end < 0 else end
            line = data[max(start, at - _MAX_LINE) : min(after, at + _MAX_LINE)].decode(errors="replace")
            comment = _COMMENT.search(line)
            if name in (line := line[: comment.start()] if comment else line):
                yield start, line
        at = after


@lru_cache(maxsize=1024)
def _compile_definition(name: str) -> re.Pattern[str]:
    return re.compile(
        rf"""\b(?:{_KEYWORDS})\s+(?:\([^()]*\)\s*|self\.|mut\s+)?{name}\b
           | ^\s*(?:-\s+)?(?:(?!return|await|new|else|yield|throw|raise|import|from|if|case)[\w<>\[\]*&?]+\s+){{0,5}}
             (?:self\.|this\.|@)?["']?{name}["']?\??\s*(?::(?!:)|=(?![=>])(?!.*,$))
           | ^\s*(?:(?!return|await|new|else|yield|throw|raise|if|go|defer|assert|not|with|for|while)
                   [\w<>\[\],*&?:]+\s+){{1,6}}
             [*&]?(?:\w+::)?{name}\s*\(
           | ^\s*{name}\s*\([^()]*\)\s*(?::[^=]+)?\{{\s*$
           | ^\s+{name}(?:\s+[\w.*\[\]]+(?:\s*[`=].*)?|(?<=[A-Z]),)?\s*$""",
        re.X,
    )


def _defines(name: str, line: str) -> bool:
    return bool(_compile_definition(name).search(line))


def read_definition(name: str, data: bytes | None) -> list[bytes]:
    """The lines that define a name and those indented below them, without blank lines or indentation."""
    found, lines, end = [], io.BytesIO(data or b""), 0
    for start, line in _find_lines(name, data or b""):
        if start >= end and _defines(name, line):
            lines.seek(start)
            first = lines.readline()
            depth = len(first) - len(first.lstrip())
            found.append(first.strip())
            for each in filter(bytes.strip, lines):
                if len(each) - len(each.lstrip()) <= depth and each.strip()[:1] not in b"{)]":
                    break
                found.append(each.strip())
                end = lines.tell()
    return found


def _read_targets(tool: str, data: bytes) -> set[str]:
    text = data.decode(errors="replace")
    if tool == "npm":
        try:
            return set(json.loads(text)["scripts"])
        except (ValueError, KeyError, TypeError, RecursionError):
            # While the file is being edited, its scripts are not gone.
            has_none = text.rstrip().endswith("}") and '"scripts"' not in text
            return set() if has_none else set(re.findall(r'"([^"\n]++)"\s*+:', text))
    if tool == "just":
        return set(re.findall(r"^(?:alias +(?=[\w-]+ *:=)|@?(?=[^\n]*:(?!=)))([\w-]+)", text, re.M))
    rules = re.findall(r"^([^\s#:=][^#:=\n]*)::?(?!:?=)", text, re.M)
    return {target for rule in rules for target in rule.split()}


def read_values(name: str, data: bytes) -> dict[str, str]:
    """Each literal that the name is given: as it is compared, and as it is written."""
    assignment = re.compile(
        rf"""(?:(?<![\w-]){name}["']?(?:\s*+:\s*+[\w.\[\]&<>| ]*+(?=\s*=)|\s++[\w.]++(?=\s*=))?
                    \s*(?::=|\?=|=>|=|:(?!-))\s*
                | (?:define|ENV)\s+{name}\s+
                | (?:getenv|environ\.get|ENV\.fetch|env)\(["']{name}["'],\s*
                | env\.{name}\)?\s*(?:\|\||\?\?)\s* | \$\{{{name}:-)
            ({LITERAL})\s*(?:$|[,;)}}]|as\ const)""",
        re.X,
    )
    found = (each[1] for _, line in _find_lines(name, data) for each in assignment.finditer(line))
    return {normalise_value(each): each for each in found}


def normalise_value(literal: str) -> str:
    """`10`, `10.0`, `2 * 5` and `"10"` are one value, and so are `True` and `true`."""
    text = re.sub(r" ?\* ?", "*", literal.strip("\"'"))
    if re.fullmatch(r"\d{1,12}(?:\*\d{1,12})+", text):
        text = str(math.prod(map(int, text.split("*"))))
    if re.fullmatch(r"-?\d[\d_]{0,24}(?:\.\d{1,24})?[LlFfUu]?", text):
        try:
            return str(Decimal(text.rstrip("LlFfUu").replace("_", "")).normalize())
        except InvalidOperation:
            return text
    return text.lower() if text.lower() in ("true", "false") else text


def is_plain_value(path: str, written: str) -> bool:
    """In a program, a bare word is a variable or a type, whose value is not known."""
    is_configuration = re.search(
        r"\.(?:ya?ml|ini|cfg|conf|properties|env|sh)$|(?:^|/)(?:\.env|Dockerfile|Makefile)", path
    )
    return bool(is_configuration) or not written[0].isalpha() or written.lower() in ("true", "false")
