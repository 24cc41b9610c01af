"""What word processors, web pages and terminals leave in a page."""

import datetime

import pytest

from mkdocs_wikibrain.pages.parse import parse_page


def parsed(text):
    return parse_page("a.md", text.encode())


@pytest.mark.parametrize(
    "date", ["2026\u201303\u201324", "2026\u201103\u201124", "\u200e24/\u200e03/\u200e2026", "“2026-03-24”"]
)
def test_a_pasted_date_is_read(date):
    assert parsed(f"---\nupdated: {date}\n---\n").meta.updated == datetime.date(2026, 3, 24)


def test_a_no_break_space_after_the_dashes_hides_no_draft():
    page = parsed("---\xa0\nstatus: draft\n---\xa0\n")
    assert (page.meta.status, page.body.faults) == ("draft", ())


@pytest.mark.parametrize(("line", "cause"), [("owner:\xa0me", "no-break space"), ("owner: \x1b[1mme", "U+001B")])
def test_an_unseen_character_is_named_with_its_line(line, cause):
    (fault,) = parsed(f"---\ntitle: Café\xa0rules\n{line}\nstatus: draft\n---\n").body.faults
    assert fault.line == 3
    assert cause in fault.message


@pytest.mark.parametrize("blank", [" ", "\t", "\xa0", "\u3000", "\x1f", "\t\\"])
def test_a_wikilink_with_a_blank_name_is_no_link(blank):
    assert parsed(f"---\nrelated: '[[{blank}]]'\n---\n[[{blank}]] ![[{blank}|label]]\n").body.links == ()
