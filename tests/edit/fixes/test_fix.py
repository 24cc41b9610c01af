"""`lint --fix`: what each fix writes, and what it leaves alone."""

import pytest

from mkdocs_wikibrain import Brain
from tests import support
from tests.writing import files, text

QUIET = {"orphan": "off", "layout": "off", "prose": "off"}
OLD = "---\nstatus: superseded\nsuperseded_by: new.md\n---\n# Old\n"
LONG = " ".join(f"word{number}" for number in range(60))

# The files, and what those that change hold afterwards.
SAFE = {
    "wrong case": (
        {"a.md": "[s](Setup.md) `[s](Setup.md)`\n", "setup.md": ""},
        {"a.md": "[s](setup.md) `[s](Setup.md)`\n"},
    ),
    "a namesake in another folder": ({"postgres/a.md": "[r](restore.md)\n", "mysql/restore.md": ""}, {}),
    "moved, with two candidates": ({"a.md": "[s](setup.md)\n", "x/setup.md": "", "y/setup.md": ""}, {}),
    "moved into a client's folder": ({"a.md": "[s](setup.md)\n", "clients/acme/setup.md": ""}, {}),
    "a near miss": ({"a.md": "[s](setpu.md)\n", "setup.md": ""}, {}),
    "through a redirect": (
        {"a.md": "[s](b.md)\n", "b.md": "---\nredirect: ./c.md\n---\n", "c.md": "# C\n"},
        {"a.md": "[s](c.md)\n"},
    ),
    "superseded": (
        {"a.md": "[Old](old.md) [[old]]\n\n[[old]] (retired)\n", "old.md": OLD, "new.md": "# New\n"},
        {"a.md": "[New](new.md) [[new]]\n\n[[old]] (retired)\n"},
    ),
    "deprecated, with no replacement": ({"a.md": "[[old]]\n", "old.md": "---\nstatus: deprecated\n---\n"}, {}),
    "tags": (
        {
            "a.md": "---\n# kept\ntags: [Redis_Cache, ok, important]  # too\n---\n",
            "b.md": "---\ntags:\n  - 'Big Data'\n---\n",
        },
        {
            "a.md": "---\n# kept\ntags: [redis-cache, ok, important]  # too\n---\n",
            "b.md": "---\ntags:\n  - 'big-data'\n---\n",
        },
    ),
    "keys": ({"a.md": "## POOL\n\nMax_size: 5\nRULE: one\n"}, {"a.md": "## POOL\n\nMAX_SIZE: 5\nRULE: one\n"}),
    "a key that would need an IMPACT and a FIX": ({"a.md": "## POOL\n\nRULE: one\nPitfall: many\n"}, {}),
    "headings, with the links to them": (
        {"a.md": "# A\n\n## Pool size\n\nSEE: [p](#pool-size)\n", "b.md": "[p](a.md#pool-size) [[a#Pool size]]\n"},
        {"a.md": "# A\n\n## POOL_SIZE\n\nSEE: [p](#pool_size)\n", "b.md": "[p](a.md#pool_size) [[a#Pool size]]\n"},
    ),
    "a wikilink that names a heading by its punctuation": (
        {"a.md": "## Node / Full node\n", "b.md": "[[a#Node / Full node]]\n"},
        {"a.md": "## NODE / FULL_NODE\n"},
    ),
    "headings with code, vowel signs or an HTML anchor": (
        {"a.md": '## Run `make`\n\n## हिन्दी guide\n\n## <a name="use"></a>use\n'},
        {"a.md": '## Run `make`\n\n## हिन्दी guide\n\n## <a name="use"></a>USE\n'},
    ),
    "a heading that a transcript links to, beside one that it does not": (
        {"a.md": "## Pool size\n", "b.md": "## Other\n", "company/sessions/c.md": "[p](/a.md#pool-size)\n"},
        {"b.md": "## OTHER\n"},
    ),
    "unquoted wikilinks": (
        {"a.md": "---\nrelated: [[b]], [[c]]\n---\n", "b.md": "", "c.md": ""},
        {"a.md": '---\nrelated: ["[[b]]", "[[c]]"]\n---\n'},
    ),
    "a byte order mark, CRLF and no last line end": (
        {"a.md": "\ufeff# A\r\n\r\n[s](Setup.md)", "setup.md": ""},
        {"a.md": "\ufeff# A\r\n\r\n[s](setup.md)"},
    ),
    "a transcript and a raw source": (
        {"company/sessions/a.md": "[s](/Setup.md)\n", "raw/b.md": "[s](/Setup.md)\n", "setup.md": ""},
        {},
    ),
    "an opt-out": ({"a.md": "[s](Setup.md) <!-- wikibrain-disable-line broken-link -->\n", "setup.md": ""}, {}),
    "what is only flagged": ({"a.md": "---\nconfidence: 0.1\n---\nCONTRADICTS: [[b]]\n", "b.md": ""}, {}),
}

UNSAFE = {
    "dead links": (
        {"a.md": "SEE: [the plan](gone.md), [[lost|a note]]\n"},
        {"a.md": "SEE: the plan, a note\n"},
    ),
    "tags, from the domain and from those that the title names": (
        {"domains/api/a.md": "# Redis pools\n", "b.md": "---\ntags: [redis]\n---\n"},
        {"domains/api/a.md": "---\ntags: [api, redis]\n---\n\n# Redis pools\n"},
    ),
    "duplicates": (
        {
            "a.md": "---\ntags: [x]\nsources: [one]\n---\n# Pool\n\nRULE: share it\n",
            "b.md": "---\ntags: [y]\nsources: [two]\n---\n# Pool\n\nRULE: share it\n\n## SIZE\n\nMAX: 5\n",
            "c.md": "SEE: [size](b.md#size)\n",
        },
        {
            "a.md": '---\ntags: [x, "y"]\nsources: [one, two]\n---\n# Pool\n\nRULE: share it\n\n## SIZE\n\nMAX: 5\n',
            "b.md": '---\ntitle: Pool\nredirect: "./a.md"\n---\n\nMoved to [Pool](a.md).\n',
            "c.md": "SEE: [size](a.md#size)\n",
        },
    ),
    "a translation": (
        {"en/a.md": f"# Taproot\n\n{LONG}\n", "ru/a.md": f"# Taproot\n\n{LONG.replace('word', 'mot')}\n"},
        {},
    ),
    "a client's copy of a shared page": ({"a.md": "# Pool\n", "clients/acme/a.md": "# Pool\n\nMAX: 5\n"}, {}),
}


def changed_by_fix(root, unsafe=False):
    before, brain = files(root), Brain.open(root)
    brain.fix(unsafe=unsafe)
    after = support.snapshot(root / "docs")
    assert brain.fix(unsafe=unsafe).fixed == []
    assert support.snapshot(root / "docs") == after
    return {path: data.decode() for path, data in files(root).items() if data != before.get(path)}


@pytest.mark.parametrize("case", SAFE)
def test_safe(case, make_wiki):
    pages, expected = SAFE[case]
    assert changed_by_fix(make_wiki(pages, rules=QUIET)) == expected


@pytest.mark.parametrize("case", UNSAFE)
def test_unsafe(case, make_wiki):
    pages, expected = UNSAFE[case]
    root = make_wiki(pages, rules=QUIET)
    assert changed_by_fix(root) == {}
    assert changed_by_fix(root, unsafe=True) == expected


def test_an_orphan_is_listed_only_where_its_folder_has_an_index(make_wiki):
    pages = {"index.md": "# Home", "a.md": "---\nsummary: All of A.\n---\n# A <b>\n", "x/y/b.md": "# B\n"}
    root = make_wiki(pages, preset="open")
    assert changed_by_fix(root).keys() == {"index.md"}
    assert "(a.md): All of A.\n" in text(root, "index.md")
    assert support.findings(root) == [("orphan", "x/y/b.md", 1)]


def test_only_the_pages_asked_for_and_the_links_to_their_headings(make_wiki):
    root = make_wiki({"a.md": "## Pool size\n", "b.md": "## Other\n\n[p](a.md#pool-size)\n"}, rules=QUIET)
    Brain.open(root).fix(["a.md"])
    assert files(root) == {"a.md": b"## POOL_SIZE\n", "b.md": b"## Other\n\n[p](a.md#pool_size)\n"}


@pytest.mark.parametrize("fail_on", ["error", "warning"])
def test_a_finding_on_a_fixed_line_is_not_new(make_wiki, fail_on):
    prose = "This is a whole paragraph of prose, and it points at [the set-up](Setup.md) for the rest of the story.\n"
    root = make_wiki({"a.md": prose, "setup.md": ""}, rules=QUIET | {"prose": "warning"}, fail_on=fail_on)
    assert ("prose", "a.md", 1) in support.findings(root)
    Brain.open(root).write_baseline()
    assert [each.rule for each in Brain.open(root).fix().fixed] == ["broken-link"]
    assert support.findings(root) == []


def test_each_client_has_its_own_log_line_and_each_node_its_record(make_wiki):
    pages = {"INDEX.md": "[x](X/INDEX.md)\n", "x/INDEX.md": "", "clients/acme/INDEX.md": "---\ntags: [Big]\n---\n"}
    Brain.open(root := make_wiki(pages, preset="fractal")).fix()
    for record in ("log.md", "SOURCES.md"):
        assert text(root, record).endswith("| 1 broken-link\n")
        assert text(root, f"clients/acme/{record}").endswith("| 1 tag-format\n")


def test_the_command(make_wiki):
    root = make_wiki({"index.md": "[s](Setup.md) [[gone]]\n", "setup.md": ""}, preset="open", rules={"undated": "off"})
    before = support.snapshot(root)
    assert "go with --fix" in support.wikibrain(root, "lint", "--unsafe-fixes", status=2).stderr
    preview = support.wikibrain(root, "lint", "--fix", "--dry-run", status=1).stdout
    assert "+[s](setup.md) [[gone]]\n" in preview and "would fix broken-link" in preview
    assert support.snapshot(root) == before
    lines = support.wikibrain(root, "lint", "--fix", status=1).stdout.splitlines()
    assert lines[0] == "docs/index.md:1: fixed broken-link: pointed the link at setup.md"
    assert lines[-1] == "Fixed: 1 | Flagged: 1 | Wiki health: 3/10"
    report = support.wikibrain_json(root, "lint", "--fix", "--unsafe-fixes")
    assert (len(report["fixed"]), report["findings"], report["health"]) == (1, [], 10)
    Brain.open(root).undo()
    assert text(root, "index.md") == "[s](setup.md) [[gone]]\n"
