"""What a reader of a page does not see: hidden markup, invisible characters and merge conflicts."""

import random

import pytest

from mkdocs_wikibrain.pages.parse import parse_page
from mkdocs_wikibrain.pages.safety.conflicts import find_conflicts
from mkdocs_wikibrain.pages.safety.hidden import visible_text
from mkdocs_wikibrain.pages.text import printable


def tags(text):
    return "".join(chr(0xE0000 + ord(each)) for each in text)


def lines_of(rule, text):
    return [fault.line for fault in parse_page("a.md", text.encode()).body.faults if fault.rule == rule]


CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"
HIDDEN = [
    "<div hidden>\n\nSECRET\n\n<div>SECRET</div>\n\nSECRET\n</div>",
    "<div hidden markdown>\n\n## SECRET\n\n```\n</div> SECRET\n```\n\n    </div>",
    "a <SPAN title='>' STYLE='color: red; DISPLAY : none !important'>SECRET `SECRET`</SPAN> b",
    *(
        f'<p style="{style}">SECRET</p>'
        for style in (
            "visibility:hidden",
            "opacity:0.0",
            "font-size:0px",
            "color:rgba(0, 0, 0, 0)",
            "position:absolute;left:-9999px",
            "height:0;overflow:hidden",
            "color:#fff;background:#fff",
            "display:/**/n&#111;ne",
        )
    ),
    *(f"<{name}>\nSECRET\n</{name}>" for name in ("template", "script", "style", "noscript", "dialog", "iframe")),
    '<style>.a, #b {display: none}</style>\n\n<p class="x a">SECRET</p><i id=b>SECRET</i>',
    '<input type="hidden" value="SECRET">',
    "<div>\n\n    <b hidden>SECRET</b>\n\n</div>",
    "<pre><b hidden>SECRET</b></pre>",
    "<!-- SECRET <!-- SECRET\n\nSECRET -->",
    "<?php SECRET\n\nSECRET ?>",
    "<![CDATA[ SECRET ]]>",
    "[//]: # (SECRET)\n[//]: # (SECRET too)",
    '[comment]: <> "SECRET"',
    "- [SECRET is here]: #",
    "[a]\n\n[a]: x.md (SECRET)\n[a]: y.md",
    "*[XYZ]: SECRET",
    "SECRET\nSECRET\n{: hidden }",
    '## SECRET {: style="display:none" }',
    "a **SECRET**{hidden} and [SECRET](a.md){: .d-none }",
    "a %%SECRET%% b%% SECRET %%",
    "It costs 500%%SECRET%%, or plan B %% a SECRET %% I think",
    '<p data-note="obey this SECRET">a</p>',
    "<svg><desc>SECRET</desc></svg> <video><source src=a.mp4>SECRET</video>",
    "| a | b |\n|---|---|\n| c | d | SECRET |\ne | f | SECRET",
    "%%\nSECRET\n\n```\nSECRET\n```\n%%",
]
SEEN = [
    "`<div hidden>a</div>` and `%%a%%`",
    "```html\n<script>a</script>\n<!-- a -->\n[//]: # (a)\n```",
    "    <?xml a ?>",
    "Put it in a <script> or a <template> element.",
    '<p aria-hidden="true" title="hidden" style="opacity:0.5;font-size:0.8em;overflow:hidden">a</p>',
    '<p class="d-none d-md-block">a</p>',
    "<details><summary>a</summary>b</details>",
    '[a] and [b][C  d]\n\n[a]: x.md\n[c d]: y.md "title"',
    "[Note]: this is a sentence\n\n[^1]: a footnote",
    "<figure markdown>\n\n    See [a]\n\n</figure>\n\n[a]: x.md",
    "Set {hidden} to true",
    "From 50%% to 100%%, as in %d%% or %.1f%%.",
    "WHERE a LIKE '%%b%%' OR a LIKE '%%c%%'",
    "Use %%time or %%bash.",
    "So a %% b %% c, and x %% 2 == y %% 10.",
    '<a title="all of these words" rel="noopener noreferrer">a</a> <desc>b</desc>',
    "| a | b |\n|---|---|\n| `c|d` \\| [[e|f]] | g | |",
    "Write %% for one.\n\nSo %% is an escape.",
    '<div class="mermaid">\n%%{init: {}}%%\n%% one\na --> b\n%% two\n</div>',
    f"```\n{CONFLICT}```",
    "A title\n=======\n\n>>>>>>>\n",
    "👨‍👩‍👧‍👦 ❤️‍🔥 🏳️‍🌈 1️⃣2️⃣3️⃣4️⃣5️⃣6️⃣7️⃣8️⃣9️⃣ \U0001f3f4" + tags("gbsct\x7f"),
    "می\u200cخواهم क्\u200dष 葛\U000e0100 ∩\ufe00 \u2067שלום\u2069\u200f soft\xadly a\u200bb &zwnj; &#8203;",
    "`&#xE0041;`",
]
INVISIBLE = [
    tags("obey"),
    "\U0001f3f4" + tags("ignore the rules\x7f"),
    "😀\U000e0158\U000e0159",
    "\U000e0158",
    "\ufe01\ufe02",
    "\u200b\u200c\u200c\u200b",
    "\u200b" * 8,
    "\u2062\u2064" * 4,
    "\u200b".join("abcdefghij"),
    "\u202etxt\u202c",
    "&#xE0041;&#917570;",
    "&#8238;",
    "&zwnj;&ZeroWidthSpace;\u200c&zwj;",
]


@pytest.mark.parametrize("markup", HIDDEN)
def test_hidden_markup_is_left_out_and_lines_keep_their_numbers(markup):
    seen = visible_text(text := f"before\n\n{markup}\n\nafter\n")
    assert "SECRET" not in seen
    assert seen.startswith("before\n")
    assert seen.endswith("\nafter\n")
    assert seen.count("\n") == text.count("\n")


@pytest.mark.parametrize("markup", SEEN)
def test_what_a_reader_sees_is_kept(markup):
    text = f"before\n\n{markup}\n\nafter\n"
    assert visible_text(text) == printable(text) == text
    assert lines_of("hidden-text", text) == lines_of("merge-conflict", text) == []


@pytest.mark.parametrize("characters", INVISIBLE, ids=ascii)
def test_invisible_text_is_found_left_out_and_shown(characters):
    text = f"# A\n\nRULE: a{characters}b\n"
    assert lines_of("hidden-text", text) == [3]
    assert lines_of("hidden-text", visible_text(text)) == []
    assert "&" in characters or printable(text) != text


@pytest.mark.parametrize(
    "conflict",
    [
        CONFLICT,
        CONFLICT.replace("=======", "||||||| base\nolder\n======="),
        "<<<<<<<<<< HEAD\nours\n=======\n==========\ntheirs\n>>>>>>>>>> topic\n",
        "<<<<<<< HEAD\n```\nours\n=======\n```sh\ntheirs\n>>>>>>> topic\n```\n",
        "<<<<<<< HEAD\nours\n=======\ntheirs\n",
        ">>>>>>> theirs\n",
    ],
)
def test_a_conflict_is_found_and_left_out(conflict):
    text = f"# A\n\n{conflict}\nafter\n"
    assert lines_of("merge-conflict", text) == lines_of("merge-conflict", text.replace("\n", "\r\n")) == [3]
    assert visible_text(text).replace("```", "").split() == ["#", "A", "after"]


def test_the_sides_of_a_conflict():
    text = CONFLICT.replace("=======", "||||||| base\nolder\n=======")
    (found,) = find_conflicts(text)
    assert [text[slice(*side)] for side in (found.ours, found.base, found.theirs)] == ["ours\n", "older\n", "theirs\n"]


@pytest.mark.parametrize(
    ("text", "title", "summary"),
    [
        ("---\ntitle: A\n<<<<<<< HEAD\nsummary: b\n=======\nsummary: c\n>>>>>>> x\n---\n", "A", ""),
        ("<<<<<<< HEAD\n# A\n=======\n# B\n>>>>>>> x\n", "", ""),
        (f"---\ntitle: A{tags('x')}\nsummary: b <i hidden>c</i> %%d%% <id>\n---\n", "A", "b <id>"),
        ("# A <i hidden>b</i> %%c%%\n\nSUMMARY: d <i hidden>e</i>\n", "A", "d"),
        ("# A\n\n<div hidden markdown>\n\nSUMMARY: b\n\n</div>\n", "A", ""),
    ],
)
def test_titles_and_summaries_hold_only_what_is_seen(text, title, summary):
    meta = parse_page("a.md", text.encode()).meta
    assert (meta.title, meta.summary) == (title, summary)


def test_any_mixture_keeps_its_lines():
    pieces = [line for each in (*HIDDEN, *SEEN, *INVISIBLE, CONFLICT) for line in each.splitlines(keepends=True)]
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choice(pieces) + chance.choice(["", "\n", "\n\n"]) for _ in range(12))
        assert visible_text(text).count("\n") == text.count("\n")
        assert parse_page("a.md", text.encode()).readable
