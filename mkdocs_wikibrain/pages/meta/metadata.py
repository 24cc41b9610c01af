"""Frontmatter and header values, in the spellings that wikis use, to `Meta`."""

import contextlib
import datetime
import re
from collections.abc import Callable
from typing import Any

from ...errors import did_you_mean
from ..headings import plain_text
from ..model import Fault, Status
from ..text import LineIndex, one_line
from .dates import parse_date
from .frontmatter import Value
from .status import is_rejection, parse_status

# Other tools' switches, each with the value that keeps a page unpublished.
_DRAFT_FLAGS = {"draft": True, "publish": False, "published": False, "dg_publish": False}
STATUS_KEYS = frozenset({"status", *_DRAFT_FLAGS})
# How Obsidian Publish, Jekyll, Docusaurus, Digital Garden and VitePress mark the home page.
_HOME_MARKS = {"permalink": "/", "slug": "/", "dg_home": "true", "layout": "home"}
_LAYERS = {"company": "company", "development": "development", "clients": "clients", "client": "clients"}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
CONFIDENCE_WORDS = {"high": 0.9, "medium": 0.6, "low": 0.3, "uncertain": 0.1}


def _parse_text(value: Value) -> str:
    if not isinstance(value.data, str):
        raise ValueError(f"must be text, not a {'list' if isinstance(value.data, list) else 'mapping'}")
    return one_line(value.data)


def _parse_words(value: Value) -> tuple[str, ...]:
    if isinstance(value.data, dict):
        raise ValueError("must be a list, not a mapping")
    if isinstance(value.data, list):
        if any(isinstance(item.data, list | dict) for item in value.data):
            raise ValueError("must be a list of plain words")
        words = [item.data for item in value.data if item.data]
    else:
        words = value.data.split(",")
    return tuple(dict.fromkeys(filter(None, map(one_line, words))))


def _parse_tags(value: Value) -> tuple[str, ...]:
    tags = (tag.lstrip("#") for word in _parse_words(value) for tag in (word.split(" #") if word[0] == "#" else [word]))
    return tuple(dict.fromkeys(filter(None, tags)))


def _parse_agents(value: Value) -> tuple[str, ...]:
    if isinstance(value.data, str):
        value = Value(re.sub(r"\([^()]*\)", "", value.data), value.start, value.end)
    return tuple(filter(None, (word.partition("(")[0].strip(" `") for word in _parse_words(value))))


def _make_choice_parser(choices: dict[str, Any], advice: str) -> Callable[[Value], Any]:
    def read(value: Value) -> Any:
        # The first word decides, so that "🔴 High (blocks releases)" is understood.
        word = re.search(r"[^\W_]+", _parse_text(value).lower())
        if not word or word[0] not in choices:
            nearest = did_you_mean(value.data[:40], advice.split(", "))
            raise ValueError(f"is not known{nearest}")
        return choices[word[0]]

    return read


def _status_text(value: Value) -> str:
    """Obsidian keeps a property as a list, even where it holds one value."""
    return _parse_text(value.data[0] if isinstance(value.data, list) and len(value.data) == 1 else value)


def _parse_status_value(value: Value) -> Status | None:
    if value.data in ("", []):
        return None
    if not (status := parse_status(text := _status_text(value))):
        raise ValueError(f"is not known{did_you_mean(text[:40], ['current', 'draft', 'deprecated', 'superseded'])}")
    return status


def _read_status_marks(values: dict[str, Value], status: Status | None, is_decision: bool) -> dict[str, Any]:
    """What a page's kind and other tools' switches add to its `status`."""
    fields: dict[str, Any] = {"is_decision": is_decision}
    if status:
        text = _status_text(values["status"])
        fields |= {"status": parse_status(text, is_decision=is_decision), "is_rejected": is_rejection(text)}
    for key, unpublished in _DRAFT_FLAGS.items():
        if key in values and _FLAGS.get(str(values[key].data).lower()) is unpublished:
            fields["status"] = "draft"
    return fields


def _parse_date_value(value: Value) -> datetime.date | None:
    """A date, `{created, updated}`, `{by, at}`, or the latest of a list of those."""
    if isinstance(value.data, list):
        return max(filter(None, map(_parse_date_value, value.data)), default=None)
    if isinstance(value.data, dict):
        inner = next((value.data[key] for key in ("updated", "at", "created") if key in value.data), None)
        return _parse_date_value(inner) if inner else None
    # `reviewed: false` and `generated: true` say nothing about when.
    return None if not value.data or value.data.lower() in _FLAGS else parse_date(value.data.strip("*_` "))


def _parse_count(value: Value) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", _parse_text(value)):
        raise ValueError("must be a whole number")
    return int(value.data)


def _count_sources(value: Value) -> int:
    if isinstance(value.data, list):
        return len({repr(item.plain()) for item in value.data if item.data})
    if isinstance(value.data, dict):
        return 1
    if re.fullmatch(r"[0-9]{1,3}", value.data):
        return int(value.data)
    links = re.findall(r"\[\[[^\[\]]+\]\]|\[[^\[\]]*\]\([^()]+\)", value.data)
    return len(set(links)) or len(_parse_words(value))


def _parse_confidence(value: Value) -> float:
    text = _parse_text(value).lower()
    if found := re.match(r"([0-9]*[.,]?[0-9]+) ?(%?)", text):
        number = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
        if number <= 1:
            return number
    elif (word := re.search(r"[a-z]+", text)) and word[0] in CONFIDENCE_WORDS:
        return CONFIDENCE_WORDS[word[0]]
    raise ValueError("must be a number from 0 to 1, or high, medium, low or uncertain")


_parse_flag = _make_choice_parser(_FLAGS, "true, false")

# Each of Meta's fields: how it is read, and its spellings. The first spelling that a page has wins.
_FIELDS: dict[str, tuple[Callable[[Value], Any], tuple[str, ...]]] = {
    "title": (_parse_text, ("title",)),
    "summary": (_parse_text, ("summary", "description")),
    "owner": (lambda value: ", ".join(_parse_words(value)), ("owner",)),
    "layer": (_make_choice_parser(_LAYERS, "company, development, clients"), ("layer",)),
    "domain": (_parse_text, ("domain",)),
    "category": (_parse_text, ("category", "type")),
    "tags": (_parse_tags, ("tags",)),
    "aliases": (
        lambda value: (_parse_text(value),) if isinstance(value.data, str) else _parse_words(value),
        ("aliases", "alias"),
    ),
    "agents": (_parse_agents, ("relevance.agents", "agents")),
    "scope": (_parse_words, ("relevance.scope", "scope")),
    "human": (_parse_flag, ("relevance.human",)),
    "status": (_parse_status_value, ("status",)),
    "priority": (
        _make_choice_parser({each: each for each in ("high", "medium", "low")}, "high, medium, low"),
        ("priority",),
    ),
    "updated": (
        _parse_date_value,
        ("last_updated", "updated", "updated_at", "modified", "date", "generated", "created"),
    ),
    "confirmed": (_parse_date_value, ("last_confirmed", "reviewed", "verified")),
    "stale_after": (_parse_date_value, ("stale_after",)),
    "stale_after_days": (_parse_count, ("stale_after_days",)),
    "sources": (_count_sources, ("sources", "source_count")),
    "confidence": (_parse_confidence, ("confidence",)),
    "corroborations": (_parse_count, ("corroborations",)),
    "retired_because": (_parse_text, ("retired_because",)),
    "reported_wrong": (_parse_text, ("reported_wrong",)),
    "explored": (_parse_flag, ("explored",)),
    "prose": (lambda value: _parse_text(value).lower() == "prose", ("format",)),
}
_SPELLINGS = {key: (field, rank) for field, (_, keys) in _FIELDS.items() for rank, key in enumerate(keys)}
# Other tools use these keys for other things, so a value that does not fit is passed over.
_LENIENT = frozenset({"type", "generated", "verified", "agents", "scope", "description", "format"})


def normalize_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_metadata(
    frontmatter: dict[str, Value], header: dict[str, Value], lines: LineIndex, is_decision: bool = False
) -> tuple[dict[str, Any], dict[str, int], list[Fault]]:
    """Meta's fields, the line of each, and what is invalid. Frontmatter wins over the header."""
    faults = []
    values = {**header, **{normalize_key(key): value for key, value in frontmatter.items() if value.data is not None}}
    if relevance := values.get("relevance"):
        if isinstance(relevance.data, dict):
            values |= {f"relevance.{normalize_key(key)}": value for key, value in relevance.data.items()}
        else:
            message = "relevance must be a mapping with agents, human or scope"
            faults.append(Fault("invalid-metadata", lines.line_at(relevance.start), message))
    if (window := values.get("stale_after")) and (days := re.fullmatch(r"(\d{1,5}) ?(?:d|days?)?", str(window.data))):
        values["stale_after_days"] = Value(days[1], window.start, window.end)
        del values["stale_after"]

    fields: dict[str, Any] = {}
    field_lines: dict[str, int] = {}
    for (field, _), key in sorted((_SPELLINGS[key], key) for key in values if key in _SPELLINGS):
        if (value := values[key]).data is None:
            continue
        line = lines.line_at(value.start)
        try:
            parsed = _FIELDS[field][0](value)
        except ValueError as cause:
            shown = f' "{one_line(value.data, 60)}"' if isinstance(value.data, str) else ""
            faults += [] if key in _LENIENT else [Fault("invalid-metadata", line, f"{key}{shown} {cause}")]
            continue
        is_later = field == "confirmed" and parsed and parsed > fields.get(field, parsed)
        if parsed is not None and (field not in fields or is_later):
            fields[field], field_lines[field] = parsed, line
    fields |= _read_status_marks(values, fields.get("status"), is_decision)
    if fields.get("is_rejected"):
        fields.setdefault("retired_because", "It was rejected or withdrawn.")
    fields["is_home"] = any(key in values and values[key].data == mark for key, mark in _HOME_MARKS.items())
    if "created" in values:
        with contextlib.suppress(ValueError):  # reported above, as a spelling of `updated`
            fields["created"] = _parse_date_value(values["created"])
    # A later date answers a report, so that a person can do so in an editor too.
    reported = re.match(r"\d{4}-\d\d-\d\d", fields.get("reported_wrong", ""))
    if reported and any(str(fields.get(field, "")) > reported[0] for field in ("updated", "confirmed")):
        del fields["reported_wrong"]
    if "summary" in fields and "summary" in header and values["summary"] is header["summary"]:
        fields["summary"] = plain_text(fields["summary"])
    return fields, field_lines, faults
