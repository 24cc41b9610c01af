"""The tags that Material's meta plugin gives to every page below a `.meta.yml`."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from ...errors import WikibrainError
from ...pages.model import Page
from ...settings.yaml_file import read_yaml


def read_folder_tags(file: Path) -> tuple[str, ...]:
    try:
        meta = read_yaml(file)
    except WikibrainError:
        return ()  # the meta plugin reports it
    tags = meta.get("tags") if isinstance(meta, dict) else None
    return tuple(str(tag) for tag in tags if isinstance(tag, str | int | float)) if isinstance(tags, list) else ()


def inherited_tags(path: str, by_folder: Mapping[str, tuple[str, ...]]) -> list[str]:
    """Each folder's key ends with a slash, or is empty for the root."""
    return [tag for folder, tags in sorted(by_folder.items()) if path.startswith(folder) for tag in tags]


def with_folder_tags(page: Page, by_folder: Mapping[str, tuple[str, ...]]) -> Page:
    if not (tags := inherited_tags(page.path, by_folder)):
        return page
    return replace(page, meta=replace(page.meta, tags=tuple(dict.fromkeys((*page.meta.tags, *tags)))))
