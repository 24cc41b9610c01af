"""Any pattern and any event get an answer, and a long one gets it as quickly."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain.pages.parse import parse_page
from mkdocs_wikibrain.triggers.changes import changed_by
from mkdocs_wikibrain.triggers.commands import MAX_WRAPPERS
from mkdocs_wikibrain.triggers.corrections import find_correction
from mkdocs_wikibrain.triggers.failures import error_signatures, hides_failure
from mkdocs_wikibrain.triggers.operands import files_of
from mkdocs_wikibrain.triggers.phrases import MAX_TEXT
from mkdocs_wikibrain.triggers.shell import MAX_COMMAND, MAX_DEPTH, split_commands
from mkdocs_wikibrain.triggers.table import KINDS, compile_table, match

PIECES = [
    *"ab./\\*?[]!^-{},'\"`$()<>&|;#= \t\nİé\u0301\u2028\x1b",
    *("**", "[z-a]", "{a,b}", "../", "<<", "$(", "$((", "$'", "--a", "cd ", "cat ", "rm ", "git ", "sudo ", "sh -c "),
    *("eval ", "timeout ", "a=b ", "error: ", "unknown flag "),
]
patterns = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
events = st.lists(st.sampled_from([*PIECES, "\0", "\ud800", "\r\n"]), max_size=20).map("".join)


@given(st.sampled_from(KINDS), st.lists(patterns, min_size=1, max_size=4), events)
def test_a_pattern_is_either_reported_or_can_be_matched(kind, written, event):
    page = parse_page("a.md", f"---\nwhen: {json.dumps({kind: written})}\n---\n".encode())
    assert page.meta.triggers or page.body.faults
    table = compile_table(each.patterns for each in page.meta.triggers)
    for found_kind, pattern in match(table, [event], event, event, event).values():
        assert pattern in page.meta.triggers[0].patterns[found_kind]


@given(
    st.lists(st.lists(events.map(lambda each: each.replace("\r", "")), min_size=1, max_size=3), max_size=3),
    st.sampled_from([";", " && ", "||", "|", "\n", "\r\n", " > out &\n", " # it's\n", " <<E\nrm ' x\nE\n"]),
)
def test_quoted_words_come_back_as_they_were(commands, separator):
    assert split_commands(separator.join(map(shlex.join, commands))) == commands


@given(events, events)
def test_any_command_line_is_read(command, other):
    assert all(split_commands(command))
    reads, writes = files_of(command, "/nowhere")
    assert all(each.startswith("/") for each in (*reads, *writes, *changed_by(command, "/nowhere")))
    assert all(each.phrase in each.line for each in error_signatures(other))
    assert find_correction(command, other, other) is None or command != other
    assert not hides_failure(command, "")


def test_a_word_that_the_limit_cuts_is_not_another_word():
    table = compile_table([{"commands": ["make deploy"]}])
    padding = " " * (MAX_COMMAND - len("make deploy"))
    assert match(table, command=f"{padding}make deploy")
    assert not match(table, command=f"{padding}make deploy-docs")
    assert match(table, command=f"make deploy '{padding * 50}'")


@pytest.mark.parametrize("command", ['git push origin "HEAD":main', "git push origin HEAD:\\\nmain"])
def test_quotes_inside_a_word_do_not_hide_it(command):
    assert match(compile_table([{"commands": ["git push origin HEAD:main"]}]), command=command)


# Each of these once took quadratic time or memory, so none needs a clock.
@pytest.mark.parametrize("repeated", ["\\u001b]", "\u0301\u0316"], ids=["titles", "accents"])
def test_an_awkward_output_is_read(repeated):
    assert match(compile_table([{"errors": ["disk full"]}]), error=repeated * 200_000 + " disk full")


def test_an_awkward_command_is_read():
    assert changed_by("rm {" + "," * 99_000, "/a") == ["/a/{" + "," * 99_000]
    assert changed_by("cd folder;rm b;" * 6000, "/a") == [f"/a{'/folder' * n}/b" for n in range(1, 201)]
    _, writes = files_of("echo > first;" + "cd folder;>b;" * 3000, "/a")
    assert writes[:2] == ["/a/first", "/a/folder/b"]


def test_nesting_is_read_up_to_its_limits():
    table = compile_table([{"commands": ["make deploy"]}])
    for opening, limit in (("( ", MAX_DEPTH), ("sudo ", MAX_WRAPPERS)):
        assert match(table, command=opening * limit + "make deploy")
        assert not match(table, command=opening * (limit + 1) + "make deploy")


def test_of_a_long_output_both_ends_are_read():
    table, half = compile_table([{"errors": ["disk full"]}]), "." * (MAX_TEXT // 2)
    assert match(table, error=f"disk full{half}{half}") and match(table, error=f"{half}{half}disk full")
    assert not match(table, error=f"{half}disk full{half}")


@pytest.mark.parametrize(("mark", "newline"), [("\ufeff", "\r\n"), ("", "\r"), ("", " \t\n")])
def test_a_page_has_the_same_triggers_however_it_was_saved(mark, newline):
    text = "---\nwhen:\n  files: [db/**]\n  commands:\n    - make deploy\n---\n# A\n\nWHEN_ERROR: disk full"
    triggers = parse_page("a.md", (mark + text.replace("\n", newline)).encode()).meta.triggers
    expected = [{"files": ("db/**",), "commands": ("make deploy",)}, {"errors": ("disk full",)}]
    assert [each.patterns for each in triggers] == expected
