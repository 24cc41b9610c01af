"""Every tool, and its arguments as JSON Schema."""

import inspect
from typing import Any

import msgspec

from ..errors import ForbiddenError, WikibrainError
from .caller import Caller
from .learning import LEARNING
from .tools import READING, Tool
from .upkeep import UPKEEP
from .writing import WRITING

TOOLS: tuple[type[Tool], ...] = (*READING, *WRITING, *UPKEEP, *LEARNING)
# To save tokens, these arguments are listed only in some tools' schemas. The other tools still accept them.
_SHOWN_ONLY_ON = {
    "dry_run": ("wiki_add",),
    "context": ("wiki_add", "wiki_ingest", "wiki_update"),
    "confidence": ("wiki_add", "wiki_ingest", "wiki_update"),
    "path": ("wiki_add",),
    "summary": ("wiki_add", "wiki_source"),
    "expected_hash": ("wiki_update",),
    "text": ("wiki_source",),
}


def describe_tool(tool: type[Tool]) -> str:
    return " ".join((inspect.getdoc(tool) or "").split())


def build_schema(tool: type[Tool], *, complete: bool = False) -> dict[str, Any]:
    (schema,), definitions = msgspec.json.schema_components([tool], ref_template="{name}")
    schema = _compact(schema, definitions)
    for name, tools in _SHOWN_ONLY_ON.items() if tool.writes and not complete else ():
        if tool.name not in tools:
            schema["properties"].pop(name, None)
    for each in () if complete else schema["properties"].values():
        # A list's own description covers the fields of its items.
        for field in each.get("items", {}).get("properties", {}).values():
            field.pop("description", None)
    return dict(schema)


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """With references written out, and without titles, nulls and empty defaults, which tell a model nothing."""
    if "$ref" in schema:
        schema = {
            key: value for key, value in definitions[schema["$ref"]].items() if key not in ("title", "description")
        }
    if "anyOf" in schema:
        given = next(each for each in schema["anyOf"] if each.get("type") != "null")
        return _compact(given, definitions) | {key: schema[key] for key in ("description",) if key in schema}
    compact = {key: value for key, value in schema.items() if value}
    if "enum" in compact:
        # Gemini's API refuses a whole list of tools for one enum without a type.
        compact["type"] = "string"
    if "items" in compact:
        compact["items"] = _compact(compact["items"], definitions)
    if "properties" in schema:
        compact["properties"] = {name: _compact(each, definitions) for name, each in schema["properties"].items()}
    return compact


def parse_request(tool: type[Tool], arguments: dict[str, Any], caller: Caller) -> Tool:
    if tool.writes and not caller.may_write:
        raise ForbiddenError("this token may only read")
    try:
        # Models often send null for an argument that they mean to leave out.
        return msgspec.convert(
            {key: value for key, value in arguments.items() if value is not None}, tool, strict=False
        )
    except msgspec.ValidationError as error:
        raise WikibrainError(f"{error}; the arguments are {', '.join(tool.__struct_fields__)}") from None
