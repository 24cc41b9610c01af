"""Extracting PITFALL, RULE and DECISION fields from text, ignoring chat and terminal formatting."""

import re
from bisect import bisect
from collections.abc import Iterator

from msgspec.structs import replace

from ...pages.meta.metadata import CONFIDENCE_WORDS
from .learnings import Kind, Statement

_OPENERS: dict[str, Kind] = {"PITFALL": "pitfall", "RULE": "rule", "DECISION": "decision"}
_PARTS = {"IMPACT": "impact", "FIX": "fix", "WHY": "details", "REASON": "details", "DOMAIN": "domain"}
_KEYS = "|".join([*_OPENERS, *_PARTS, "CONFIDENCE"])
# At the start of a line, after any list marker or speaker's name; or, in capitals, after the end of a sentence.
_FIELD = re.compile(
    rf"(?:^[ \t>#*+•-]{{0,12}}(?:\d{{1,3}}[.)] |[\w ]{{1,20}}[:>]\**[ \t])?\**(?P<first>(?i:{_KEYS}))"
    rf"|(?<=[.;:!/|—-] )\**(?P<later>{_KEYS}))(?:\*\*)?[:：](?:\*\*)?[ \t]*",
    re.M,
)
# A value goes on over lines that are indented, that start in lower case, or that are the list below an empty key.
_VALUE = re.compile(
    r"(?:\n[ \t]*[-*+] [^\n]*)+|\n?[^\n]*(?:\n(?:[ \t]+[^\s*+>$-]|[a-z(](?![\w@:~/.-]*[$#>:] ))[^\n]*)*"
)
_BOLD = re.compile(r"(?<![\w*])\*\*(\w[^*]{0,300})\*\*")
_FENCE = re.compile(r"(?m)^[ \t]{0,8}```")
_PLACEHOLDER = re.compile(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|\W*")
# Default confidences. An explicit field is trusted more than what a model infers.
_STATED, _INCOMPLETE = 0.9, 0.6
_MAX_GAP = 400


def extract_confidence(value: object) -> float | None:
    """From a number, a percentage or a word."""
    text = str(value).strip().lower()
    if found := re.match(r"(\d{0,3}[.,]?\d{1,20}) ?(%?)(?!\S*\d)", text):
        number = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
        return number if number <= 1 else None
    return CONFIDENCE_WORDS.get(text.rstrip("."))


def extract_fields(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each key with its value, and where the two start and end."""
    # In code, `rule: x` is a setting or a type. Only capitals make a field there.
    fences = [each.start() for each in _FENCE.finditer(text)] if "```" in text else []
    found = [
        field
        for field in _FIELD.finditer(text)
        if (key := field["first"] or field["later"]).isupper()
        or not (bisect(fences, field.start()) % 2 or (key.islower() and field[0][0] in " \t"))
    ]
    for field, following in zip(found, [*found[1:], None], strict=False):
        value = _VALUE.match(text, field.end(), min(following.start() if following else len(text), field.end() + 3000))
        assert value
        lines = [re.sub(r"^\s*[-*+] ", "", line) for line in value[0].strip("\n").split("\n")]
        said = ("; " if value[0].lstrip("\n \t")[:2] in ("- ", "* ") else " ").join(map(str.strip, lines))
        yield (
            (field["first"] or field["later"]).upper(),
            _BOLD.sub(r"\1", re.sub(r"(?:^| )[/|—-] ?$", "", said).strip()).removesuffix("**"),
            field.start(),
            value.end(),
        )


def extract_statements(text: str) -> Iterator[Statement]:
    current: Statement | None = None
    domain, last_end = "", 0
    for key, value, start, end in extract_fields(text):
        if current and (key in _OPENERS or start - last_end > _MAX_GAP):
            yield _fill_confidence(current)
            current = None
        last_end = end
        if _PLACEHOLDER.fullmatch(value):
            continue
        if key in _OPENERS:
            current = Statement(_OPENERS[key], value, -1, domain=domain)
        elif key == "DOMAIN" and (current is None or text[max(0, start - 2) : start] == "\n\n"):
            domain = value
        elif current and key == "CONFIDENCE":
            current = replace(current, confidence=-1 if (sure := extract_confidence(value)) is None else sure)
        elif current:
            current = replace(current, **{_PARTS[key]: value})
    if current:
        yield _fill_confidence(current)


def _fill_confidence(statement: Statement) -> Statement:
    usual = _INCOMPLETE if statement.kind == "pitfall" and not statement.fix else _STATED
    return replace(statement, confidence=usual) if statement.confidence < 0 else statement
