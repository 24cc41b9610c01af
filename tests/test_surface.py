"""What programs may rely on. A line of surface.txt is never changed or removed; new ones are added with

python -m tests.test_surface
"""

import inspect
import typing
from pathlib import Path

import click
import msgspec

import mkdocs_wikibrain
from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.brain.writing import WriteOptions
from mkdocs_wikibrain.cli.main import wikibrain
from mkdocs_wikibrain.lint.registry import builtin_rules
from mkdocs_wikibrain.publish.manifest import Manifest
from mkdocs_wikibrain.server.table import TOOLS
from mkdocs_wikibrain.settings.model import Settings
from mkdocs_wikibrain.settings.presets import PRESETS

LISTED = Path(__file__).parent / "surface.txt"


def commands(command, name):
    for parameter in command.params:
        yield f"command {name} {max(parameter.opts, key=len) if isinstance(parameter, click.Option) else 'ARGUMENT'}"
    for child in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(click.Context(command), child), f"{name} {child}")


def keys_of(kind, seen):
    """The fields of every record that a type holds, however deeply."""
    for part in [*getattr(kind, "__args__", ()), kind]:
        if part is not kind:
            yield from keys_of(part, seen)
        elif isinstance(kind, type) and issubclass(kind, msgspec.Struct) and kind not in seen:
            seen.add(kind)
            for field in msgspec.structs.fields(kind):
                yield f"key {kind.__name__}.{field.name}"
                yield from keys_of(field.type, seen)


def surface():
    seen = set()
    yield from (f"export {name}" for name in mkdocs_wikibrain.__all__)
    for name in (name for name in dir(Brain) if name[0] != "_"):
        if not callable(method := getattr(Brain, name)):
            yield f"property Brain.{name}"
            continue
        signature = inspect.signature(method)
        for position, each in enumerate(each for each in signature.parameters.values() if each.name != "self"):
            place = f" at {position}" * (each.kind is each.POSITIONAL_OR_KEYWORD)
            yield f"argument Brain.{name} {each.name}{place}" + f" = {each.default!r}" * (
                each.default is not each.empty
            )
        yield f"method Brain.{name}"
        yield from keys_of(typing.get_type_hints(method)["return"], seen)
    yield from (f"keyword {name}" for name in WriteOptions.__annotations__)
    yield from commands(wikibrain, "wikibrain")
    for tool in TOOLS:
        yield from (f"route {tool.route} {tool.name} {field}" for field in ("", *tool.__struct_fields__))
    yield from (*keys_of(Manifest, seen), *keys_of(Settings, seen))
    yield from (f"rule {name}" for name in builtin_rules())
    yield from (f"preset {name}" for name in PRESETS)


def lines():
    return {" ".join(line.split()) for line in surface()}


def listed_lines():
    return set(LISTED.read_text(encoding="utf-8").splitlines())


def test_the_surface_is_as_it_is_listed():
    listed, current = listed_lines(), lines()
    # An argument that has gained a default can still be given.
    still_true = current | {line.partition(" = ")[0] for line in current}
    assert sorted(listed - still_true) == [], "programs may rely on these"
    assert sorted(current - listed) == [], "these are new: list them, if they are to stay"


if __name__ == "__main__":
    LISTED.write_text("".join(f"{line}\n" for line in sorted(listed_lines() | lines())), encoding="utf-8")
