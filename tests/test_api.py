"""The package's exports, `Brain`'s annotations, and the limit on a task."""

import ast
import inspect
import subprocess
import sys
import typing

import pytest

import mkdocs_wikibrain
from mkdocs_wikibrain import Brain, WikibrainError

FRESH_PROCESS = """
import inspect, sys, typing
import mkdocs_wikibrain
assert [name for name in sys.modules if name.startswith(("mkdocs_wikibrain.", "msgspec"))] == []
for _, member in inspect.getmembers(mkdocs_wikibrain.Brain):
    function = getattr(member, "fget", None) or getattr(member, "__func__", member)
    if inspect.isfunction(function):
        assert "return" in typing.get_type_hints(function)
"""


def test_the_package_imports_nothing_until_asked_and_every_annotation_resolves():
    done = subprocess.run([sys.executable, "-c", FRESH_PROCESS], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_every_result_type_is_exported():
    for name, method in inspect.getmembers(Brain, inspect.isfunction):
        result = typing.get_type_hints(method)["return"]
        for kind in typing.get_args(result) or [result]:
            if name[0] != "_" and kind.__module__.startswith("mkdocs_wikibrain"):
                assert getattr(mkdocs_wikibrain, kind.__name__) is kind


def test_type_checkers_see_the_same_exports():
    nodes = ast.walk(ast.parse(inspect.getsource(mkdocs_wikibrain)))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.level]
    assert sorted(alias.name for node in imports for alias in node.names) == mkdocs_wikibrain.__all__
    assert all(getattr(mkdocs_wikibrain, name) for name in mkdocs_wikibrain.__all__)
    assert not hasattr(mkdocs_wikibrain, "Absent")


@pytest.mark.parametrize("method", ["search", "inject", "ask", "crystal", "converse"])
def test_a_task_past_100_kb_is_refused(make_wiki, method):
    brain = Brain.open(make_wiki({"a.md": "# Tapirs\n"}))
    with pytest.raises(WikibrainError, match="100 KB"):
        getattr(brain, method)(*["session"] * (method == "converse"), "é" * 51_201)
