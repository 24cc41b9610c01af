"""The OpenAPI description, made from the same table as the routes."""

from functools import cache
from typing import Any

from .. import __version__
from ..wiki.layout import MANIFEST_NAME
from .guard import LIVENESS
from .table import TOOLS, build_schema, describe_tool
from .tools import Tool

_TEXT = {"type": "string"}
_ERROR = {
    "description": "400 bad request, 401 no valid token, 403 not allowed, 404 missing or out of scope, 409 conflict, "
    "422 refused for lint errors, which are in `findings`",
    "content": {"application/json": {"schema": {"type": "object", "properties": {"error": _TEXT}}}},
}
_FILES = {
    f"/{MANIFEST_NAME}": "The manifest of the shared layers.",
    f"/clients/{{client}}/{MANIFEST_NAME}": "The manifest of one client.",
    "/{path}": "A file that a manifest names: a page's Markdown, the mirror or the schema. Honours If-None-Match.",
    LIVENESS: "Whether the server is up. Needs no token.",
}


@cache
def openapi() -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for tool in TOOLS:
        method, path = tool.route.split()
        paths.setdefault(path, {})[method.lower()] = _describe_operation(tool, method, path)
    for path, summary in _FILES.items():
        parameters = [_parameter(name, _TEXT, "path", True) for name in ("client", "path") if f"{{{name}}}" in path]
        paths[path] = {"get": {"summary": summary, "parameters": parameters, "responses": _responses()}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "wikibrain", "version": __version__, "description": "MCP is served at /mcp."},
        "paths": paths,
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}, {}],
    }


def _describe_operation(tool: type[Tool], method: str, path: str) -> dict[str, Any]:
    schema = build_schema(tool, complete=True)
    fields = schema.get("properties", {}) | {"agent": _TEXT, "client": _TEXT}
    parameters = [_parameter(name, fields.pop(name), "path", True) for name in list(fields) if f"{{{name}}}" in path]
    required = [name for name in schema.get("required", ()) if name in fields]
    operation = {
        "operationId": tool.__name__,
        "summary": describe_tool(tool),
        "parameters": parameters,
        "responses": _responses(),
    }
    if method == "GET":
        parameters += [_parameter(name, each, "query", name in required) for name, each in fields.items()]
    else:
        body = {"type": "object", "properties": fields, "required": required}
        operation["requestBody"] = {"content": {"application/json": {"schema": body}}}
    return operation


def _parameter(name: str, schema: dict[str, Any], place: str, required: bool) -> dict[str, Any]:
    return {"name": name, "in": place, "required": required, "schema": schema}


def _responses() -> dict[str, Any]:
    return {"200": {"description": "The result"}, "default": _ERROR}
