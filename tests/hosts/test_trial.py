"""Trying a tool call gives what the real hook gives, or the reason for its silence."""

import json

import pytest

from mkdocs_wikibrain import WikibrainError
from mkdocs_wikibrain.hosts.trial import try_call
from mkdocs_wikibrain.settings.project import find_project
from mkdocs_wikibrain.wiki.loading.loader import Loader
from tests import support


def page(title, keys):
    return f"---\n{keys}\n---\n# {title}\n\nWhat to know of {title}.\n"


PAGES = {
    "index.md": "# Home\n",
    "sql.md": page("SQL", 'when: {files: ["*.sql", "!tests/**"], errors: ["QueuePool limit"]}'),
    "deploy.md": page("Deploy", 'when: {commands: ["make deploy"], stop: true}'),
    "make.md": page("Make", 'when: {commands: ["make deploy"]}'),
    "draft.md": page("Draft", 'status: draft\nwhen: {files: ["*.tf"]}'),
    "always.md": page("Always", 'when: {always: true, commands: ["git push"]}'),
    "rule.md": "# Rule\n\nRULE: keep `app/settings.py` free of secrets\n",
    "clients/acme/go.md": page("Go", 'when: {files: ["*.go"]}'),
}


@pytest.fixture
def wiki(make_wiki):
    root = make_wiki(PAGES, preset="open")
    (root / ".git").mkdir()
    return Loader(find_project(root, None)).load()


def test_a_trial_is_the_hooks_own_answer_and_records_nothing(wiki):
    root = wiki.project.root
    before = support.snapshot(root)
    trial = try_call(wiki, "edit", "db/a.sql", None, None)
    assert support.snapshot(root) == before
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": "db/a.sql"}}
    done = support.wikibrain(root, "hook", stdin=json.dumps(event | {"cwd": str(root)}))
    assert json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] == trial.reply.bundle.text


def test_each_call_is_answered_or_explained(wiki):
    for kind, text, client, given, withheld in [
        ("read", str(wiki.project.root / "db/a.sql"), None, ["sql.md"], {}),
        ("error", "sqlalchemy: QueuePool limit of size 5", None, ["sql.md"], {}),
        ("command", "make test && make deploy", None, ["deploy.md"], {"make.md": "tried again"}),
        ("edit", "app/settings.py", None, ["rule.md"], {}),
        ("edit", "main.go", "acme", ["clients/acme/go.md"], {}),
        ("edit", "main.go", None, [], {"clients/acme/go.md": "for the client acme"}),
        ("edit", "main.tf", None, [], {"draft.md": "draft"}),
        ("edit", "tests/a.sql", None, [], {"sql.md": "!tests/**"}),
        ("read", "app/settings.py", None, [], {"rule.md": "not for a read"}),
        ("command", "git push", None, [], {"always.md": "at its start"}),
    ]:
        trial = try_call(wiki, kind, text, None, client)
        assert ([each.path for each in trial.reply.bundle.included] if trial.reply else []) == given, text
        assert trial.withheld.keys() == withheld.keys(), text
        assert all(words in trial.withheld[path] for path, words in withheld.items()), trial
    assert try_call(wiki, "command", "make deploy", None, None).reply.is_refusal
    assert try_call(wiki, "command", "git pull", None, None).patterns[0] == ("git push", "always.md")
    assert try_call(wiki, "edit", "../a.sql", None, None).is_outside_repository


@pytest.mark.parametrize(
    ("kind", "text"),
    [("write", "a"), ("edit", " "), ("edit", "/a\0"), ("error", "x" * 200_000)],
    ids=["kind", "blank", "NUL", "long"],
)
def test_bad_input_is_refused(wiki, kind, text):
    with pytest.raises(WikibrainError):
        try_call(wiki, kind, text, None, None)
