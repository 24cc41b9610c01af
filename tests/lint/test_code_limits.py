"""Odd pages and odd code give no wrong finding, and long ones are read as quickly as others."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mkdocs_wikibrain.pages.parse import parse_page
from mkdocs_wikibrain.pages.references import MAX_REFERENCES
from mkdocs_wikibrain.wiki.code import drift
from mkdocs_wikibrain.wiki.code.checker import list_probes
from mkdocs_wikibrain.wiki.code.mentions import current_references
from mkdocs_wikibrain.wiki.code.probes import Probe, holds, provides, read_definition
from mkdocs_wikibrain.wiki.code.repository import MAX_FILE_BYTES
from tests.lint.test_code import AFTER, BEFORE, DEAD, PAGE, load, notes, project, today  # noqa: F401
from tests.repositories import commit
from tests.support import write_files, write_wiki

PIECES = [
    *' \n`./*([)#:,="\\$1é',
    *("a_b", "aB", "x.py", "::", "()", "../", "make ", "npm run ", "\nDESCRIBES: ", "\nA_B: ", "` is 1", "def ", " = "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(texts, texts, texts)
@example("x.py::", "", "a = (1)")
def test_any_reference_can_be_looked_for_in_any_file(span, rest, code):
    text = f"`{span}`{rest}\n\nDESCRIBES: {span}\n"
    for reference in parse_page("a.md", text.encode()).body.references:
        assert 1 <= reference.line <= text.count("\n")
        assert reference.name in text
        for probe in list_probes(reference):
            for path in ("a.py", "Makefile", "package.json"):
                if provides(probe, path, code.encode()) or holds(probe, path, code.encode()):
                    assert probe.name in code


@pytest.mark.parametrize(
    "saved",
    [BEFORE["src/limits.py"].encode("utf-16"), "def refresh_token(user):\n" + "#\n" * MAX_FILE_BYTES],
    ids=["UTF-16", "too large"],
)
def test_nothing_is_gone_from_a_file_that_is_no_longer_read(tmp_path, saved):
    root = project(tmp_path, {"a.md": PAGE})
    write_files(root, {"src/limits.py": saved})
    assert (notes(root), drift.find_impacts(load(root))) == ([], [])
    commit(root, {}, "2026-05-01")
    assert notes(root) == []


@pytest.mark.parametrize("folder", ["~nobody-at-all/app", "loop"])
def test_a_folder_that_leads_nowhere_is_absent(tmp_path, folder):
    root = project(tmp_path, {"a.md": PAGE}, code=[folder])
    (root / "loop").symlink_to("loop")
    assert notes(root) == [f'references to code were not checked: the repository "{folder}" is absent']


def test_scripts_on_one_line_of_a_package_that_is_being_edited_are_not_gone():
    assert holds(Probe("target", "test", "npm"), "package.json", b'{"scripts": {"build": "x", "test": "y",}}')


# Each of these once took quadratic time, so none needs a clock.
def test_awkward_code_is_read():
    assert len(read_definition("a_b", b"a_b = 1\n" * 30_000)) == 30_000
    assert not holds(Probe("target", "test", "npm"), "package.json", b"test" + b'"' * 200_000)


@pytest.mark.parametrize(
    "awkward",
    ["字" * 300_000, "A_B=" + "1" * 300_000 + "x", "\n\nDESCRIBES: " + "../" * 100_000 + "!"],
    ids=["no spaces", "digits", "parents"],
)
def test_an_awkward_line_is_read(tmp_path, awkward):
    root = write_wiki(tmp_path, {"a.md": f"# A\n\nCall `a_b` {awkward}\n"})
    assert [each.name for each in current_references(load(root), "a.md")] == ["a_b"]


def test_a_page_past_the_limit_is_told_where_checking_ends(tmp_path):
    root = project(tmp_path, {"a.md": "# A\n\n" + "- `src/auth.py`\n" * (MAX_REFERENCES + 5)})
    cause = "a.md is past the limit of 2,000 references from here on; split it"
    assert drift.survey(load(root)).unchecked == {cause: ("a.md", 3 + MAX_REFERENCES)}


def test_spaces_at_the_ends_of_lines_change_no_reference():
    text = "`MAX_AGE` is 10\nMIN_AGE: 1\nDESCRIBES: a.py,\tb.py\n"
    references = parse_page("a.md", text.replace("\n", "  \n").encode()).body.references
    expected = [("MAX_AGE", ""), ("MAX_AGE", "10"), ("MIN_AGE", "1"), ("a.py", ""), ("b.py", "")]
    assert [(each.name, each.detail) for each in references] == expected


@pytest.mark.parametrize(
    ("entry", "changed"), [("src/limits.py::", ["src/limits.py"]), ("src/limits.py::keep_alive.", [])]
)
def test_a_described_name_may_end_in_punctuation(tmp_path, entry, changed):
    root = project(tmp_path, {"a.md": f"# A\n\nDESCRIBES: {entry}\n"})
    files = {".gitignore": "site/\n", "src/limits.py": BEFORE["src/limits.py"] + "OTHER = 1\n"}
    change = commit(root, files, "2026-05-01")
    assert notes(root) == [f"`{path}` changed on 2026-05-01 (commit {change})" for path in changed]


SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "spaces": lambda text: text.replace("\n", " \t\n").rstrip("\n"),
    "latin-1": lambda text: (text + "\n# café\n" * (text[0] != "{")).encode("latin-1"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_code_gives_the_same_findings_however_it_was_saved(tmp_path, save):
    root = write_wiki(tmp_path, {"a.md": SAVED["windows"]("# A\n\n" + "\n\n".join(DEAD))}, preset="open")
    commit(root, {path: save(text) for path, text in BEFORE.items()}, "2026-03-01")
    change = commit(root, {path: text and save(text) for path, text in AFTER.items()}, "2026-05-01")
    assert notes(root) == [f"{each} on 2026-05-01 (commit {change})" for each in DEAD.values()]


def test_saving_code_with_other_line_ends_changes_nothing_that_is_described(tmp_path):
    root = project(tmp_path, {"a.md": "# A\n\nDESCRIBES: src/auth.py, src/limits.py::keep_alive\n"})
    commit(root, {path: SAVED["windows"](text) for path, text in BEFORE.items()}, "2026-05-01")
    assert notes(root) == []


@pytest.mark.parametrize("name", ["my limits (copy 2).py", "límites-河.py", 'é "b".py', "a\\b\tc.py"])
def test_a_name_is_missed_from_a_file_of_any_name(tmp_path, name):
    root = write_wiki(tmp_path, {"a.md": "# A\n\nCall `refresh_token()`.\n"}, preset="open")
    commit(root, {name: BEFORE["src/limits.py"]}, "2026-03-01")
    change = commit(root, {name: AFTER["src/limits.py"]}, "2026-05-01")
    assert notes(root) == [f"`refresh_token` was removed on 2026-05-01 (commit {change})"]


@pytest.mark.parametrize("entry", ["a.py", "a.py::run", "`a.py::run`", "run_all()"])
@pytest.mark.parametrize("end", [".", ":", "::"])
def test_a_described_name_is_read_without_the_punctuation_after_it(entry, end):
    plain, ended = (parse_page("a.md", f"DESCRIBES: {each}\n".encode()).body for each in (entry, entry + end))
    assert any(each.described for each in plain.references)
    assert ended.references == plain.references
