"""A cache is used only by the code and the libraries that wrote it."""

import shutil
import sys

import pytest

from tests.support import ROOT, run

WRITE = "from mkdocs_wikibrain.state.cache import *; write_cache(Path('cached'), 7)"
READ = "from mkdocs_wikibrain.state.cache import *; print(read_cache(Path('cached'), int))"


@pytest.fixture
def read_cached(tmp_path, monkeypatch):
    """A copy of the package has written a cache in `tmp_path`. Returns a function that reads it in a new process."""
    shutil.copytree(ROOT / "mkdocs_wikibrain", tmp_path / "mkdocs_wikibrain")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    run([sys.executable, "-c", WRITE], tmp_path)
    return lambda: run([sys.executable, "-c", READ], tmp_path).stdout.strip()


def test_a_change_of_code_in_a_subfolder_outdates_it(read_cached, tmp_path):
    assert read_cached() == "7"
    with (tmp_path / "mkdocs_wikibrain/lint/rules/links.py").open("a") as file:
        file.write("# changed\n")
    assert read_cached() == "None"


@pytest.mark.parametrize(
    ("installed", "expected"),
    [("pyromark-99.0", "None"), ("toktok_rs-99.0", "None"), ("PyYAML-99.0", "None"), ("requests-99.0", "7")],
)
def test_another_version_of_a_parser_or_the_tokenizer_outdates_it(read_cached, tmp_path, installed, expected):
    (tmp_path / f"{installed}.dist-info").mkdir()
    assert read_cached() == expected
