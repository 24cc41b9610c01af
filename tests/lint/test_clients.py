import pytest

from mkdocs_wikibrain import Brain
from tests.support import findings

CLIENTS = {
    "clients/globex/index.md": "# Globex Corporation\n",
    "clients/apple/index.md": "# Overview\n",
    "clients/example/index.md": "# Example client\n",
    "clients/blue-sky/index.md": "# Blue Sky\n\nLike Globex.\n",
    "clients/index.md": "# Clients\n\nGlobex\n",
}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Globex wants this, and globex's team too.", 1),
        ("We built it for Apple in May.", 1),
        ('<img src="logos/apple.svg" id="apple"> We built it for **Apple** in May.', 1),
        ("Blue Sky pays late.", 1),
        ("Eat an apple. Apple pie is good. Use Apple Pay.", 0),
        ("For example, see the Example section. Example: an example client on example.com.", 0),
        ("See the Overview page under a blue sky.", 0),
        ("Run `globex` at https://globex.io/x", 0),
    ],
)
def test_a_mention_is_a_name_and_not_a_word(make_wiki, text, count):
    root = make_wiki({**CLIENTS, "a.md": f"# A\n\n{text}\n"}, preset="open")
    assert findings(root, "client-mention") == [("client-mention", "a.md", 3)] * count


def test_a_mention_in_frontmatter(make_wiki):
    root = make_wiki({**CLIENTS, "a.md": "---\ntitle: A\nsummary: What Globex pays\n---\nText\n"}, preset="open")
    assert findings(root, "client-mention") == [("client-mention", "a.md", 3)]


@pytest.mark.parametrize("folder", ["clients", "customers"])
def test_an_older_wiki_is_told_the_line_that_guards_its_clients(make_wiki, folder):
    pages, options = {f"{folder}/globex/index.md": "# Globex\n"}, {"preset": "open", "folders": {"clients": folder}}
    (finding,) = (f for f in Brain.open(make_wiki(pages, **options)).lint().findings if f.rule == "unguarded-clients")
    assert f"**/{folder}/**" in finding.message
    report = Brain.open(make_wiki(pages, config=f"exclude_docs: |\n  **/{folder}/**\n", **options)).lint()
    assert report.summary.pages == 1
    assert "unguarded-clients" not in {each.rule for each in report.findings}
    assert not findings(make_wiki(pages, publish_clients="all", **options), "unguarded-clients")
