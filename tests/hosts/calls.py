"""Sending events to the hook inside the test's process, which is much quicker than running the command."""

import io
import json
from contextlib import chdir, redirect_stdout
from unittest import mock

from mkdocs_wikibrain.hosts.hook import run_hook


def send(root, event, options=None, **fields):
    """The hook's answer, or {} if it gives none."""
    data = json.dumps({"hook_event_name": event, "session_id": "one", "cwd": str(root), **fields})
    stdin, stdout = io.TextIOWrapper(io.BytesIO(data.encode())), io.TextIOWrapper(io.BytesIO())
    with mock.patch("sys.stdin", stdin), redirect_stdout(stdout), chdir(root):
        run_hook(dict.fromkeys(("wiki", "preset", "token", "agent", "client")) | (options or {}))
    return json.loads(stdout.buffer.getvalue() or "{}")


def context(root, event, options=None, **fields):
    """The context that the hook adds. It must say nothing else, and least of all grant a permission."""
    if not (answer := send(root, event, options, **fields)):
        return ""
    text = answer["hookSpecificOutput"].get("additionalContext")
    assert answer == {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
    return text


def tool(name, **arguments):
    return {"tool_name": name, "tool_input": arguments}


def page(when, text):
    return f"---\nwhen: {when}\n---\n# A rule\n\n{text}\n"


PAGES = {
    "migrations.md": page("{files: ['migrations/**']}", "Never rename a column."),
    "freeze.md": page("{commands: [make deploy], files: [/prod.env], stop: true}", "Frozen until March."),
    "pool.md": page("{errors: [QueuePool limit of size]}", "Close each session."),
    "ship.md": page("{prompts: [ship it]}", "Tag the commit first."),
    "always.md": page("{always: true}", "Be honest."),
    "clients/acme/sql.md": page("{files: ['migrations/**'], stop: true}", "Acme uses Oracle."),
}
