"""The MCP entry point, on standard input and output or inside the HTTP server."""

from collections.abc import Callable
from functools import partial
from typing import Any

import anyio
import msgspec
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..brain import Brain
from ..edit.actor import UNNAMED_AGENT
from ..errors import RefusedError, WikibrainError, did_you_mean
from ..learn.model.prompts import FOR_AGENTS
from ..pages.text import one_line
from ..settings.model import Agent, Settings
from ..settings.presets import PRESETS
from .caller import Caller
from .instructions import describe_format, write_instructions
from .limits import cut_to_fit
from .pool import Pool
from .table import TOOLS, build_schema, describe_tool, parse_request
from .tools import Context, Tool

Request = ServerRequestContext[Any, Any]

_PART = {"type": "integer", "description": "Of a long result, from 1"}


def mcp_server(
    brain: Brain, resolve_caller: Callable[[Request], Caller], pool: Pool | None = None, *, refresh: bool
) -> Server[Any]:
    """With `refresh`, each call first reloads changed files. The HTTP server watches them instead."""
    tools = {tool.name: tool for tool in TOOLS if tool.name}
    run = (pool or Pool(brain)).run

    async def list_tools(context: Request, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        try:
            caller, settings = resolve_caller(context), brain.settings
        except WikibrainError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        offered = (tool for tool in tools.values() if caller.may_write or not tool.writes)
        return types.ListToolsResult(tools=[_define_tool(tool, settings, caller) for tool in offered])

    async def answer(context: Request, tool: type[Tool], arguments: dict[str, Any]) -> str:
        caller, part = resolve_caller(context), _parse_part(arguments.pop("part", None) if tool.is_paged else None)
        request = parse_request(tool, arguments, caller)
        if refresh:
            await anyio.to_thread.run_sync(brain.refresh)
        text = await run(tool, partial(request.run_to_fit, caller=caller, part=part))
        return "\n".join([text, *(one_line(notice, 300) for notice in brain.notices[:3])])

    async def call_tool(context: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"there is no such tool{did_you_mean(params.name[:100], tools)}")
        try:
            text = await answer(context, tools[params.name], dict(params.arguments or {}))
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=False)
        except RefusedError as error:
            text = f"{error}\n{describe_format(brain.settings)}"
        except WikibrainError as error:
            text = str(error)
        except OSError as error:
            text = f"the wiki's files cannot be used: {error.strerror}"
        return types.CallToolResult(content=[types.TextContent(text=cut_to_fit(text))], is_error=True)

    return Server(
        "wikibrain",
        version=__version__,
        instructions=write_instructions(brain.settings),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )


def _define_tool(tool: type[Tool], settings: Settings, caller: Caller) -> types.Tool:
    description, schema = describe_tool(tool), build_schema(tool)
    if tool.is_paged:
        schema["properties"]["part"] = _PART
    if tool.name == "wiki_add":
        description += f" {describe_format(settings)}"
        schema["properties"]["category"]["description"] = ", ".join(PRESETS[settings.preset].homes)
    agent = settings.agents.get(caller.agent or UNNAMED_AGENT, Agent())
    # For a host with no hook, which is told nothing at the start of a session.
    if tool.name == "wiki_update" and "development" in agent.write and not caller.client:
        description += f" You can keep {settings.folders.development}/handoff.md current, for the next session."
    if tool.writes or tool.records:
        # An agent with neither right can only propose, which destroys nothing.
        is_destructive = tool.overwrites and bool(agent.write or agent.review)
        hints = types.ToolAnnotations(destructive_hint=is_destructive, open_world_hint=False)
    else:
        hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    # Claude Code otherwise defers a tool until the model searches for it.
    meta = {"anthropic/alwaysLoad": True} if tool is Context else None
    return types.Tool(name=tool.name, description=description, input_schema=schema, annotations=hints, _meta=meta)


def _parse_part(value: Any) -> int:
    try:
        return 1 if value is None else msgspec.convert(value, int, strict=False)
    except msgspec.ValidationError:
        raise WikibrainError("part must be a whole number, from 1") from None


async def _list_prompts(context: Request, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(name=name, description=purpose, arguments=[types.PromptArgument(name=argument, required=True)])
            for name, (purpose, argument, _) in FOR_AGENTS.items()
        ]
    )


async def _get_prompt(context: Request, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if params.name not in FOR_AGENTS:
        raise MCPError(types.INVALID_PARAMS, f"there is no such prompt{did_you_mean(params.name, FOR_AGENTS)}")
    purpose, argument, text = FOR_AGENTS[params.name]
    content = types.TextContent(text=text.format((params.arguments or {}).get(argument) or f"(ask for the {argument})"))
    return types.GetPromptResult(description=purpose, messages=[types.PromptMessage(role="user", content=content)])


def serve_stdio(brain: Brain, caller: Caller) -> None:
    # The scope is fixed at launch, so no other client can be asked for.
    pinned = msgspec.structs.replace(caller, clients=())
    server = mcp_server(brain, lambda _: pinned, refresh=True)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
