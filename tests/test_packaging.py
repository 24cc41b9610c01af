import re
import shlex
import tomllib

import pytest
import yaml

from mkdocs_wikibrain.settings.presets import PRESETS
from tests import support
from tests.built import build, manifest_of


@pytest.mark.parametrize("preset", PRESETS)
def test_init_writes_a_wiki_that_passes_strict(tmp_path, preset):
    support.wikibrain(tmp_path, "init", 'my: "wiki" @PRESET@', "--preset", preset)
    root = tmp_path / 'my: "wiki" @PRESET@'
    assert "0 errors, 0 warnings" in build(root, "--strict")
    assert manifest_of(root)["pages"]
    assert yaml.safe_load((root / "mkdocs.yml").read_text())["site_name"] == root.name
    assert "fonts.g" not in (root / "site/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("existing", ["mkdocs.yml", "mkdocs.yaml", "docs/domains"])
def test_init_overwrites_nothing_and_leaves_no_half_wiki(tmp_path, existing):
    support.write_files(tmp_path / "wiki", {existing: "mine"})
    assert existing in support.wikibrain(tmp_path, "init", "wiki", status=2).stderr
    assert support.snapshot(tmp_path / "wiki") == {existing: b"mine"}


@pytest.mark.parametrize(("existing", "ignored"), [({}, "/site/\n"), ({".gitignore": "mine"}, "mine")])
def test_init_keeps_the_site_out_of_git_unless_there_is_a_list_already(tmp_path, existing, ignored):
    support.write_files(tmp_path, existing)
    support.wikibrain(tmp_path, "init", ".")
    assert (tmp_path / ".gitignore").read_text() == ignored


def test_constraints_pin_every_dependency_and_hold_nothing_else():
    lines = (support.ROOT / "constraints.txt").read_text().splitlines()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    project = tomllib.loads((support.ROOT / "pyproject.toml").read_text())["project"]
    wanted = [
        *project["dependencies"],
        *(each for extra in project["optional-dependencies"].values() for each in extra),
    ]
    names = {re.match(r"[\w.-]+", each)[0].lower() for each in wanted} - {project["name"]}
    assert names - {line.partition("==")[0] for line in lines} == set()


def test_the_pre_commit_hook_lints_the_whole_wiki(make_wiki):
    (hook,) = yaml.safe_load((support.ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])
    assert (program, hook["pass_filenames"], hook["always_run"]) == ("wikibrain", False, True)
    root = make_wiki({"index.md": "# Home\n\n[[deleted]]\n"}, preset="open")
    assert "broken-link" in support.wikibrain(root, *arguments, status=1).stdout
