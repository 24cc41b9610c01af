"""From a file's bytes to statements, with no wiki."""

import contextlib
import html
import json
import re

import markdown
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mkdocs_wikibrain import WikibrainError
from mkdocs_wikibrain.learn.escaping import as_text
from mkdocs_wikibrain.learn.sessions.field_extraction import extract_statements
from mkdocs_wikibrain.learn.sessions.transcript import read_notes, read_turns
from mkdocs_wikibrain.pages.parse import Document
from mkdocs_wikibrain.pages.text import one_line
from tests.sessions import HOSTILE, assistant, tool, transcript, user

PLAIN = "PITFALL: no index on orders\nIMPACT: scans are slow\nFIX: add one\n"
PITFALL = ("pitfall", "no index on orders", "scans are slow", "add one", 0.9)


def stated(file):
    turns = [turn for turn in read_turns(file) if turn.role in ("user", "assistant", "notes")]
    return [(s.kind, s.summary, s.impact, s.fix, s.confidence) for turn in turns for s in extract_statements(turn.text)]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        "- **Pitfall:** no index on orders\n- **Impact**: scans are **slow**\n- **Fix:** add one",
        "1. PITFALL: no index\n   on orders\n\n2. IMPACT: scans are slow\n\n3. FIX: add one\n\nThat is all.",
        "Found it. PITFALL: no index on orders / IMPACT: scans are slow / FIX: add one",
        f"Assistant: {PLAIN}User: thanks",
        f"```text\n{PLAIN}```",
        "\x1b]0;claude\x07\x1b[?25l⠋ Thinking\r\x1b[2K\x1b[37m⏺\x1b[39m \x1b[1mPITFALL:\x1b[22m\x1b[1Cno index on\r\n"
        "  orders\r\n  IMPACT: scans are slw\bow\r\n\x1b[32m  FIX: add one\x1b[0m\r\nada@box:~$ exit\r\n",
    ],
)
def test_a_pitfall_however_it_is_dressed(tmp_path, text):
    (tmp_path / "notes").write_bytes(text.encode())
    assert stated(tmp_path / "notes") == [PITFALL]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RULE: keep uploads in media/", [("rule", "keep uploads in media/", 0.9)]),
        ("RULE: <b> is banned, as is <i>", [("rule", "<b> is banned, as is <i>", 0.9)]),
        ("DECISION: use queues\nCONFIDENCE: 40%", [("decision", "use queues", 0.4)]),
        ("PITFALL: no index", [("pitfall", "no index", 0.6)]),
        ("PITFALL: <what went wrong>\nFIX: {how}\nRULE: ...", []),
        ("```yaml\nrule: no-console\n```\nclass A:\n    decision: str", []),
        ("The rule: is in the middle of a sentence", []),
    ],
)
def test_what_is_a_statement(text, expected):
    assert [(each.kind, each.summary, each.confidence) for each in extract_statements(text)] == expected


def test_only_the_user_and_the_assistant_state_anything(tmp_path):
    other = "RULE: this is not theirs"
    file = transcript(
        tmp_path,
        "one",
        {"type": "summary", "summary": other},
        {"type": "file-history-snapshot", "snapshot": {}},
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [other]}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "RULE: typed ahead"}},
        user(other, isMeta=True),
        user(other, isCompactSummary=True),
        user(f"<system-reminder>\n{other}\n</system-reminder><bash-stdout>\n{other}</bash-stdout>"),
        user([{"type": "image", "source": {"data": "AAAA"}}]),
        *tool("Bash", other, command=f"echo '\n{other}'"),
        assistant({"type": "thinking", "thinking": other}, f"Cut short \ud83d\n{PLAIN}"),
    )
    # As `tail -c` leaves it, while the host is still writing.
    file.write_bytes(file.read_bytes()[20:] + b'{"type": "assi')
    assert stated(file) == [("rule", "typed ahead", "", "", 0.9), PITFALL]


@pytest.mark.parametrize(
    ("data", "message"),
    [(PLAIN.encode("utf-16"), "save it as UTF-8"), (b"ok\ncaf\xe9", "notes:2: .*UTF-8"), (b'{"a": \n', "valid JSON")],
)
def test_a_file_that_cannot_be_read(tmp_path, data, message):
    (tmp_path / "notes").write_bytes(data)
    with pytest.raises(WikibrainError, match=message):
        stated(tmp_path / "notes")


PIECES = [*HOSTILE.split(), *PLAIN.split(), *"`*_\\#>-+=~!&|:.\n\b", "1.", "\x1b[", "```", "CONFIDENCE: ", "&lt;", " "]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)
KEYS = st.sampled_from(["type", "message", "role", "content", "text", "name", "input", "attachment", "session_id"])
WORDS = st.sampled_from(["user", "assistant", "text", "tool_use", "tool_result", "wiki_learn", "queued_command"])
VALUES = st.recursive(
    WORDS | TEXT | st.integers() | st.none(), lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=6
)


@given(
    st.lists(TEXT | VALUES.map(lambda value: json.dumps({"type": "user", "message": {"content": value}})), max_size=4)
)
def test_any_input_gives_sound_statements_or_a_refusal(lines):
    with contextlib.suppress(WikibrainError):
        for turn in read_notes(iter(lines), "notes"):
            assert all(each.summary.strip() and 0 <= each.confidence <= 1 for each in extract_statements(turn.text))


@given(TEXT.filter(one_line))
@example(HOSTILE)
def test_text_stays_text(text):
    page = Document(f"# Title\n\n- {as_text(text)}\n")
    assert (list(page.links), list(page.structure.comments)) == ([], [])
    rendered = markdown.markdown(f"- x\n- {as_text(text)}", extensions=["attr_list", "admonition", "fenced_code"])
    assert set(re.findall(r"<(\w[^>]*)>", rendered)) <= {"ul", "li", "code"}
    shown = html.unescape(re.sub("<[^>]*>", "", rendered))
    assert re.sub(r"[`\s]", "", shown) == "x" + re.sub(r"[`\s]", "", one_line(text))
