"""Bytes that an edit does not mean to change stay the same, and undo brings back all the others."""

import tempfile
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.edit.text.frontmatter import add_to_list, set_key
from tests import support
from tests.writing import files

KEYS = [
    *("# a comment", "", "zip: 01234", "version: 1.10  # as typed", "'odd key': \"a: b\"", "flags: [no, ~ ,1.10]"),
    *("nested:\n  owner: inner\n  list:\n    - 1", "text: |\n  owner: not a key\n\n  é 日本", "empty:"),
]
OWNERS = ["old", "'old'", '"o l d"', "[a, b]", "\n  - a\n  - b", ">\n  folded\n  text", "{a: 1}"]
LINES = ["Same.", "Same.", "", "  indented  ", "\ttab", "<!-- note -->", "é 日本 \u2028 \x0c x", "- item"]
keys = st.lists(st.sampled_from(KEYS), unique=True, max_size=5)
prose = st.lists(st.sampled_from(LINES), max_size=6).map("\n".join)


@st.composite
def styled(draw, text):
    """As a file might have it: with a BOM, any mixture of line ends, and perhaps none at the end."""
    endings = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"], ["\r", "\r\n"]])))
    source = "".join(line + draw(endings) for line in text.split("\n"))
    return (draw(st.sampled_from(["", "\ufeff"])) + (source if draw(st.booleans()) else source.rstrip("\r\n"))).encode()


@given(keys, st.integers(0, 5), st.sampled_from(OWNERS), st.text(max_size=12), prose)
def test_set_key_changes_one_value(others, at, old, new, body):
    top, bottom = "\n".join(["---", *others[:at], "owner:"]), "\n".join(["", *others[at:], "---", body])
    if old.startswith(">"):
        bottom = f"\nlast: 1{bottom}"
    result = set_key(f"{top} {old}{bottom}", "owner", new)
    assert result.startswith(top)
    assert result.endswith(bottom)
    assert isinstance(yaml.safe_load(result[len(top) : -len(bottom)]), str)


@given(keys, st.sampled_from(["tags: [a]", "tags: []", "tags:\n- a", "tags:\n  - a  # why", "tags: a, b", "tags:", ""]))
def test_add_to_list_keeps_the_other_keys(others, tags):
    top = "\n".join(["---", *others, "last: 1\n"])
    result = add_to_list(f"{top}{tags}\n---\n", "tags", ["1.10"])
    assert result.startswith(top)
    assert yaml.safe_load(result.removesuffix("---\n"))["tags"][-1] == "1.10"


@settings(max_examples=60)
@given(st.data(), keys, prose, prose, st.booleans())
def test_update_changes_the_section_and_the_date_alone(data, others, above, below, append):
    lines = ["---", "last_updated: 2026-01-01  # by hand", *others, "---", "# Title", above, "", "## Target", ""]
    old = data.draw(styled("\n".join([*lines, "OLD", "", "## Next", below])))
    with tempfile.TemporaryDirectory() as folder:
        support.write_files(folder, {"a.md": old})
        brain, file = Brain.open(folder), Path(folder, "a.md")
        brain.update("a.md", "NEW\n", section="Target", append=append)
        top, _, bottom = old.replace(b"2026-01-01", support.TODAY.encode()).partition(b"OLD")
        if append:  # whole lines come in, and the old one keeps its own end
            bottom = bottom.removeprefix(b"\r").removeprefix(b"\n")
        new = file.read_bytes()
        assert (new[: len(top)], new[-len(bottom) :]) == (top, bottom)
        assert new[len(top) : -len(bottom)].split() == [b"OLD"] * append + [b"NEW"]
        brain.undo()
        assert file.read_bytes() == old


OPERATIONS = {
    "add": lambda brain: brain.add("Fresh", "Text.", path="x/y/fresh.md"),
    "update": lambda brain: brain.update("Alpha", "---\ntags: [t]\n---\nMore.", append=True),
    "confirm": lambda brain: brain.confirm("Alpha", "a talk"),
    "approve": lambda brain: brain.approve("Beta"),
    "move": lambda brain: brain.move("Alpha", "sub/moved.md"),
    "supersede": lambda brain: brain.supersede("Beta", "Alpha", "newer"),
    "delete": lambda brain: brain.delete("Gamma"),
}


@settings(max_examples=25)
@given(st.data(), keys, prose, st.lists(st.sampled_from(list(OPERATIONS)), unique=True, min_size=1))
def test_undo_restores_every_byte(data, others, body, names):
    top = "\n".join(["---", *others, "---"])
    pages = {
        "index.md": "# Home\n\n- [Alpha](a.md)\n- [[b]]\n- [[c]]",
        "a.md": f"{top}\n# Alpha\n\n[[c]] and [b](b.md)\n\n{body}",
        "b.md": f"{top}\n# Beta\n\n[a][ref]\n\n[ref]: a.md\n\n{body}",
        "c.md": "# Gamma\n\n[[a]]",
    }
    with tempfile.TemporaryDirectory() as folder:
        root = support.write_wiki(Path(folder), {k: data.draw(styled(v)) for k, v in pages.items()}, preset="open")
        brain, states = Brain.open(root), []
        for name in names:
            states.append(files(root))
            assert OPERATIONS[name](brain).status == "written"
        for state in reversed(states):
            brain.undo()
            assert files(root) == state
        assert [each.name for each in (root / "docs").iterdir() if each.is_dir()] == []


def test_one_field_among_comments_odd_numbers_and_crlf(make_wiki):
    old = b"---\r\n# note\r\nzip: 01234\r\nexplored: false  # yet\r\nv: 1.10\r\nodd: {a: [1]}\r\n---\r\n# A"
    root = make_wiki({"a.md": old}, preset="open")
    Brain.open(root).approve("a.md")
    assert files(root) == {"a.md": old.replace(b"false", b"true")}


def test_a_date_keeps_its_place_and_spelling(make_wiki):
    pages = {"a.md": "# A\n\nUPDATED: 2026-01-01\n", "b.md": "---\nUpdated: 2026-01-01\n---\n# B\n"}
    root = make_wiki(pages, preset="open")
    for path, old in pages.items():
        Brain.open(root).update(path, "More.", append=True)
        assert files(root)[path].decode() == old.replace("2026-01-01", support.TODAY) + "\nMore.\n"
