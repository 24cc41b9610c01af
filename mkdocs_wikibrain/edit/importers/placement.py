"""The paths of imported pages and attachments."""

import hashlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from ...errors import WikibrainError
from ...wiki.layout import folder_of, inside, is_index
from ..changeset import Changeset
from ..operations.placement import check_new_path, find_category_folder, slugify
from .model import SkipError, SourceFile

_ATTEMPTS = 50


def _make_address(path: str) -> str:
    return (folder_of(path) if is_index(path) else path.rpartition(".")[0]).lower()


class Placer:
    def __init__(self, changes: Changeset) -> None:
        self._changes, self._wiki, self._client = changes, changes.before, changes.actor.client
        self._taken = set(map(_make_address, self._wiki.files))
        # The attachments to copy, by their path in the wiki.
        self.attachments: dict[str, bytes] = {}

    def place_page(self, source: SourceFile) -> str:
        """A free path. A name that is taken gets the repository's name, and then a number."""
        cause = "no free name was found"
        for path in itertools.islice(self._list_candidates(source), _ATTEMPTS):
            if _make_address(path) not in self._taken:
                try:
                    path = check_new_path(self._wiki, self._changes.actor, path)
                except WikibrainError as error:
                    cause = str(error)
                    continue
                self._taken.add(_make_address(path))
                return path
        raise SkipError(cause)

    def _list_candidates(self, source: SourceFile) -> Iterator[str]:
        wiki, preset, names = self._wiki, self._wiki.project.preset, self._wiki.settings.folders
        home = find_category_folder(wiki, source.placement.category, self._client)
        *above, stem = source.placement.name
        folders = [slugify(part) for part in above]
        # At the top, these would hide the page, or hand it to other readers.
        if folders and home == wiki.layout.client_folder(self._client):
            folders[0] += "-docs" * (folders[0] in (names.clients, names.raw, "templates"))
        folder = "/".join(filter(None, [home, *folders]))
        if stem == "index" and folders:
            yield inside(folder, preset.index_name)
        slug = "overview" if stem == "index" else slugify(stem)
        longer = f"{slugify(source.tree.name)}-{slug}"
        for name in itertools.chain([slug, longer], (f"{longer}-{number}" for number in itertools.count(2))):
            yield inside(folder, f"{name}/{preset.index_name}" if preset.pages_are_folders else f"{name}.md")

    def place_attachment(self, page: str, file: Path) -> str:
        """Beside the page. A file that is there is never overwritten, since other pages may show it."""
        data = file.read_bytes()
        stem = inside(folder_of(page), f"assets/{slugify(file.stem)}")
        for name in (stem, f"{stem}-{hashlib.sha256(data).hexdigest()[:10]}"):
            path = name + file.suffix.lower()
            on_disk = self._wiki.project.docs_dir / path
            if on_disk.is_file() and on_disk.read_bytes() == data:
                return path
            if not on_disk.exists() and self.attachments.setdefault(path, data) == data:
                return path
        raise SkipError(f"{stem} is taken by another file")
