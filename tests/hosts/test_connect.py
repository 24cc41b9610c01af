import json
import os
import subprocess
import sys
import tomllib

import pytest

from tests import support

THEIRS = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "theirs"}}}',
    ".claude/settings.json": '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "theirs"}]}]}}',
    ".cursor/mcp.json": '{"mcpServers": {"other": {"command": "theirs"}}}',
    ".codex/config.toml": '# theirs\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "theirs"\n',
}


@pytest.mark.parametrize(
    ("host", "name", "wiki"),
    [
        ("claude-code", ".mcp.json", "mkdocs.yml"),
        ("cursor", ".cursor/mcp.json", "${workspaceFolder}/mkdocs.yml"),
        ("codex", ".codex/config.toml", "mkdocs.yml"),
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
    assert servers["wikibrain"] == {"command": "wikibrain", "args": ["mcp", "--wiki", wiki, "--agent", "backend"]}


def test_the_hook_that_it_writes_runs_from_any_folder(tmp_path):
    support.copy_sample(tmp_path / "our $wiki's")
    support.wikibrain(tmp_path, "connect", "claude-code", "--wiki", "our $wiki's", "--agent", "backend")
    (group,) = json.loads((tmp_path / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        group["hooks"][0]["command"],
        shell=True,
        input=b'{"hook_event_name": "SessionStart"}',
        capture_output=True,
        cwd=tmp_path / ".claude",
        env=os.environ | {"CLAUDE_PROJECT_DIR": str(tmp_path), "PATH": path},
    )
    assert b"Agent: backend" in done.stdout, done.stderr


@pytest.mark.parametrize("text", ["{", '{"hooks": []}'])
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
