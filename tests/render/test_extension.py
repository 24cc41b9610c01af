import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown.inlinepatterns import LinkInlineProcessor

from tests.built import Html


def render(text):
    return markdown.markdown(text, extensions=["wikibrain", "attr_list", "tables", "fenced_code", "admonition", "toc"])


def test_fields_are_a_definition_list():
    assert render("OWNER: *me*\nEMPTY:\nOWNER: you\n  and them").replace("\n<", "<") == (
        '<dl class="wikibrain-fields"><dt>OWNER</dt><dd><em>me</em></dd><dt>EMPTY</dt><dd></dd>'
        "<dt>OWNER</dt><dd>you\n  and them</dd></dl>"
    )


@pytest.mark.parametrize(
    ("value", "tag"),
    [("- a\n- b", "<ul>"), ("1. a", "<ol>"), ("| a |\n|---|\n| b |", "<table>"), ("```\na\n```", "<pre>")],
)
def test_a_list_table_or_code_below_a_field_is_its_value(value, tag):
    html = render(f"PURPOSE:\n{value}\nNEXT: x")
    assert html.count("<dl") == 1
    assert html.index("<dd>") < html.index(tag) < html.index("</dd>") < html.index("<dt>NEXT")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_each_pitfall_has_a_box_of_its_own(gap):
    html = render(gap.join(["WHAT: a", *["PITFALL: b\nIMPACT: c\nFIX: d"] * 2]) + "\n\nRULE: e")
    boxes = html.split("<dl ")[1:]
    assert [box.startswith('class="wikibrain-fields wikibrain-pitfall"') for box in boxes] == [False, True, True, False]


def test_lines_of_logic_do_not_run_together():
    assert render("A → B\nIF x THEN y").count('<p class="wikibrain-logic">') == 2


PLACEHOLDERS = [
    *("<event-id>", "<title>", "<script>", "<your name>", "<path/to/file>", "<host:port>", "<a|b>", "<file.txt>"),
    *("{name}", "{client.name}", "{a, b}", "{a|b}", "{1}", '{"ok": true}', '{ "a": {"b": 1} }', "a < b > c"),
]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
@pytest.mark.parametrize(
    "place", ["KEY: run @", "KEY: a\n@", "## HEADING @", "- item @", "| a @ |\n|---|", "@", "**b** @"]
)
def test_no_placeholder_vanishes(place, placeholder):
    if "|" in placeholder and "|" in place:
        placeholder = placeholder.replace("|", "/")
    text = Html(render(place.replace("@", placeholder) + "\n\nLAST: line")).text
    assert placeholder in text
    assert text.endswith("LAST line")


@pytest.mark.parametrize(
    "text",
    [
        "## Title {#own-id .wide}",
        "[a](b.md){download} ![c](d.png){ width=10 }",
        "[a](<my file.md>) [b](<a/b.md>) [c]\n\n[c]: <other.md>",
        "<https://example.com/a> <me@example.com> a<br>b<br/>c <kbd>Ctrl</kbd>",
        '<script>if (a) {b} else {"c"}</script>',
        "<div><o:p>c</o:p></div>",
        "```\nKEY: <value> {name} [[link]]\n- item\n```",
        "`<a>` and `[[b]]` and `{c}`",
        "Plain prose: with a colon.\nAnd a second line.",
    ],
)
def test_other_markdown_renders_as_it_would_without_the_extension(text):
    assert render(text) == markdown.markdown(text, extensions=["attr_list", "tables", "fenced_code", "toc"])


def test_fields_inside_an_admonition():
    assert "<dd>b</dd>" in render("!!! note\n    A: b\n    C: d")


def test_on_its_own_it_links_to_the_page_beside():
    assert Html(render("[[a b#Some Part|c]] ![[d.png]]")).addresses == ["a%20b.md#some-part", "d.png"]


@given(
    st.lists(
        st.sampled_from(["[a", "]", "](b)", "![c", "][r]", " [r]", "\\]", "`]`", " ", "[a [b] [c] [d] [e]"]),
        max_size=12,
    )
)
def test_links_are_read_as_python_markdown_reads_them(pieces):
    text = f"see {''.join(pieces)}\n\n[r]: /r"
    assert markdown.markdown(text, extensions=["wikibrain"]) == markdown.markdown(text)


def test_a_paragraph_of_many_links_is_not_scanned_again_for_each(monkeypatch):
    monkeypatch.setattr(LinkInlineProcessor, "getText", lambda *_: pytest.fail("scanned again"))
    assert render("[a [b]](c.md) ![d](e.png) " * 500).count("<a ") == 500
