"""The MCP entry point, on standard input and output or inside the HTTP server."""

from collections.abc import Callable
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .. import __version__
from ..brain import Brain
from ..errors import NotFoundError, WikibrainError, did_you_mean
from ..learn.model.prompts import FOR_AGENTS
from .caller import Caller
from .table import TOOLS, build_schema, describe_tool, parse_request

Request = ServerRequestContext[Any, Any]

_INSTRUCTIONS = "The team's wiki. wiki_context gives what a task needs; cite the pages that you rely on."


def mcp_server(brain: Brain, resolve_caller: Callable[[Request], Caller], *, refresh: bool) -> Server[Any]:
    """With `refresh`, each call first reloads changed files. The HTTP server watches them instead."""
    tools = {tool.name: tool for tool in TOOLS if tool.name}

    async def list_tools(context: Request, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        may_write = resolve_caller(context).may_write
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=describe_tool(tool),
                    input_schema=build_schema(tool),
                    annotations=None if tool.writes else types.ToolAnnotations(read_only_hint=True),
                )
                for name, tool in tools.items()
                if may_write or not tool.writes
            ]
        )

    def answer(context: Request, name: str, arguments: dict[str, Any]) -> str:
        if name not in tools:
            raise NotFoundError(f"there is no such tool{did_you_mean(name, tools)}")
        caller = resolve_caller(context)
        request = parse_request(tools[name], arguments, caller)
        if refresh:
            brain.refresh()
        return "\n".join([request.run_as_text(brain, caller), *brain.notices])

    async def call_tool(context: Request, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, failed = await anyio.to_thread.run_sync(answer, context, params.name, params.arguments or {}), False
        except WikibrainError as error:
            text, failed = str(error), True
        except OSError as error:
            text, failed = f"the wiki's files cannot be used: {error.strerror}", True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server(
        "wikibrain",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )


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
    server = mcp_server(brain, lambda _: caller, refresh=True)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
