import pytest

from mkdocs_wikibrain.pages.parse import parse_page


def frontmatter(*lines):
    return "\n".join(["---", *lines, "---", ""])


BOMB = frontmatter("a0: &a0 [x, x]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 10)))
PAST_A_LIMIT = {
    "size": ("word " * 420_000, "2 MB"),
    "frontmatter": (frontmatter("a: " + "x" * 66_000), "64 KB"),
    "depth": (frontmatter("a: " + "[" * 30_000 + "]" * 30_000), "20 levels"),
    "depth by aliases": (frontmatter("a0: &a0 x", *(f"a{n}: &a{n} [*a{n - 1}]" for n in range(1, 25))), "20 levels"),
    "many aliases": (BOMB, "aliases"),
    "long aliases": (frontmatter(f'a: &a "{"[[x]] " * 5000}"', f"related: [{'*a, ' * 5000}]"), "aliases"),
    "openers": ("[" * 5001, "5,000"),
    "openers in an item": ("- a\n- " + "[[a]] " * 5001, "5,000"),
    "openers in what only looks like a list": ("text\n" + "- [\n" * 5001, "5,000"),
}
LONG_BUT_FINE = {
    "paragraph": "[[a]] " * 5000,
    "paragraphs": "[[a]]\n\n" * 6000,
    "list": "# Index\n\n## All\n" + "- [a](a.md)\n" * 6000,
    "table": "| Page |\n|---|\n" + "| [[a]] |\n" * 6000,
}
# Each of these once took quadratic time or memory, or raised. A relapse would take hours, so none needs a clock.
AWKWARD = {
    "spaces after an opener": "[a](" + " " * 500_000 + "(",
    "spaces after a definition": "[a]: b" + " " * 500_000 + "x",
    "brackets in a definition": "[a]: " + "(" * 500_000 + " x",
    "an unclosed link tag": "<a " + "href=a " * 100_000,
    "an unclosed markdown tag": "<div " + "markdown " * 100_000,
    "many kinds of markdown tag": "".join(f"<a{number} markdown></b>" for number in range(40_000)),
    "spaces in a directive": "<!-- wikibrain-disable" + " " * 500_000 + "! -->",
    "nested labels": "![" * 4000 + "x" * 500_000 + "](a)" * 4000,
    "a long target used often": "[a]: " + "x" * 500_000 + "\n\n[a]" * 20_000,
    "many comments in a trigger": "WHEN_FILE: " + "a<!-- a -->" * 20_000,
    "a huge entity": f'<a id="&#{"1" * 5000};" href="&#{"1" * 5000};">',
}


def test_a_second_byte_order_mark_does_not_hide_a_drafts_frontmatter():
    page = parse_page("a.md", ("\ufeff" * 2 + frontmatter("status: draft")).encode())
    assert not page.readable
    assert "byte order mark" in page.body.faults[0].message


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_page_past_a_limit_names_it(name):
    text, limit = PAST_A_LIMIT[name]
    (fault,) = parse_page("a.md", text.encode()).body.faults
    assert fault.rule == "unreadable-page"
    assert limit in fault.message


@pytest.mark.parametrize("name", LONG_BUT_FINE)
def test_a_long_page_of_links_is_read(name):
    assert len(parse_page("a.md", LONG_BUT_FINE[name].encode()).body.links) >= 5000


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_page_is_read(name):
    page = parse_page("a.md", AWKWARD[name].encode())
    assert page.readable
    assert len(page.packed_body) < 20 * page.size
