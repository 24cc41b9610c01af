"""Reading YAML the way mkdocs.yml is written, without importing MkDocs or running any `!!python` tag."""

import re
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..errors import WikibrainError


class PythonName(Struct, frozen=True):
    """A `!!python/name:` or `!!python/object/apply:` value, kept as data until someone needs it."""

    name: str
    call_with: dict[str, Any] | None = None


def unseen_fault(source: str) -> tuple[int, str] | None:
    """The line, from 1, and the cause, if YAML trips over a character that an editor does not show."""
    if found := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]", source):
        cause = f"it holds the control character U+{ord(found[0]):04X}; remove it"
    elif found := re.search(r"(?m)^[ -]*+(?:[\w-]++:)?\xa0", source):
        cause = "a no-break space stands where YAML needs a plain one; type the space again"
    else:
        return None
    return source.count("\n", 0, found.start()) + 1, cause


def _refuse_invisible_characters(path: Path) -> None:
    source = path.read_text(encoding="utf-8-sig", errors="replace")
    # NUL bytes are a sign of UTF-16, not of a typing mistake.
    if "\0" not in source and (fault := unseen_fault(source)):
        raise WikibrainError(f"{path}:{fault[0]}: not valid YAML: {fault[1]}") from None


def read_yaml(path: Path, *, keeps_tags: bool = False) -> Any:
    """With `keeps_tags`, a tagged value such as `!ENV` stays a YAML node, so that it can be written back."""
    import yaml
    from yaml_env_tag import construct_env_tag

    class Loader(yaml.SafeLoader):
        pass

    def construct_call(loader: yaml.SafeLoader, name: str, node: yaml.Node) -> PythonName:
        call = loader.construct_mapping(node, deep=True) if isinstance(node, yaml.MappingNode) else {}
        return PythonName(name, call.get("kwds", {}))

    if keeps_tags:
        Loader.add_multi_constructor("", lambda loader, name, node: node)
    else:
        Loader.add_constructor("!ENV", construct_env_tag)
        Loader.add_constructor("!relative", lambda loader, node: str(node.value) or "$page_dir")
    for prefix, constructor in {
        "tag:yaml.org,2002:python/name:": lambda loader, name, node: PythonName(name),
        "tag:yaml.org,2002:python/object/apply:": construct_call,
        "": lambda loader, name, node: None,
    }.items():
        if not keeps_tags:
            Loader.add_multi_constructor(prefix, constructor)
    try:
        data = yaml.load(path.read_bytes(), Loader)
    except OSError as error:
        raise WikibrainError(f"{path}: cannot be read: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        _refuse_invisible_characters(path)
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise WikibrainError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        if error.encoding == "unicode":
            _refuse_invisible_characters(path)
        raise WikibrainError(f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise WikibrainError(f"{path}: not valid YAML: {error}") from None
    # Lines that are indented with no-break spaces become keys at the top, where nothing would look for them.
    if isinstance(data, dict) and any(str(key).startswith("\xa0") for key in data):
        _refuse_invisible_characters(path)
    return data


def read_mkdocs_config(path: Path, _children: tuple[Path, ...] = (), *, keeps_tags: bool = False) -> dict[str, Any]:
    """The mapping in an mkdocs.yml, merged over the file that it inherits from."""
    config = read_yaml(path, keeps_tags=keeps_tags) or {}
    if not isinstance(config, dict):
        raise WikibrainError(f"{path}: expected `key: value` lines, as in an mkdocs.yml")
    if parent := config.pop("INHERIT", None):
        from mergedeep import merge

        if path in _children:
            raise WikibrainError(f"{path}: INHERIT leads back to this file")
        inherited = read_mkdocs_config((path.parent / str(parent)).resolve(), (*_children, path), keeps_tags=keeps_tags)
        config = merge(inherited, config)
    return dict(config)
