"""The real MCP client, and `wikibrain mcp` on standard input and output."""

import re

from mkdocs_wikibrain import Brain
from tests import entry_points, support

TASK = "Fix the 500 on checkout"


def test_a_session(sample):
    expected = Brain.open(sample).inject(TASK, "backend", "acme", 9_500).text
    tools, answers = entry_points.mcp_session(
        entry_points.mcp_on_stdio(sample, "--agent", "backend", "--client", "acme"),
        ("wiki_context", {"task": TASK}),
        ("wiki_query", {"query": "checkout", "tags": [], "category": None, "limit": 1}),
        ("wiki_read", {"page": "Acme checkout", "section": "CHECKOUT:STOCK"}),
        ("wiki_list", {}),
        ("wiki_lint", {}),
        ("wiki_read", {"page": "chekout"}),
        ("wiki_query", {"query": "booking", "client": "globex"}),
        lambda: support.write_files(sample / "docs", {"company/tapirs.md": "# Tapirs\n\n" + "Figs. " * 30_000}),
        ("wiki_read", {"page": "Tapirs"}),
    )
    context, hits, section, listing, lint, typo, widened, long_page = answers
    assert context == expected
    assert hits.startswith("clients/acme/checkout.md: Acme checkout\n")
    assert "RESERVATION:" in section
    assert "CHECKOUT:FLOW" not in section
    assert "clients/acme/checkout.md: Acme checkout" in listing.splitlines()
    assert re.match(r"\d+ pages: \d+ error", lint)
    assert typo == 'ERROR there is no page "chekout"; did you mean "clients/acme/checkout.md"?'
    assert widened.startswith("ERROR")
    assert long_page.endswith("call again with part=2]")

    schemas = {tool.name: tool.input_schema for tool in tools}
    assert {"query", "tags", "category", "limit"} <= schemas["wiki_query"]["properties"].keys()
    assert (schemas["wiki_query"]["required"], schemas["wiki_read"]["required"]) == (["query"], ["page"])


def test_a_wrong_scope_is_refused_at_launch(sample):
    done = support.wikibrain(sample, "mcp", "--agent", "frontend", "--client", "globex", status=2)
    assert "not assigned" in done.stderr
