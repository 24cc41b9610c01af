import gzip
import json

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.publish.served import served_file
from mkdocs_wikibrain.state.mirror import MIRROR_NAME
from mkdocs_wikibrain.wiki.scope import Scope
from tests.support import LAYERS, wikibrain, wikibrain_json

NOTES = """\
---
title: Notes
---

# Notes

<div hidden>
Unseen.
</div>

Opening marker0.

## Storage

PITFALL: marker1
WHEN_ERROR: QueuePool limit of size
FIX: marker2

```
marker3
```

RULE: marker4

WHEN_FILE: *.lock
PITFALL: marker5

FIX: marker6

- PITFALL: marker7
  WHEN_PROMPT: ship it
- PITFALL: marker8

## Release

WHEN_COMMAND: make release
RULE: marker9

### Afterwards

RULE: markerA

## Other

RULE: markerB
"""
SQL = '---\nwhen: {files: ["migrations/**"]}\n%s---\n# %s\n\nLock the tables briefly.\n'
PAGES = LAYERS | {
    "development/notes.md": NOTES,
    "development/tone.md": "---\nwhen: {always: true}\n---\n# Tone\n\nBe brief.\n",
    "development/sql.md": SQL % ("", "Schema"),
    "development/draft.md": SQL % ("status: draft\nalwaysApply: true\n", "Draft"),
    "development/old.md": SQL % ("status: deprecated\n", "Old"),
    "development/fonts.md": "# Typefaces\n\nKerning and ligatures of typefaces.\n",
    "clients/acme/index.md": "# Acme\n\nSells pans.\n",
    "clients/acme/sql.md": SQL % ("", "Acme's schema"),
    "raw/rules.md": SQL % ("alwaysApply: true\n", "Raw"),
}


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def paths(bundle):
    return [each.path.removeprefix("development/") for each in bundle.included]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_section_or_pitfall_is_given(make_wiki, newline):
    brain = Brain.open(make_wiki({"notes.md": NOTES.replace("\n", newline)}, preset="open"))

    def markers(**event):
        return "".join(each[0] for each in brain.inject(**event).text.split("marker")[1:])

    assert markers(error="TimeoutError: QueuePool limit of size 5") == "123"
    assert markers(task="I get QueuePool limit of size 5") == "123"
    assert markers(file="uv.lock") == "56"
    assert markers(task="ship it") == "7"
    assert markers(command="make release") == "9A"
    assert markers(command="make release", file="uv.lock") == "569A"
    assert "## Storage" in brain.inject(file="uv.lock").text


def test_scope_and_retirement_are_exact(root):
    brain = Brain.open(root)
    assert paths(brain.inject(file="migrations/1.py")) == ["tone.md", "sql.md"]
    assert set(paths(brain.inject(file="migrations/1.py", client="acme"))) == {
        "tone.md",
        "sql.md",
        "clients/acme/sql.md",
    }


def test_a_trigger_comes_before_the_tasks_matches(root):
    bundle = Brain.open(root).inject("kerning of typefaces", file=str(root / "migrations/1.py"))
    assert paths(bundle)[:3] == ["tone.md", "sql.md", "fonts.md"]
    assert bundle.included[1].reason == 'triggered: the file matches "migrations/**"'


def test_an_event_that_matches_nothing_gets_only_what_is_owed(root):
    bundle = Brain.open(root).inject(file="/elsewhere/migrations/1.py", command="ls", client="acme")
    assert paths(bundle) == ["tone.md"]
    assert "nothing matched" in bundle.warnings[0]
    assert "not in the repository" in bundle.warnings[1]


def test_the_command_line(root):
    found = wikibrain_json(root, "inject", "--file", "migrations/1.py", "--error", "-", stdin="QueuePool limit of size")
    assert [each["path"] for each in found["included"]] == [f"development/{x}.md" for x in ("tone", "notes", "sql")]
    assert "give a TASK" in wikibrain(root, "inject", status=2).stderr


def test_the_manifest_and_the_mirror_carry_when(root):
    wiki = Brain.open(root)._open(None).wiki
    manifest = json.loads(served_file(wiki, Scope.of(None), "injection-manifest.json"))
    when = {page["path"].removeprefix("development/"): page["when"] for page in manifest["pages"]}
    assert (when["sql.md"], when["tone.md"], when["fonts.md"]) == ({"files": ["migrations/**"]}, {"always": True}, None)
    assert when["notes.md"]["sections"][-1] == {"section": "Release", "commands": ["make release"]}
    mirror = json.loads(gzip.decompress(served_file(wiki, Scope.of(None), MIRROR_NAME)))
    assert mirror["pages"]["development/sql.md"] == PAGES["development/sql.md"]
