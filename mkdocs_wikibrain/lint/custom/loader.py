"""Loading custom rules from a project's files and from installed packages."""

import os
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from ...errors import WikibrainError
from ...pages.text import one_line, short_hash
from ..rule import Rule, defined_rules

ENTRY_POINT_GROUP = "mkdocs_wikibrain.rules"

# For each file, the source that was last run and the rules that it defined.
_loaded: dict[Path, tuple[bytes, list[Rule]]] = {}
_loading = threading.RLock()


def rules_in(module: ModuleType) -> list[Rule]:
    return [each for each in vars(module).values() if isinstance(each, Rule)]


def load_rule_file(file: Path) -> list[Rule]:
    """The file is run again only when its text has changed."""
    try:
        file = file.resolve()
        source = file.read_bytes()
    except OSError as error:
        raise WikibrainError(f"{file}: cannot be read: {error.strerror}; correct `rule_files`") from None
    with _loading:
        if file not in _loaded or _loaded[file][0] != source:
            _loaded[file] = source, _run_file(file, source)
        return _loaded[file][1]


def _run_file(file: Path, source: bytes) -> list[Rule]:
    """Not through importlib, whose bytecode cache misses an edit of the same size within a second."""
    module, defined = ModuleType(f"wikibrain_rules_{short_hash(str(file))}"), list[Rule]()
    module.__file__ = str(file)
    # Dataclasses look their module up here. The path lets the file import its neighbours, as a MkDocs hook can.
    sys.modules[module.__name__] = module
    sys.path.insert(0, folder := str(file.parent))
    token = defined_rules.set(defined)
    try:
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        place = locate_error(error, str(file)) or file
        raise WikibrainError(f"{place}: the rule file cannot be loaded: {describe_error(error)}") from None
    finally:
        defined_rules.reset(token)
        if folder in sys.path:
            sys.path.remove(folder)
    # A module that it imports runs only once, so that one's rules count only where they are imported by name.
    rules = [rule for rule in defined if rule.check.__globals__ is vars(module)] + rules_in(module)
    if not rules:
        raise WikibrainError(f'{file}: defines no rule; put @rule("its-name") on a function')
    return rules


def load_installed_rules() -> list[Rule]:
    with _loading:
        return _load_entry_points(tuple(sys.path))


@cache
def _load_entry_points(search_path: tuple[str, ...]) -> list[Rule]:
    """Each names a module of rules, one rule, or a list of them. `search_path` is only the cache's key."""
    if not _may_have_rule_packages():
        return []
    from importlib.metadata import entry_points

    rules: list[Rule] = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: (each.name, each.value)):
        label = f'the rule package "{entry.name}" ({entry.value})'
        try:
            loaded = entry.load()
        except (Exception, SystemExit) as error:
            place = locate_error(error, getattr(error, "filename", None) or _find_module_file(error))
            raise WikibrainError(f"{place}: {label} cannot be loaded: {describe_error(error)}".lstrip(": ")) from None
        if isinstance(loaded, ModuleType):
            loaded = rules_in(loaded)
        found = list(loaded) if isinstance(loaded, Iterable) else [loaded]
        if not found or not all(isinstance(each, Rule) for each in found):
            raise WikibrainError(f"{label} names no rule; point it at a module with @rule functions")
        rules += found
    return rules


def _may_have_rule_packages() -> bool:
    """Asking importlib.metadata takes a tenth of a warm lint, so first look for the group's name where it would."""
    if any(hasattr(finder, "find_distributions") for finder in sys.meta_path if finder is not PathFinder):
        return True
    for folder in (each or "." for each in sys.path):
        if os.path.isfile(folder):  # a zip file
            return True
        with suppress(OSError):
            for name in [name for name in os.listdir(folder) if name.lower().endswith("-info")]:
                with suppress(OSError), open(f"{folder}/{name}/entry_points.txt", "rb", buffering=0) as file:
                    if ENTRY_POINT_GROUP.encode() in file.readall():
                        return True
    return False


def _find_module_file(error: BaseException) -> str:
    """The innermost module that was being imported."""
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    return files[-1] if files else ""


def locate_error(error: BaseException, file: str) -> str:
    """`file:line` of the last line of that file that led to the error, or nothing."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{file}:{error.lineno or 1}"
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return f"{file}:{lines[-1]}" if lines else ""


def describe_error(error: BaseException) -> str:
    text = one_line(str(error), 300)
    return text if isinstance(error, WikibrainError) else f"{type(error).__name__}: {text}".removesuffix(": ")
