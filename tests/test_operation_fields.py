"""The tools, `Brain` and the command line take the same arguments as the operations."""

import inspect

import click
import msgspec
import pytest

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.brain.writing import WriteOptions
from mkdocs_wikibrain.cli.main import wikibrain
from mkdocs_wikibrain.edit.operations import model
from mkdocs_wikibrain.edit.writer import Request
from mkdocs_wikibrain.server.caller import Caller
from mkdocs_wikibrain.server.table import TOOLS, build_schema, parse_request

ROUTES = {tool.route: tool for tool in TOOLS}
OPTIONS = set(Request.__struct_fields__)
# A purge is asked for as `delete` with `purge`.
NAMED = [each for each in model.PUBLIC_OPERATIONS if each is not model.Purge]


def list_defaults(operation):
    return {each.name: ... if each.required else each.default for each in operation.list_arguments()}


@pytest.mark.parametrize("operation", NAMED)
def test_brain_takes_an_operations_fields_with_their_defaults(operation):
    parameters = inspect.signature(getattr(Brain, operation.__name__.lower())).parameters
    assert list_defaults(operation) == {
        name: ... if each.default is each.empty else each.default
        for name, each in parameters.items()
        if name not in ("self", "how", "purge")
    }
    assert set(WriteOptions.__annotations__) == OPTIONS


@pytest.mark.parametrize("operation", NAMED)
def test_a_command_takes_an_operations_fields(operation):
    command = wikibrain.get_command(click.Context(wikibrain), operation.__name__.lower())
    others = OPTIONS | {"wiki", "preset", "output", "purge"}
    # The content comes on standard input.
    assert {each.name: each.required for each in command.params if each.name not in others} == {
        each.name: each.required for each in operation.list_arguments() if each.name != "content"
    }


def test_a_fields_description_reaches_the_tools_schema():
    assert "occurs once" in build_schema(ROUTES["POST /api/update"])["properties"]["replace"]["description"]


def test_wiki_add_takes_a_summary_and_its_confidence_is_not_the_pages(make_wiki):
    brain, caller = Brain.open(make_wiki({"index.md": "# Home\n"}, preset="open")), Caller(person="Ann")

    def write(route, **arguments):
        result = parse_request(ROUTES[route], arguments, caller).run(brain, caller)
        return (brain.docs_dir / result.path).read_text(encoding="utf-8")

    added = write("POST /api/add", title="Tapirs", content="They eat figs.", summary="Diet", confidence=0.9)
    assert "summary: Diet" in added
    assert "confidence" not in added
    assert "confidence: high" in write("POST /api/ingest", title="Owls", content="They hoot.", confidence="high")


def test_a_stored_operation_keeps_the_key_confidence():
    stored = {"operation": "ingest", "title": "A", "content": "b", "confidence": "high"}
    operation = msgspec.convert(stored, model.Operation)
    assert (operation.page_confidence, msgspec.to_builtins(operation)) == ("high", stored)
