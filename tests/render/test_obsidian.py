"""Obsidian's syntax, rendered on a site that names no extension of its own."""

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain.render.obsidian import extensions_for, respell


def render(text, in_vault=True, extensions=()):
    html = markdown.markdown(respell(text, in_vault), extensions=["wikibrain", "tables", "fenced_code", *extensions])
    return html.replace("\n", "")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("> [!tip] A *title*\n> b", '<div class="admonition tip"><p class="admonition-title">A <em>title</em></p><p>b'),
        ("> [!FAQ]-\n> b", '<details class="faq question"><summary>Faq</summary><p>b</p></details>'),
        ("> [!note]+ T\n> > [!bug] U\n> > b", 'open="open"><summary>T</summary><div class="admonition bug">'),
        ("> [!note]\n> ```\n> a\n> ```", "<code>a</code></pre></div></div>"),
        ("> [!note]\n> Steps:\n> - a\n>   - b", "<ul><li>a<ul><li>b</li></ul></li></ul></div>"),
        ("Text\n> [!note]\n> b", '<p>Text</p><div class="admonition note">'),
        ("a ==b **c**== ~~d~~ H~2~O", "a <mark>b <strong>c</strong></mark> <del>d</del> H~2~O"),
        ("中文==高亮==中文", "中文<mark>高亮</mark>中文"),
        ("- [ ] a\n- [x] b\n- [/] c", 'disabled checked/><span class="task-list-indicator"></span></label> c'),
        ("#todo #work/deep", "<p>#todo #work/deep</p>"),
        ("> [!note] 1. One", '<p class="admonition-title">1&#46; One</p>'),
        ("- a\n\t> [!note] T\n\t> b\n- c", "T</p><p>b</p></div></li><li>c</li>"),
        ("1. > [!note] T\n    > - b", "T</p><ul><li>b</li></ul></div></li></ol>"),
        ("#inbox", "<p>#inbox</p>"),
        ("#todo call\n\n- #Idea one\n\n> #1 fan", "<p>#todo call</p><ul><li>#Idea one</li></ul><blockquote><p>#1 fan"),
        ("#Title", "<h1>Title</h1>"),
        ("![a b|240](a.png)", '<img alt="a b" src="a.png" width="240" />'),
        (
            "![100x145](https://example.org/a.png)",
            '<img alt="" height="145" src="https://example.org/a.png" width="100"',
        ),
        ("| h |\n|--|\n| ![a\\|24](a.png) |", '<img alt="a" src="a.png" width="24" />'),
        ("a[^1]\n\n[^1]: [b](b.md)", '<li id="fn:1"><p><a href="b.md">b</a>'),
        ("a^[see [b](b.md)] c", '<p>see <a href="b.md">b</a>'),
        ("Text\n- a\n\t- b\n- c", "<p>Text</p><ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("1. a\n   - b\n     - c\n2. d", "<ol><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li>d</li></ol>"),
        ("Text\n| h |\n|---|\n| c |", "<p>Text</p><table>"),
    ],
)
def test_it_reads_as_in_obsidian(text, html):
    assert html in render(text)


@pytest.mark.parametrize(
    "text",
    [
        "if a == b and c == d, or a==b and c==d\n\nTitle\n=====",
        "`==a==` `~~b~~` {==c==} ~/a ~/b",
        "```\n> [!note]\n#a #b\n- [ ] c\n![a|1](b)\n[^1]: d\n```",
        "> [![badge](a.svg)](b)\n\n> [!] a",
        "![2024](chart.png)\n\n#Getting started\n\nText\n- a\n  - b",
    ],
)
def test_other_markdown_is_left_alone(text):
    assert (respell(text, in_vault=False), extensions_for(text)) == (text, {})


def test_the_site_s_own_options_for_an_extension_hold():
    assert "<del>a</del> H<sub>2</sub>O" in render("~~a~~ H~2~O", extensions=["pymdownx.tilde"])


@given(st.lists(st.sampled_from(["- ", "1. ", "> ", "  ", "\t", "\n", "\n\n", "word", "```", "| a |\n|---|"])))
def test_separating_blocks_changes_only_white_space_and_quote_marks(pieces):
    text = "".join(pieces)
    assert "".join(respell(text, True).replace(">", "").split()) == "".join(text.replace(">", "").split())
