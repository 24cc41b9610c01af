"""A rule or pitfall that names a file is given when the file is first edited."""

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.parse import parse_page
from tests.hosts.calls import context, tool

RULES = """# Billing

The tax code is in `src/tax.py`, next to the rest.

RULE: round half to even in `src/tax.py`
RULE: no floats in src/tax.py
RULE: keep `src/tax.py` and `src/fees.py` free of I/O
RULE: name tests well (see `src/names.py`)

PITFALL: the lock file drifts
IMPACT: CI fails
FIX: regenerate `uv.lock`
"""


def edit(root, file, name="Edit", options=None):
    return context(root, "PreToolUse", options, **tool(name, file_path=str(root / file)))


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("RULE: never edit `gen/api.ts` by hand", ["gen/api.ts"]),
        ("RULE: never edit gen/api.ts.", ["gen/api.ts"]),
        ("RULE: tabs in the Makefile", ["Makefile"]),
        ("RULE: `bin/deploy` takes no flags", ["bin/deploy"]),
        ("RULE: keep [the schema](../db/schema.sql) sorted", ["db/schema.sql"]),
        ("RULE: `./app/[id]/page.tsx` stays a server component", ["app/[id]/page.tsx"]),
        ("RULE: no secrets in `.env`", [".env"]),
        ("RULE: `a/b.py:12` stays first", ["a/b.py"]),
        ("**Rule:** sort\n`a/b.py` by name", ["a/b.py"]),
        ("- Never import Django in `core/money.py`", ["core/money.py"]),
        ("## Gotchas\n\n- `core/money.py` caches rates", ["core/money.py"]),
        ("PITFALL: slow start\nIMPACT: timeouts\nFIX: raise it in `app.yml`\nSEE: `notes.txt`", ["app.yml"]),
        ("RULE: `a.py` has no I/O, unlike `b.py`", ["a.py"]),
        ("The parser is in `a/b.py`.", []),
        ("You must know that `a/b.py` is old.", []),
        ("RULE: use snake case, e.g. `a/b.py`", []),
        ("RULE: write docstrings; see `a/b.py` for an example", []),
        ("RULE: follow https://example.com/a/b.py", []),
        ("RULE: be brief <!-- a/b.py -->", []),
        ("RULE: call `config.load()` first", []),
        ("RULE: be brief\nEXAMPLE: `a/b.py`", []),
        ("RULE: lint a.py, b.py, c.py, d.py and e.py", []),
        ("```\nRULE: never edit a/b.py\n```", []),
    ],
)
def test_which_files_a_rule_names(text, files):
    for ending in ("\n", "\r\n"):
        rules = parse_page("a.md", f"# A\n\n{text}\n".replace("\n", ending).encode()).meta.file_rules
        assert [name for rule in rules for name in rule.files] == files


def test_the_first_edit_gets_two_rules_and_the_second_none(make_wiki):
    root = make_wiki({"billing.md": RULES})
    assert not edit(root, "src/tax.py", "Read")
    text = edit(root, "src/tax.py")
    assert "half to even" in text and "no floats" in text
    assert text.count("RULE:") == 2 and "next to the rest" not in text
    assert not edit(root, "src/tax.py")
    assert "free of I/O" in edit(root, "src/fees.py", "Write")
    assert not edit(root, "src/names.py") and not edit(root, "other/tax.py") and not edit(root, "mysrc/tax.py")


def test_a_pitfall_is_given_whole(make_wiki):
    root = make_wiki({"billing.md": RULES})
    text = edit(root, "api/uv.lock")
    assert "PITFALL: the lock" in text and "FIX: regenerate" in text and "RULE" not in text
    assert "FIX: regenerate" in Brain.open(root).inject(file="uv.lock").text


def test_a_stated_trigger_a_retired_page_and_another_client_give_nothing(make_wiki):
    rule = "# A\n\nRULE: no floats in `src/tax.py`\n"
    pages = {"a.md": f"---\nwhen: {{files: ['*.sql']}}\n---\n{rule}", "b.md": f"---\nstatus: deprecated\n---\n{rule}"}
    root = make_wiki(pages | {"clients/acme/c.md": rule})
    assert not edit(root, "src/tax.py")
    assert "clients/acme/c.md" in edit(root, "src/tax.py", options={"client": "acme"})
