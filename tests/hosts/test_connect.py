import json
import os
import subprocess
import sys
import tomllib

import pytest

from mkdocs_wikibrain.hosts.location import locate_wiki
from tests import support

THEIRS = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "theirs"}}}',
    ".claude/settings.json": '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "theirs"}]}]}}',
    ".cursor/mcp.json": '{"mcpServers": {"other": {"command": "theirs"}}}',
    ".codex/config.toml": '# theirs\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "theirs"\n',
    ".gemini/settings.json": '{"ui": {"theme": "theirs"}, "hooks": {"disabled": ["theirs"]}}',
}


@pytest.fixture(autouse=True)
def _wikibrain_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def repository(tmp_path):
    support.write_wiki(tmp_path / "repo/wiki", support.LAYERS | {"clients/acme/index.md": "# Acme\n"})
    support.write_files(tmp_path / "repo", {".git/HEAD": "", "src/deep/app.py": ""})
    return tmp_path / "repo"


def load(file):
    return json.loads(file.read_bytes())


def commands(file, event):
    return [hook["command"] for group in load(file)["hooks"][event] for hook in group["hooks"]]


@pytest.mark.parametrize(
    ("host", "name", "wiki"),
    [
        ("claude-code", ".mcp.json", "mkdocs.yml"),
        ("cursor", ".cursor/mcp.json", "${workspaceFolder}/mkdocs.yml"),
        ("codex", ".codex/config.toml", "mkdocs.yml"),
        ("gemini", ".gemini/settings.json", "mkdocs.yml"),
    ],
)
def test_it_merges_and_can_be_run_twice(sample, host, name, wiki):
    support.write_files(sample, THEIRS)
    support.wikibrain(sample, "connect", host, "--agent", "frontend")
    support.wikibrain(sample, "connect", host, "--agent", "backend")
    once = support.snapshot(sample)
    assert "updated" not in support.wikibrain(sample, "connect", host, "--agent", "backend").stdout
    assert support.snapshot(sample) == once
    for path, text in THEIRS.items():
        assert once[path].decode().count("theirs") == text.count("theirs")
        assert b"frontend" not in once[path]
    text = once[name].decode()
    servers = tomllib.loads(text)["mcp_servers"] if host == "codex" else json.loads(text)["mcpServers"]
    assert servers["wikibrain"].pop("env_vars", []) == ["WIKIBRAIN_TOKEN", "WIKIBRAIN_CACHE"] * (host == "codex")
    assert servers["wikibrain"] == {"command": "wikibrain", "args": ["mcp", "--wiki", wiki, "--agent", "backend"]}
    support.wikibrain(sample, "connect", host, "--check")


def test_the_hook_that_it_writes_runs_from_any_folder(tmp_path):
    support.copy_sample(tmp_path / "our $wiki's")
    support.wikibrain(tmp_path, "connect", "claude-code", "--wiki", "our $wiki's", "--agent", "backend")
    (group,) = json.loads((tmp_path / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    done = subprocess.run(
        group["hooks"][0]["command"],
        shell=True,
        input=b'{"hook_event_name": "SessionStart"}',
        capture_output=True,
        cwd=tmp_path / ".claude",
    )
    assert b"Agent: backend" in done.stdout, done.stderr


@pytest.mark.parametrize("text", ["{", '{"hooks": []}', "[]", '{"hooks": {"SessionEnd": [1]}}', "{// theirs\n}"])
def test_a_damaged_file_changes_nothing(sample, text):
    support.write_files(sample, {".claude/settings.json": text})
    before = support.snapshot(sample)
    assert "Nothing was changed" in support.wikibrain(sample, "connect", "claude-code", status=2).stderr
    assert support.snapshot(sample) == before


def test_it_warns_if_the_server_that_it_sets_up_is_not_installed(sample):
    code = "import sys; sys.modules['mcp'] = None; from mkdocs_wikibrain.cli.main import main; main()"
    done = support.run([sys.executable, "-c", code, "connect", "cursor"], sample)
    assert (done.returncode, '"server" extra' in done.stderr) == (0, True)
    assert support.wikibrain(sample, "connect", "cursor").stderr == ""


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini", "cursor", "agents-md"])
def test_from_a_subfolder_it_sets_up_the_root_and_a_clone_is_sound(repository, tmp_path, host):
    support.wikibrain(repository / "src/deep", "connect", host, "--wiki", "../../wiki", "--client", "acme")
    assert list(support.snapshot(repository / "src")) == ["deep/app.py"]
    assert not any(str(tmp_path).encode() in data for data in support.snapshot(repository).values())
    clone = repository.rename(tmp_path / "clone")
    (clone / ".claude/settings.local.json").unlink(missing_ok=True)
    assert support.wikibrain_json(clone / "src", "connect", host, "--check") == {"ok": True, "problems": []}


def test_it_upgrades_the_first_releases_set_up_with_the_same_options(repository):
    old = {"type": "command", "command": 'wikibrain hook --wiki "$CLAUDE_PROJECT_DIR"/wiki/mkdocs.yml --client acme'}
    theirs = {"type": "command", "command": "theirs"}
    hooks = {event: [{"hooks": [old]}] for event in ("SessionStart", "UserPromptSubmit", "SessionEnd")}
    hooks["PreToolUse"] = [{"matcher": "Bash", "hooks": [theirs, old | {"timeout": 99}]}, {"hooks": [old]}]
    settings = repository / ".claude/settings.json"
    text = json.dumps({"model": "theirs", "hooks": hooks}, indent=4).replace("\n", "\r\n")
    support.write_files(repository, {settings: "\ufeff" + text})
    before = support.snapshot(repository)
    found = support.wikibrain(repository, "connect", "claude-code", "--check", status=1).stdout
    assert ".claude/settings.json: there is no hook for SubagentStart, PostToolUse, PostToolUseFailure" in found
    assert support.snapshot(repository) == before

    support.wikibrain(repository, "connect", "claude-code")
    new = "wikibrain hook --wiki wiki/mkdocs.yml --client acme"
    assert [commands(settings, event) for event in ("SessionStart", "SubagentStart")] == [[new], [new]]
    kept, ours = load(settings)["hooks"]["PreToolUse"]
    assert kept == {"matcher": "Bash", "hooks": [theirs]}
    assert "Write" in ours["matcher"] and ours["hooks"] == [{"type": "command", "command": new, "timeout": 99}]
    assert settings.read_bytes().startswith(b'\xef\xbb\xbf{\r\n    "model": "theirs",\r\n')
    support.wikibrain(repository, "connect", "claude-code", "--check")


def test_the_users_way_to_start_it_stays(repository):
    server = {"command": "env", "args": ["A=1", "wikibrain", "mcp", "--wiki=wiki"], "trust": True}
    hook = {"type": "command", "command": "env A=1 wikibrain hook --wiki wiki --agent old 2>>log"}
    settings = repository / ".gemini/settings.json"
    config = {"mcpServers": {"wikibrain": server}, "hooks": {"SessionStart": [{"hooks": [hook]}]}}
    support.write_files(repository, {settings: json.dumps(config)})
    support.wikibrain(repository, "connect", "gemini", "--agent", "new")
    options = "--wiki wiki/mkdocs.yml --agent new"
    assert load(settings)["mcpServers"]["wikibrain"] == server | {"args": f"A=1 wikibrain mcp {options}".split()}
    assert commands(settings, "SessionStart") == [f"env A=1 wikibrain hook {options} 2>>log"]
    assert commands(settings, "AfterTool") == [f"env A=1 wikibrain hook {options}"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({".mcp.json": "{}"}, ".mcp.json: the MCP server is missing"),
        ({".mcp.json": "{"}, ".mcp.json cannot be read"),
        ({".claude/settings.json": "{}"}, "there is no hook for SessionStart"),
        ({".claude/settings.local.json": '{"disableAllHooks": true}'}, "disableAllHooks turns wikibrain off"),
        ({"wiki/mkdocs.yml": None}, "wiki/mkdocs.yml, does not exist"),
        ({"wiki/docs/clients/acme/index.md": None}, 'there is no client "acme"'),
    ],
)
def test_check_says_what_is_broken(repository, files, reason):
    support.wikibrain(repository, "connect", "claude-code", "--wiki", "wiki", "--client", "acme")
    for name, text in files.items():
        (repository / name).write_text(text) if text else (repository / name).unlink()
    found = support.wikibrain(repository, "connect", "claude-code", "--check", status=1).stdout
    assert reason in found
    assert ("brings the files up to date" in found) == ("{}" in files.values()), "only where connecting again helps"


def test_it_says_what_to_trust_and_that_the_program_is_not_on_the_path(repository, monkeypatch):
    assert "/hooks" in support.wikibrain(repository, "connect", "codex", "--wiki", "wiki").stdout
    monkeypatch.setenv("PATH", str(repository))
    assert "not on the PATH" in support.wikibrain(repository, "connect", "codex", "--check", status=1).stdout


def test_a_relative_wiki_starts_at_the_project_that_names_it(repository):
    package = repository / "packages/shop"
    for folder in (package, package / "src"):
        support.write_wiki(folder / "wiki", support.LAYERS)
    support.wikibrain(package, "connect", "codex", "--wiki", "wiki", "--project", ".")
    assert locate_wiki("wiki/mkdocs.yml", str(package / "src")) == str(package / "wiki/mkdocs.yml")
    assert locate_wiki("wiki/mkdocs.yml", str(repository / "src/deep")) == str(repository / "wiki/mkdocs.yml")
    assert support.wikibrain_json(package / "src", "connect", "codex")["files"] == {
        "../.codex/config.toml": False,
        "../.codex/hooks.json": False,
    }
    support.wikibrain(repository / "src/deep", "mcp", "--wiki", "wiki/mkdocs.yml", "--client", "acme")
