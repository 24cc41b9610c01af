"""A wiki's references to code, and what became of them."""

from collections.abc import Collection
from pathlib import Path

from ...pages.model import Reference
from ..wiki import Wiki
from .model import Drift, Impact


def references(wiki: Wiki, path: str) -> list[Reference]:
    return list(wiki.files[path].body.references)


def find_drift(wiki: Wiki) -> dict[str, tuple[Drift, ...]]:
    return {}


def cached_drift(wiki: Wiki) -> dict[str, tuple[Drift, ...]]:
    return {}


def find_impacts(wiki: Wiki, since: str | None = None, files: Collection[Path] | None = None) -> list[Impact]:
    return []
