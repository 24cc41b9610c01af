"""What a newcomer meets first on the command line."""

import re

import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.scaffold.init import init_wiki
from tests import support


def test_the_first_screen_of_help_has_the_commands_to_start_with(tmp_path):
    screen = "\n".join(support.wikibrain(tmp_path, "--help").stdout.splitlines()[:24])
    first_group = screen.partition("Start here:\n")[2].partition("\n\n")[0]
    assert re.findall(r"^  (\w+)", first_group, re.M) == ["init", "import", "lint", "inject", "connect", "review"]


def test_with_no_wiki_the_error_names_one_in_a_subfolder(tmp_path):
    assert "wikibrain init DIR" in support.wikibrain(tmp_path, "lint", status=2).stderr
    init_wiki(tmp_path / "notes")
    assert "--wiki PATH, such as notes" in support.wikibrain(tmp_path, "lint", status=2).stderr


@pytest.mark.parametrize("preset", ["agentic", "open"])
def test_a_new_wiki_outside_git_has_no_finding(tmp_path, preset):
    init_wiki(tmp_path, preset)
    assert Brain.open(tmp_path).lint().findings == []
