"""What the code says against a page reaches bundles, reads, the manifest, the site, `affected` and the hook."""

import functools
import gzip
import http.server
import json
import re
import subprocess
import threading
from unittest import mock

import pytest

from mkdocs_wikibrain import Brain, WikibrainError
from mkdocs_wikibrain.pages.tokenizer import count_each
from mkdocs_wikibrain.triggers.changes import changed_by
from mkdocs_wikibrain.wiki.notes import CODE_RULES
from tests import support
from tests.hosts.calls import context, tool
from tests.repositories import commit, git

FILLER = "".join(f"## Part {number}\n\n{'Otters float on their backs. ' * 12}\n\n" for number in range(6))
PAGE = f"""---
owner: Ada
---
# Sessions

## Tokens

Tapir tokens are checked by `verify_token` in `src/auth.py`.

{FILLER}## Limits

Walrus requests wait for `TIMEOUT_SECONDS = 10`. They are sent by `src/client.py`.
"""
CODE = {
    "src/auth.py": "def verify_token():\n    return True\n",
    "src/client.py": "TIMEOUT_SECONDS = 10\n",
    "src/other.py": "x = 1\n",
}


def start_repository(root, files):
    commit(root, files, "2026-03-01")
    return root


@pytest.fixture
def root(make_wiki):
    return start_repository(make_wiki({"sessions.md": PAGE}, preset="open"), CODE)


@pytest.fixture
def drifted(root):
    git(root, "mv", "src/auth.py", "src/login.py")
    commit(root, {"src/client.py": "TIMEOUT_SECONDS = 30\n"}, "2026-04-01")
    return root


def notes_in(text):
    return "\n".join(line for line in text.splitlines() if line.startswith("Note: "))


def published(root, folder):
    names = Brain.open(root).write_manifest(folder)
    files = {name: (folder / name).read_bytes() for name in names}
    return {name: (gzip.decompress(data) if name.endswith(".gz") else data).decode() for name, data in files.items()}


def test_a_passage_carries_its_own_note_within_any_budget(drifted):
    brain, excerpts = Brain.open(drifted), 0
    for budget in range(30, 900, 23):
        bundle = brain.inject("tapir tokens", budget=budget)
        assert [bundle.tokens] == count_each([bundle.text]) and bundle.tokens <= budget
        assert ("Tapir" in bundle.text) == ("src/login.py" in notes_in(bundle.text))
        assert ("wait for" in bundle.text) == ("TIMEOUT_SECONDS" in notes_in(bundle.text))
        excerpts += "Tapir" in bundle.text and "Walrus" not in bundle.text
    assert excerpts


def test_a_read_the_manifest_health_and_the_site_show_drift(drifted, tmp_path):
    brain = Brain.open(drifted)
    assert [each.rule for each in brain.read("sessions.md").notes] == ["missing-code", "changed-value"]
    section = brain.read("sessions.md", "Limits")
    assert "30" in section.caution and "login" not in section.caution and "Note" not in section.text
    assert brain.health().drifted == 1
    support.mkdocs(drifted, "build", "-d", tmp_path / "site")
    manifest = json.loads((tmp_path / "site/injection-manifest.json").read_text())
    assert manifest["pages"][0]["notes"][0]["line"] == 8 and manifest["health"]["drifted"] == 1
    assert "src/login.py" in (tmp_path / "site/sessions/index.html").read_text().partition("Behind the code")[2]
    assert any("behind the code" in each.read_text() for each in (tmp_path / "site").rglob("*.html"))


def test_a_reader_of_the_published_site_gets_the_notes(drifted, tmp_path):
    published(drifted, tmp_path / "out")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "out")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        text = Brain.open(f"http://127.0.0.1:{server.server_port}/").inject("tapir tokens", budget=150).text
        server.shutdown()
    assert "src/login.py" in notes_in(text) and "TIMEOUT" not in text


def test_a_running_server_sees_a_commit(make_wiki):
    root = start_repository(make_wiki({"a.md": PAGE.replace("owner: Ada", "last_updated: 2026-03-01")}), CODE)
    brain = Brain.open(root)
    assert not brain.read("a.md").notes
    commit(root, {"src/client.py": None}, "2026-04-01")
    brain.refresh()
    assert "src/client.py" in brain.read("a.md").caution


def test_a_report_that_a_page_is_wrong_goes_with_every_passage(make_wiki):
    brain = Brain.open(make_wiki({"a.md": PAGE.replace("owner: Ada", 'reported_wrong: "2026-03-01: it retries"')}))
    for task in ("tapir tokens", "walrus requests"):
        assert notes_in(brain.inject(task, budget=150).text) == "Note: reported wrong on 2026-03-01: it retries"
    assert "it retries" in brain.read("a.md", "Limits").caution and brain.health().reported_wrong == 1


def test_affected_says_what_it_could_not_check(make_wiki):
    (warning,) = Brain.open(make_wiki({"a.md": PAGE}, code=["../absent"])).affected().warnings
    assert "../absent" in warning


def test_an_outdated_version_is_noted_unless_the_rule_is_off(make_wiki):
    root = make_wiki({"stack.md": "# Stack\n\nTapirs use Next.js 14.\n"}, versions_from=["package.json"])
    support.write_files(root, {"package.json": '{"dependencies": {"next": "^15.1.0"}}'})
    assert "Next.js 14 is outdated: the project now has 15.1.0" in context(root, "UserPromptSubmit", prompt="tapirs")
    assert [each.line for each in Brain.open(root).read("stack.md").notes] == [3]
    support.configure(root, rules={"outdated-version": "off"})
    assert "Note" not in Brain.open(root).inject("tapirs").text


def test_a_clients_repository_speaks_to_its_own_reader_and_to_no_site(make_wiki, tmp_path):
    acme = start_repository(tmp_path / "acme-code", CODE)
    pages = {"index.md": PAGE, "clients/acme/index.md": PAGE, "clients/bolt/index.md": PAGE}
    paths = {"clients/acme/**": {"code": [str(acme)]}}
    root = start_repository(make_wiki(pages, preset="open", paths=paths, publish_clients=["all"]), {})
    git(acme, "mv", "src/auth.py", "src/merger.py")
    commit(acme, {}, "2026-04-01")
    brain = Brain.open(root)
    assert "merger" in brain.inject("tapir tokens", client="acme").text
    assert "merger" not in brain.inject("tapir tokens", client="bolt").text + brain.inject("tapir tokens").text
    files = published(root, tmp_path / "out")
    assert "clients/acme/injection-manifest.json" in files and not any("merger" in each for each in files.values())
    assert b"merger" in brain.published_file("clients/acme/injection-manifest.json", client="acme")


def test_the_hook_leaves_history_to_the_background_and_then_gives_the_note(drifted):
    with mock.patch("mkdocs_wikibrain.brain.indexer.index_in_background") as refill:
        cold = context(drifted, "UserPromptSubmit", prompt="tapir tokens")
        assert "Tapir" in cold and not notes_in(cold) and refill.call_count == 1
        Brain.open(drifted).build_index()
        assert "src/login.py" in notes_in(context(drifted, "UserPromptSubmit", prompt="tapir tokens"))
        assert not context(drifted, "UserPromptSubmit", prompt="tapir tokens") and refill.call_count == 1


def test_a_note_on_an_uncommitted_change_is_checked_again(root):
    (root / "src/auth.py").unlink()
    Brain.open(root).build_index()
    with mock.patch("mkdocs_wikibrain.brain.indexer.index_in_background") as refill:
        assert "src/auth.py" in notes_in(context(root, "UserPromptSubmit", prompt="tapir tokens")) and refill.called


def test_affected_lists_lines_and_owners(root):
    assert Brain.open(root).affected().pages == []
    git(root, "checkout", "-b", "work")
    (root / "src/auth.py").unlink()
    commit(root, {}, "2026-04-01")
    support.write_files(root, {"src/client.py": "TIMEOUT_SECONDS = 10\nRETRIES = 2\n"})
    (touched,) = Brain.open(root).affected().pages
    assert (touched.path, touched.owner, touched.breaks) == ("sessions.md", "Ada", False)
    (page,) = support.wikibrain_json(root, "affected", "--since", "main")["pages"]
    assert page["breaks"] and page["lines"][0] == 8
    text = support.wikibrain(root, "affected", "--since", "main", "--format", "github").stdout
    assert "::warning file=docs/sessions.md,line=8,title=broken::" in text and "(owner: Ada)" in text
    with pytest.raises(WikibrainError, match="nowhere"):
        Brain.open(root).affected("nowhere")


@pytest.fixture
def session(root):
    Brain.open(root).build_index()
    context(root, "SessionStart")
    return root


@pytest.mark.parametrize(
    "command",
    [
        "git mv src/auth.py src/login.py",
        "rm src/auth.py",
        "cd src && rm -f auth.*",
        "rm -r src",
        "perl -pi -e s/verify_token/check/ src/auth.py",
        "echo pass > src/auth.py",
        "git rm -q src/auth.py && git -c user.name=A -c user.email=a@example.com commit -qm Drop",
    ],
)
def test_the_hook_tells_once_of_a_command_that_breaks_a_page(session, command):
    subprocess.run(command, shell=True, cwd=session, check=True)
    assert "sessions.md:8" in context(session, "PostToolUse", **tool("Bash", command=command))
    assert not context(session, "PostToolUse", **tool("Bash", command=command))


def test_the_hook_tells_of_an_edit_but_opens_no_wiki_for_other_calls(session):
    def edit(file):
        return context(session, "PostToolUse", **tool("Edit", file_path=str(session / file)))

    context(session, "PreToolUse", **tool("Bash", command="ls"))
    support.write_files(session, {"src/client.py": "TIMEOUT_SECONDS = 30\n", "src/other.py": "x = 2\n"})
    with mock.patch("mkdocs_wikibrain.hosts.hook._ask_wiki") as slow:
        edit("src/other.py")
        context(session, "PostToolUse", **tool("Bash", command="rm -f build/x.o; cat src/client.py"))
    assert not slow.called
    assert "TIMEOUT_SECONDS" in edit("src/client.py")
    assert not edit("src/client.py")


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("git -C lib mv a b", ["/r/lib/a", "/r/lib/b"]),
        ("sudo rm -rf {a,b}.py", ["/r/a.py", "/r/b.py"]),
        ("ls | xargs rm", ["/r/."]),
        ("sed -n 1p a.py; echo rm b; git status 2>&1", []),
    ],
)
def test_what_a_command_may_change(command, paths):
    assert changed_by(command, "/r") == paths


@pytest.mark.parametrize("publish", [["all"], ["bolt"]])
def test_a_site_is_the_same_whatever_becomes_of_a_clients_repository(make_wiki, tmp_path, publish):
    acme = start_repository(tmp_path / "acme-code", CODE | {"package.json": '{"dependencies": {"next": "14.0.0"}}'})
    page = PAGE.replace("owner: Ada", "describes: [src/other.py]") + "\nIt uses Next.js 14.\n"
    pages = dict.fromkeys(("index.md", "clients/acme/index.md", "clients/bolt/index.md"), page)
    paths = {"clients/acme/**": {"code": [str(acme)], "versions_from": [str(acme / "package.json")]}}
    root = start_repository(make_wiki(pages, preset="open", paths=paths, publish_clients=publish), {})

    def build(site):
        assert support.mkdocs(root, "build", "--strict", "-d", site).returncode == 0
        files = {each.relative_to(site): each.read_bytes() for each in site.rglob("*") if each.is_file()}
        unpacked = {name: gzip.decompress(data) if name.suffix == ".gz" else data for name, data in files.items()}
        return {name: re.sub(rb"\d\d:\d\d:\d\d[.\d]*", b"", data) for name, data in unpacked.items()}

    before = build(tmp_path / "before")
    git(acme, "mv", "src/auth.py", "src/merger.py")
    changes = {"src/client.py": "TIMEOUT_SECONDS = 30\n", "src/other.py": "x = 2\n"}
    commit(acme, changes | {"package.json": '{"dependencies": {"next": "15.1.0"}}'}, "2026-04-01")
    told = {(each.path, each.rule) for each in Brain.open(root).lint().findings if each.rule in CODE_RULES}
    assert told == {("clients/acme/index.md", rule) for rule in CODE_RULES}
    after = build(tmp_path / "after")
    assert [name for name in before | after if before.get(name) != after.get(name)] == []
