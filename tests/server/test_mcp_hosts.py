"""What hosts need of the MCP server, through the real client: sizes, schemas, annotations and error codes."""

import json
import random
import re

import anyio
import mcp
import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.tokenizer import count_tokens
from mkdocs_wikibrain.server.caller import Caller, resolve_caller
from mkdocs_wikibrain.server.limits import cut_to_fit, select_part
from mkdocs_wikibrain.server.mcp import mcp_server
from mkdocs_wikibrain.settings.presets import PRESETS
from tests import entry_points, writing


def serve(root, agent=None, client=None):
    return mcp_server(Brain.open(root), lambda _: Caller(agent, client), refresh=True)


def fits(text):
    return len(json.dumps(text, ensure_ascii=False).encode()) < 45_000 and count_tokens(text) < 22_000


@pytest.mark.parametrize("alphabet", ["abcdefg  \n", "数据库连接池", '"\\\n\t', "🦀🐍 ", "x"])
def test_parts_fit_and_join_to_the_text(alphabet):
    body = "x" + "".join(random.Random(1).choices(alphabet, k=45_000))
    text = f"Source: a.md\n\n{body}"
    count = int(re.search(r"\[part 1 of (\d+); call again with part=2]$", select_part(text, 1))[1])
    parts = [select_part(text, number + 1) for number in range(count)]
    assert all(map(fits, [*parts, cut_to_fit(text)]))
    assert "".join(each.removeprefix("Source: a.md\n\n").rpartition("\n[part")[0] for each in parts) == body


def test_every_result_fits(make_wiki):
    line = "Internationalization considerations notwithstanding, authentication infrastructure requirements"
    pages = {
        f"p{page}.md": f"# Authentication {page}\n\n"
        + "".join(f"## Authentication {page}.{at}\n\n{f'{line} {page} {at}. ' * 8}\n\n" for at in range(6))
        for page in range(20)
    }
    long = "".join(f"Строка номер {at} о тапирах.\n" for at in range(1200))
    root = make_wiki({"index.md": "# Home\n", "long.md": f"# Long\n\n{long}", **pages}, preset="open")
    _, answers = entry_points.mcp_session(
        serve(root),
        ("wiki_context", {"task": "authentication infrastructure requirements", "budget": 50_000}),
        ("wiki_read", {"page": "Long"}),
        ("wiki_read", {"page": "Long", "part": 2}),
        ("wiki_read", {"page": "Long", "part": 3}),
        ("wiki_update", {"page": "Long", "content": long.upper(), "dry_run": True}),
        ("wiki_query", {"query": "tapirs", "x" * 60_000: 1}),
    )
    assert all(map(fits, answers))
    context, first, second, third, diff, _ = answers
    assert (len(context) > 30_000, "[cut" in context) == (True, False)
    assert first.split("\n\n")[0] == second.split("\n\n")[0]
    assert second.endswith("1199 о тапирах.\n\n[part 2 of 2]")
    assert third == "ERROR there is no part 3; the last is 2"
    assert diff.endswith("more characters]")


@pytest.mark.parametrize("preset", PRESETS)
def test_definitions_are_described_typed_and_small(make_wiki, preset):
    tools, _ = entry_points.mcp_session(serve(make_wiki({"index.md": "# Home\n"}, preset=preset)))
    fields = {(tool.name, name): each for tool in tools for name, each in tool.input_schema["properties"].items()}
    assert [key for key, each in fields.items() if not (each.get("description") and each.get("type"))] == []
    add = next(tool for tool in tools if tool.name == "wiki_add")
    assert ("`KEY: value`" in add.description, "Data gaps" in add.description) == (
        preset == "agentic",
        preset == "compiled",
    )
    assert count_tokens(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 3_500


def test_only_an_agent_that_needs_no_review_is_destructive(make_wiki):
    root = make_wiki(writing.PAGES, preset="open", agents=writing.AGENTS)
    careful, trusted = (
        {tool.name: tool.annotations for tool in entry_points.mcp_session(serve(root, agent))[0]}
        for agent in ("careful", "trusted")
    )
    assert (careful["wiki_read"].read_only_hint, careful["wiki_feedback"].read_only_hint) == (True, None)
    assert all(each.read_only_hint or each.destructive_hint is False for each in careful.values())
    assert (trusted["wiki_delete"].destructive_hint, trusted["wiki_add"].destructive_hint) == (True, False)


def test_instructions_and_error_codes(sample):
    brain = Brain.open(sample)
    token, _ = brain.tokens.add("agent", "backend", ("acme",), write=False)

    async def talk():
        async with mcp.Client(
            mcp_server(brain, lambda _: resolve_caller(token, None, "globex"), refresh=False)
        ) as client:
            assert "call wiki_context" in client.instructions
            assert "`KEY: value`" in client.instructions
            with pytest.raises(mcp.MCPError, match="no client") as listing:
                await client.list_tools()
            with pytest.raises(mcp.MCPError, match="wiki_read") as call:
                await client.call_tool("wiki_reed", {})
            assert listing.value.code == call.value.code == -32602

    anyio.run(talk)


def test_a_read_tells_of_a_pending_proposal_in_scope(make_wiki):
    root = make_wiki(writing.PAGES, preset="open", agents=writing.AGENTS)
    brain, who = Brain.open(root), {"agent": "careful", "client": "acme"}
    changed = brain.update("Pool", "Eleven.", section="Size", **who).proposal
    added = brain.add("Gift cards", "They never expire.", **who).proposal
    reads = ("wiki_read", {"page": "Pool"}), ("wiki_read", {"page": "Gift cards"})
    pool, cards = entry_points.mcp_session(serve(root, "judge", "acme"), *reads)[1]
    assert f"pending proposal {changed} by agent:careful already covers development/pool.md" in pool
    assert added in cards
    assert "pending" not in "".join(entry_points.mcp_session(serve(root, None, "globex"), *reads)[1])


def test_context_for_a_file_with_no_task(make_wiki):
    page = "---\nwhen: {files: ['*.sql']}\n---\n# Schema\n\nLock first.\n"
    root = make_wiki({"index.md": "# Home\n", "schema.md": page}, preset="open")
    calls = [("wiki_context", each) for each in ({"file": "db/a.sql"}, {}, {"task": "feed the tapirs"})]
    triggered, empty, unmatched = entry_points.mcp_session(serve(root), *calls)[1]
    assert "Lock first." in triggered
    assert empty.startswith("ERROR give a `task`")
    assert "warning: nothing matched" in unmatched
