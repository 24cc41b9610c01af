"""Parsing the learnings that an agent reports as JSON."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ...errors import WikibrainError
from ...pages.safety.secrets import redact_secrets
from ...pages.text import UnreadableError, decode, one_line
from ..escaping import sentences
from .field_extraction import extract_confidence, extract_fields
from .learnings import MAX_STATEMENTS, Kind, Statement

_MAX_BYTES = 4 * 1024 * 1024
_KEYS = ("learnings", "contradictions", "confirmations")
_JSON_LINES = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("pitfall", "gotcha", "mistake", "bug", "trap", "anti-pattern", "debugging"), "pitfall"),
    **dict.fromkeys(("rule", "convention", "standard", "preference"), "rule"),
    "decision": "decision",
    **dict.fromkeys(("procedure", "workflow", "pattern", "technique", "process"), "procedure"),
}
# How a sentence that tells what to do starts.
_ADVICE = re.compile(
    r"(?:(?:always|never|instead|so|just|to fix|the fix|fixed)\b|do not|don't|(?:use|set|add|pass|run|call|keep|make|"
    r"share|reuse|check|wrap|move|create|put|prefer|avoid|close|pin|verify|load|store|send|write|switch|enable)\s)",
    re.I,
)


class ReportedLearning(Struct):
    summary: str
    type: str | None = None
    domain: str | None = None
    details: str | None = None
    confidence: float | str | None = None
    impact: str | None = None
    fix: str | None = None
    entity: str | None = None


class AgentReport(Struct):
    session_id: str | int | None = None
    agent: str | None = None
    client: str | None = None
    learnings: list[ReportedLearning] | None = None
    # Each is an object with a `page` and a remark on it, or a string that is either the page or the remark.
    contradictions: list[dict[str, Any] | str] | None = None
    confirmations: list[dict[str, Any] | str] | None = None


def read_report(file: Path) -> list[AgentReport] | None:
    """The reports in a file, or None if it is a transcript."""
    with file.open("rb") as stream:
        data = stream.read(_MAX_BYTES + 1)
    is_json, is_cut, first_line = file.suffix.lower() == ".json", len(data) > _MAX_BYTES, 1
    # The limit may fall inside a character.
    data = (data.rstrip(bytes(range(128, 256))) if is_cut else data).removeprefix(BOM_UTF8)
    # Models often wrap JSON in a code fence.
    if fenced := re.fullmatch(rb"(?s)\s*```(?:json)?\r?\n(\{[^`].*)```\s*", data):
        data, first_line = fenced[1], 1 + data.count(b"\n", 0, fenced.start(1))
    if not is_json and not re.match(rb'[\s\[]*\{\s*"', data):
        return None
    # Older versions of Gemini CLI keep a session as one JSON document.
    if re.match(rb'[^\[]{0,300}"(?:projectHash|sessionId)"(?![^\[]*"learnings")', data[:1000]):
        return None
    too_long = WikibrainError(f"{file} is past the limit of 4 MB for learnings; split it")
    try:
        text = decode(data)
        values = _parse_values(text)
    except UnreadableError as error:
        if not is_json or is_cut:
            return None
        raise WikibrainError(f"{file}:{first_line - 1 + error.line}: {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        if not re.match(r'[^\n]*?(?<!\\)"learnings" ?:', text[:300]) and (_JSON_LINES.match(text) or not is_json):
            return None
        if is_cut:
            raise too_long from None
        cause, _, offset = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
        line = first_line + text.rstrip().encode().count(b"\n", 0, int(offset[:-1]) if offset else None)
        raise WikibrainError(f"{file}:{line} is not valid JSON: {cause}") from None
    is_report = any(isinstance(each, dict) and not each.keys().isdisjoint(_KEYS) for each in values)
    if is_report and is_cut:
        raise too_long
    # A bare list of learnings has types too, and gets the error that says what it lacks.
    marks = {"message", "messages", "role"} | ({"type"} if text.lstrip()[0] == "{" else set())
    if not is_report and any(isinstance(each, dict) and not marks.isdisjoint(each) for each in values):
        return None
    return [parse_report(each, str(file)) for each in values] if is_report or is_json or len(values) == 1 else None


def _parse_values(text: str) -> list[Any]:
    """One value, the items of a list, or one to a line."""
    try:
        value = msgspec.json.decode(text)
    except msgspec.DecodeError:
        if not _JSON_LINES.match(text):
            raise
        return msgspec.json.Decoder().decode_lines(text)
    return value if isinstance(value, list) else [value]


def parse_report(value: Any, name: str) -> AgentReport:
    if not isinstance(value, dict) or not any(key in value for key in _KEYS):
        raise WikibrainError(f'{name} has no "learnings", "contradictions" or "confirmations"')
    try:
        report = msgspec.convert(value, AgentReport)
        if (count := len(list(read_statements(report)))) > MAX_STATEMENTS:
            raise ValueError(f"one session may hand in at most {MAX_STATEMENTS} learnings, not {count}")
    except (msgspec.ValidationError, ValueError) as error:
        raise WikibrainError(f"{name}: {error}") from None
    return report


def read_statements(report: AgentReport) -> Iterator[Statement]:
    for number, each in enumerate(report.learnings or ()):
        place = f"$.learnings[{number}]"
        if not each.summary.strip():
            raise ValueError(f"the summary is empty - at `{place}`")
        kind = _KINDS.get((each.type or "").strip().lower().replace("_", "-"), "fact")
        parts: dict[str, Any] = _split_pitfall(each) if kind == "pitfall" else {"details": each.details or ""}
        summary = re.sub(r"^\s*(?:PITFALL|RULE|DECISION): *", "", each.summary)
        yield Statement(
            kind,
            summary,
            _read_confidence(each.confidence, place),
            domain=each.domain or "",
            subject=each.entity or "",
            **parts,
        )
    kinds: dict[Kind, Any] = {"contradiction": report.contradictions, "confirmation": report.confirmations}
    for kind, remarks in kinds.items():
        for number, remark in enumerate(remarks or ()):
            given = {"summary": remark} if isinstance(remark, str) else remark
            named = [key for key in ("page", "path", "wiki_page", "file") if isinstance(given.get(key), str)]
            said = [each for key, each in given.items() if isinstance(each, str) and key not in (*named, "confidence")]
            sure = _read_confidence(given.get("confidence"), f"$.{kind}s[{number}]")
            yield Statement(kind, "; ".join(said), sure, subject=given[named[0]] if named else "")


def _read_confidence(given: object, place: str) -> float:
    if given is None:
        return 0.7
    if (sure := extract_confidence(given)) is None:
        shown = one_line(redact_secrets(str(given))[0], 40)
        raise ValueError(f"confidence {shown} is not a number from 0 to 1, or high, medium or low - at `{place}`")
    return sure


def _split_pitfall(learning: ReportedLearning) -> dict[str, str]:
    """Its impact and its fix: as they are labelled, or else by whether a sentence of the details gives advice."""
    # Redacted before it is cut into parts, which could cut a secret in two.
    details = redact_secrets(learning.details or "")[0]
    labelled = {key: value for key, value, _, _ in extract_fields(details)}
    impact, fix = learning.impact or labelled.get("IMPACT", ""), learning.fix or labelled.get("FIX", "")
    first = next((start for _, _, start, _ in extract_fields(details)), len(details))
    rest = [part for each in sentences(details[:first]) for part in each.split("; ")]
    if impact and fix:
        return {"impact": impact, "fix": fix, "details": " ".join(rest)}
    advice = [] if fix else rest if impact else [each for each in rest if _ADVICE.match(each)]
    return {"impact": impact or " ".join(each for each in rest if each not in advice), "fix": fix or " ".join(advice)}
