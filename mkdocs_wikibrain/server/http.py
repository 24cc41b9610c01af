"""The HTTP entry point: the tools as routes, the published files, and MCP."""

import hashlib
import mimetypes
import typing
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import msgspec
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from ..brain import Brain
from ..errors import ConflictError, ForbiddenError, NotFoundError, RefusedError, WikibrainError
from .caller import Caller, resolve_caller
from .guard import LIVENESS, MAX_BODY, TOO_LARGE, Guard
from .mcp import mcp_server
from .openapi import openapi
from .pool import Pool
from .table import TOOLS, parse_request
from .tools import Tool

_STATUS = {NotFoundError: 404, ForbiddenError: 403, ConflictError: 409}
_SHORT_NAMES = {"q": "query", "tag": "tags"}
# Users' files are served as data: a browser must neither sniff them nor run them.
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "sandbox",
    "Cache-Control": "private, no-cache",
}


def http_app(
    brain: Brain, pool: Pool | None = None, *, is_public: bool = False, allowed_hosts: tuple[str, ...] = ()
) -> ASGIApp:
    pool = pool or Pool(brain)
    mcp = mcp_server(brain, lambda context: _parse_mcp_caller(context.request), pool, refresh=False)
    sessions = StreamableHTTPSessionManager(mcp, json_response=True, stateless=True, max_request_body_size=MAX_BODY)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with sessions.run():
            yield

    async def liveness(request: Request) -> Response:
        return _json({"status": "ok"})

    async def description(request: Request) -> Response:
        return _json(openapi())

    routes = [
        *(_build_route(brain, pool, tool) for tool in TOOLS),
        Route(LIVENESS, liveness),
        Route("/openapi.json", description),
        Route("/mcp", StreamableHTTPASGIApp(sessions)),
        Route("/{path:path}", _serve_published_files(brain)),
    ]
    handlers = dict.fromkeys((WikibrainError, HTTPException, OSError), _handle_error)
    return Guard(
        Starlette(routes=routes, lifespan=lifespan, exception_handlers=handlers), brain.tokens, is_public, allowed_hosts
    )


def _build_route(brain: Brain, pool: Pool, tool: type[Tool]) -> Route:
    method, path = tool.route.split()
    lists = {name for name, kind in typing.get_type_hints(tool).items() if typing.get_origin(kind) is tuple}

    async def endpoint(request: Request) -> Response:
        arguments: dict[str, Any] = {}
        for key, value in request.query_params.multi_items():
            name = _SHORT_NAMES.get(key, key)
            arguments[name] = [*arguments.get(name, ()), value] if name in lists else value
        arguments |= await _read_body(request) if method != "GET" else {}
        arguments |= request.path_params
        _infer_client(brain, request, arguments, arguments.get("page") or arguments.get("path"))
        caller = _parse_caller(request, arguments)
        answer = await pool.run(tool, partial(parse_request(tool, arguments, caller).run_as_json, caller=caller))
        return Response(answer, 200, _HEADERS, "application/json")

    return Route(path.replace("{page}", "{page:path}"), endpoint, methods=[method])


def _serve_published_files(brain: Brain) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        path, asked = request.path_params["path"], {"client": ""}
        _infer_client(brain, request, asked, path)
        try:
            caller = _parse_caller(request, asked)
            data = await run_in_threadpool(brain.published_file, path, agent=caller.agent, client=caller.client)
        except (NotFoundError, ForbiddenError):
            raise NotFoundError("there is no such file") from None
        headers = _HEADERS | {"ETag": f'"{hashlib.sha256(data).hexdigest()}"'}
        if headers["ETag"] in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        kind, encoding = ("text/markdown", None) if path.endswith(".md") else mimetypes.guess_type(path)
        return Response(data, media_type=kind if kind and not encoding else "application/octet-stream", headers=headers)

    return endpoint


def _infer_client(brain: Brain, request: Request, arguments: dict[str, Any], path: Any) -> None:
    """Take the client from a path in its folder, if the caller may see that client. Otherwise it is not found."""
    token = request.scope["wikibrain.token"]
    client = brain.client_of(path) if isinstance(path, str) and not arguments.get("client") else None
    if client and (token is None or client in token.clients):
        arguments["client"] = client


def _parse_caller(request: Request, arguments: dict[str, Any]) -> Caller:
    agent, client = arguments.pop("agent", None), arguments.pop("client", None)
    if not all(isinstance(name, str | None) for name in (agent, client)):
        raise WikibrainError("agent and client must be text")
    return resolve_caller(request.scope["wikibrain.token"], agent, client)


def _parse_mcp_caller(request: Any) -> Caller:
    return _parse_caller(request, dict(request.query_params))


async def _read_body(request: Request) -> dict[str, Any]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise HTTPException(413, TOO_LARGE)
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WikibrainError(f"the body must be a JSON object in UTF-8: {error}") from None


def _json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, _HEADERS, "application/json")


async def _handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code)
    if isinstance(error, OSError):
        return _json({"error": f"the wiki's files cannot be used: {error.strerror}"}, 503)
    if isinstance(error, RefusedError):
        return _json({"error": str(error), "findings": error.findings}, 422)
    return _json(
        {"error": str(error)}, next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)
    )
