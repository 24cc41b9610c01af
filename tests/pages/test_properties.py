from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_wikibrain.pages.parse import Document, parse_page, parse_pages
from mkdocs_wikibrain.pages.safety.hidden import visible_text

PIECES = [
    *"\n\n\n  \t[]()<>{}`*_#$|\\:-!\"'^&é备😀\x01\x0c\x85\u2028",
    *("\n\n", "    ", "[[", "]]", "](", "---\n", "```\n", "<!--", "-->", "%%", "# ", "## ", "- ", "> ", "a", "b.md"),
    *("[[a]]", "![[b#c|d]]", "[a](b.md)", '![é](<c d.png> "t")', "[r]", "\n[r]: e.md\n", '<a href="f.md">', "</a>"),
    *("!!! note\n", '=== "T"\n', "<div markdown>", "{ #id }", "|a|\n|-|\n", "[^1]: ", " rel:extends", "::: a.b\n"),
    *("OWNER: ", "UPDATED: ", "TAGS:", "PITFALL: ", "Rule:", "**Status**: ", "superseded", "2026-02-30", "1 May"),
    *("<!-- wikibrain-disable-next-line -->", '--8<-- "a"', "password=", "://a:b@c"),
]
KEYS = "title tags aliases status date verified sources related superseded_by redirect relevance stale_after wikibrain"
VALUES = [
    *(
        "",
        "null",
        "备份",
        "😀 é",
        "a.md",
        "a, b",
        "[[a]]",
        '"[[备|b]]"',
        "[[a]], [[b]]",
        "[é, b.md]",
        "[[]]",
        "{}",
        "'",
    ),
    *("{at: 2026-01-01}", "{human: [1]}", "{disable: }", "&x [a]", "*x", "\n  - a\n  - {path: é}", ">\n  a\n  b", "9"),
]
bodies = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
entries = st.builds("{}: {}\n".format, st.sampled_from(KEYS.split()), st.sampled_from(VALUES))
frontmatters = st.lists(entries, max_size=5).map(lambda lines: f"---\n{''.join(lines)}---\n")
pages = st.builds(str.__add__, st.just("") | frontmatters, bodies)


def reading(data):
    page = parse_page("a.md", data)
    return page.meta, page.body


@settings(max_examples=300)
@given(st.binary() | (pages | st.text() | bodies.map("---\n{}\n---\n".format)).map(str.encode))
def test_anything_is_parsed_and_its_faults_are_on_its_lines(data):
    _, body = reading(data)
    assert all(1 <= each.line <= len(data.splitlines()) + 1 for each in (*body.faults, *body.links, *body.headings))


@settings(max_examples=300)
@given(pages)
def test_line_ends_and_a_byte_order_mark_change_nothing(text):
    text = text.rstrip("\n")
    clean = reading(f"{text}\n".encode())
    assert reading(text.encode()) == clean
    assert reading(f"{text}\n".replace("\n", "\r\n").encode()) == clean
    assert reading(f"{text}\n".encode("utf-8-sig")) == clean


@settings(max_examples=300)
@given(pages)
def test_a_links_spans_point_at_its_text(text):
    for link in Document(text).links:
        written = text[link.target_start : link.target_end]
        assert link.line == text.count("\n", 0, link.start) + 1
        # Escapes and folded YAML are the only ways in which a target differs from its source.
        assert written.strip() == link.target or set(written) & set("\\&\n")
        if link.kind != "reference":
            assert link.start <= link.target_start <= link.target_end <= link.end
        if link.kind != "meta":
            assert text[link.start] in "[!<"


@settings(max_examples=30)
@given(st.lists(pages.map(str.encode) | st.just(b"\xff"), max_size=6))
def test_pages_parsed_together_are_as_if_parsed_alone(contents):
    files = [(f"{number}.md", data) for number, data in enumerate(contents * 6)]
    assert list(parse_pages(files)) == [parse_page(*file) for file in files]


TOP = ["%% a %%", "%%", "\n", "\n\n", "# Other", "```", "---", "text", "![a](b&c)", " ", "<!--", "-->", "$", "{hidden}"]


@settings(max_examples=150)
@given(*[st.lists(st.sampled_from(TOP), max_size=5).map("".join)] * 2)
def test_a_title_below_comments_is_the_one_that_a_reader_sees(above, below):
    written = Document(text := f"%% note %%\n{above}\n# Title\n{below}\n")
    seen = Document(visible_text(text, written.structure)).title
    assert parse_page("a.md", text.encode()).meta.title == (seen.text if seen and written.title else "")
