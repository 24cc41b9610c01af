"""The docs leave out nothing that users can set or run, and their examples work."""

import os
import re
import runpy
import shutil
import sysconfig

import click
import msgspec
import pytest
import yaml

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.cli.main import wikibrain
from mkdocs_wikibrain.publish.manifest import Manifest
from mkdocs_wikibrain.settings.model import Settings
from mkdocs_wikibrain.settings.presets import PRESETS
from mkdocs_wikibrain.settings.validation import parse_settings
from tests import support

DOCS = support.ROOT / "docs"
PAGES = [support.ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def missing(names, text):
    """The names that are in no code span."""
    spans = "\n".join(re.findall(r"`([^`\n]+)`", text))
    return sorted(name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", spans))


def keys_of(struct):
    return {key for each in msgspec.json.schema(struct)["$defs"].values() for key in each.get("properties", ())}


def commands(group, prefix):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{prefix} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def test_every_setting_preset_and_variable():
    source = "".join(file.read_text(encoding="utf-8") for file in (support.ROOT / "mkdocs_wikibrain").rglob("*.py"))
    variables = re.findall(r'"(WIKIBRAIN_[A-Z_]+)"', source)
    assert missing({*keys_of(Settings), *PRESETS, *variables}, read("settings.md")) == []


def test_every_command_option_and_method():
    found = dict(commands(wikibrain, "wikibrain"))
    options = {
        max(each.opts, key=len) for command in found.values() for each in command.params if each.opts[0][0] == "-"
    }
    methods = {name for name in dir(Brain) if name[0] != "_" and callable(getattr(Brain, name))}
    assert missing({*found, *options}, read("commands.md")) == []
    assert missing(methods, read("python.md")) == []


def test_every_key_of_the_manifest():
    assert missing(keys_of(Manifest), read("manifest.md")) == []


def test_the_rule_reference_is_up_to_date():
    generated = runpy.run_path(str(DOCS / "make_rules.py"))["rules_page"]()
    assert read("rules.md") == generated, "run `python docs/make_rules.py`"


def test_the_readme_leads_to_every_page_and_no_link_is_broken(tmp_path):
    shutil.copytree(DOCS, tmp_path / "docs")
    readme = PAGES[0].read_text(encoding="utf-8")
    support.write_files(tmp_path, {"README.md": readme})
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert [each for each in support.findings(tmp_path) if each[0].startswith("broken-")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_of_settings_are_valid(page):
    for example in re.findall(r"^```yaml\n(plugins:.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M):
        assert isinstance(parse_settings(yaml.safe_load(example)["plugins"][-1]["wikibrain"], DOCS), Settings)


def test_the_example_page_is_in_the_format(make_wiki):
    example = re.search(r"```markdown\n(.*?)```", read("pages.md"), re.S)[1]
    pages = {"development/redis.md": example, "development/pooling.md": "# Pooling\n"}
    assert support.findings(make_wiki(support.LAYERS | pages, rules={"orphan": "off", "stale": "off"})) == []


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^uv run .*pytest", PAGES[0].read_text(encoding="utf-8"), re.M)[0]
    assert command in (support.ROOT / ".ci/run").read_text()


def run_examples(text, folder, monkeypatch):
    """Runs the `sh` blocks in one shell. Each line of a `text` block must be in the output of the block before it."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for name in ("GIT_AUTHOR", "GIT_COMMITTER"):
        monkeypatch.setenv(f"{name}_NAME", "Test")
        monkeypatch.setenv(f"{name}_EMAIL", "test@example.org")
    blocks = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", text, re.S | re.M)
    done = support.run(["bash", "-ec", "printf '\\0'\n".join(commands for commands, _ in blocks)], folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert any(expected for _, expected in blocks)
    for (commands, expected), output in zip(blocks, done.stdout.split("\0"), strict=True):
        assert [line for line in expected.splitlines() if line not in output] == [], commands + output


def test_the_tutorial(tmp_path, monkeypatch):
    run_examples(read("tutorial.md"), tmp_path, monkeypatch)


@pytest.mark.parametrize("page", [PAGES[0], DOCS / "index.md"], ids=lambda page: page.name)
def test_the_first_example_is_real_output(page, sample, monkeypatch):
    first = re.search(r"^```sh\n.*?^```text\n.*?^```", page.read_text(encoding="utf-8"), re.S | re.M)[0]
    run_examples(first, sample, monkeypatch)
