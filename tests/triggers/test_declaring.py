import markdown
import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.pages.parse import parse_page
from tests.support import findings
from tests.writing import AGENTS, PAGES, text


def read(frontmatter, body="# A\n"):
    page = parse_page("a.md", f"---\n{frontmatter}\n---\n{body}".encode())
    return page.meta.triggers, [each.message for each in page.body.faults if each.rule == "invalid-trigger"]


@pytest.mark.parametrize(
    "frontmatter",
    [
        'when: {files: ["*.ts", "src/**/*.{js,jsx}"]}',
        "when:\n  files: [*.ts, src/**/*.{js,jsx}]  # no quotes",
        "when: {files: [*.ts, src/**/*.{js,jsx}], stop: false}",
        "when:\n  files:\n    - *.ts\n    - 'src/**/*.{js,jsx}'",
        "globs: *.ts,src/**/*.{js,jsx}\nalwaysApply: false",
        "applyTo: '*.ts, src/**/*.{js,jsx}'",
        "applyTo: '*.ts', 'src/**/*.{js,jsx}'",
        "paths:\n  - *.ts\n  - src/**/*.{js,jsx}",
        'paths: ["*.ts, src/**/*.{js,jsx}"]',
    ],
)
def test_spellings_of_files(frontmatter):
    (trigger,), faults = read(frontmatter)
    assert (trigger.patterns, trigger.always, faults) == ({"files": ("*.ts", "src/**/*.{js,jsx}")}, False, [])


@pytest.mark.parametrize(
    "frontmatter",
    ["when: {always: yes}", "globs:\nalwaysApply: true", 'applyTo: "**"', "applyTo: **", "applyTo: ['**/*']"],
)
def test_spellings_of_always(frontmatter):
    (trigger,), faults = read(frontmatter)
    assert (trigger.always, faults) == (True, [])


@pytest.mark.parametrize("frontmatter", ["when: 2026-01-05", 'globs: ""', "paths: {/a: {get: b}}", "when: {}"])
def test_other_uses_of_the_keys_are_left_alone(frontmatter):
    assert read(frontmatter) == ((), [])


def test_an_error_may_hold_colons_and_commas():
    (trigger,), _ = read("when:\n  errors:\n    - TypeError: a, b\n    - c, d")
    assert trigger.errors == ("TypeError: a, b", "c, d")


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("deploying", "must be a mapping"),
        ("[a]", "must be a mapping"),
        ("{file: a}", 'did you mean "files"'),
        ("{always: maybe}", "true or false"),
        ("{files: {a: b}}", "must be text"),
        ("{errors: ['']}", "is empty"),
        ("{commands: }", "is empty"),
        ("{commands: ['&&']}", "names no program"),
        ("{commands: ['^make (a|b)']}", "regular expression"),
        ("{errors: ['pool .* full']}", "regular expression"),
        ("{files: ['.*\\.sql$']}", "regular expression"),
        ("{files: ['../a']}", "outside the repository"),
        ("{files: ['src\\a']}", "backslash"),
        ("{files: ['*.{ts']}", "never closed"),
        ("{files: ['!a']}", "all exceptions"),
        ("{stop: true}", "needs files or commands"),
        (f"{{files: ['{'{a,b}' * 9}']}}", "limit of 256"),
        (f"{{prompts: [{'a' * 501}]}}", "limit of 500"),
    ],
)
def test_a_malformed_trigger_is_reported_and_never_fires(when, cause):
    triggers, (fault,) = read(f"when: {when}")
    assert cause in fault
    assert triggers == ()


@pytest.mark.parametrize(
    ("body", "patterns"),
    [
        ("WHEN_FILE: **/*.sql, `a b`, \\*.py", {"files": ("**/*.sql", "a b", "*.py")}),
        ("- WHEN_COMMAND: `make a` or `make b`", {"commands": ("make a", "make b")}),
        ('WHEN_ERROR: no, never\nWHEN_ERROR: column "a" is gone', {"errors": ("no, never", 'column "a" is gone')}),
        ('WHEN_PROMPT:\n\n- "ship it"\n- go live', {"prompts": ("ship it", "go live")}),
        ("```\nWHEN_FILE: a\n```\n\n<!--\nWHEN_FILE: b\n-->\n\n%%\nWHEN_FILE: c\n%%", None),
    ],
)
def test_fields(body, patterns):
    triggers, faults = read("title: A", f"# A\n\n{body}\n")
    assert ([each.patterns for each in triggers], faults) == ([patterns] if patterns else [], [])


def test_a_field_of_unclosed_comments_is_refused():
    triggers, (fault,) = read("title: A", "WHEN_ERROR: " + "<!--" * 20_000)
    assert triggers == ()
    assert "limit of 500" in fault


def test_unquoted_patterns_are_fixed(make_wiki):
    root = make_wiki({"index.md": "---\nglobs: *.ts, *.js\nwhen:\n  files: [*.sql] # db\n---\n# A\n"}, preset="open")
    Brain.open(root).fix()
    assert 'globs: "*.ts, *.js"\nwhen:\n  files: ["*.sql"] # db\n' in text(root, "index.md")


def test_always_on_pages_are_summed_for_each_scope(make_wiki):
    def page(size):
        return "---\nalwaysApply: true\n---\n" + "word " * (size // 5)

    pages = {"a.md": page(6000), "clients/acme/b.md": page(3000), "clients/globex/c.md": page(5000)}
    root = make_wiki(PAGES | pages, preset="open")
    assert findings(root, "always-on-too-large") == [("always-on-too-large", "clients/globex/c.md", 2)]


def test_the_site_shows_a_pattern_as_written():
    html = markdown.markdown("PITFALL: a\nWHEN_FILE: **/a/**, <b>_c_\nFIX: d", extensions=["wikibrain"])
    assert "<code>**/a/**, &lt;b&gt;_c_</code>" in html
    assert html.count("<dl") == 1


STOP = "when: {commands: [make deploy], stop: true}"


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("title: Pool", "when: {always: true}", "proposed"),
        ("title: Pool", "applyTo: '**'", "proposed"),
        ("when: {always: true}", "when: {always: false}", "proposed"),
        ("when: {commands: [make deploy]}", STOP, "proposed"),
        (STOP, "when: {commands: [make], stop: true}", "proposed"),
        (STOP, "when: {commands: [never], stop: true}", "proposed"),
        (STOP, STOP, "written"),
        ("title: Pool", "when: {files: ['*.sql']}", "written"),
    ],
)
def test_an_agents_change_to_always_or_stop_needs_a_person(make_wiki, old, new, status):
    root = make_wiki(
        PAGES | {"development/pool.md": f"---\n{old}\n---\n# Pool\n\nTen.\n"}, preset="open", agents=AGENTS
    )
    result = Brain.open(root).update("development/pool.md", f"---\n{new}\n---\n# Pool\n\nSix.\n", agent="trusted")
    assert result.status == status


def test_so_does_adding_or_retiring_such_a_page(make_wiki):
    root = make_wiki(PAGES | {"development/freeze.md": f"---\n{STOP}\n---\n# Freeze\n"}, preset="open", agents=AGENTS)
    brain = Brain.open(root)
    added = brain.add("Tone", "---\nalwaysApply: true\n---\nBe brief.\n", path="development/tone.md", agent="trusted")
    assert added.status == "proposed"
    assert brain.deprecate("freeze", "It is over.", agent="trusted").status == "proposed"
    assert brain.move("freeze", "development/frost.md", agent="trusted").status == "written"


@pytest.mark.parametrize("frontmatter", ["applyTo: “*.py,src/**”", "when: {errors: [“disk full”]}"])
def test_curly_quotes_are_reported(frontmatter):
    triggers, faults = read(frontmatter)
    assert not triggers
    assert faults
    assert all("is in curly quotes" in each for each in faults)


def test_other_fields_do_not_count_towards_the_limit():
    (trigger,), faults = read("title: A", "WHEN_TO_USE: often\n" * 300 + "WHEN_ERROR: “a” is not defined\n")
    assert (trigger.errors, faults) == (("“a” is not defined",), [])
