"""From errors and requests in sessions to proposals, with no model."""

import shutil

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.learn.sessions import recurring_errors
from tests import support
from tests.sessions import HOSTILE, accept_all, tool, transcript, user

LINT = "src/a{0}.go:{0}:9: error from another package is unwrapped (wrapcheck)\n\treturn load(path), err\n\t^"


def fails(command, output):
    call, result = tool("Bash", f"Exit code 1\n{output}", command=command)
    result["message"]["content"][0]["is_error"] = True
    return [call, result]


def works(command):
    return tool("Bash", "", command=command)


def edit(old, new):
    return tool("Edit", "done", file_path="/home/ada/src/a.go", old_string=old, new_string=new)


def wrong_flag(number):
    return [*fails(f"gh pr diff {number} --stat", "unknown flag: --stat"), *works(f"gh pr diff {number} --name-only")]


@pytest.fixture
def root(make_wiki):
    return make_wiki({"index.md": "# Home\n", "clients/acme/index.md": "# Acme\n"})


@pytest.fixture
def learn(root, tmp_path):
    """Reads a session for each number, and gives what is then proposed."""

    def run(entries, numbers, client=None):
        brain = Brain.open(root)
        brain.learn([transcript(tmp_path, f"s{each}", *entries(each)) for each in numbers], client=client)
        result = brain.synthesize()
        assert all("wait for review" in each for each in result.warnings)
        return result.proposals

    return run


def accepted_text(root, proposal):
    accept_all(Brain.open(root))
    return (root / "docs" / proposal.path).read_text(encoding="utf-8")


def test_the_same_fix_in_two_sessions_is_proposed_once_with_its_triggers(root, learn):
    assert learn(lambda number: wrong_flag(number) * 3, [1]) == []
    (proposal,) = learn(wrong_flag, [2])
    assert learn(wrong_flag, [3]) == []
    text = accepted_text(root, proposal)
    assert "FIX: leave out `--stat`; `gh pr diff … --name-only` worked\n" in text
    assert "WHEN_ERROR: `unknown flag: --stat`\nWHEN_COMMAND: `gh pr diff --stat`\n" in text
    assert "--name-only" in Brain.open(root).inject("why: unknown flag: --stat").text
    assert learn(wrong_flag, [4, 5]) == []


def test_a_branchs_name_is_no_part_of_the_error_or_its_fix(root, learn):
    def session(name):
        refused = fails("git push", f"fatal: The current branch {name} has no upstream branch.")
        return [*refused, *works(f"git push -u origin {name}")]

    (proposal,) = learn(session, ["fix-login", "billing"])
    assert "FIX: `git push -u origin …` worked" in accepted_text(root, proposal)


def test_another_copy_of_a_program_is_a_fix(root, learn):
    refused = fails("pip install x", "error: externally-managed-environment")
    (proposal,) = learn(lambda _: [*refused, *works(".venv/bin/pip install x")], [1, 2])
    assert "FIX: `.venv/bin/pip install" in accepted_text(root, proposal)


def test_an_error_does_not_go_to_a_domain_for_the_words_of_every_pitfall(root, learn):
    page = "# Design pitfalls\n\nPITFALL: an export fails in long sessions\nFIX: leave out the fonts, as below\n"
    support.write_files(root / "docs", {"development/pitfalls/design.md": page})
    assert learn(wrong_flag, [1, 2])[0].path.endswith("general.md")


def test_a_lint_rule_needs_three_sessions_and_shows_an_edit(root, learn):
    def session(number):
        after = "return load(path), err //nolint" if number == 1 else 'return load(path), wrap("for Ada", err)'
        return [*fails("make lint", LINT.format(number)), *edit("return load(path), err", after)]

    assert learn(session, [1, 2]) == []
    (proposal,) = learn(session, [3])
    text = accepted_text(root, proposal)
    assert 'was changed to `return load(path), wrap("…", err)`' in text
    assert "WHEN_ERROR: `(wrapcheck)`" in text


def test_a_command_that_must_come_first_is_a_fix(root, learn):
    refused = fails("pytest", "E   OSError: connection to the broker refused\n1 failed")
    (proposal,) = learn(lambda _: [*refused, *works("docker compose up -d"), *works("pytest")], [1, 2])
    assert "`docker compose up -d && pytest` worked" in accepted_text(root, proposal)


@pytest.mark.parametrize(
    "entries",
    [
        fails("make", "Task failed"),
        fails("go build ./...", "imports a from b: import cycle not allowed"),
        [*fails("pytest", "E   ValueError: the total is invalid\n1 failed"), *edit("a", "b"), *works("pytest -q")],
    ],
)
def test_work_in_progress_is_no_lesson(learn, entries):
    assert learn(lambda _: entries, [1, 2, 3, 4]) == []


@pytest.mark.parametrize(
    ("failed", "output", "worked"),
    [
        ("gh pr diff 7 --stat 2>&1 | head", "unknown flag: --stat", "gh pr diff 7 --name-only | head"),
        ("python x.py; echo done", "bash: python: command not found\ndone", "python3 x.py"),
        ("pytest 2>&1 | tail", "E   ModuleNotFoundError: No module named 'yaml'", "uv run pytest 2>&1 | tail"),
    ],
)
def test_a_failure_counts_though_the_line_ends_with_0(learn, failed, output, worked):
    assert len(learn(lambda _: [*tool("Bash", output, command=failed), *works(worked)], [1, 2])) == 1


@pytest.mark.parametrize("command", ["cat ci.log | tail", "kubectl logs api | grep -i error", "git show | head"])
def test_an_error_that_is_only_looked_at_is_no_failure(learn, command):
    assert learn(lambda _: tool("Bash", "error: the broker refused the login", command=command), [1, 2, 3]) == []


def test_one_session_counts_once_when_it_grows_or_is_forked(root, learn, tmp_path):
    learn(lambda number: wrong_flag(number)[:2], [1])
    assert learn(wrong_flag, [1]) == []
    fork = tmp_path / "fork.jsonl"
    fork.write_text(transcript(tmp_path, "s1", *wrong_flag(1)).read_text().replace('"s1"', '"fork"'))
    Brain.open(root).learn([fork])
    assert Brain.open(root).synthesize().proposals == []


def test_a_clients_errors_count_only_for_that_client(learn):
    assert learn(wrong_flag, [1], "acme") == learn(wrong_flag, [2]) == []
    (proposal,) = learn(wrong_flag, [3], "acme")
    assert proposal.path.startswith("clients/acme/")


def test_a_rejected_error_comes_back_only_with_another_session(root, learn):
    (proposal,) = learn(wrong_flag, [1, 2])
    Brain.open(root).reject(proposal.id, "not now")
    assert learn(lambda number: wrong_flag(number) * 2, [1, 2]) == []
    assert len(learn(wrong_flag, [3])) == 1


def test_a_page_that_is_delivered_at_the_error_already_is_enough(root, learn):
    support.write_files(root / "docs", {"gh.md": "# GitHub\n\nWHEN_ERROR: unknown flag: --stat\n\nUse git.\n"})
    assert learn(wrong_flag, [1, 2]) == []


def test_the_queue_is_bounded(learn, monkeypatch):
    monkeypatch.setattr(recurring_errors, "MAX_PENDING", 1)
    (proposal,) = learn(lambda number: [*wrong_flag(number), *fails("make", LINT.format(number))], [1, 2, 3])
    assert "3 sessions" in proposal.reason


def test_output_is_redacted_and_stays_data(root, learn):
    secret = "ghp_" + "k9Xw2LmQ7vRt4ZpB8nYc3HdF6sJa1GuE5oTi"
    output = f"error: refused {secret} of ada@corp.io in /home/ada/x ` {HOSTILE}"
    (proposal,) = learn(lambda _: fails("deploy", output), [1, 2, 3])
    accepted_text(root, proposal)
    shutil.rmtree(root / ".wikibrain/transcripts")
    stored = "".join(file.read_text() for file in root.rglob("*") if file.suffix in (".md", ".json")).lower()
    assert not any(each in stored for each in (secret.lower(), "ada@", "/home/ada"))
    assert "broken-link" not in str(support.findings(root))


def test_one_request_gives_one_proposal_that_quotes_it(root, learn):
    rule = "Never drop the enum, always write ALTER TYPE."
    assert learn(lambda _: [user("Ah, I remember now"), f"{rule} Remember this"], [1]) == []
    (proposal,) = learn(lambda _: [user(f"{rule} Remember this")], [2])
    assert learn(lambda _: [user(f"{rule} Remember this")], [3]) == []
    assert f"RULE: {rule}" in accepted_text(root, proposal)


@pytest.mark.parametrize(
    ("first", "second", "proposals"),
    [
        ("From now on, run the linter before you commit.", "From now on, run the tests before you commit.", 1),
        ("From now on, use pnpm, not npm.", "From now on, use yarn, not pnpm.", 1),
        ("From now on, never drop the enum: write ALTER TYPE.", "Remember: never drop enums, use ALTER TYPE", 0),
    ],
)
def test_a_request_is_not_lost_in_one_that_is_alike(root, learn, first, second, proposals):
    accepted_text(root, *learn(lambda _: [user(first)], [1]))
    assert len(learn(lambda _: [user(second)], [2])) == proposals


def test_errors_that_begin_alike_are_each_accepted(root, learn):
    def session(number):
        other = [*fails("gh pr diff --short", "unknown flag: --short"), *works("gh pr diff")]
        return [*wrong_flag(number), *other]

    first, _ = learn(session, [1, 2])
    assert accepted_text(root, first).count("WHEN_COMMAND") == 2
