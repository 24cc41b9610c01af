"""Which repositories a page is held to, and which of their files it may hear of."""

import posixpath
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from ..wiki import Wiki
from .heads import find_root, locate_folder
from .probes import is_code
from .repository import NotCheckedError, Repository


class Source:
    """A folder of the `code` setting, without the parts that belong to other readers."""

    def __init__(self, repository: Repository, folder: Path, hidden: list[Path], docs_dir: Path) -> None:
        self.repository, root = repository, repository.root
        self.prefix = _make_prefix(folder, root)
        self.hidden = tuple(sorted(_make_prefix(each, root) for each in hidden if folder in each.parents))
        # None if the wiki is kept elsewhere.
        self.docs = _make_prefix(docs_dir, root) if docs_dir.is_relative_to(root) else None

    def admits(self, path: str) -> bool:
        return path.startswith(self.prefix) and not path.startswith(self.hidden)

    @cached_property
    def files(self) -> dict[str, str]:
        files = {path: version for path, version in self.repository.files.items() if self.admits(path)}
        # A built site that git does not ignore repeats every name on the pages. MkDocs writes this file into each.
        sites = tuple(path.removesuffix("sitemap.xml.gz") for path in files if path.endswith("/sitemap.xml.gz"))
        return {path: version for path, version in files.items() if not (path.startswith(sites) and is_code(path))}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return index_by_name(set(self.files))

    def ending_in(self, name: str) -> list[str]:
        """The files and folders that a page may mean by a path that does not start at the root."""
        return [each for each in self._by_name.get(posixpath.basename(name), ()) if f"/{each}".endswith(f"/{name}")]

    def has(self, path: str) -> bool:
        return path in self._by_name.get(posixpath.basename(path), ())


def index_by_name(files: set[str]) -> dict[str, list[str]]:
    """The files and all their folders, by the last part of their path."""
    paths, level = set(files), files
    while level := {path.rpartition("/")[0] for path in level} - paths - {""}:
        paths |= level
    index = defaultdict(list)
    for path in sorted(paths):
        index[path.rpartition("/")[2]].append(path)
    return index


def _make_prefix(folder: Path, root: Path) -> str:
    return "".join(f"{part}/" for part in folder.relative_to(root).parts)


class Sources:
    """Close it after use: each repository keeps a git process."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki, self._project = wiki, wiki.project
        self._repositories: dict[Path, Repository] = {}
        self._sources: dict[tuple[str | None, str | None], Source] = {}

    def close(self) -> None:
        for repository in self._repositories.values():
            repository.close()

    def repository(self, root: Path) -> Repository:
        return self._repositories.setdefault(root, Repository(root, self._project.cache_dir))

    @cached_property
    def home(self) -> Repository | None:
        """The repository that holds the wiki."""
        root = find_root(self._project.docs_dir)
        return self.repository(root) if root else None

    def folders_for(self, path: str) -> tuple[str | None, ...]:
        """As the settings spell them. None is the repository that holds the wiki."""
        given = [self._wiki.settings.code, *(each.code for each in self._wiki.layout.overrides(path))]
        return next((each for each in reversed(given) if each is not None), (None,))

    def is_private(self, path: str, folder: str | None) -> bool:
        return bool(self._wiki.place(path).client) and folder not in (self._wiki.settings.code or (None,))

    def open(self, folder: str | None, client: str | None) -> Source:
        if (folder, client) not in self._sources:
            place = find_root(self._project.docs_dir) if folder is None else self._locate(folder)
            if place and not place.is_dir():
                raise NotCheckedError("is absent")
            if not place or not (root := find_root(place)):
                raise NotCheckedError("is not in git")
            self._sources[folder, client] = Source(
                self.repository(root), place, self._list_hidden(client), self._project.docs_dir
            )
        return self._sources[folder, client]

    def _locate(self, folder: str) -> Path:
        return locate_folder(self._project, folder)

    def _list_hidden(self, client: str | None) -> list[Path]:
        """The wiki's folder of clients, and the code of other clients."""
        settings, own, others = self._wiki.settings, set[str](), set[str]()
        for pattern, each in settings.paths.items():
            _, marker, rest = f"/{pattern}".partition(f"/{settings.folders.clients}/")
            (others if marker and rest.partition("/")[0] != client else own).update(each.code or ())
        return [self._project.docs_dir / settings.folders.clients, *map(self._locate, others - own)]


def describe_failure(folder: str | None, error: NotCheckedError) -> str:
    name = "the folder that holds the wiki" if folder is None else f'the repository "{folder}"'
    return f"{name} {error}"
