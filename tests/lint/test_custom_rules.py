"""Rules from `rule_files` and from installed packages."""

import datetime
import json
import re

import httpx
import pytest

from mkdocs_wikibrain import Brain, RefusedError, WikibrainError
from mkdocs_wikibrain.lint.run import lint
from mkdocs_wikibrain.publish.publication import Publication
from mkdocs_wikibrain.publish.views.view import View
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests import support
from tests.support import configure, findings, wikibrain, write_files, write_wiki

EXAMPLE = re.search(r"```python\n(.*?)```", (support.ROOT / "docs/custom-rules.md").read_text("utf-8"), re.S)[1]
IMPORT = "from mkdocs_wikibrain import Problem, rule\n"
OWNED = "---\nowner: ops\n---\n"
PAGES = {"index.md": OWNED + "# Home\n", "a.md": "# A\n"}


def project(root, source=EXAMPLE, pages=PAGES, rules=None, **options):
    write_files(root, {"rules.py": source})
    rules = {"orphan": "off", **(rules or {})}
    return write_wiki(root, pages, preset="open", rule_files=["rules.py"], rules=rules, **options)


def rule_with(body, arguments='"mine"'):
    """The decorator is on line 2, and the body on line 4."""
    return f"{IMPORT}@rule({arguments})\ndef mine(wiki):\n    {body}\n"


def test_severities_opt_outs_and_the_baseline(tmp_path):
    pages = PAGES | {
        "field.md": "# Field\n\nOWNER: ops\n",
        "page.md": "# Page\n\n<!-- wikibrain-disable needs-owner -->\n",
        "imported/b.md": "# B\n",
        "strict/c.md": "# C\n",
    }
    paths = {"imported/": {"rules": {"needs-owner": "off"}}, "strict/": {"rules": {"needs-owner": "error"}}}
    brain = Brain.open(project(tmp_path, pages=pages, paths=paths))
    found = [(each.path, each.severity) for each in brain.lint().findings if each.rule == "needs-owner"]
    assert found == [("a.md", "warning"), ("strict/c.md", "error")]
    assert brain.lint().failed and not brain.lint(["a.md"]).failed
    assert brain.write_baseline() == 2
    assert findings(tmp_path) == []


def test_a_line_opts_out(tmp_path):
    source = rule_with('yield from (Problem(p.path, f.line, "no") for p in wiki.pages for f in p.fields)')
    project(tmp_path, source, {"index.md": "# Home\n\n<!-- wikibrain-disable-next-line mine -->\nA: b\n\nC: d\n"})
    assert findings(tmp_path) == [("mine", "index.md", 6)]


@pytest.mark.parametrize(
    ("arguments", "failed"), [("", True), ("time_dependent=True", False), ('presets={"open": "info"}', False)]
)
def test_the_record_decides_what_fails(tmp_path, arguments, failed):
    project(tmp_path, rule_with('yield Problem("a.md", 1, "no")', f'"mine", {arguments}'), fail_on="warning")
    assert Brain.open(tmp_path).lint().failed == failed


def test_the_write_check(tmp_path):
    source = rule_with('yield from (Problem(p.path, 1, "unfinished") for p in wiki.pages if "TBD" in p.text)')
    brain = Brain.open(project(tmp_path, source, rules={"mine": "error"}))
    with pytest.raises(RefusedError, match="mine: unfinished"):
        brain.add("Deploys", "The steps are TBD.")
    brain.add("Deploys", "Push the tag.")
    assert "Push the tag." in (tmp_path / "docs/deploys.md").read_text()


def test_the_commands_and_the_build(tmp_path):
    project(tmp_path, rules={"needs-owner": "error"})
    output = wikibrain(tmp_path, "lint", "--format", "github", status=1).stdout
    assert "a.md,line=1,title=needs-owner::no owner; add one" in output
    assert wikibrain(tmp_path, "explain", "needs-owner").stdout.startswith("## needs-owner\n\nEvery page names its")
    assert support.wikibrain_json(tmp_path, "explain")["rules"][-1]["rule"] == "needs-owner"
    built = support.mkdocs(tmp_path, "build")
    assert built.returncode and "a.md:1: error needs-owner: no owner" in built.stderr


def test_serve_reloads_the_file(tmp_path):
    root, port = project(tmp_path / "wiki"), support.free_port()
    with support.server([*support.MKDOCS, "serve", "--livereload", "-a", f"127.0.0.1:{port}"], root, port) as log:
        support.eventually(lambda: "Serving on" in log.read_text())
        assert httpx.get(f"http://127.0.0.1:{port}/", trust_env=False).status_code == 200
        write_files(root, {"rules.py": "def broken(:\n"})
        support.eventually(lambda: "rules.py:1: the rule file cannot be loaded" in log.read_text())
        write_files(root, {"rules.py": EXAMPLE.replace("add one", "name a team")})
        support.eventually(lambda: "needs-owner: no owner; name a team" in log.read_text())


def test_the_view(tmp_path):
    text = (
        "---\ndraft: false\nsince: 2026-01-02\nid: '7'\nteams: [a, 2]\n---\n# Home\n\n## KEYS\n\n"
        "RULE: see `x` and [A](a.md)\n- FIX: [[gone]], [out](https://example.com)\n\n```\nCODE: no\n```\n"
    )
    body = """p = wiki.pages[1]
    p.metadata["teams"].clear()
    yield Problem(p.path, 1, repr([p.title, dict(p.metadata), [(l.target, l.path, l.line) for l in p.links],
        [(h.level, h.text) for h in p.headings], [(f.key, f.value[:7], f.line) for f in p.fields]]))"""
    project(tmp_path, rule_with(body), PAGES | {"index.md": ("\ufeff" + text.replace("\n", "\r\n")).encode()})
    expected = [
        "Home",
        {"draft": False, "since": datetime.date(2026, 1, 2), "id": "7", "teams": ["a", 2]},
        [("a.md", "a.md", 11), ("gone", None, 12)],
        [(1, "Home"), (2, "KEYS")],
        [("RULE", "see `x`", 11), ("FIX", "[[gone]", 12)],
    ]
    assert [each.message for each in Brain.open(tmp_path).lint().findings if each.rule == "mine"] == [repr(expected)]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (rule_with("yield 1 / 0"), 'rules.py:4: rule "mine" raised ZeroDivisionError: division by zero'),
        (rule_with("raise SystemExit"), 'rules.py:4: rule "mine" raised SystemExit'),
        (rule_with("wiki.pages[0].title = 'x'"), 'rules.py:4: rule "mine" raised AttributeError'),
        (rule_with("wiki.pages[0].metadata['a'] = 1"), 'rules.py:4: rule "mine" raised TypeError'),
        (rule_with("yield 'bad'"), 'rules.py:4: rule "mine" yielded str, not a Problem'),
        (rule_with("return 3"), 'rules.py:2: rule "mine" returned int'),
        (rule_with("yield Problem('a.md', '1', 'x')"), 'rules.py:4: rule "mine" yielded a Problem with a wrong value'),
        (rule_with("yield Problem(wiki.pages[0], 1, 'x')"), "a Problem with a wrong value"),
        (rule_with("yield Problem('/a.md', 1, 'x')"), "path is not from the docs folder"),
        (rule_with("yield Problem('a.md', 0, 'x')"), "line is below 1"),
        (rule_with("yield ("), "rules.py:4: the rule file cannot be loaded: SyntaxError"),
        ("\nimport absent\n", "rules.py:2: the rule file cannot be loaded: ModuleNotFoundError"),
        (rule_with("pass", '"orphan"'), 'rules.py:2: rule "orphan" has the name of a built-in rule'),
        (rule_with("pass") * 2, 'rules.py:6: rule "mine" is already defined at'),
        (rule_with("pass", '"mine", severity="warn"'), 'unknown severity "warn"; did you mean "warning"?'),
        (rule_with("pass", '"mine", fix="a.b"'), "names a fix"),
        (rule_with("pass", '"my rule"'), "cannot name a rule"),
        (rule_with("pass").replace('("mine")', ""), "rules.py:2: the rule file cannot be loaded: a rule needs a name"),
        (IMPORT, "rules.py: defines no rule"),
    ],
)
def test_a_faulty_rule_gets_one_line_that_names_it(tmp_path, source, words):
    with pytest.raises(WikibrainError) as caught:
        Brain.open(project(tmp_path, source)).lint()
    assert words in str(caught.value) and "\n" not in str(caught.value)


def test_mistakes_in_the_settings(tmp_path):
    with pytest.raises(WikibrainError, match='unknown rule "need-owner"; did you mean "needs-owner"'):
        findings(project(tmp_path, rules={"need-owner": "off"}))
    configure(tmp_path, rule_files=["gone.py"])
    with pytest.raises(WikibrainError, match=r"gone\.py: cannot be read"):
        findings(tmp_path)


def test_a_reader_learns_nothing_of_another_client(tmp_path):
    pages = PAGES | {"clients/acme/index.md": "# Acme\n", "clients/globex/index.md": "# Globex\n"}
    body = "yield from (Problem(path, 1, str(wiki.pages)) for path in ('a.md', 'clients/globex/index.md'))"
    brain = Brain.open(project(tmp_path, rule_with(body), pages))
    seen = str(brain.lint(client="acme").findings)
    assert "clients/acme/index.md')" in seen and "globex" not in seen
    write_files(tmp_path, {"rules.py": rule_with("[{}[p.path] for p in wiki.pages if 'globex' in p.path]")})
    with pytest.raises(WikibrainError, match="raised KeyError, on a client's pages") as caught:
        brain.lint()
    assert "globex" not in str(caught.value)
    with pytest.raises(WikibrainError, match="KeyError: 'clients/globex"):
        brain.lint(client="globex")


def test_only_linting_runs_the_file(tmp_path):
    project(tmp_path, f"open(__file__ + '.ran', 'w').close()\n{EXAMPLE}")
    brain = Brain.open(tmp_path)
    assert brain.search("home")
    brain.inject("home")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "home", "cwd": str(tmp_path)}
    wikibrain(tmp_path, "hook", "claude-code", stdin=json.dumps(event))
    assert not (tmp_path / "rules.py.ran").exists()
    brain.lint()
    assert (tmp_path / "rules.py.ran").exists()


@pytest.mark.parametrize(("module", "attribute"), [("acme_all", ""), ("acme_one", ":needs_owner")])
def test_a_package_adds_rules(tmp_path, monkeypatch, module, attribute):
    files = {
        f"{module}.py": EXAMPLE,
        "acme-1.dist-info/METADATA": "Name: acme\nVersion: 1\n",
        "acme-1.dist-info/entry_points.txt": f"[mkdocs_wikibrain.rules]\nacme = {module}{attribute}\n",
    }
    write_files(tmp_path / "packages", files)
    monkeypatch.syspath_prepend(tmp_path / "packages")
    assert findings(write_wiki(tmp_path / "wiki", PAGES, preset="open"), "needs-owner") == [("needs-owner", "a.md", 1)]


def test_a_site_that_withholds_a_client_shows_no_custom_message(tmp_path):
    source = rule_with("yield Problem('a.md', 1, ' '.join(page.title for page in wiki.pages))")
    root = project(tmp_path, source, {**PAGES, "clients/acme/index.md": "# Merger plans\n"})
    wiki = Loader(find_project(root)).load()
    for private in (True, False):
        view = View(
            Publication(wiki, all_clients=private),
            lint(wiki).findings,
            lambda _, target: target,
            serving=True,
            private=private,
        )
        assert ["Merger" in each.message for each in view.findings if each.rule == "mine"] == [private]
