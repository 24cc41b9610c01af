"""Transcripts and reports as people save them, damaged, and past their limits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain import WikibrainError
from mkdocs_wikibrain.learn.sessions.agent_report import read_report
from mkdocs_wikibrain.learn.sessions.transcript import read_turns
from tests.learn.sessions.test_host_transcripts import claude, codex, gemini, gemini_document
from tests.sessions import assistant, user

REPORT = json.dumps(
    {"session_id": "a", "learnings": [{"summary": "Use the café's pool"}]}, indent=2, ensure_ascii=False
)
FENCED = f"```json\n{REPORT}\n```\n"
HOSTS = [claude, codex, gemini, gemini_document]
SAVED = [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: "\n \n" + text.replace("\n", "\n\t\n").replace("```json\n\t", "```json"),
    lambda text: text.rstrip(),
]
DAMAGE = [b"", b"\xef\xbb\xbf", b"\xe9", b"\0", b"\r", b"\n", b"\\ud800", b"[", b"{", b'"', b"9" * 5000, b"NaN"]


def read(file):
    reports = read_report(file)
    return list(read_turns(file)) if reports is None else reports


@pytest.mark.parametrize("host", HOSTS)
def test_a_transcript_is_read_however_it_was_saved(tmp_path, host):
    file = host(tmp_path, "ls")
    text, clean = file.read_text(encoding="utf-8"), read(file)
    for save in SAVED:
        file.write_bytes(save(text).encode())
        assert read(file) == clean


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
@pytest.mark.parametrize("text", [REPORT, FENCED], ids=["bare", "fenced"])
def test_a_report_is_read_however_it_was_saved(tmp_path, name, text):
    for save in SAVED:
        (tmp_path / name).write_bytes(save(text).encode())
        assert read(tmp_path / name)[0].learnings[0].summary == "Use the café's pool"


def test_a_damaged_file_is_read_or_refused_by_its_name(tmp_path):
    sound = [host(tmp_path, "ls").read_bytes() for host in HOSTS] + [REPORT.encode(), FENCED.encode()]

    @given(st.sampled_from(["s.json", "s.jsonl", "s.txt"]), st.randoms(use_true_random=True))
    def check(name, random):
        data = random.choice(sound)
        at = random.randrange(len(data))
        (tmp_path / name).write_bytes(data[:at] + random.choice(DAMAGE) + data[at + random.choice([0, 9, 9999]) :])
        try:
            read(tmp_path / name)
        except WikibrainError as error:
            assert name in str(error)

    check()


def test_a_line_in_another_encoding_is_named_and_not_misread(tmp_path):
    lines = [json.dumps(each, ensure_ascii=False) for each in (user("Hi"), assistant("RULE: use the café"))]
    (file := tmp_path / "s.jsonl").write_text("\n".join(lines), encoding="cp1252")
    unread = "s.jsonl:2 is not UTF-8; it was passed over, as were any others like it"
    assert [each.text for each in read(file)] == ["Hi", unread]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (REPORT.replace('pool"', 'pool",'), "6 is not valid JSON: trailing comma in object"),
        (FENCED.replace('"a",', '"a"').replace("\n", "\r\n"), "4 is not valid JSON: expected ',' or '}'"),
        ('{"learnings": []}\n{"learnings": []}\n{"learnings": [}\n', "3 is not valid JSON: invalid character"),
        ('{\n"learnings": [\n', "2 is not valid JSON: Input data was truncated"),
    ],
    ids=["comma", "fenced", "lines", "cut"],
)
def test_a_slip_in_a_report_is_told_by_its_line(tmp_path, text, place):
    (file := tmp_path / "a.json").write_bytes(text.encode())
    with pytest.raises(WikibrainError) as raised:
        read(file)
    assert str(raised.value) == f"{file}:{place}"


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize("is_inside", [True, False])
def test_a_report_past_the_limit_is_refused_wherever_that_falls(tmp_path, padding, is_inside):
    text = REPORT.replace("é", "é" * 2**21) if is_inside else REPORT + " " * 2**22 + REPORT
    (file := tmp_path / "a.json").write_text(padding + text, encoding="utf-8")
    with pytest.raises(WikibrainError, match="past the limit of 4 MB for learnings"):
        read(file)
