"""The versions that a project declares in its package.json or pyproject.toml."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from ...errors import WikibrainError

Version = tuple[int, ...]

_REQUIREMENT = re.compile(r"\s*([\w.-]+)\s*(?:\[[^\]]*\])?(.*)")
_LOWEST = re.compile(
    r"(?:^|[\s,(|])(?:[\^~=>]=?=?)?\s*v?(?<![<!]=)(?<![<!])(?<!<\s)(?<![<!]=\s)(\d{1,9}(?:\.\d{1,9})*)"
)


def parse_version(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def declared_versions(file: Path) -> dict[str, Version]:
    """The lowest version that the file allows of each package, under each name that people call it by."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        wanted = (
            _read_python_versions(tomllib.loads(text))
            if file.suffix == ".toml"
            else _read_node_versions(json.loads(text))
        )
    except OSError as error:
        raise WikibrainError(f"setting versions_from: {file} cannot be read: {error.strerror}") from None
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise WikibrainError(
            f"setting versions_from: {file} is no valid package.json or pyproject.toml: {error}"
        ) from None
    lowest = {name.lower(): _LOWEST.search(str(constraint).partition(";")[0]) for name, constraint in wanted.items()}
    return {name: parse_version(found[1]) for name, found in lowest.items() if name and found}


def _read_node_versions(package: Any) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for table in ("engines", "peerDependencies", "devDependencies", "dependencies"):
        for name, constraint in package.get(table, {}).items():
            # `@angular/core` is Angular, and `next` is Next.js.
            bare = name[1:].removesuffix("/core") if name.endswith("/core") else name
            wanted |= dict.fromkeys((bare, f"{bare}.js", f"{bare}js"), constraint)
    return wanted


def _read_python_versions(pyproject: Any) -> dict[str, str]:
    project, poetry = pyproject.get("project", {}), pyproject.get("tool", {}).get("poetry", {})
    groups = [*pyproject.get("dependency-groups", {}).values(), *project.get("optional-dependencies", {}).values()]
    lines = [line for group in (*groups, project.get("dependencies", ())) for line in group if isinstance(line, str)]
    wanted = {found[1]: found[2] for found in map(_REQUIREMENT.match, lines) if found}
    for name, constraint in poetry.get("dependencies", {}).items():
        wanted[name] = constraint.get("version", "") if isinstance(constraint, dict) else constraint
    return {"python": project.get("requires-python", ""), **wanted}
