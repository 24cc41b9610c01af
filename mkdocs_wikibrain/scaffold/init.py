"""Starting a wiki."""

import json
import os
import re
from importlib.resources import as_file, files
from pathlib import Path

from ..edit.git.merge_setup import ATTRIBUTES_NAME, merge_attributes
from ..errors import ConflictError
from ..settings.model import Settings
from ..settings.presets import PRESETS
from ..settings.project import CONFIG_NAMES, today
from ..settings.validation import parse_settings
from .existing import adapt_config, find_docs_dir


def init_wiki(folder: Path, preset: str | None = None) -> list[Path]:
    """Write a small wiki and its mkdocs.yml, or only the mkdocs.yml for the Markdown that the folder holds.

    If any of the files exists, nothing is written.
    """
    docs_dir = find_docs_dir(folder)
    preset = preset or ("open" if docs_dir else "agentic")
    settings = parse_settings({"preset": preset}, folder)
    name = folder.resolve().name or "Wiki"
    values = {"@TODAY@": str(today()), "@NAME@": json.dumps(name, ensure_ascii=False), "@PRESET@": preset}
    if docs_dir:
        common = (files(__package__) / "starters" / "common" / "mkdocs.yml").read_text(encoding="utf-8")
        planned = {folder / "mkdocs.yml": adapt_config(common, folder, docs_dir)}
    else:
        planned = _plan_starter(folder, settings)
    for path in (*(folder / name for name in CONFIG_NAMES), *planned):
        if os.path.lexists(path):
            raise ConflictError(f"{path} exists, and init overwrites nothing; name a new folder")
    for parent in {parent for path in planned for parent in path.parents}:
        if os.path.lexists(parent) and not parent.is_dir():
            raise ConflictError(f"{parent} is not a folder, and init overwrites nothing; name a new folder")
    for path, text in planned.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as new_file:
            new_file.write(re.sub("|".join(values), lambda mark: values[mark[0]], text))
    return list(planned)


def _plan_starter(folder: Path, settings: Settings) -> dict[Path, str]:
    planned: dict[Path, str] = {}
    with as_file(files(__package__) / "starters") as starters:
        for source in (starters / "common", starters / settings.preset):
            for file in sorted(filter(Path.is_file, source.rglob("*"))):
                target = folder / file.relative_to(source)
                # A preset's mkdocs.yml continues the common one.
                planned[target] = planned.get(target, "") + file.read_text(encoding="utf-8")
    for_git = {
        # Else `git add --all` commits the built site.
        folder / ".gitignore": "/site/\n",
        folder / "docs" / ATTRIBUTES_NAME: merge_attributes(
            settings.folders.clients, PRESETS[settings.preset].record_names
        ),
    }
    return planned | {path: text for path, text in for_git.items() if not os.path.lexists(path)}
