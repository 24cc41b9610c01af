import shutil
import subprocess

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.code import drift
from mkdocs_wikibrain.wiki.code.probes import Probe, holds, provides, read_values
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests.repositories import commit, git
from tests.support import configure, mkdocs, write_files, write_wiki

RULES = ("missing-code", "changed-value", "changed-code", "unchecked-code")
AUTH = "".join(f"step_{number} = {number}\n" for number in range(9))
BEFORE = {
    "src/auth.py": AUTH,
    "src/limits.py": "TIMEOUT_SECONDS = 10\n\ndef refresh_token():\n    pass\n\ndef keep_alive():\n    return 1\n",
    "config/app.yml": "pool:\n  size: 5\n",
    "Makefile": "deploy:\n\techo\ntest:\n\techo\n",
    "main.go": 'const IdleTime = 5 * time.Second\nvar limit = get("export.retry_limit")\n',
    "justfile": "seed:\n  echo\n",
    "package.json": '{"scripts": {\n"build:css": "x",\n"test": "y"}}\n',
}
AFTER = {
    "src/auth.py": None,
    "src/login.py": AUTH,
    "src/limits.py": "TIMEOUT_SECONDS = 30  # refresh_token is gone\n\ndef keep_alive():\n    return 1\n",
    "config/app.yml": "pool:\n  size: 8\n",
    "Makefile": "test:\n\techo deploy\n",
    "main.go": "const IdleTime = 2 * time.Minute\n",
    "justfile": "other:\n  echo\n",
    "package.json": '{"scripts": {\n"test": "y"}}\n',
}
DEAD = {
    "In `src/auth.py`.": "`src/auth.py` was renamed to `src/login.py`",
    "In `auth.py:12`.": "`auth.py` was renamed to `src/login.py`",
    "See [it](../src/auth.py#L2).": "`src/auth.py` was renamed to `src/login.py`",
    "FILE: src/auth.py": "`src/auth.py` was renamed to `src/login.py`",
    "Run `python src/auth.py -v`.": "`src/auth.py` was renamed to `src/login.py`",
    "Call `limits.refresh_token(user)`.": "`refresh_token` was removed",
    "FIX: call refresh_token() first": "`refresh_token` was removed",
    "Run `make deploy`.": "`make deploy` was removed",
    "Run `just seed`.": "`just seed` was removed",
    "Run `npm run build:css`.": "`npm run build:css` was removed",
    "With `TIMEOUT_SECONDS = 10`.": "`TIMEOUT_SECONDS` changed from 10 to 30",
    "TIMEOUT_SECONDS: 10": "`TIMEOUT_SECONDS` changed from 10 to 30",
    "In [`src/auth.py`](../src/auth.py).": "`src/auth.py` was renamed to `src/login.py`",
    "Old rows are deleted by `refresh_token()`.": "`refresh_token` was removed",
    "RULE: sessions must be removed with `refresh_token()`": "`refresh_token` was removed",
    "If there is no token, call `refresh_token()`.": "`refresh_token` was removed",
    "Set `retry_limit`.": "`retry_limit` was removed",
    "We keep TIMEOUT_SECONDS = 10 for now.": "`TIMEOUT_SECONDS` changed from 10 to 30",
    "`TIMEOUT_SECONDS` is 10 seconds.": "`TIMEOUT_SECONDS` changed from 10 to 30",
    "`TIMEOUT_SECONDS` (default: `10`) bounds it.": "`TIMEOUT_SECONDS` changed from 10 to 30",
    "| `TIMEOUT_SECONDS` | 10 | the wait |": "`TIMEOUT_SECONDS` changed from 10 to 30",
    "With `IdleTime = 5*time.Second`.": "`IdleTime` changed from 5*time.Second to 2 * time.Minute",
    "With `size: 5`.": "`size` changed from 5 to 8",
}
SOUND = (
    "`src/planned.py`, `never_there()`, `make nothing`, `TIMEOUT_SECONDS = 99`, `keep_alive`, `make test`",
    "`refresh_token()` was removed.",
    "We no longer\nhave `src/auth.py`.",
    "`refresh_token()` and its helper are removed.",
    "These are now removed: `refresh_token()`.",
    "1. Remove the `refresh_token()` function.",
    "`TIMEOUT_SECONDS` is 10 times too small.",
    "~~`make deploy`~~",
    "```\nsrc/auth.py refresh_token()\n```",
    "`--output=x/y.py`, `:(glob)**`, `../../../etc/passwd`",
    "## Removed\n\n- `src/auth.py`",
)
PAGE = "# A\n\nIn `src/auth.py`, call `refresh_token()`.\n"


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setenv("WIKIBRAIN_TODAY", "2026-06-15")


def found(root):
    return [each for each in Brain.open(root).lint().findings if each.rule in RULES]


def notes(root):
    return [each.message.partition(";")[0] for each in found(root)]


def names(root):
    return [each.split("`")[1] for each in notes(root)]


def load(root):
    return Loader(find_project(root)).load()


def project(tmp_path, pages, **options):
    root = write_wiki(tmp_path / "project", pages, preset="open", **options)
    commit(root, BEFORE, "2026-03-01")
    return root


def test_each_kind_of_reference_and_each_exemption(tmp_path):
    text = "# A\n\n" + "\n\n".join([*DEAD, *SOUND]) + "\n"
    retired = {"old.md": "---\nstatus: deprecated\n---\n" + PAGE, "CHANGELOG.md": PAGE}
    root = project(tmp_path, {"a.md": text, **retired})
    assert found(root) == []
    write_files(root, {path: text for path, text in AFTER.items() if text})
    (root / "src/auth.py").unlink()
    git(root, "add", "-A")
    assert notes(root) == [f"{each} in the working tree" for each in DEAD.values()]
    assert [each.note for each in drift.find_impacts(load(root)) if each.breaks] == list(DEAD.values())
    change = commit(root, {}, "2026-05-01")
    assert notes(root) == [f"{each} on 2026-05-01 (commit {change})" for each in DEAD.values()]
    assert [each.line for each in found(root)] == list(range(3, 3 + 2 * len(DEAD), 2))
    assert [each.note for each in drift.find_impacts(load(root), "HEAD~1") if each.breaks] == list(DEAD.values())
    commit(root, BEFORE, "2026-05-02")
    assert found(root) == []


def test_records_and_denials_give_no_finding_and_guides_still_do(tmp_path):
    call = "Call `refresh_token()`."
    records = (
        f"# Notes\n\n## Status: RESOLVED\n\n## Cause\n\n{call}",
        f"# Plan\n\n**Status:** Completed\n\n{call}",
        f"# Audit: tokens\n\n**Date:** 2026-02-01\n\n{call}",
        f"# Login investigation (2026-02-01)\n\n{call}",
        f"# PR #12 review\n\n{call}",
        f"# A\n\n## Tokens\n\nThis section is historical.\n\n### Steps\n\n{call}",
        "# A\n\nThe original design suffered from a race:\n\n- State:\n    - `refresh_token()`",
        "# A\n\n- No `refresh_token` env var",
    )
    guides = (
        f"# Design\n\n**Status:** Implemented\n\n{call}",
        f"# Plan\n\nStatus: not done\n\n{call}",
        f"# Audit logging\n\nDate: 2026-02-01\n\n{call}",
        f"# Security audit\n\nLast reviewed: 2026-02-01\n\n{call}",
        f"# How to run an audit\n\nDate: 2026-02-01\n\n{call}",
        f"# Outages\n\n```\nStatus: resolved\n```\n\n{call}",
        f"# A\n\n## Before\n\nThis section is historical.\n\n## Tokens\n\n{call}",
        f"# A\n\nThe original design had a race:\n\n- a timer\n\n{call}",
        "# A\n\nThe old design had a race, so we now use:\n\n- `refresh_token()`",
        "# A\n\n- No `refresh_token()` in handlers",
        "# PR #12 review\n\nSee [it](../src/auth.py).",
    )
    pages = {f"record-{number}.md": text + "\n" for number, text in enumerate(records)}
    live = {f"guide-{number}.md": text + "\n" for number, text in enumerate(guides)}
    root = project(tmp_path, pages | live)
    commit(root, AFTER, "2026-05-01")
    assert set(drift.find_drift(load(root))) == set(live)


def test_touching_or_moving_a_page_excuses_nothing_and_a_later_page_is_not_blamed(tmp_path):
    root = project(tmp_path, {"a.md": PAGE + "\nMore words.\n" * 9})
    commit(root, AFTER, "2026-05-01")
    touched = "---\nlast_updated: 2026-05-02\n---\n" + PAGE.replace("call", "use") + "\nMore words.\n" * 9
    write_files(root, {"docs/a.md": touched})
    assert names(root) == ["src/auth.py", "refresh_token"]
    commit(root, {"docs/a.md": None, "docs/moved/a.md": touched}, "2026-05-02")
    commit(root, {"docs/later.md": PAGE}, "2026-05-03")
    assert [each.path for each in found(root)] == ["moved/a.md"] * 2


@pytest.mark.parametrize("copy", ["issues.jsonl.new", "notes.md.bak", "run.log~"])
def test_a_copy_of_data_does_not_keep_a_name_alive(tmp_path, copy):
    root = project(tmp_path, {"a.md": "# A\n\nCall `refresh_token()`.\n"})
    commit(root, {**AFTER, copy: '{"title": "Speed up refresh_token"}\n'}, "2026-04-01")
    assert names(root) == ["refresh_token"]


def test_a_page_written_on_a_branch_while_the_code_moved(tmp_path):
    root = project(tmp_path, {"index.md": "# Home\n"})
    git(root, "branch", "side")
    commit(root, AFTER, "2026-04-01")
    git(root, "checkout", "-q", "side")
    commit(root, {"docs/a.md": PAGE}, "2026-04-02")
    git(root, "checkout", "-q", "main")
    git(root, "merge", "-q", "--no-edit", "side", day="2026-04-03")
    assert names(root) == ["src/auth.py", "refresh_token"]


def test_fix_follows_a_chain_of_renames(tmp_path):
    page = "# A\r\n\r\n`src/auth.py:3`, `auth.py` and [`src/auth.py`](../src/auth.py#L2); `refresh_token()`\r\n"
    root = project(tmp_path, {"index.md": page.encode()})
    commit(root, AFTER, "2026-05-01")
    commit(root, {"src/login.py": None, "src/entry.py": AUTH}, "2026-05-02")
    Brain.open(root).fix()
    assert (root / "docs/index.md").read_bytes().decode().endswith(page.replace("auth.py", "entry.py"))
    assert names(root) == ["refresh_token"]


def test_described_files_and_symbols(tmp_path):
    def page(day):
        listed = "describes:\n- config/\n- src/limits.py::keep_alive\n- TIMEOUT_SECONDS\n- src/*.py\n"
        return {"docs/a.md": f"---\n{listed}last_confirmed: {day}\n---\n# A\n"}

    root = project(tmp_path, {})
    commit(root, page("2026-03-02"), "2026-03-02")
    assert found(root) == []
    commit(root, AFTER, "2026-05-01")
    assert names(root) == ["config/", "TIMEOUT_SECONDS", "src/*.py"]
    commit(root, page("2026-05-01"), "2026-05-01")
    assert found(root) == []
    commit(root, {"src/limits.py": AFTER["src/limits.py"].replace("return 1", "return 2")}, "2026-05-01")
    assert names(root) == ["keep_alive", "src/*.py"]
    write_files(root, page("2026-06-15"))
    assert found(root) == []


@pytest.mark.parametrize("in_git", [True, False])
def test_a_clients_repository_speaks_only_on_its_pages(tmp_path, in_git):
    dated = "---\nlast_updated: 2026-04-01\n---\n" + PAGE
    pages = dict.fromkeys(("a.md", "clients/acme/a.md", "clients/globex/a.md"), dated)
    root = write_wiki(tmp_path / "wiki", pages, preset="open", code=[], paths={"clients/acme/": {"code": ["../acme"]}})
    if in_git:
        commit(root, {}, "2026-04-01")
    assert [(each.rule, each.path) for each in found(root)] == [("unchecked-code", "clients/acme/a.md")]
    commit(tmp_path / "acme", BEFORE, "2026-03-01")
    commit(tmp_path / "acme", AFTER, "2026-05-01")
    assert [(each.rule, each.path) for each in found(root)] == [("missing-code", "clients/acme/a.md")] * 2
    assert all(each.private for each in drift.cached_drift(load(root))["clients/acme/a.md"])


def test_a_rename_into_a_clients_code_is_not_named(tmp_path):
    root = project(tmp_path, {"a.md": PAGE}, paths={"clients/acme/": {"code": ["apps/acme"]}})
    commit(root, {"src/auth.py": None, "apps/acme/volcano.py": AUTH}, "2026-05-01")
    assert [each.partition(" on ")[0] for each in notes(root)] == ["`src/auth.py` was removed"]


def test_one_line_says_what_was_not_checked(tmp_path):
    root = project(tmp_path, {"a.md": PAGE, "b.md": PAGE})
    commit(root, AFTER, "2026-05-01")
    git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    assert ["shallow clone" in each for each in notes(tmp_path / "shallow")] == [True]
    shutil.rmtree(root / ".git")
    assert ["not in git" in each for each in notes(root)] == [True]
    write_files(root / "docs", dict.fromkeys(("a.md", "b.md"), "# A\n\nPress `Enter`.\n\nPRICE: 10\n"))
    assert found(root) == []


def test_a_history_that_breaks_off_is_not_taken_for_a_sound_one(tmp_path):
    root = project(tmp_path, {"a.md": "# A\n\nCall `refresh_token()`.\n"})
    commit(root, {"src/limits.py": "", "lost.py": "x = 1\n"}, "2026-05-01")
    blob = git(root, "rev-parse", "HEAD:lost.py").strip()
    commit(root, {"lost.py": "x = 2\n"}, "2026-05-02")
    (root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [each.rule for each in found(root)] == ["unchecked-code"]


@pytest.mark.parametrize("level", ["warning", "error"])
def test_drift_never_refuses_a_write(tmp_path, level):
    rules = dict.fromkeys(RULES, level)
    root = project(tmp_path, {"a.md": PAGE}, fail_on="warning", rules=rules, code=[".", "../absent"])
    commit(root, AFTER, "2026-05-01")
    brain = Brain.open(root)
    brain.update("a.md", PAGE + "\nSee [it](../src/auth.py), and `refresh_token()` again.\n")
    assert (
        "again" in (root / "docs/a.md").read_text() and [each.rule for each in found(root)].count("missing-code") == 4
    )


def test_a_bare_folder_that_is_the_repository(tmp_path):
    root = tmp_path / "bare"
    commit(root, BEFORE | {"a.md": "# A\n\n[It](src/auth.py) has `refresh_token()`.\n"}, "2026-03-01")
    commit(root, AFTER, "2026-05-01")
    assert sorted(names(root)) == ["refresh_token", "src/auth.py"]


def test_drift_fails_a_build_only_as_an_error(tmp_path):
    page = "---\ndescribes: [config/]\n---\n" + PAGE + "\n[It](../src/auth.py) has `TIMEOUT_SECONDS = 10`.\n"
    rules = dict.fromkeys(RULES, "warning")
    root = project(tmp_path, {"index.md": page}, fail_on="warning", rules=rules, code=[".", "../absent"])
    commit(root, AFTER, "2026-05-01")
    assert {each.rule for each in found(root)} == set(RULES)
    assert mkdocs(root, "build", "--strict").returncode == 0
    assert any("refresh_token" in each for each in notes(root)), "the built site has the name, but is not code"
    configure(root, rules={"missing-code": "error"})
    assert Brain.open(root).lint().failed


def test_a_warm_run_reads_no_history(tmp_path, monkeypatch):
    root = project(tmp_path, {"a.md": PAGE})
    first = found(root)
    commit(root, AFTER, "2026-05-01")
    assert not first and not drift.is_drift_cached(load(root))
    expected, commands, start = drift.find_drift(load(root)), [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **rest: commands.extend(words) or start(words, **rest))
    assert drift.is_drift_cached(load(root)) and drift.cached_drift(load(root)) == expected
    assert commands == []
    assert drift.find_drift(load(root)) == expected
    assert not {"log", "cat-file", "ls-tree"} & set(commands)


@pytest.mark.parametrize(
    "line",
    [
        "func (s *Store) loadAll(ctx context.Context) error {",
        "pub async fn loadAll() {",
        "  public static List<User> loadAll(int limit) {",
        "export const loadAll = async () => {",
        "  async loadAll(id) {",
        "  def self.loadAll",
        "loadAll() {",
        "static int *loadAll(void)",
        "  loadAll: true",
    ],
)
def test_definitions_in_many_languages(line):
    assert provides(Probe("name", "loadAll"), "src/a", line.encode())


def test_a_librarys_name_is_not_the_repositorys_own():
    code = b"import { useEffect } from 'react'\nreturn useEffect(f)\n  useEffect(() => {\n"
    assert holds(Probe("name", "useEffect"), "a.js", code)
    assert not provides(Probe("name", "useEffect"), "a.js", code)


@pytest.mark.parametrize(
    "line",
    [
        "MAX_AGE: int = 1_000",
        "const MAX_AGE: u32 = 1000;",
        '  "MAX_AGE": 1000,',
        "#define MAX_AGE 1000",
        "MAX_AGE='1000'",
        'age = int(os.getenv("MAX_AGE", "1000"))',
        "const age = process.env.MAX_AGE ?? 1000;",
        "MAX_AGE = 10 * 100",
        "age=${MAX_AGE:-1000}",
    ],
)
def test_values_in_many_languages(line):
    assert list(read_values("MAX_AGE", line.encode())) == list(read_values("MAX_AGE", b"MAX_AGE = 1000.0 # s"))
    assert read_values("MAX_AGE", line.encode())
