"""Files that a shell command reads or writes fire triggers, as those of the host's own tools do."""

import pytest

from tests.hosts.calls import context, page, send, tool


@pytest.fixture
def root(tmp_path):
    files = {
        "docs/migrations.md": page("{files: ['migrations/**'], stop: true}", "Never rename a column."),
        "docs/pool.md": page("{errors: [QueuePool limit]}", "Close each session."),
        "migrations/1.sql": "",
        "draft.sql": "",
        ".git/HEAD": "",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    return tmp_path


def answer(root, command):
    return send(root, "PreToolUse", {"wiki": "docs"}, **tool("Bash", command=command)).get("hookSpecificOutput", {})


@pytest.mark.parametrize(
    "command",
    [
        "echo x > migrations/2.sql",
        "cd migrations && cat >>'2.sql' <<EOF\nx\nEOF",
        "sed -i s/a/b/ migrations/1.sql",
        "echo x | sudo tee migrations/2.sql",
        "cp draft.sql migrations/",
        "git rm migrations/*.sql",
    ],
)
def test_a_write_is_refused_once(root, command):
    assert "Never rename" in answer(root, command)["permissionDecisionReason"]
    assert not answer(root, command)


@pytest.mark.parametrize(
    "command",
    ["cat migrations/*.sql", "/bin/grep x migrations/1.sql", "psql < migrations/1.sql", "cp migrations/1.sql a"],
)
def test_a_read_gets_the_page_and_runs(root, command):
    assert "Never rename" in answer(root, command)["additionalContext"]


@pytest.mark.parametrize(
    "command",
    ["echo 'x > migrations/2.sql'", "cat <<EOF\n> migrations/2.sql\nEOF", "ls > list; cd migrations; make 2>&1"],
)
def test_a_mention_is_neither(root, command):
    assert not answer(root, command)


def test_the_output_of_a_command_that_writes_is_still_read(root):
    call = tool("Bash", command="pytest | tee log.txt")
    assert "Close each" in context(root, "PostToolUse", {"wiki": "docs"}, **call, tool_response="QueuePool limit")
